//! Games as pictures and clips, in the page's own colours and digits.
//!
//! For a plain GIF or PNG, every tile and digit is drawn once, as a sprite in one palette. A picture
//! is a fixed set of slots with a sprite in each, so a GIF frame holds only the slots that changed.
//! A [`Clip`] and a [`Card`] are drawn in full colour, since their tiles and words can be anywhere.

mod board;
mod canvas;
mod card;
mod clip;
mod clip_gif;
mod colours;
mod gif;
mod scene;
mod sprites;
mod text;

use std::io::{self, Write};

pub use card::Card;
pub use clip::{Clip, Projector};
pub use clip_gif::write_clip_gif;
pub use colours::tile_colours;
use scene::Scene;
pub use text::{can_draw, thousands};
use tilefold_protocol::Theme;
use tilefold_rules::Game;

pub use self::gif::{Film, SPEEDS, write_gif};

/// The position after `ply` moves, at twice the size of a GIF.
pub fn write_png(theme: Theme, game: &Game, ply: usize, out: impl Write) -> io::Result<()> {
    let scene = Scene::new(game, 2, theme);
    let picture = scene.draw(&scene.show(&game.position_at(ply)), None);
    let mut encoder = png::Encoder::new(out, picture.width as u32, picture.height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(scene.palette());
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture.pixels)?;
    Ok(writer.finish()?)
}
