use std::ops::ControlFlow;

use tilefold_coach::*;
use tilefold_rules::*;

const SURVIVING: Goal = Goal::Survive { horizon: 12 };

fn board(size: &str, cells: &str) -> Board {
    Board::parse(size.parse().unwrap(), cells).unwrap()
}

fn new_game(rules: Rules, size: &str, seed: u64) -> Game {
    Game::new(Setup::seeded(rules, size.parse().unwrap(), Seed(seed)), vec![]).unwrap()
}

#[test]
fn the_solver_gives_the_known_scores_of_perfect_play() {
    let known = [
        ("2x2", 66.96414946),
        ("2x3", 480.25827178),
        ("3x2", 480.25827178),
        ("2x4", 2641.87303569),
    ];
    for (size, expected) in known {
        let spawned = |(board, chance): (Board, f64)| {
            let share = chance / board.empty_cells().count() as f64;
            let both =
                |cell| [(1, 0.9), (2, 0.1)].map(|(e, p)| (board.with(Spawn(cell, e)), p * share));
            board.empty_cells().flat_map(both).collect::<Vec<_>>()
        };
        let starts =
            spawned((Board::empty(size.parse().unwrap()), 1.0)).into_iter().flat_map(spawned);
        let value = |board| advise(Rules::Classic, &board, 1).unwrap().expected.unwrap();
        let mean: f64 = starts.map(|(board, chance)| chance * value(board)).sum();
        assert!((mean - expected).abs() < 1e-6, "{size}: {mean}");
    }
}

#[test]
fn each_kind_of_board_gets_its_kind_of_advice_and_huge_tiles_break_none() {
    for (rules, size, cells, method) in [
        (Rules::Double, "2x2", "oo10", Method::Exact),
        (Rules::Classic, "4x4", "1100000000000000", Method::Network),
        (Rules::Classic, "4x4", "hhg3212132322121", Method::Network),
        (Rules::Classic, "4x4", "ff12345123451234", Method::Network),
        (Rules::Classic, "4x4", "hhgfedcba9876543", Method::Search),
        (Rules::Classic, "4x3", "kk1200000000", Method::Network),
        (Rules::Classic, "2x8", "zz00000000000000", Method::Search),
        (Rules::Sprint, "4x4", "aa00000000000000", Method::Search),
    ] {
        let board = board(size, cells);
        let advice = advise(rules, &board, DEFAULT_DEPTH).unwrap();
        assert_eq!(advice.method, method, "{cells}");
        assert_eq!(advice.expected.is_some(), method == Method::Exact);
        assert!(board.slide(advice.best).is_some(), "{cells}");
    }
}

#[test]
fn a_sprint_takes_its_win_and_a_finished_board_gets_no_advice() {
    let advice = advise(Rules::Sprint, &board("4x4", "a100a20000000000"), 2).unwrap();
    assert!(!advice.best.is_horizontal());
    assert_eq!(advise(Rules::Sprint, &board("4x4", "b100000000000000"), 2), Err(Over));
    assert_eq!(advise(Rules::Classic, &board("2x2", "1221"), 2), Err(Over));
}

/// Random play makes about 1,000 points on 4x4, and 180 on 3x3.
#[test]
fn every_method_plays_well() {
    for (rules, size, depth, floor) in [
        (Rules::Classic, "4x4", 2, 200_000),
        (Rules::Classic, "3x4", 2, 20_000),
        (Rules::Classic, "4x3", 2, 20_000),
        (Rules::Sprint, "4x4", 3, 12_000),
        (Rules::Double, "4x4", 2, 3000),
        (Rules::Classic, "3x3", 3, 1200),
    ] {
        let score = |seed| {
            let mut game = new_game(rules, size, seed);
            play_out(&mut game, depth, |_| {});
            game.score()
        };
        let mean = (0..6).map(score).sum::<u64>() / 6;
        assert!(mean > floor, "{rules} {size}: {mean}");
    }
}

fn analysed(game: &Game, effort: Effort) -> Analysis {
    analyse(game, effort, None, |_, _| ControlFlow::Continue(())).unwrap()
}

fn played_from(cells: &str, seed: u64, moves: Vec<Dir>) -> Game {
    let seeded = Setup::seeded(Rules::Classic, Size::STANDARD, Seed(seed));
    Game::new(Setup { start: Some(board("4x4", cells)), ..seeded }, moves).unwrap()
}

#[test]
fn a_draft_and_a_full_analysis_find_a_blunder_planted_in_a_bots_game() {
    let mut game = played_from("ba98000000000011", 7, vec![]);
    let mut planted = None;
    while planted.is_none_or(|ply| game.ply() < ply + 20) && !game.position().over {
        let board = game.position().cells;
        // The blunder is chosen without the coach: the only move that lets the next tile end it all.
        let fatal = |dir: &Dir| {
            board.slide(*dir).is_some_and(|(slid, _)| {
                slid.empty_cells().all(|cell| !slid.with(Spawn(cell, 1)).has_move())
            })
        };
        let best = best_move(Rules::Classic, &board, Wait::BRIEFLY).unwrap();
        let blunder =
            Dir::ALL.into_iter().find(fatal).filter(|_| planted.is_none() && !fatal(&best));
        game.play(blunder.unwrap_or(best)).unwrap();
        planted = planted.or(blunder.map(|_| game.ply()));
    }
    let analysis = analysed(&game, Effort::Full);
    let found: Vec<_> = analysis.moves.iter().filter(|m| m.grade != Grade::Best).collect();
    let [graded @ Graded { cost, costs, lead, .. }] = found[..] else { panic!("{found:?}") };
    assert_eq!((Some(graded.ply), graded.grade, graded.lost), (planted, Grade::Blunder, None));
    assert!(costs[&graded.played] == *cost && costs[&graded.best] == 0.0 && lead <= cost);
    assert!(analysis.accuracy < 100.0 && !analysis.bad_luck);
    assert_eq!(
        (analysis.turning_point, analysed(&game, Effort::Draft).turning_point),
        (planted, planted)
    );
}

#[test]
fn a_game_that_was_lost_with_the_best_moves_was_lost_to_bad_luck_and_its_danger_shows() {
    let follow = |seed| {
        let mut game = played_from("cba2567645431121", seed, vec![]);
        while game.ply() < 12
            && let Ok(dir) = best_move(Rules::Classic, &game.position().cells, Wait::BRIEFLY)
        {
            game.play(dir).unwrap();
        }
        game
    };
    let lost = (0..20).map(follow).find(|game| game.position().over).unwrap();
    let analysis = analysed(&lost, Effort::Full);
    assert_eq!((analysis.bad_luck, analysis.turning_point, analysis.accuracy), (true, None, 100.0));
    let calm = analysed(&played_from("cba2000000000011", 1, vec![Dir::Left]), Effort::Full);
    assert!(analysis.moves[0].danger > 0.25 && calm.moves[0].danger < 0.1 && !calm.bad_luck);
}

#[test]
fn luck_is_not_blamed_for_a_needless_risk_that_went_wrong() {
    // The last move loses if a 4 comes, and another was safe.
    let moves = "LDLDRDLDLDLDLDRDLDLDLDLDRDLDLDLDDRDLDLDUDLDLDRDLDLDLDLDRDLLDLDLDRDLDLDLDLDRDLDLDUD\
                 LDLRDLDLDLDRDLDLDLDLRDLDLDLDLDRDLDLUDLLRDLDDLDLDRDLRDLDLDLDLDRDLDDUD";
    let mut game = new_game(Rules::Classic, "4x4", 6);
    for letter in moves.chars() {
        game.play(letter.to_string().parse().unwrap()).unwrap();
    }
    let analysis = analysed(&game, Effort::Full);
    assert_eq!(analysis.moves[149].grade, Grade::Inaccuracy);
    assert_eq!((analysis.bad_luck, analysis.turning_point), (false, Some(150)));
}

#[test]
fn luck_is_not_blamed_on_a_board_where_the_coach_only_guesses() {
    let mut game = new_game(Rules::Classic, "2x5", 1);
    play_out(&mut game, DEFAULT_DEPTH, |_| {});
    let analysis = analysed(&game, Effort::Full);
    assert_eq!(
        (game.position().over, analysis.turning_point, analysis.bad_luck),
        (true, None, false)
    );
}

#[test]
fn accuracy_tells_a_weak_player_from_one_who_only_cycles_the_keys() {
    let accuracy = |game: &Game| analysed(game, Effort::Full).accuracy;
    for seed in 0..3 {
        let [mut cycling, mut weak] = [(); 2].map(|()| new_game(Rules::Classic, "4x4", seed));
        for dir in Dir::ALL.into_iter().cycle().take(500) {
            let _ = cycling.play(dir);
            let _ = advise(Rules::Classic, &weak.position().cells, 1).map(|a| weak.play(a.best));
        }
        assert!(accuracy(&cycling) < 70.0 && accuracy(&weak) > 90.0, "seed {seed}");
    }
}

#[test]
fn a_solved_board_shows_points_lost_and_analysis_can_be_cancelled() {
    let mut game = new_game(Rules::Classic, "2x3", 1);
    for dir in Dir::ALL.into_iter().cycle().take(200) {
        let _ = game.play(dir);
    }
    let analysis = analysed(&game, Effort::Full);
    assert!(analysis.moves.iter().map(|graded| graded.lost.unwrap()).sum::<f64>() > 100.0);
    let stop = |done, _: &[Graded]| {
        if done < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    assert_eq!(analyse(&game, Effort::Full, None, stop), None);
}

#[test]
fn a_move_that_throws_away_the_chance_of_surviving_is_a_blunder() {
    let position = board("4x4", "cba2567645431121");
    let hint = hint_towards(Rules::Classic, &position, SURVIVING, Wait::BRIEFLY).unwrap();
    let percent = |dir| (hint.moves[&dir].chance.unwrap() * 100.0).round();
    assert_eq!(
        (hint.advice.best, percent(Dir::Left), percent(Dir::Right)),
        (Dir::Left, 51.0, 17.0)
    );
    let setup =
        Setup { start: Some(position), ..Setup::seeded(Rules::Classic, Size::STANDARD, Seed(1)) };
    let analysis = analysed(&Game::new(setup, vec![Dir::Right]).unwrap(), Effort::Full);
    assert_eq!(analysis.moves[0].grade, Grade::Blunder);
}

#[test]
fn chances_of_surviving_match_games_that_follow_them() {
    const GAMES: u64 = 60;
    let safest = |board: &Board| {
        let hint = hint_towards(Rules::Classic, board, SURVIVING, Wait::BRIEFLY).ok()?;
        let chances = hint.moves.into_iter().map(|(dir, outlook)| (dir, outlook.chance.unwrap()));
        chances.max_by(|a, b| a.1.total_cmp(&b.1))
    };
    let start = board("4x4", "cba2567645431121");
    let survives = |seed: &u64| {
        let setup = Setup {
            start: Some(start),
            ..Setup::seeded(Rules::Classic, Size::STANDARD, Seed(*seed))
        };
        let mut game = Game::new(setup, vec![]).unwrap();
        (0..12)
            .all(|_| safest(&game.position().cells).is_some_and(|(dir, _)| game.play(dir).is_ok()))
    };
    let share = (0..GAMES).filter(survives).count() as f64 / GAMES as f64;
    // Two and a half standard errors.
    assert!((share - safest(&start).unwrap().1).abs() < 0.16, "{share}");
}

#[test]
fn a_hint_has_every_legal_move_on_any_board_and_says_when_it_guesses() {
    for (rules, size, cells, guesses) in [
        (Rules::Classic, "4x4", "hhg3212132322121", false),
        (Rules::Classic, "4x4", "ff12345123451234", false),
        (Rules::Sprint, "4x3", "a10a20000000", false),
        (Rules::Double, "3x4", "110023450000", false),
        (Rules::Classic, "4x4", "hhgfedcba9876543", true),
        (Rules::Classic, "2x8", "zz00000000000000", true),
    ] {
        let board = board(size, cells);
        let hint = hint(rules, &board, Wait::BRIEFLY).unwrap();
        let legal = Dir::ALL.into_iter().filter(|&dir| board.slide(dir).is_some());
        assert!(
            legal.eq(hint.moves.keys().copied()) && hint.moves.contains_key(&hint.advice.best),
            "{cells}"
        );
        assert_eq!(hint.goal == Goal::Guess, guesses, "{cells}");
        assert!(hint.moves.values().all(|outlook| outlook.chance.is_none() == guesses), "{cells}");
    }
}
