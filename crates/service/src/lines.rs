//! Trying other moves from a position of a game. A line has a seed of its own, so it tells nothing of
//! the game's, and the same request always gives the same boards, so nothing is stored.

use tilefold_protocol::{Code, Id, LineQuery, Owner, Reason, ReplayFrame};
use tilefold_rules::{Dir, Game, Seed, Setup};

use crate::{Result, Service, games::position_at, rights::Act};

/// Plays a line's moves, and passes over those that shift nothing.
pub(crate) fn follow(game: &mut Game, moves: &str) -> Result<()> {
    let (moves, limit) = (Dir::parse_log(moves)?, LineQuery::MAX_MOVES);
    if moves.len() > limit {
        let why = format!("a line has at most {limit} moves: keep it, and play on in that game");
        return Err(Code::TooLarge.because(why).with(Reason::LineTooLong { limit }));
    }
    moves.into_iter().for_each(|dir| drop(game.play(dir)));
    Ok(())
}

impl Service {
    /// The end of a line. Its ply counts from where the line leaves the game.
    pub async fn line(
        &self,
        id: Id,
        viewer: Option<Owner>,
        line: LineQuery,
    ) -> Result<ReplayFrame> {
        let mut game = Game::new(self.branch(id, viewer, line.at, line.seed).await?, vec![])?;
        follow(&mut game, &line.moves)?;
        let ms = vec![None; game.ply()];
        let end = ReplayFrame::walk(&game, &ms, game.ply()).next();
        Ok(end.expect("a game has a last position"))
    }

    /// How a game would start that leaves this one after `at` moves.
    async fn branch(&self, id: Id, viewer: Option<Owner>, at: usize, seed: Seed) -> Result<Setup> {
        let room = self.room(id).await?;
        let state = room.lock();
        state.access(viewer).require(Act::Fork)?;
        let (head, from) = (&state.stored.head, position_at(&state.stored.game, at)?);
        Ok(Setup {
            start: Some(from.cells),
            start_score: from.score,
            ..Setup::seeded(head.rules, head.size, seed)
        })
    }
}
