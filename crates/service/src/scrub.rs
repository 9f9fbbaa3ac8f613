//! What a page needs to scrub a game without holding its log.

use std::time::Duration;

use tilefold_protocol::{Code, FramesQuery, Id, Origin, ReplayFrame, Split, Timeline};
use tilefold_replay::Replay;
use tilefold_store::StoredGame;
use tokio::time::Instant;

use crate::{
    Result, Service,
    games::{position_at, replay_of},
    offload,
    room::LONGEST_PAUSE,
};

/// The points in a plot of the score: about one for every two pixels.
const PLOT_POINTS: usize = 256;

/// The steps of a storyboard: about one for each pixel of a slider.
const STORYBOARD_STEPS: usize = 512;

/// With more watchers than this, they share answers.
pub(crate) const CROWD: u32 = 4;
const SHARED_FOR: Duration = Duration::from_secs(1);

impl Service {
    pub async fn frames(&self, id: Id, query: FramesQuery) -> Result<Vec<ReplayFrame>> {
        if query.count > FramesQuery::MAX_COUNT {
            let most = FramesQuery::MAX_COUNT;
            return Err(Code::BadRequest.because(format!("the limit is {most} frames a request")));
        }
        let room = self.room(id).await?;
        let StoredGame { game, log, .. } = &room.lock().stored;
        position_at(game, query.from)?;
        Ok(ReplayFrame::walk(game, &log.ms, query.from).take(query.count).collect())
    }

    /// Evenly spaced frames from the start to the end, so that a drag need not ask for any.
    pub async fn storyboard(&self, id: Id) -> Result<Vec<ReplayFrame>> {
        let room = self.room(id).await?;
        // It works on a copy, since hundreds of seeks would keep the game's player waiting.
        let Replay { game, ms, .. } = replay_of(&room.lock().stored);
        let plies = spread(game.ply(), STORYBOARD_STEPS);
        Ok(offload(game.ply(), move || ReplayFrame::pick(&game, &ms, plies)).await)
    }

    pub async fn timeline(&self, id: Id) -> Result<Timeline> {
        let room = self.room(id).await?;
        let state = &mut *room.lock();
        // Every watching page asks once a second, so a crowd shares one answer.
        let shared = state.audience.watchers() > CROWD;
        state.timeline.take_if(|(_, made)| !shared || made.elapsed() > SHARED_FOR);
        Ok(state
            .timeline
            .get_or_insert_with(|| (timeline(&state.stored), Instant::now()))
            .0
            .clone())
    }
}

/// Plies from 0 to `last`, in at most so many even steps.
fn spread(last: usize, steps: usize) -> impl Iterator<Item = usize> {
    let steps = last.min(steps);
    (0..=steps).map(move |step| last * step / steps.max(1))
}

fn timeline(stored: &StoredGame) -> Timeline {
    let game = &stored.game;
    let scores = spread(game.ply(), PLOT_POINTS).map(|ply| (ply, game.position_at(ply).score));
    Timeline { scores: scores.collect(), splits: splits(stored) }
}

/// A file's pauses count as the page's clock counts a player's own, so that splits can be compared.
pub(crate) fn splits(StoredGame { head, game, log, .. }: &StoredGame) -> Vec<Split> {
    let is_imported = head.origin == Origin::Imported;
    let longest = if is_imported { LONGEST_PAUSE.as_millis() as u64 } else { u64::MAX };
    let (mut counted, mut time) = (0, 0);
    let splits = game.splits().into_iter().map(|split| {
        let times = log.ms[counted..split.ply].iter().flatten();
        time += times.map(|&ms| longest.min(ms.into())).sum::<u64>();
        counted = split.ply;
        Split { exponent: split.cells.top(), ply: split.ply, score: split.score, time }
    });
    splits.collect()
}
