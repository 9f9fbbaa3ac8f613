//! What a game can be exported as, and which of its stretches make good clips.

use tilefold_protocol::{Exports, Stretch};
use tilefold_replay::verse;
use tilefold_rules::Game;

use crate::{format::Format, html};

/// How long a clip's first board stands, and the last.
pub const LEAD_SECONDS: f64 = 0.5;
pub const TAIL_SECONDS: f64 = 1.5;

/// Moves a second at which each can still be followed.
const WATCHING_SPEED: f64 = 5.0;

const WHOLE_SECONDS: f64 = 30.0;

/// With the first and last board, a clip of ten seconds.
const RUN_UP: usize = 40;

/// It may ask `ffmpeg` what it can do, so it blocks.
pub fn exports(game: &Game) -> Exports {
    let checks = [
        ("vrs", verse::check(game).map_err(Into::into)),
        ("html", html::check(game.ply())),
        ("mp4", Format::Mp4.check_available()),
    ];
    let refused = checks.into_iter().filter_map(|(name, check)| Some((name.into(), check.err()?)));
    let up_to = |to: usize| Stretch { from: to.saturating_sub(RUN_UP), to, speed: WATCHING_SPEED };
    Exports {
        refused: refused.collect(),
        merge: biggest_merge(game).map(up_to),
        ending: up_to(game.ply()),
        whole: Stretch { from: 0, to: game.ply(), speed: usual_speed(game.ply()) },
    }
}

/// The speed of a clip that is given none.
pub fn usual_speed(moves: usize) -> f64 {
    speed_to_last(WHOLE_SECONDS, moves).max(WATCHING_SPEED)
}

/// The speed, to a hundredth, at which so many moves make a clip of this length.
fn speed_to_last(seconds: f64, moves: usize) -> f64 {
    (moves as f64 / (seconds - LEAD_SECONDS - TAIL_SECONDS) * 100.0).ceil() / 100.0
}

/// The ply after the first merge that makes as large a tile as any.
fn biggest_merge(game: &Game) -> Option<usize> {
    // A new top tile above 4 was merged. Only a game without one has to be read move by move.
    let split = game.splits().pop().filter(|split| split.cells.top() > 2);
    split.map(|split| split.ply).or_else(|| {
        let merges = game.walk(0).filter_map(|(position, step)| {
            let made = step.merges.iter().map(|&at| position.cells.exponents()[usize::from(at)]);
            Some((made.max()?, position.ply))
        });
        merges.min_by_key(|&(exponent, _)| std::cmp::Reverse(exponent)).map(|(_, ply)| ply)
    })
}

#[cfg(test)]
mod tests {
    use tilefold_rules::{Board, Dir, Rules, Seed, Setup, Size};

    use super::*;

    #[test]
    fn the_biggest_merge_need_not_make_the_top_tile() {
        let game = |cells, moves| {
            let start = Some(Board::parse(Size::STANDARD, cells).unwrap());
            let setup = Setup { start, ..Setup::seeded(Rules::Classic, Size::STANDARD, Seed(1)) };
            Game::new(setup, Dir::parse_log(moves).unwrap()).unwrap()
        };
        assert_eq!(biggest_merge(&game("7655000000000000", "LLLD")), Some(3));
        assert_eq!(biggest_merge(&game("b655000000000000", "LLD")), Some(2));
        assert_eq!(biggest_merge(&game("b600000000000000", "D")), None);
    }
}
