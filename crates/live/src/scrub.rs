//! What a page needs to scrub a game without holding its log.

use std::time::Duration;

use tilefold_protocol::{Code, FramesQuery, Id, Origin, ReplayFrame, Split, Timeline, spread};
use tilefold_store::StoredGame;
use tokio::time::Instant;

use crate::{
    error::{Result, position_at},
    live::Live,
    offload::is_brief,
    reading::{Reading, Steps, runs},
    room::{LONGEST_PAUSE, RoomState},
};

/// The steps of a storyboard: about one for each pixel of a slider.
const STORYBOARD_STEPS: usize = 512;

/// How long a crowd shares one timeline.
const SHARED_FOR: Duration = Duration::from_secs(1);

impl Live {
    pub async fn frames(&self, id: Id, query: FramesQuery) -> Result<Vec<ReplayFrame>> {
        if query.count > FramesQuery::MAX_COUNT {
            let most = FramesQuery::MAX_COUNT;
            return Err(Code::BadRequest.because(format!("the limit is {most} frames a request")));
        }
        let room = self.rooms.get(id).await?;
        let frames = move |state: &RoomState| {
            position_at(&state.stored.game, query.from)?;
            Ok(walk(state, query.from).take(query.count).collect())
        };
        if is_brief(query.count) {
            return frames(&room.lock());
        }
        self.read(&room, move |reading: &mut Reading| Some(frames(&reading.state))).await
    }

    /// Evenly spaced frames from the start to the end, so that a drag need not ask for any.
    pub async fn storyboard(&self, id: Id) -> Result<Vec<ReplayFrame>> {
        let pick = |reading: &mut Reading| {
            let plies = spread(reading.ply(), STORYBOARD_STEPS);
            let frame = |ply| {
                reading.step()?;
                walk(&reading.state, ply).next()
            };
            plies.map(frame).collect()
        };
        Ok(self.read(&self.rooms.get(id).await?, pick).await)
    }

    pub async fn timeline(&self, id: Id) -> Result<Timeline> {
        let room = self.rooms.get(id).await?;
        if let Some(shared) = shared_timeline(&room.lock()) {
            return Ok(shared);
        }
        let work = |reading: &mut Reading| {
            // One may have been made while this request waited for its turn.
            shared_timeline(&reading.state).or_else(|| {
                let made = timeline(reading)?;
                reading.state.timeline = Some((made.clone(), Instant::now()));
                Some(made)
            })
        };
        Ok(self.read(&room, work).await)
    }
}

fn walk(state: &RoomState, from: usize) -> impl Iterator<Item = ReplayFrame> {
    let StoredGame { game, log, .. } = &state.stored;
    ReplayFrame::walk_on(game, &log.ms, from, state.time_at(from.saturating_sub(1)))
}

/// Every watching page asks once a second, so a crowd shares one answer.
fn shared_timeline(state: &RoomState) -> Option<Timeline> {
    let (timeline, made) = state.timeline.as_ref()?;
    (state.has_crowd() && made.elapsed() <= SHARED_FOR).then(|| timeline.clone())
}

fn timeline(steps: &mut impl Steps) -> Option<Timeline> {
    let plies = spread(steps.ply(), Timeline::POINTS);
    let scores = plies.map(|ply| Some((ply, steps.step()?.game.position_at(ply).score)));
    Some(Timeline { scores: scores.collect::<Option<_>>()?, splits: splits_in(steps)? })
}

pub fn splits(mut stored: &StoredGame) -> Vec<Split> {
    splits_in(&mut stored).expect("a game outside a room does not change")
}

/// A file's pauses count as the page's clock counts a player's own, so that splits can be compared.
fn splits_in(steps: &mut impl Steps) -> Option<Vec<Split>> {
    let (end, StoredGame { head, game, .. }) = (steps.ply(), steps.step()?);
    let is_imported = head.origin == Origin::Imported;
    let longest = if is_imported { LONGEST_PAUSE.as_millis() as u64 } else { u64::MAX };
    let (mut at, last) = (game.position_at(0), game.position_at(end));
    let (mut splits, mut time) = (Vec::new(), 0);
    // The top tile never shrinks, so each split can be found by bisection.
    while at.cells.top() < last.cells.top() {
        let (mut low, mut high) = (at.ply, last);
        while low + 1 < high.ply {
            let middle = steps.step()?.game.position_at(low.midpoint(high.ply));
            if middle.cells.top() > at.cells.top() { high = middle } else { low = middle.ply }
        }
        for run in runs(at.ply..high.ply) {
            let times = steps.step()?.log.ms[run].iter().flatten();
            time += times.map(|&ms| longest.min(ms.into())).sum::<u64>();
        }
        at = high;
        splits.push(Split { exponent: at.cells.top(), ply: at.ply, score: at.score, time });
    }
    Some(splits)
}
