use std::{collections::HashMap, ops::ControlFlow, time::Duration};

use rand_pcg::{Pcg64, rand_core::Rng};
use tilefold_coach::*;
use tilefold_rules::*;

fn board(size: &str, cells: &str) -> Board {
    Board::parse(size.parse().unwrap(), cells).unwrap()
}

fn patiently<T>(work: impl FnOnce(Wait) -> T) -> T {
    work(Wait::Solved(&mut |_| ControlFlow::Continue(())))
}

fn solve(rules: Rules, board: &Board, hold: u64) -> Result<[Option<f64>; 4], Unsolvable> {
    let chances = patiently(|wait| Endgame::new(rules, board, hold)?.chances(wait))?;
    Ok(Dir::ALL.map(|dir| chances.get(&dir).copied()))
}

#[track_caller]
fn assert_close(found: [Option<f64>; 4], expected: [Option<f64>; 4], what: impl std::fmt::Debug) {
    let close =
        |(a, b): (Option<f64>, Option<f64>)| a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() < 1e-4);
    assert!(found.into_iter().zip(expected).all(close), "{what:?}: {found:?}, not {expected:?}");
}

#[test]
fn endgames_of_seven_eight_and_nine_free_cells_have_their_known_chances() {
    for (cells, hold, expected) in [
        ("eda1cb9187611111", 64, [Some(0.8059), Some(0.8059), Some(0.7078), Some(0.7078)]),
        ("edcb789a11210000", 128, [Some(0.7751), None, Some(0.7782), Some(0.0)]),
        ("edcb9a8111200000", 256, [Some(0.7570), None, Some(0.7555), Some(0.0)]),
        // The same formation as the first, with tiles beyond 65536.
        ("kja1hg9187611111", 64, [Some(0.8059), Some(0.8059), Some(0.7078), Some(0.7078)]),
    ] {
        assert_close(solve(Rules::Classic, &board("4x4", cells), hold).unwrap(), expected, cells);
    }
}

/// The definition of an endgame, by plain recursion on whole boards.
struct Plain {
    rules: Rules,
    held: Vec<(usize, u8)>,
    known: HashMap<Board, f64>,
}

impl Plain {
    fn chances(&mut self, board: &Board) -> [Option<f64>; 4] {
        Dir::ALL.map(|dir| {
            let (slid, _) = board.slide(dir)?;
            let (cells, smallest) =
                (slid.exponents(), self.held.iter().map(|held| held.1).min().unwrap());
            let is_free = |cell: &usize| self.held.iter().all(|held| held.0 != *cell);
            let changed: Vec<_> =
                self.held.iter().filter(|&&(cell, was)| cells[cell] != was).collect();
            Some(match changed[..] {
                _ if (0..cells.len()).filter(is_free).any(|cell| cells[cell] > smallest) => 0.0,
                [] => self.after_spawns(slid, self.rules.spawns_per_move()),
                [&(cell, was)] if cells[cell] == was + 1 => 1.0,
                _ => 0.0,
            })
        })
    }

    fn after_spawns(&mut self, board: Board, spawns: usize) -> f64 {
        let empties: Vec<_> = board.empty_cells().collect();
        if spawns == 0 || empties.is_empty() {
            if !self.known.contains_key(&board) {
                let best = self.chances(&board).into_iter().flatten().fold(0.0, f64::max);
                self.known.insert(board, best);
            }
            return self.known[&board];
        }
        let four = f64::from(self.rules.percent_fours()) / 100.0;
        let mut with =
            |cell, exponent| self.after_spawns(board.with(Spawn(cell, exponent)), spawns - 1);
        let sum: f64 =
            empties.iter().map(|&cell| (1.0 - four) * with(cell, 1) + four * with(cell, 2)).sum();
        sum / empties.len() as f64
    }
}

#[test]
fn the_solver_agrees_with_plain_recursion_on_any_size_rules_and_formation() {
    let (mut dice, mut telling) = (Pcg64::new(1, 0), 0);
    let mut below = |limit: usize| dice.next_u32() as usize % limit;
    for round in 0..150 {
        let (rules, size) = (Rules::ALL[round % 3], Size::new(2 + below(3), 3 + below(2)).unwrap());
        let mut cells: Vec<u8> = (0..size.cells()).map(|cell| 5 + (cell % 5) as u8).collect();
        // A block of free cells in some corner, and the smallest held tile anywhere else.
        let (top, left) = (below(2) * (size.rows() - 2), below(2) * (size.cols() - 3));
        cells[below(size.cells())] = 4;
        for free in 0..5 + below(2) {
            cells[(top + free / 3) * size.cols() + left + free % 3] = below(4) as u8;
        }
        let board = Board::new(size, &cells).unwrap();
        let held: Vec<_> = cells.into_iter().enumerate().filter(|held| held.1 >= 4).collect();
        if held.is_empty() {
            continue;
        }
        let expected = Plain { rules, held, known: HashMap::new() }.chances(&board);
        telling +=
            usize::from(expected.iter().flatten().any(|chance| (0.01..0.99).contains(chance)));
        assert_close(solve(rules, &board, 16).unwrap(), expected, (rules, board));
    }
    assert!(telling > 30, "{telling}");
}

#[test]
fn what_cannot_be_solved_is_refused_and_a_cancelled_solving_spoils_nothing() {
    for (size, cells, hold, why) in [
        ("4x4", "edcb900000000011", 512, Unsolvable::TooLarge),
        ("4x4", "e000000000000011", 512, Unsolvable::TooLarge),
        ("4x4", "1100000000000000", 512, Unsolvable::NothingHeld),
        ("4x4", "edcb789a11210000", 2, Unsolvable::HeldTooSmall),
        ("2x5", "edcb911000", 512, Unsolvable::Size),
    ] {
        assert_eq!(solve(Rules::Classic, &board(size, cells), hold), Err(why), "{cells}");
    }
    let position = board("4x4", "edcba98761000001");
    let endgame = Endgame::new(Rules::Classic, &position, 64).unwrap();
    let mut half_way = |Progress { found, valued }| {
        if 2 * valued > found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    assert_eq!(endgame.chances(Wait::Solved(&mut half_way)), Err(Unsolvable::Cancelled));
    let held =
        position.exponents().iter().copied().enumerate().filter(|held| held.1 >= 6).collect();
    let expected = Plain { rules: Rules::Classic, held, known: HashMap::new() }.chances(&position);
    assert_close(solve(Rules::Classic, &position, 64).unwrap(), expected, position);
}

#[test]
fn a_hint_that_cannot_wait_says_so_and_is_exact_later() {
    let position = board("4x4", "fedc89ab76540022");
    let ask = || hint(Rules::Classic, &position, Wait::For(Duration::ZERO)).unwrap();
    let mut hint = ask();
    assert!(hint.solving && !hint.exact && hint.moves.len() == 3);
    while hint.solving {
        std::thread::sleep(Duration::from_millis(20));
        hint = ask();
    }
    assert_eq!(
        (hint.advice.best, hint.exact, hint.goal),
        (Dir::Left, true, Goal::Tile { tile: 65536 })
    );
    assert_eq!(hint.moves[&Dir::Left].chance, Some(0.3367));

    for (dir, grade) in
        [(Dir::Left, Grade::Best), (Dir::Right, Grade::Good), (Dir::Down, Grade::Mistake)]
    {
        let setup = Setup {
            start: Some(position),
            ..Setup::seeded(Rules::Classic, Size::STANDARD, Seed(1))
        };
        let analysis =
            analyse(&Game::new(setup, vec![dir]).unwrap(), Effort::Full, None, |_, _| {
                ControlFlow::Continue(())
            });
        assert_eq!(analysis.unwrap().moves[0].grade.min(Grade::Mistake), grade);
    }
}

#[test]
fn following_the_coach_through_an_endgame_makes_32768_and_is_never_a_mistake() {
    let makes_it = |seed: &u64| {
        let start = Some(board("4x4", "eda1cb9187611111"));
        let setup = Setup { start, ..Setup::seeded(Rules::Classic, Size::STANDARD, Seed(*seed)) };
        let mut game = Game::new(setup, vec![]).unwrap();
        while game.position().cells.top() < 15
            && let Ok(dir) =
                patiently(|wait| best_move(Rules::Classic, &game.position().cells, wait))
        {
            game.play(dir).unwrap();
        }
        let analysis =
            analyse(&game, Effort::Full, None, |_, _| ControlFlow::Continue(())).unwrap();
        assert!(analysis.moves.iter().all(|graded| graded.grade < Grade::Mistake), "seed {seed}");
        assert_eq!(analysis.turning_point, None);
        game.position().cells.top() == 15
    };
    let made = (0..8).filter(makes_it).count();
    assert!(made >= 5, "{made} of 8");
}

#[test]
fn three_by_three_has_its_published_score_and_is_graded_by_it() {
    let spawned = |(board, chance): (Board, f64)| {
        let share = chance / board.empty_cells().count() as f64;
        let both =
            |cell| [(1, 0.9), (2, 0.1)].map(|(e, p)| (board.with(Spawn(cell, e)), p * share));
        board.empty_cells().flat_map(both).collect::<Vec<_>>()
    };
    let size = "3x3".parse().unwrap();
    let starts = spawned((Board::empty(size), 1.0)).into_iter().flat_map(spawned);
    let value = |board| {
        patiently(|wait| hint(Rules::Classic, &board, wait)).unwrap().advice.expected.unwrap()
    };
    let mean: f64 = starts.map(|(board, chance)| chance * value(board)).sum();
    assert!((mean - 5468.49).abs() < 0.2, "{mean}");

    // The general search is far from perfect.
    let mut game = Game::new(Setup::seeded(Rules::Classic, size, Seed(1)), vec![]).unwrap();
    play_out(&mut game, DEFAULT_DEPTH, |_| {});
    let analysis = analyse(&game, Effort::Full, None, |_, _| ControlFlow::Continue(())).unwrap();
    let lost: f64 = analysis.moves.iter().map(|graded| graded.lost.unwrap()).sum();
    assert!(
        analysis.method == Some(Method::Exact) && analysis.accuracy < 99.0 && lost > 500.0,
        "{lost}"
    );
}

#[test]
fn a_player_may_choose_the_held_tiles_and_is_told_when_they_make_no_endgame() {
    let position = board("4x4", "eda1cb9187611111");
    let holding = |cells: &[usize]| Endgame::with_held(Rules::Classic, &position, cells);
    let held = [0, 1, 2, 4, 5, 6, 8, 9, 10];
    let hint = patiently(|wait| holding(&held).unwrap().hint(wait)).unwrap();
    assert_eq!((&hint.held[..], hint.goal), (&held[..], Goal::Tile { tile: 128 }));
    let right = hint.moves[&Dir::Right];
    assert_eq!((right.chance, right.cost, right.grade), (Some(0.7078), 0.0981, Grade::Inaccuracy));
    assert_eq!(holding(&[0, 2]).err(), Some(Unsolvable::FreeTooLarge));
    assert_eq!(holding(&[0, 16]).err(), Some(Unsolvable::HeldEmpty));
}

#[test]
fn giving_up_an_unsafe_formation_counts_as_failing_only_if_the_player_chose_it() {
    let position = board("4x4", "eda2cb9187625100");
    let endgame = Endgame::with_held(Rules::Classic, &position, &[0, 1, 2, 4, 5, 6, 8, 9]).unwrap();
    let holding = patiently(|wait| endgame.hint(wait)).unwrap();
    let chance = |dir| holding.moves[&dir].chance;
    assert_eq!((holding.advice.best, holding.exact), (Dir::Right, true));
    assert!(chance(Dir::Right) > Some(0.2) && chance(Dir::Down) == Some(0.0));

    let free = patiently(|wait| hint(Rules::Classic, &position, wait)).unwrap();
    let down = free.moves[&Dir::Down];
    assert!(down.grade <= Grade::Good && down.chance > Some(0.25) && !down.exact, "{free:?}");
}
