//! Analysing a game, with lines of progress meanwhile.

use std::{ops::ControlFlow, time::Duration};

use serde::{Deserialize, Serialize};
use tilefold_coach::{Analysis, Effort, Graded};
use tilefold_protocol::{Code, Reason, Refusal};
use tilefold_rules::Game;
use web_time::Instant;

/// That takes minutes. The command line has no such limit.
const MAX_MOVES: usize = 100_000;

/// A shorter game is analysed in full as quickly as anyone could read a draft.
const DRAFT_FROM_MOVES: usize = 200;

/// Moves between lines of progress, and the longest time. Only a write finds that the client has left.
const PROGRESS_EVERY: usize = 100;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AnalysisQuery {
    /// The ply in view. The stretch around it is graded first, and lines of progress have `moves`.
    pub from: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum AnalysisLine<'a> {
    Progress {
        done: usize,
        total: usize,
        /// A quick analysis of the whole game, to show meanwhile. At most one line has it.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "schema", schemars(with = "Analysis"))]
        draft: Option<&'a Analysis>,
        /// The moves that have just been graded, if the request had `from`.
        #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
        moves: &'a [Graded],
    },
    Done(&'a Analysis),
}

/// The number of moves, and their checksum. A kept analysis holds while these stay the same.
pub type Fingerprint = (usize, u32);

pub fn fingerprint(game: &Game) -> Fingerprint {
    let moves: Vec<u8> = game.moves()[..game.ply()].iter().map(|&dir| dir as u8).collect();
    (game.ply(), crc32fast::hash(&moves))
}

pub fn check_length(moves: usize) -> Result<(), Refusal> {
    if moves <= MAX_MOVES {
        return Ok(());
    }
    let why = format!("the limit is {MAX_MOVES} moves: export the game and run tilefold analyze");
    Err(Code::TooLarge.because(why).with(Reason::TooLongToAnalyse { limit: MAX_MOVES }))
}

/// It takes up to minutes. `say` gets every line but the last, and may cancel, which gives `None`.
pub fn analyse(
    game: &Game,
    AnalysisQuery { from }: AnalysisQuery,
    mut say: impl FnMut(AnalysisLine) -> ControlFlow<()>,
) -> Option<Analysis> {
    let (mut next, mut said) = (0, Instant::now());
    let mut report = |done: usize, draft: Option<&Analysis>, moves: &[Graded]| {
        let has_news = draft.is_some() || !moves.is_empty();
        if !has_news && done < next && said.elapsed() < PROGRESS_INTERVAL {
            return ControlFlow::Continue(());
        }
        (next, said) = ((done / PROGRESS_EVERY + 1) * PROGRESS_EVERY, Instant::now());
        say(AnalysisLine::Progress { done, total: game.ply(), draft, moves })
    };
    if game.ply() >= DRAFT_FROM_MOVES {
        // The count is 0 all through the draft, so that it never goes back.
        let draft =
            tilefold_coach::analyse(game, Effort::Draft, None, |_, _| report(0, None, &[]))?;
        report(0, Some(&draft), &[]).continue_value()?;
    }
    let progress = |done, moves: &[Graded]| report(done, None, from.map_or(&[], |_| moves));
    tilefold_coach::analyse(game, Effort::Full, from, progress)
}
