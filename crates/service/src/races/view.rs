//! A race as one viewer may see it.

use tilefold_live::Player;
use tilefold_protocol::{Id, RaceInfo, RaceRow, RaceState, Series, SeriesScore, ToBeat};

use super::{
    race::Race,
    records::{Exit, Wins, date_of, entrants_of},
    scoreboard::{IDLE_MS, Scoreboard},
};
use crate::players::names::public_id;

impl Scoreboard {
    fn is_host(&self, viewer: Option<&Player>) -> bool {
        viewer.zip(self.terms.host).is_some_and(|(viewer, host)| viewer.owns(host))
    }

    /// Those of a viewer's entrants that have a row in the standings. A challenger who has made no
    /// attempt of their own has the row to beat.
    fn with_rows(&self, viewer: Option<&Player>, mut own: Vec<Id>) -> Vec<Id> {
        own.retain(|entrant| self.rows.contains_key(entrant) && !self.is_removed(*entrant));
        own.extend(self.challenger.filter(|_| own.is_empty() && self.is_host(viewer)));
        own
    }

    fn series(&self, viewer: Option<&Player>, now: i64) -> Option<Series> {
        let round = self.earlier.as_ref()?.races + 1;
        let own =
            Vec::from_iter(viewer.iter().flat_map(|it| it.owners.iter().copied().map(public_id)));
        let score = |Wins { player, name, bot, wins }| SeriesScore {
            player,
            name,
            bot,
            wins,
            mine: own.contains(&player),
        };
        Some(Series { round, scores: self.tally(now).scores.into_iter().map(score).collect() })
    }

    /// Whether a viewer may see the others' boards. In an open race they would tell the tiles.
    fn shows_boards(&self, own: &[Id], now: i64) -> bool {
        let is_done = |entrant: &Id| self.is_done(*entrant, &self.rows[entrant], now);
        let has_finished = !own.is_empty() && own.iter().all(is_done);
        self.terms.live
            || self.terms.is_ranked()
            || self.state(now) == RaceState::Finished
            || has_finished
    }
}

impl Race {
    fn entrants(&self, viewer: Option<&Player>) -> Vec<Id> {
        viewer.map(|viewer| entrants_of(viewer, self.id)).unwrap_or_default()
    }

    pub fn shows_boards(&self, viewer: Option<&Player>) -> bool {
        let (own, scoreboard) = (self.entrants(viewer), self.scoreboard.lock());
        scoreboard.shows_boards(&scoreboard.with_rows(viewer, own), self.now())
    }

    pub fn view(&self, viewer: Option<&Player>, offset: usize, limit: usize) -> RaceInfo {
        let (own, now, mut scoreboard) =
            (self.entrants(viewer), self.now(), self.scoreboard.lock());
        let host = scoreboard.is_host(viewer);
        let removed = own.iter().any(|&entrant| scoreboard.is_removed(entrant));
        let (deletable, own) =
            (host && scoreboard.has_only(&own), scoreboard.with_rows(viewer, own));
        scoreboard.run_bots(now);
        let (terms, state, shows) =
            (&scoreboard.terms, scoreboard.state(now), scoreboard.shows_boards(&own, now));
        let mut page: Vec<_> =
            scoreboard.order.iter().skip(offset).take(limit).map(|it| it.1).collect();
        page.extend(Vec::from_iter(own.iter().filter(|own| !page.contains(own))));
        let row = |entrant| {
            let (row, mine) = (&scoreboard.rows[&entrant], own.contains(&entrant));
            let challenger = scoreboard.challenger == Some(entrant);
            // A bot's game is stored whole, with the moves that it has yet to make.
            let has_game = scoreboard.exits.get(&entrant) != Some(&Exit::Deleted)
                && !challenger
                && (row.bot.is_none() || state == RaceState::Finished);
            RaceRow {
                entrant,
                player: scoreboard.players.get(&entrant).copied(),
                challenger,
                idle: scoreboard.has_idled(entrant, row, now),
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
            series: scoreboard.series(viewer, now),
            ranked: terms.is_ranked(),
            listed: scoreboard.is_listed,
            ended_by_host: scoreboard.finished_at.is_some(),
            removed,
            idle_limit: (terms.live && state != RaceState::Finished).then_some(IDLE_MS),
            entrants: scoreboard.order.len(),
            standings: page.into_iter().map(row).collect(),
        }
    }
}
