//! Several games in one `.zip`.

use std::io::{self, Cursor, Write};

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

/// Only one game is in memory at a time. A `.zip` has no zones, so its times are local ones in `zone`.
pub fn write_archive(
    games: impl Iterator<Item = io::Result<(Id, Replay)>>,
    zone: &TimeZone,
    out: impl Write,
) -> io::Result<()> {
    let mut zip = ZipWriter::new_stream(out);
    for game in games {
        let (id, replay) = game?;
        // A `.tfold` is packed already.
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .last_modified_time(
                replay.played_at.and_then(|time| zip_time(time, zone)).unwrap_or_default(),
            );
        // A stream would get the file's size after its bytes, where a reader of streams cannot find it.
        let mut alone = ZipWriter::new(Cursor::new(Vec::new()));
        alone.start_file(file_name(replay.game.score(), id, "tfold"), options)?;
        alone.write_all(&tfold::write(&replay))?;
        zip.merge_archive(alone.finish_into_readable()?)?;
    }
    Ok(zip.finish().map(drop)?)
}

/// `None` before 1980.
fn zip_time(time: Timestamp, zone: &TimeZone) -> Option<DateTime> {
    let at = zone.to_datetime(time);
    let [month, day, hour, minute] =
        [at.month(), at.day(), at.hour(), at.minute()].map(|it| it as u8);
    DateTime::from_date_and_time(at.year().try_into().ok()?, month, day, hour, minute, 0).ok()
}
