//! The rules against answers that were worked out elsewhere.

use std::collections::HashSet;

use serde_json::{Value, json};
use tilefold_rules::*;

fn board(size: &str, cells: &str) -> Board {
    Board::parse(size.parse().unwrap(), cells).unwrap()
}

fn game_from(size: &str, cells: &str) -> Game {
    let start = board(size, cells);
    let setup =
        Setup { start: Some(start), ..Setup::seeded(Rules::Classic, start.size(), Seed(1)) };
    Game::new(setup, vec![]).unwrap()
}

/// Slides `line`, given from the wall outwards, in every direction, on the first and last line.
fn assert_line(line: &str, after: &str, points: u64) {
    let n = line.len();
    for (dir, at) in Dir::ALL.into_iter().flat_map(|dir| [(dir, 0), (dir, n - 1)]) {
        let lay = |text: &str| {
            let mut cells = vec!['0'; n * n];
            for (depth, digit) in text.chars().enumerate() {
                let far = n - 1 - depth;
                let (y, x) = [(at, depth), (depth, at), (at, far), (far, at)][dir as usize];
                cells[y * n + x] = digit;
            }
            board(&format!("{n}x{n}"), &String::from_iter(cells))
        };
        let expected = (line != after).then(|| (lay(after), points));
        assert_eq!(lay(line).slide(dir), expected, "{line} {dir}");
    }
}

#[test]
fn seeded_games_start_and_end_as_listed() {
    for line in include_str!("data/seeded.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let field = |name: &str| case["replay"][name].as_str();
        let size = field("size").unwrap().parse().unwrap();
        let seed = field("seed").unwrap().parse().unwrap();
        let setup = Setup {
            start: field("start").map(|cells| Board::parse(size, cells).unwrap()),
            start_score: case["replay"]["start_score"].as_u64().unwrap_or(0),
            ..Setup::seeded(field("rules").unwrap().parse().unwrap(), size, seed)
        };
        let game = Game::new(setup, Dir::parse_log(field("moves").unwrap()).unwrap()).unwrap();
        assert_eq!(json!(game.position_at(0)), case["first"]);
        assert_eq!(json!(game.position()), case["last"]);
    }
}

/// The counts are those of jdleesmiller/twenty48.
#[test]
fn reachable_boards_match_the_published_counts() {
    let spawned = |board: Board| -> Vec<Board> {
        board.empty_cells().flat_map(|cell| [1, 2].map(|e| board.with(Spawn(cell, e)))).collect()
    };
    let cases = [(2, 3, 70), (2, 4, 198), (2, 5, 350), (2, 6, 478), (3, 3, 8461), (3, 4, 128_889)];
    for (side, goal, expected) in cases {
        let empty = Board::empty(Size::new(side, side).unwrap());
        let mut todo: Vec<_> = spawned(empty).into_iter().flat_map(spawned).collect();
        let mut seen = HashSet::new();
        while let Some(board) = todo.pop() {
            if board.top() < goal && board.has_move() && seen.insert(board) {
                todo.extend(
                    Dir::ALL.iter().flat_map(|&d| board.slide(d)).flat_map(|s| spawned(s.0)),
                );
            }
        }
        assert_eq!(seen.len() + 2, expected, "{side}x{side} up to 2^{goal}");
    }
}

#[test]
fn a_tile_merges_once_and_the_pair_nearest_the_wall_first() {
    for length in 4..=8 {
        let pad = |line: &str| format!("{line:0<length$}");
        assert_line(&pad("334"), &pad("44"), 16);
        assert_line(&pad("1111"), &pad("22"), 8);
        assert_line(&pad("222"), &pad("32"), 8);
        assert_line(&pad("hh"), &pad("i"), 262_144);
    }
}

#[test]
fn a_blocked_move_changes_nothing() {
    let mut game = game_from("4x4", "1200000000000000");
    let before = game.clone();
    assert_eq!(game.play(Dir::Left), Err(Illegal::Blocked));
    assert_eq!(game, before);
}

#[test]
fn a_full_board_with_equal_neighbours_is_not_over() {
    for cells in ["1123", "1213", "2311", "2131"] {
        assert!(!game_from("2x2", cells).position().over, "{cells}");
    }
    assert!(game_from("2x2", "1221").position().over);
}

#[test]
fn the_spawn_that_fills_the_board_ends_the_game_at_once() {
    let mut game = game_from("2x2", "0567");
    game.play(Dir::Left).unwrap();
    assert!(game.position().over);
    assert_eq!(game.play(Dir::Up), Err(Illegal::Over));
}

#[test]
fn the_last_move_can_win_and_undo_takes_both_back() {
    let mut game = game_from("2x2", "aa67");
    game.play(Dir::Left).unwrap();
    assert!(game.position().won && game.position().over);
    game.undo().unwrap();
    assert!(!game.position().won && !game.position().over);
}

#[test]
fn bad_input_names_its_cause() {
    let message = |result: Result<Game, Error>| result.unwrap_err().to_string();
    let setup = |cells| Setup::recorded(Rules::Classic, board("2x2", cells), 0, vec![Spawn(0, 1)]);
    assert_eq!(message(Game::new(setup("1000"), vec![Dir::Left])), "move 1 (Left) moves no tile");
    assert!(message(Game::new(setup("0100"), vec![Dir::Left])).contains("not an empty cell"));
    assert!(message(Game::new(setup("1000"), vec![])).contains("left over"));
    assert!(message(Game::new(setup("p000"), vec![])).contains("2^24"));
    assert!("9x4".parse::<Size>().unwrap_err().to_string().contains("from 2 to 8"));
    assert!(Dir::parse_log("LUx").unwrap_err().to_string().starts_with("move 3"));
}

#[test]
fn a_game_stops_at_the_move_limit() {
    let setup = Setup::seeded(Rules::Classic, Size::new(8, 8).unwrap(), Seed(1));
    let mut game = Game::new(setup.clone(), vec![]).unwrap();
    let mut dirs = Dir::ALL.into_iter().cycle();
    let stop = dirs.find_map(|dir| game.play(dir).err().filter(|why| *why != Illegal::Blocked));
    assert_eq!((stop, game.ply()), (Some(Illegal::TooLong), MAX_MOVES));
    let longer = [game.moves(), &[Dir::Left]].concat();
    assert!(Game::new(setup, longer).unwrap_err().to_string().contains("limit of 5000000"));
}
