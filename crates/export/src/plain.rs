//! The formats that need no drawing, which the page's worker writes too.

use std::io::{self, Write};

use tilefold_protocol::{Code, Refusal, Theme};
use tilefold_replay::{Replay, json, tfold, verse};
use tilefold_rules::Rules;

use crate::{
    format::Format,
    html::{self, PageFiles},
};

/// An export that is known to be possible.
pub struct Plain {
    /// A web page has none: it is large, so it is made as it is written.
    bytes: Option<Vec<u8>>,
    /// What the file leaves out, if anything, to tell the user.
    pub note: Option<String>,
}

impl Plain {
    pub fn new(replay: &Replay, format: Format) -> Result<Plain, Refusal> {
        let bytes = match format {
            Format::Json => Some(json::write(replay)),
            Format::Tfold => Some(tfold::write(replay)),
            Format::Verse => Some(verse::write(replay)?),
            Format::Html => html::check(replay.game.ply()).map(|()| None)?,
            Format::Png | Format::Gif | Format::Mp4 => {
                return Err(Code::CannotExport.because("that format needs the app or a server"));
            }
        };
        let loses_rules = format == Format::Verse && replay.game.setup().rules == Rules::Sprint;
        let note = ".vrs has no place for the rules, so this reads back as classic";
        Ok(Plain { bytes, note: loses_rules.then(|| note.into()) })
    }

    /// `progress` hears how many moves of a web page are written.
    pub fn write(
        &self,
        replay: &Replay,
        theme: Theme,
        files: &PageFiles,
        out: &mut dyn Write,
        progress: impl FnMut(usize),
    ) -> io::Result<()> {
        match &self.bytes {
            Some(bytes) => out.write_all(bytes),
            None => html::write(replay, theme, files, out, progress),
        }
    }
}
