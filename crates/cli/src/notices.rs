//! Saying what has befallen the data folder: a repair, or a restore that was interrupted.

use jiff::{Timestamp, tz::TimeZone};
use tilefold_local::DataFolder;
use tilefold_protocol::Repair;

use crate::terminal::note;

/// A repair that lost nothing is told only by the command that `started` before it.
pub fn tell(folder: &DataFolder, repair: Option<&Repair>, started: Timestamp) {
    if let Some(repair) = repair.filter(|repair| repair.has_loss() || repair.at >= started) {
        tell_repair(repair);
    }
    if let Some(backup) = folder.unfinished_restore() {
        note(format_args!("the restore of {backup} did not finish: run it again for the rest"));
    }
}

fn tell_repair(repair: &Repair) {
    let local = |time: Timestamp| time.to_zoned_datetime(TimeZone::system()).strftime("%F %T");
    let (at, games) = (local(repair.at), repair.games);
    let ending = if repair.has_loss() { "" } else { ", and nothing was lost" };
    note(format_args!(
        "the database was damaged, and was rebuilt on {at}: {games} games came back{ending}"
    ));
    for id in &repair.lost {
        note(format_args!("game {id} did not come back whole"));
    }
    match repair.backup_at.filter(|_| repair.unknown_loss) {
        Some(time) => note(format_args!("some of what was played after {} is lost", local(time))),
        None if repair.unknown_loss => note("games or moves are lost, and there was no backup"),
        None => {}
    }
    if std::path::Path::new(&repair.set_aside).exists() {
        note(format_args!("the damaged database is kept in {}", repair.set_aside));
    }
    if repair.has_loss() {
        note("restore a backup if you have one; `tilefold check --accept-loss` ends this notice");
    }
}
