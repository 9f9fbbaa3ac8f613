//! What holds for every game, on all rules and sizes.

use proptest::{collection::vec, option, prelude::*, test_runner::RngSeed};
use tilefold_rules::*;

fn games() -> impl Strategy<Value = Game> {
    let tile = prop_oneof![3 => Just(0u8), 3 => 1..4u8, 1 => 9..11u8, 1 => 15..=24u8];
    let parts = (0..3usize, 2..=8usize, 2..=8usize, any::<u64>(), option::of(vec(tile, 64)));
    (parts, vec(0..4u8, 0..2500)).prop_map(|((rules, rows, cols, seed, start), tries)| {
        let size = Size::new(rows, cols).unwrap();
        let start = start.map(|cells| Board::new(size, &cells[..size.cells()]).unwrap());
        let start = start.filter(|board| board.top() > 0);
        let setup = Setup { start, ..Setup::seeded(Rules::ALL[rules], size, Seed(seed)) };
        let mut game = Game::new(setup, vec![]).unwrap();
        for bits in tries {
            let _ = game.play(Dir::from_bits(bits));
        }
        game
    })
}

fn assert_folds_agree(setup: &Setup, moves: &[Dir]) {
    let mut fast = Fold::start(setup).unwrap();
    let mut plain = fast.clone();
    assert_eq!(fast.run(setup, moves), plain.run_plain(setup, moves));
    assert_eq!(fast, plain);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_vector_fold_equals_the_plain_one(
        game in games(), tail in vec(0..4u8, 0..30), at: usize, cell in 0..70u8, exponent in 0..4u8,
    ) {
        let mut moves = game.moves().to_vec();
        moves.extend(tail.into_iter().map(Dir::from_bits));
        assert_folds_agree(game.setup(), &moves);

        let recorded = game.recorded();
        assert_folds_agree(recorded.setup(), &moves);

        let mut spawns = recorded.setup().recorded_spawns().unwrap().to_vec();
        spawns.insert(at % (spawns.len() + 1), Spawn(cell, exponent));
        let spoiled = Setup { spawns: Spawns::Recorded(spawns.into()), ..recorded.setup().clone() };
        assert_folds_agree(&spoiled, &moves);
    }

    #[test]
    fn undo_gives_the_game_of_the_shorter_log(mut game in games(), undos in 0..80usize) {
        let whole = game.clone();
        let steps: Vec<_> = (0..undos).map_while(|_| game.undo()).collect();
        let shorter = whole.moves()[..game.ply()].to_vec();
        prop_assert_eq!(&game, &Game::new(whole.setup().clone(), shorter).unwrap());
        for step in steps.into_iter().rev() {
            prop_assert_eq!(game.play(step.dir), Ok(step));
        }
        prop_assert_eq!(game, whole);
    }

    #[test]
    fn a_step_tells_enough_to_draw_the_next_board(game in games()) {
        let mut before = game.position_at(0);
        let mut splits = vec![];
        for (after, step) in game.walk(0) {
            let old = before.cells.exponents();
            let mut cells = old.to_vec();
            step.paths.iter().for_each(|&[from, _]| cells[from as usize] = 0);
            step.paths.iter().for_each(|&[from, to]| cells[to as usize] = old[from as usize]);
            step.merges.iter().for_each(|&cell| cells[cell as usize] += 1);
            step.spawns.iter().for_each(|&Spawn(cell, exponent)| cells[cell as usize] = exponent);
            prop_assert_eq!(cells, after.cells.exponents());
            prop_assert_eq!(before.score + step.gained, after.score);
            for &cell in &step.merges {
                prop_assert_eq!(step.paths.iter().filter(|path| path[1] == cell).count(), 2);
            }
            if after.cells.top() > before.cells.top() {
                splits.push(after);
            }
            before = after;
        }
        prop_assert_eq!(game.splits(), splits);
    }
}
