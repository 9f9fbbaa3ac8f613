//! Games as pictures, in the page's own colours and digits. One painter draws every board: for a
//! PNG, a GIF, a clip and a link's card.

mod board;
mod canvas;
mod card;
mod colours;
mod gif;
mod projector;
mod remark;
mod text;

pub use board::MOVE_SECONDS;
pub use card::Card;
pub use colours::tile_colours;
pub use projector::{Layout, Moment, Projector};
pub use remark::Remark;
pub use text::{can_draw, thousands};

pub use self::gif::{hundredths, write_gif};
