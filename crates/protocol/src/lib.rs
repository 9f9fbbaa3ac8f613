//! Every websocket message and API body. `/api/openapi.json`, and from it the
//! page's `ui/protocol.d.ts`, are made from these types.

mod api;
mod boards;
mod causes;
mod clips;
mod copies;
mod devices;
mod drills;
mod error;
mod ids;
mod leaderboards;
mod library;
mod limits;
mod notes;
mod puzzles;
mod races;
mod reason;
mod repair;
mod replays;
#[cfg(feature = "schema")]
mod schema;
mod socket;

pub use api::*;
pub use boards::*;
pub use clips::*;
pub use copies::*;
pub use devices::*;
pub use drills::*;
pub use error::{Code, Refusal};
pub use ids::{ClientName, Id, Key, Owner, random_u64};
pub use leaderboards::*;
pub use library::*;
pub use limits::*;
pub use notes::*;
pub use puzzles::*;
pub use races::*;
pub use reason::Reason;
pub use repair::Repair;
pub use replays::*;
pub use socket::*;
