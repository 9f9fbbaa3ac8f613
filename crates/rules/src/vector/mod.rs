//! The fast fold, for x86-64 processors with AVX2 and BMI2. A cell is a byte, so any tile fits.

mod large;
mod packed;
mod small;

use std::arch::x86_64::_pdep_u64;

use self::packed::Packed;
use crate::{Board, Dir, Fold, MAX_MOVES, Setup, Spawn, fold::Draw};

/// Plays as many of `moves` as are plainly legal, and returns how many that is.
pub(crate) fn run(fold: &mut Fold, setup: &Setup, moves: &[Dir]) -> usize {
    let supported = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt");
    if !supported {
        return 0;
    }
    let moves = &moves[..moves.len().min(MAX_MOVES - fold.ply)];
    let size = fold.board.size();
    // SAFETY: the processor has the features, as checked above.
    unsafe {
        if size.rows() <= 4 && size.cols() <= 4 {
            run_packed::<small::Small>(fold, setup, moves)
        } else {
            run_packed::<large::Large>(fold, setup, moves)
        }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn run_packed<P: Packed>(fold: &mut Fold, setup: &Setup, moves: &[Dir]) -> usize {
    let (rules, recorded) = (setup.rules, setup.recorded_spawns());
    let (mut generator, mut used) = (fold.generator.clone(), fold.used);
    let (mut played, mut fours) = (0, 0);
    let worth_before = worth(&fold.board);
    // SAFETY: `Packed` needs only the features that this function is compiled with.
    unsafe {
        let mut board = P::pack(&fold.board);
        'moves: for &dir in moves {
            if rules.ends_at_win() && board.is_won() {
                break;
            }
            let Some(mut next) = board.slide(dir) else { break };
            let (mut taken, mut new_fours) = (0, 0);
            let mut empties = next.empties();
            for _ in 0..rules.spawns_per_move() {
                if empties == 0 {
                    break;
                }
                let (bit, exponent) = match recorded.map(|spawns| spawns.get(used + taken)) {
                    None => {
                        let draw = Draw::next(&mut generator);
                        let nth = draw.nth(empties.count_ones());
                        (_pdep_u64(1 << nth, empties), draw.exponent(rules))
                    }
                    Some(Some(&Spawn(cell @ 0..64, exponent @ 1..=2))) => {
                        let bit = _pdep_u64(1 << cell, next.slots());
                        if bit & empties == 0 {
                            break 'moves;
                        }
                        taken += 1;
                        (bit, exponent)
                    }
                    Some(_) => break 'moves,
                };
                next = next.with(bit.trailing_zeros(), exponent);
                empties &= !bit;
                new_fours += u64::from(exponent - 1);
            }
            (board, played, used, fours) = (next, played + 1, used + taken, fours + new_fours);
        }
        board.unpack(&mut fold.board);
    }
    fold.score += worth(&fold.board) - worth_before - 4 * fours;
    (fold.generator, fold.used, fold.ply) = (generator, used, fold.ply + played);
    played
}

/// The points that building these tiles from 2s would score. A game's score is the rise in this,
/// less 4 for each spawned 4, so the loop need not add up merges.
fn worth(board: &Board) -> u64 {
    board.exponents().iter().map(|&e| u64::from(e.saturating_sub(1)) << e).sum()
}
