//! Reading a leaderboard, a game's places, and a player's page.

use futures_util::{StreamExt, TryStreamExt, stream};
use tilefold_live::{Player, Result};
use tilefold_protocol::{
    Id, Leaderboard, LeaderboardQuery, LeaderboardRow, Page, Placing, Placings, PlayerPage,
    RankedBest,
};

use super::{
    rankings::Board,
    state::{Leaderboards, PERIODS, no_player, sorted},
};
use crate::{
    players::names::{name_of, public_id},
    races::{is_podium, rows_of_page},
};

/// How many of the viewer's own games come with a leaderboard.
const MY_GAMES: usize = 20;

/// How many names are read at once.
const NAMES_AT_ONCE: usize = 4;

impl Leaderboards {
    pub async fn get(
        &self,
        query: LeaderboardQuery,
        viewer: Option<&Player>,
        page: Page,
    ) -> Result<Leaderboard> {
        let (limit, by) = (rows_of_page(page)?, query.by);
        let board =
            Board { kind: (query.rules, query.size), by, since: self.start_of(query.period) };
        let index = sorted(self.index().await?, vec![board]).await;
        let (rankings, me) = (&index.rankings, viewer.map(|viewer| viewer.id));
        let mut mine = Vec::from_iter(me.into_iter().flat_map(|me| rankings.lines_of(me, board)));
        mine.sort_unstable();
        let all = rankings.lines(board);
        let mut lines = Vec::from_iter(all.iter().skip(page.offset).take(limit).copied());
        lines.extend(mine.first().filter(|best| !lines.contains(best)));
        let rows = Vec::from_iter(lines.into_iter().map(|line| {
            let ((id, result), rank) = (rankings.read(by, line), rankings.rank(board, line));
            let player = Player { owners: rankings.owners_of(id).collect(), ..Player::alone(id) };
            (player, rank, result)
        }));
        let my_games = mine.iter().take(MY_GAMES).map(|&line| rankings.read(by, line).1).collect();
        let total = all.len();
        drop(index);

        let named = Vec::from_iter(rows.into_iter().map(|(player, rank, result)| async move {
            let (name, mine) = (name_of(&*self.live.store, &player).await?, me == Some(player.id));
            Result::Ok(LeaderboardRow { rank, player: public_id(player.id), name, result, mine })
        }));
        let rows = stream::iter(named).buffered(NAMES_AT_ONCE).try_collect().await?;
        Ok(Leaderboard { total, rows, my_games })
    }

    pub async fn placings(&self, game: Id) -> Result<Placings> {
        if let Some(room) = self.live.rooms.if_open(game) {
            room.flush().await;
        }
        let index = self.index().await?;
        let found = index.rankings.find(game);
        let Some((entry, player)) = found.filter(|it| !index.rankings.is_barred(it.1)) else {
            return Ok(Placings { counts: false, placings: Vec::new() });
        };
        let mut boards = Vec::new();
        for by in entry.measures() {
            let board = |period| Board { kind: entry.kind, by, since: self.start_of(period) };
            boards.extend(PERIODS.map(|period| (period, board(period))));
        }
        let index = sorted(index, boards.iter().map(|&(_, board)| board).collect()).await;
        let rankings = &index.rankings;
        let placing = |(period, board): (_, Board)| {
            let best = rankings.best(player, board)?;
            let next = rankings.lines_of(player, board).filter(|&line| line != best).min();
            let (rank, total) = (rankings.rank(board, best), rankings.lines(board).len());
            // The player's own best is not ahead of them.
            let rank_without = next.map(|next| rank.max(rankings.rank(board, next) - 1));
            let placing = Placing { by: board.by, period, rank, total, rank_without };
            (rankings.read(board.by, best).1.game == game).then_some(placing)
        };
        Ok(Placings { counts: true, placings: boards.into_iter().filter_map(placing).collect() })
    }

    /// A player who has played nothing in public has a page only for themselves.
    pub async fn player_page(&self, id: Id, viewer: Option<&Player>) -> Result<PlayerPage> {
        let own = viewer.filter(|viewer| viewer.owners.iter().any(|&it| public_id(it) == id));
        let player = match own {
            Some(viewer) => viewer.clone(),
            None => self.player(id).await?,
        };
        let index = self.index().await?;
        let boards = Vec::from_iter(index.rankings.boards_of(player.id));
        let index = sorted(index, boards.clone()).await;
        let (rankings, is_barred) = (&index.rankings, index.rankings.is_barred(player.id));
        let bests =
            Vec::from_iter(boards.into_iter().filter_map(|board @ Board { kind, by, .. }| {
                let line = rankings.best(player.id, board)?;
                let (rank, result) = (rankings.rank(board, line), rankings.read(by, line).1);
                Some(RankedBest { rules: kind.0, size: kind.1, by, rank, result })
            }));
        drop(index);
        let mut podiums =
            if is_barred { Vec::new() } else { self.races.in_public(&player).await? };
        if bests.is_empty() && podiums.is_empty() && own.is_none() {
            return Err(no_player(id));
        }
        podiums.retain(is_podium);
        let name = name_of(&*self.live.store, &player).await?;
        Ok(PlayerPage { player: public_id(player.id), name, mine: own.is_some(), bests, podiums })
    }
}
