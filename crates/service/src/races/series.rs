//! The running score of a race and its rematches.

use std::cmp::Reverse;

use tilefold_protocol::{Id, RaceState};

use super::{
    records::{Tally, Wins},
    scoreboard::Scoreboard,
};

/// A series keeps the score of this many, which is all of a live race.
const MAX_SCORES: usize = 100;

impl Scoreboard {
    /// The series' score, the most wins first. This race is in it once it has finished.
    pub fn tally(&self, now: i64) -> Tally {
        let mut tally = self.earlier.clone().unwrap_or_default();
        if self.state(now) != RaceState::Finished {
            return tally;
        }
        let rows = self.order.iter().take(MAX_SCORES).map(|(_, entrant)| &self.rows[entrant]);
        let rows = Vec::from_iter(rows);
        let was_raced = rows.len() > 1 && rows.iter().any(|row| row.ply > 0);
        for (place, row) in rows.iter().enumerate() {
            let player = self.players.get(&row.entrant).copied().unwrap_or_else(|| {
                // A bot, or an entrant of an earlier release: the same again in the next race.
                let twins =
                    rows[..place].iter().filter(|it| (it.bot, &it.name) == (row.bot, &row.name));
                Id::of(format!("{:?} {} {}", row.bot, twins.count(), row.name).as_bytes())
            });
            let before = tally.scores.iter().position(|score| score.player == player);
            let wins = before.map_or(0, |index| tally.scores.remove(index).wins)
                + usize::from(was_raced && self.rank(row) == 1);
            tally.scores.push(Wins { player, name: row.name.clone(), bot: row.bot, wins });
        }
        tally.scores.sort_by_key(|score| Reverse(score.wins));
        tally.scores.truncate(MAX_SCORES);
        Tally { races: tally.races + 1, ..tally }
    }
}
