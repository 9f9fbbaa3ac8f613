//! `watch` of a race: its standings, and the leader's board.

use anyhow::Result;
use tilefold_client::{Api, Spectate};
use tilefold_protocol::{Goal, Id, Position, RaceInfo, RaceRow, RaceState};

use crate::terminal::{self, plain};

/// So that the standings and a board fit 24 lines.
const ROWS: usize = 12;

/// Goes on to each rematch.
pub async fn run(api: &Api, id: Id, draw: impl Fn(&str) -> std::io::Result<()>) -> Result<()> {
    // Asked once by HTTP, so that a wrong address is an error and not an endless retry.
    api.race(id).await?;
    let (mut race, mut shown) = (Spectate::new(&api.server, id), String::new());
    loop {
        let now = race.next().await?;
        let (screen, rematch) =
            now.map_or(("reconnecting\n".into(), None), |now| (screen(now), now.rematch));
        if screen != shown {
            draw(&screen)?;
            shown = screen;
        }
        if let Some(next) = rematch {
            race = Spectate::new(&api.server, next);
        }
    }
}

fn screen(race: &RaceInfo) -> String {
    let title = match race.date {
        Some(date) => format!("Daily {date}"),
        None if race.title.is_empty() => "Race".into(),
        None => plain(&race.title),
    };
    let state = match (race.state, race.starts_at) {
        (RaceState::Waiting, None) => "waiting",
        (RaceState::Waiting, Some(_)) => "starting",
        (RaceState::Running, _) => "running",
        (RaceState::Finished, _) => "finished",
    };
    let goal = match race.goal {
        Some(Goal::Tile(tile)) => format!("first to {tile}"),
        Some(Goal::Seconds(seconds)) => format!("most points in {seconds} s"),
        None => "most points".into(),
    };
    let rows: String = race.standings.iter().take(ROWS).map(row).collect();
    let board = race.standings.first().and_then(|leader| {
        let RaceRow { ply, score, .. } = *leader;
        let position =
            Position { ply, score, cells: leader.cells.clone()?, won: false, over: false };
        Some(terminal::board(race.size, &position, terminal::wants_colour()))
    });
    let RaceInfo { rules, size, entrants, .. } = race;
    format!(
        "{title} ({state}), {rules} {size}, {goal}, {entrants} entered\n\n{rows}\n{}",
        board.unwrap_or_default()
    )
}

fn row(row: &RaceRow) -> String {
    let name = match row.bot {
        Some(strength) => format!("{strength:?} bot"),
        None if row.name.is_empty() => "Anonymous".into(),
        None => plain(&row.name),
    };
    let (RaceRow { rank, score, ply, .. }, tenths) = (row, row.time / 100);
    let time = format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
    let done = if row.done { "done" } else { "" };
    format!("{rank:>4} {score:>9} points {ply:>6} moves {time:>8} {done:<4}  {name}\n")
}
