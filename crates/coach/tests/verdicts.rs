//! One number for each move, and no false verdict.

use std::ops::ControlFlow;

use rand_pcg::{Pcg64, rand_core::Rng};
use tilefold_coach::*;
use tilefold_rules::*;

fn board(cells: &str) -> Board {
    Board::parse(Size::STANDARD, cells).unwrap()
}

fn ask(board: &Board) -> Hint {
    hint(Rules::Classic, board, Wait::Solved(&mut |_| ControlFlow::Continue(()))).unwrap()
}

fn from(start: Board, seed: u64, moves: Vec<Dir>) -> Game {
    let seeded = Setup::seeded(Rules::Classic, start.size(), Seed(seed));
    Game::new(Setup { start: Some(start), ..seeded }, moves).unwrap()
}

fn analysed(game: &Game) -> Analysis {
    analyse(game, Effort::Full, None, |_, _| ControlFlow::Continue(())).unwrap()
}

fn random_game(rules: Rules, size: &str, seed: u64) -> Game {
    let setup = Setup::seeded(rules, size.parse().unwrap(), Seed(seed));
    let (mut game, mut dice) = (Game::new(setup, vec![]).unwrap(), Pcg64::new(seed.into(), 0));
    while !game.position().over {
        let _ = game.play(Dir::from_bits(dice.next_u32() as u8));
    }
    game
}

#[track_caller]
fn assert_one_number(hint: &Hint) {
    let best = hint.moves[&hint.advice.best];
    assert_eq!((best.cost, best.grade), (0.0, Grade::Best), "{hint:?}");
    for outlook in hint.moves.values() {
        let gap = best.chance.unwrap() - outlook.chance.unwrap();
        assert!(gap >= 0.0 && (gap - outlook.cost).abs() < 2e-4, "{hint:?}");
    }
}

#[test]
fn a_move_that_leaves_a_formation_for_the_big_merge_is_good() {
    for (cells, dir) in [
        // It makes the 512 at once.
        ("edcb889a33100101", Dir::Left),
        // It lines up the chain.
        ("2edb39ca18802122", Dir::Down),
        // An expert's moves 14,880 and 14,881.
        ("1edb29ca27781021", Dir::Left),
        ("1edb29ca28801211", Dir::Down),
    ] {
        let hint = ask(&board(cells));
        let outlook = hint.moves[&dir];
        assert_one_number(&hint);
        assert_eq!(hint.goal, Goal::Tile { tile: 32768 }, "{cells}");
        assert!(outlook.grade <= Grade::Good && outlook.chance > Some(0.9), "{cells}: {hint:?}");
        let graded = analysed(&from(board(cells), 1, vec![dir])).moves.remove(0);
        assert_eq!((graded.grade, graded.cost, graded.exact), (outlook.grade, outlook.cost, false));
    }
    // This one drags the chain apart.
    assert!(ask(&board("1edb29ca27781021")).moves[&Dir::Down].grade >= Grade::Mistake);
}

#[test]
fn a_move_that_does_as_well_as_the_best_in_rollouts_is_no_mistake() {
    for (cells, dir) in [
        // An expert's moves, in formations that are not the coach's.
        ("2bcf389a34570112", Dir::Right),
        ("beda987423521221", Dir::Right),
        ("beda976442312310", Dir::Right),
        // Weak play.
        ("b62789527a241023", Dir::Right),
    ] {
        let hint = ask(&board(cells));
        assert_one_number(&hint);
        assert!(hint.moves[&dir].grade < Grade::Mistake, "{cells}: {hint:?}");
        let graded = analysed(&from(board(cells), 1, vec![dir])).moves.remove(0);
        assert!(graded.chances.iter().all(|(dir, &it)| hint.moves[dir].chance == Some(it)));
    }
}

#[test]
fn following_hints_finishes_the_big_merge() {
    let makes_it = |seed: &u64| {
        let mut game = from(board("2edb39ca18802122"), *seed, vec![]);
        while game.ply() < 100 && game.position().cells.top() < 15 && !game.position().over {
            let wait = Wait::Solved(&mut |_| ControlFlow::Continue(()));
            game.play(best_move(Rules::Classic, &game.position().cells, wait).unwrap()).unwrap();
        }
        game.position().cells.top() == 15
    };
    assert!((0..10).filter(makes_it).count() >= 9);
}

#[test]
fn one_number_gives_the_order_the_cost_and_the_danger() {
    // The expert's move 14,640.
    let position = board("1edb38ca35670223");
    let (hint, analysis) = (ask(&position), analysed(&from(position, 1, vec![Dir::Left])));
    assert_one_number(&hint);
    let graded = &analysis.moves[0];
    assert!(graded.grade < Grade::Mistake && graded.goal == Goal::Tile { tile: 32768 });
    assert!((1.0 - graded.chances[&graded.best] - graded.danger).abs() < 2e-4);

    for (rules, size) in [(Rules::Classic, "4x4"), (Rules::Classic, "4x3"), (Rules::Double, "4x4")]
    {
        let game = random_game(rules, size, 1);
        for ply in game.ply() - 12..game.ply() {
            let hint =
                tilefold_coach::hint(rules, &game.position_at(ply).cells, Wait::BRIEFLY).unwrap();
            assert_eq!(matches!(hint.goal, Goal::Tile { .. }), rules == Rules::Classic);
            assert_one_number(&hint);
        }
    }
}

#[test]
fn a_beginner_is_told_that_the_moves_hardly_differ_and_gets_a_reason() {
    let hint = ask(&board("0004001300120001"));
    assert!(hint.close && hint.why != Why::BestAhead, "{hint:?}");
    assert!(!ask(&board("cba2567645431121")).close);
}

#[test]
fn random_play_is_told_to_keep_a_corner() {
    let advice =
        |seed| habit(&random_game(Rules::Classic, "4x4", seed)).map(|it| it.name.sentence());
    let told = (0..50).filter(|&seed| advice(seed) == Some("Keep your largest tile in a corner."));
    let told = told.count();
    assert!(told >= 45, "{told} of 50");
    let game = random_game(Rules::Classic, "4x4", 1);
    assert_eq!(analysed(&game).habit, habit(&game));
}

#[test]
fn eight_large_tiles_in_a_chain_are_an_endgame() {
    let hint = ask(&board("dcba678914322101"));
    assert_eq!((hint.exact, hint.held.len(), hint.goal), (true, 8, Goal::Tile { tile: 16384 }));
    assert!((hint.moves[&Dir::Left].cost - 0.065).abs() < 0.001, "{hint:?}");
}

#[test]
fn a_goal_of_ones_own_judges_the_moves() {
    let towards =
        |cells, goal| hint_towards(Rules::Classic, &board(cells), goal, Wait::BRIEFLY).unwrap();
    let hint = towards("a987550021000000", Goal::Tile { tile: 64 });
    assert_eq!((hint.goal, hint.moves[&Dir::Left].chance), (Goal::Tile { tile: 64 }, Some(1.0)));
    let goal = Goal::Survive { horizon: 3 };
    let hint = towards("cba2567645431121", goal);
    assert!(hint.goal == goal && hint.moves[&Dir::Left].chance > Some(0.6), "{hint:?}");
}

#[test]
fn each_reason_is_true_of_its_move_and_not_of_the_best() {
    let mut checked = 0;
    for game in (0..4).map(|seed| random_game(Rules::Classic, "4x4", seed)) {
        for before in (game.ply() - 40..game.ply()).map(|ply| game.position_at(ply).cells) {
            let hint = ask(&before);
            let after = |dir| before.slide(dir).unwrap().0;
            let best = after(hint.advice.best);
            let at = |board: &Board, cell: usize| 1 << board.exponents()[cell];
            let count =
                |board: &Board, tile| (0..16).filter(|&cell| at(board, cell) == tile).count();
            for (&dir, outlook) in &hint.moves {
                let own = after(dir);
                let holds = match outlook.why {
                    Some(Why::LosesToTile { tile, cell }) => {
                        !own.with(Spawn(cell as u8, tile.ilog2() as u8)).has_move()
                    }
                    Some(Why::LeavesCorner { tile }) => [0, 3, 12, 15].into_iter().any(|cell| {
                        at(&before, cell) == tile
                            && at(&own, cell) < tile
                            && best.top() >= before.top()
                    }),
                    Some(Why::KeepsTile { tile }) => {
                        (0..16).all(|cell| at(&before, cell) != tile || at(&own, cell) == tile)
                    }
                    Some(Why::Merges { tile }) => {
                        before.slide(dir).unwrap().1 >= tile && count(&own, tile) > 0
                    }
                    Some(Why::MissesMerge { tile }) => {
                        count(&best, tile) > 0 && count(&own, tile) <= count(&before, tile)
                    }
                    Some(Why::LessRoom { empty, best: more }) => {
                        (count(&own, 1), count(&best, 1)) == (empty, more)
                    }
                    _ => continue,
                };
                assert!(holds, "{before} {dir} {:?}", outlook.why);
                checked += 1;
            }
        }
    }
    assert!(checked > 100, "{checked}");
}

#[test]
fn the_wrong_line_ends_at_the_tile_that_kills_and_the_better_one_goes_on() {
    // Up leaves one cell, and a 2 there ends the game.
    let position = board("cb94565214311212");
    let why = ask(&position).moves[&Dir::Up].why;
    assert_eq!(why, Some(Why::LosesToTile { tile: 2, cell: 12 }));
    let ShownLines { wrong, better } =
        lines(Rules::Classic, &position, Dir::Up, Dir::Down).unwrap();
    assert_eq!((wrong.end, wrong.moves.len()), (LineEnd::Lost, 1));
    assert_eq!(wrong.killer, Some(Killer { index: 0, cell: 12, tile: 2 }));
    assert!(better.end != LineEnd::Lost && better.moves[0].step.dir == Dir::Down);
    let mut before = position;
    for ShownMove { cells, step } in better.moves {
        before = before.slide(step.dir).unwrap().0.with(step.spawns[0]);
        assert_eq!(before.to_string(), cells);
    }
    assert_eq!(lines(Rules::Classic, &position, Dir::Left, Dir::Down), None);
}

#[test]
fn the_stretch_in_view_is_graded_first_and_the_analysis_is_the_same() {
    let mut game = from(board("1100000000000000"), 1, vec![]);
    while game.ply() < 400 {
        game.play(advise(Rules::Classic, &game.position().cells, 1).unwrap().best).unwrap();
    }
    let mut plies = Vec::new();
    let analysis = analyse(&game, Effort::Full, Some(330), |_, graded| {
        plies.extend(graded.iter().map(|it| it.ply));
        ControlFlow::Continue(())
    });
    assert!(plies[..50].contains(&330) && plies.len() == 400);
    assert_eq!(analysis.unwrap(), analysed(&game));
}
