//! Players that each have one bad habit are told of that one.

use rand_pcg::{Pcg64, rand_core::Rng};
use tilefold_coach::*;
use tilefold_rules::*;

/// The order of the cells for a chain from the top left corner.
const SNAKE: [usize; 16] = [0, 1, 2, 3, 7, 6, 5, 4, 8, 9, 10, 11, 15, 14, 13, 12];

/// An order that puts the second largest tile in another corner.
const SPLIT: [usize; 16] = [0, 3, 2, 1, 7, 6, 5, 4, 8, 9, 10, 11, 15, 14, 13, 12];

fn tidiness(board: &Board, order: &[usize; 16]) -> f64 {
    let tile = |&cell: &usize| f64::from((1_u32 << board.exponents()[cell]) & !1);
    order.iter().map(tile).rev().fold(0.0, |later, tile| tile + later / 2.0)
}

fn may_lose(slid: &Board) -> bool {
    slid.empty_cells()
        .any(|cell| [1, 2].iter().any(|&tile| !slid.with(Spawn(cell, tile)).has_move()))
}

/// A tidy player, except for `flaw`.
fn choose(board: &Board, flaw: HabitName, dice: &mut Pcg64) -> Dir {
    let legal =
        Vec::from_iter(Dir::ALL.into_iter().filter_map(|dir| Some((dir, board.slide(dir)?.0))));
    let cells = board.exponents();
    let order = if flaw == HabitName::Chain { &SPLIT } else { &SNAKE };
    let is_home = cells[0] == board.top() && board.top() >= 4;
    let slip = legal.iter().find(|(dir, slid)| match flaw {
        HabitName::ThreeDirections => {
            *dir == Dir::Down && is_home && slid.exponents()[0] != cells[0]
        }
        HabitName::FullRow => *dir == Dir::Right && is_home && slid.exponents()[0] != cells[0],
        _ => false,
    });
    if let Some(&(dir, _)) = slip.filter(|_| dice.next_u32().is_multiple_of(5)) {
        return dir;
    }
    let worth = |slid: &Board| match flaw {
        HabitName::Corner => slid.empty_cells().count() as f64,
        HabitName::LookAhead => tidiness(slid, order),
        _ => tidiness(slid, order) * if may_lose(slid) { 0.5 } else { 1.0 },
    };
    let first = dice.next_u32() as usize % legal.len();
    let turned = legal.iter().cycle().skip(first).take(legal.len());
    turned.max_by(|a, b| worth(&a.1).total_cmp(&worth(&b.1))).unwrap().0
}

fn game(flaw: HabitName, seed: u64) -> Game {
    let setup = Setup::seeded(Rules::Classic, Size::STANDARD, Seed(seed));
    let (mut game, mut dice) = (Game::new(setup, vec![]).unwrap(), Pcg64::new(seed.into(), 0));
    while !game.position().over {
        game.play(choose(&game.position().cells, flaw, &mut dice)).unwrap();
    }
    game
}

#[test]
fn each_player_is_mostly_told_of_their_own_habit_with_a_moment_that_shows_it() {
    use HabitName::*;
    let mut told = Vec::new();
    for flaw in [Corner, ThreeDirections, FullRow, Chain, LookAhead] {
        let mut names = Vec::new();
        for game in (0..40).map(|seed| game(flaw, seed)) {
            let Some(habit) = habit(&game) else { continue };
            let before = game.position_at(habit.ply - 1).cells;
            assert_eq!(
                (&habit.cells, habit.played),
                (&before.to_string(), game.moves()[habit.ply - 1])
            );
            assert!(habit.better != habit.played && before.slide(habit.better).is_some());
            let better = before.slide(habit.better).unwrap().0;
            let has_tile = |cell: usize| 1 << better.exponents()[cell] == habit.tile;
            assert!(habit.name != Corner || [0, 3, 12, 15].into_iter().any(has_tile), "{habit:?}");
            assert!(habit.drill.cells == habit.cells && habit.times > 0);
            names.push(habit.name);
        }
        told.push((flaw, names.iter().filter(|&&name| name == flaw).count(), names.len()));
    }
    println!("habit, games that named it, games that named any: {told:?}");
    assert!(told.iter().all(|&(_, right, all)| right >= 10 && 2 * right > all), "{told:?}");
}

#[test]
fn a_game_in_play_has_no_habit() {
    let mut game = game(HabitName::Corner, 1);
    assert!(habit(&game).is_some());
    game.undo();
    assert_eq!(habit(&game), None);
}
