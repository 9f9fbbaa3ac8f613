//! A race as one viewer may see it.

use tilefold_live::Player;
use tilefold_protocol::{Id, RaceInfo, RaceRow, RaceState, ToBeat};

use super::{
    race::Race,
    records::{Exit, date_of, entrants_of},
    scoreboard::Scoreboard,
};

impl Scoreboard {
    /// Those of a viewer's entrants that have a row in the standings.
    fn listed(&self, mut own: Vec<Id>) -> Vec<Id> {
        own.retain(|entrant| self.rows.contains_key(entrant) && !self.is_removed(*entrant));
        own
    }

    /// Whether a viewer may see the others' boards. In an open race they would tell the tiles.
    fn shows_boards(&self, own: &[Id], now: i64) -> bool {
        let is_done = |entrant: &Id| self.is_done(*entrant, &self.rows[entrant], now);
        let has_finished = !own.is_empty() && own.iter().all(is_done);
        self.terms.live || self.state(now) == RaceState::Finished || has_finished
    }
}

impl Race {
    fn entrants(&self, viewer: Option<&Player>) -> Vec<Id> {
        viewer.map(|viewer| entrants_of(viewer, self.id)).unwrap_or_default()
    }

    pub fn shows_boards(&self, viewer: Option<&Player>) -> bool {
        let (own, scoreboard) = (self.entrants(viewer), self.scoreboard.lock());
        scoreboard.shows_boards(&scoreboard.listed(own), self.now())
    }

    pub fn view(&self, viewer: Option<&Player>, offset: usize, limit: usize) -> RaceInfo {
        let (own, now, mut scoreboard) =
            (self.entrants(viewer), self.now(), self.scoreboard.lock());
        let host =
            viewer.zip(scoreboard.terms.host).is_some_and(|(viewer, host)| viewer.owns(host));
        let (deletable, own) = (host && scoreboard.has_only(&own), scoreboard.listed(own));
        scoreboard.run_bots(now);
        let (terms, state, shows) =
            (&scoreboard.terms, scoreboard.state(now), scoreboard.shows_boards(&own, now));
        let mut page: Vec<_> =
            scoreboard.order.iter().skip(offset).take(limit).map(|it| it.1).collect();
        page.extend(Vec::from_iter(own.iter().filter(|own| !page.contains(own))));
        let row = |entrant| {
            let (row, mine) = (&scoreboard.rows[&entrant], own.contains(&entrant));
            // A bot's game is stored whole, with the moves that it has yet to make.
            let has_game = scoreboard.exits.get(&entrant) != Some(&Exit::Deleted)
                && (row.bot.is_none() || state == RaceState::Finished);
            RaceRow {
                entrant,
                rank: scoreboard.rank(row),
                name: row.name.clone(),
                score: row.score,
                ply: row.ply,
                time: row.time,
                done: scoreboard.is_done(entrant, row, now),
                reached: scoreboard.has_reached(row),
                mine,
                began_at: scoreboard.began_at(row),
                bot: row.bot,
                game: (has_game && (mine || shows)).then_some(row.game),
                cells: (mine || shows).then(|| row.cells.clone()),
            }
        };
        let challenge = terms.challenge.as_ref();
        RaceInfo {
            id: self.id,
            title: terms.title.clone(),
            rules: terms.rules,
            size: terms.size,
            goal: terms.goal,
            live: terms.live,
            state,
            host,
            deletable,
            now,
            created_at: terms.created_at,
            starts_at: scoreboard.starts_at,
            ends_at: scoreboard.ends_at(),
            date: date_of(self.id),
            to_beat: challenge.map(|game| ToBeat { name: game.name.clone(), score: game.score }),
            rematch: scoreboard.rematch,
            entrants: scoreboard.order.len(),
            standings: page.into_iter().map(row).collect(),
        }
    }
}
