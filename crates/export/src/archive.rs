//! Several games in one `.zip`.

use std::io::{self, Write};

use jiff::{Timestamp, tz::TimeZone};
use tilefold_protocol::Id;
use tilefold_replay::{Replay, tfold};
use zip::{CompressionMethod, DateTime, ZipWriter, write::SimpleFileOptions};

/// It holds no text of a user's. `extension` must be one that names a format.
pub fn file_name(score: u64, id: Id, extension: &str) -> String {
    format!("tilefold-{score}-{id}.{extension}")
}

pub fn archive_name(games: usize) -> String {
    format!("tilefold-{games}-games.zip")
}

/// Only one game is in memory at a time.
pub fn write_archive(
    games: impl Iterator<Item = io::Result<(Id, Replay)>>,
    out: impl Write,
) -> io::Result<()> {
    let mut zip = ZipWriter::new_stream(out);
    for game in games {
        let (id, replay) = game?;
        // A `.tfold` is packed already.
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .last_modified_time(replay.played_at.and_then(zip_time).unwrap_or_default());
        zip.start_file(file_name(replay.game.score(), id, "tfold"), options)?;
        zip.write_all(&tfold::write(&replay))?;
    }
    Ok(zip.finish().map(drop)?)
}

/// `None` before 1980.
fn zip_time(time: Timestamp) -> Option<DateTime> {
    let at = time.to_zoned_datetime(TimeZone::UTC);
    let [month, day, hour, minute] =
        [at.month(), at.day(), at.hour(), at.minute()].map(|it| it as u8);
    DateTime::from_date_and_time(at.year().try_into().ok()?, month, day, hour, minute, 0).ok()
}
