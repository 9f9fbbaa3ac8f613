//! Which moment of a game each frame of a clip shows.

use std::ops::RangeInclusive;

use crate::{
    draw::{MOVE_SECONDS, Moment},
    picks::TAIL_SECONDS,
};

/// With more moves a second than frames, about this many a second are shown, each with its slide.
const SAMPLED_SPEED: f64 = 10.0;

#[derive(Debug, Clone)]
pub struct Timing {
    pub plies: RangeInclusive<usize>,
    /// Moves a second.
    pub speed: f64,
    /// Frames a second.
    pub rate: f64,
    /// The seconds before the first move.
    pub lead: f64,
    /// Whether tiles slide. If not, each move takes no time.
    pub slide: bool,
}

impl Timing {
    fn moves(&self) -> usize {
        self.plies.end() - self.plies.start()
    }

    /// One move in so many is shown.
    pub fn stride(&self) -> usize {
        if self.speed > self.rate { (self.speed / SAMPLED_SPEED).round() as usize } else { 1 }
    }

    pub fn moves_shown(&self) -> usize {
        self.moves().div_ceil(self.stride())
    }

    pub fn seconds(&self) -> f64 {
        self.lead + self.moves() as f64 / self.speed + TAIL_SECONDS
    }

    pub fn frames(&self) -> usize {
        (self.seconds() * self.rate).round() as usize
    }

    pub fn moment(&self, frame: usize) -> Moment {
        // A frame shows the end of its time, so a move that has only one frame is seen at rest.
        let time = (frame + 1) as f64 / self.rate - self.lead - 1e-9;
        let each = self.stride() as f64 / self.speed;
        let begun = ((time / each).ceil() as usize).min(self.moves_shown());
        let passed = (time - (begun as f64 - 1.0) * each) / each.min(MOVE_SECONDS);
        Moment {
            ply: (self.plies.start() + begun * self.stride()).min(*self.plies.end()),
            share: if begun > 0 && self.slide { (passed as f32).min(1.0) } else { 1.0 },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_any_speed_a_clip_runs_forwards_from_its_first_board_to_its_last() {
        for speed in [0.5, 4.0, 15.0, 29.0, 30.0, 31.0, 123.4, 1e6] {
            let clip = Timing { plies: 7..=300, speed, rate: 30.0, lead: 0.5, slide: true };
            let moments: Vec<_> = (0..clip.frames()).map(|frame| clip.moment(frame)).collect();
            assert_eq!(moments[0], Moment { ply: 7, share: 1.0 }, "{speed}");
            assert_eq!(moments.last(), Some(&Moment { ply: 300, share: 1.0 }), "{speed}");
            assert!(moments.is_sorted_by_key(|it| (it.ply, it.share)), "{speed}");
            let steps = moments.windows(2).filter(|pair| pair[0].ply != pair[1].ply).count();
            assert_eq!(steps, if speed <= 30.0 { 293 } else { clip.moves_shown() }, "{speed}");
        }
    }
}
