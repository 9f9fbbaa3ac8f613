//! HTTP bodies and queries for exports and clips.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tilefold_rules::{Dir, Name};

use crate::Refusal;

/// Each format takes the options that apply to it. With `slide`, `upright`, `width`, `name`,
/// `arrow` or `caption`, a GIF is a clip.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ExportOptions {
    /// The first ply of a GIF or a clip.
    pub from: Option<usize>,
    /// The last ply of a GIF or a clip.
    pub to: Option<usize>,
    /// Moves a second.
    pub speed: Option<f64>,
    /// The ply of a PNG.
    pub at: Option<usize>,
    /// Whether a clip's tiles slide and pop. By default they do in an MP4, and not in a GIF.
    pub slide: Option<bool>,
    /// Makes a clip 9 by 16, and not square.
    pub upright: Option<bool>,
    /// A clip's width in pixels.
    pub width: Option<usize>,
    /// Written above a clip's board.
    pub name: Option<Name>,
    /// An arrow on a picture's board, or on the board that a clip starts with and then holds a while.
    pub arrow: Option<Dir>,
    /// A sentence of up to 200 characters, below the board of a picture or a clip.
    pub caption: Option<String>,
    /// The colours of a clip, a picture or a web page.
    #[serde(default)]
    pub theme: Theme,
    /// Puts lines of `ClipLine` before a clip.
    #[serde(default)]
    pub progress: bool,
}

/// Which of the page's themes a picture has. `original` is the colours of the first 2048.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    Light,
    Original,
}

/// What a clip would be, without making it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ClipPlan {
    pub seconds: f64,
    /// Moves a second.
    pub speed: f64,
    /// An estimate.
    pub bytes: u64,
    pub width: usize,
    pub height: usize,
    /// One move in so many is shown.
    pub stride: usize,
    /// Whether the server has a font for every letter of the name.
    pub whole_name: bool,
}

/// What a game can be exported as.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Exports {
    /// By extension, why each format that would be refused is.
    pub refused: BTreeMap<String, Refusal>,
    /// The run up to the biggest merge, if there is any merge.
    pub merge: Option<Stretch>,
    pub ending: Stretch,
    /// The whole game, in at most 30 seconds.
    pub whole: Stretch,
}

/// A part of a game that makes a good clip.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Stretch {
    pub from: usize,
    pub to: usize,
    /// Moves a second.
    pub speed: f64,
}

/// A line that comes before a clip, if its progress is asked for.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "t", rename_all = "snake_case")]
pub enum ClipLine {
    /// So many frames of so many are drawn.
    Progress { done: usize, total: usize },
    /// The rest of the body is the file.
    File,
    /// The body ends here.
    Failed { error: Refusal },
}
