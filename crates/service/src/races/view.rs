//! A race as one viewer may see it.

use tilefold_protocol::{Id, Owner, RaceInfo, RaceRow, RaceState, ToBeat};

use super::{
    Race,
    records::{Exit, date_of, entrant_of, game_of},
    table::Table,
};

impl Table {
    /// Whether a viewer may see the others' boards. In an open race they would tell the tiles.
    fn shows_boards(&self, own: Option<Id>, now: i64) -> bool {
        let is_done = |entrant| {
            let row = self.rows.get(&entrant).filter(|_| !self.is_removed(entrant));
            row.is_some_and(|row| self.is_done(entrant, row, now))
        };
        self.terms.live || self.state(now) == RaceState::Finished || own.is_some_and(is_done)
    }
}

impl Race {
    fn entrant(&self, viewer: Option<Owner>) -> Option<Id> {
        viewer.map(|viewer| entrant_of(game_of(viewer, self.id)))
    }

    pub fn shows_boards(&self, viewer: Option<Owner>) -> bool {
        self.table.lock().shows_boards(self.entrant(viewer), self.now())
    }

    pub fn view(&self, viewer: Option<Owner>, offset: usize, limit: usize) -> RaceInfo {
        let (own, now, mut table) = (self.entrant(viewer), self.now(), self.table.lock());
        table.run_bots(now);
        let (terms, state, shows) = (&table.terms, table.state(now), table.shows_boards(own, now));
        let mut page: Vec<_> = table.order.iter().skip(offset).take(limit).map(|it| it.1).collect();
        let is_listed = |own: &Id| table.rows.contains_key(own) && !table.is_removed(*own);
        page.extend(own.filter(|own| is_listed(own) && !page.contains(own)));
        let row = |entrant| {
            let (row, mine) = (&table.rows[&entrant], Some(entrant) == own);
            // A bot's game is stored whole, with the moves that it has yet to make.
            let has_game = table.exits.get(&entrant) != Some(&Exit::Deleted)
                && (row.bot.is_none() || state == RaceState::Finished);
            RaceRow {
                entrant,
                rank: table.rank(row),
                name: row.name.clone(),
                score: row.score,
                ply: row.ply,
                time: row.time,
                done: table.is_done(entrant, row, now),
                reached: table.has_reached(row),
                mine,
                began_at: table.began_at(row),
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
            host: viewer.is_some() && viewer == terms.host,
            now,
            created_at: terms.created_at,
            starts_at: table.starts_at,
            ends_at: table.ends_at(),
            date: date_of(self.id),
            to_beat: challenge.map(|game| ToBeat { name: game.name.clone(), score: game.score }),
            rematch: table.rematch,
            entrants: table.order.len(),
            standings: page.into_iter().map(row).collect(),
        }
    }
}
