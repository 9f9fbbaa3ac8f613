//! A bot in a race. Its whole game is played and stored when it enters, and the race shows it move
//! by move as the clock runs. So it needs no connection, and outlives its server.

use tilefold_protocol::Goal;
use tilefold_rules::Game;
use tilefold_store::StoredGame;

use super::records::Row;

pub struct Pacer {
    game: Game,
    /// The time of each ply, up to the last that counts for the goal.
    times: Vec<u64>,
}

impl Pacer {
    pub fn new(StoredGame { game, log, .. }: StoredGame, goal: Option<Goal>) -> Pacer {
        let mut times = vec![0];
        for ms in &log.ms[..game.ply()] {
            times.push(times[times.len() - 1] + u64::from(ms.unwrap_or(0)));
        }
        let last = match goal {
            Some(Goal::Seconds(most)) => times.partition_point(|&time| time < most * 1000) - 1,
            Some(Goal::Tile(tile)) => {
                let made = game.splits().into_iter().find(|split| 1 << split.cells.top() >= tile);
                made.map_or(game.ply(), |split| split.ply)
            }
            None => game.ply(),
        };
        times.truncate(last + 1);
        Pacer { game, times }
    }

    /// The bot's row after so many milliseconds of the race, if that differs from `row`.
    pub fn advance(&self, row: &Row, elapsed: u64) -> Option<Row> {
        let ply = self.times.partition_point(|&time| time < elapsed).saturating_sub(1);
        let over = ply + 1 == self.times.len();
        if (ply, over) == (row.ply, row.over) {
            return None;
        }
        let at = self.game.position_at(ply);
        let (score, time, cells) = (at.score, self.times[ply], at.cells.to_string());
        Some(Row { ply, over, score, time, cells, ..row.clone() })
    }
}
