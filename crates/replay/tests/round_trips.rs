//! What is written reads back the same, today and from every released version.

use proptest::{collection::vec, option, prelude::*, test_runner::RngSeed};
use tilefold_replay::{Replay, json, read, tfold, verse};
use tilefold_rules::*;

#[test]
fn version_1_files_keep_their_meaning_and_their_bytes() {
    let golden: [(&[u8], &[u8], &str); 2] = [
        (
            include_bytes!("golden/v1-seeded.json"),
            include_bytes!("golden/v1-seeded.tfold"),
            "0001000000030011",
        ),
        (
            include_bytes!("golden/v1-recorded.json"),
            include_bytes!("golden/v1-recorded.tfold"),
            "c10002",
        ),
    ];
    for (json_file, tfold_file, cells) in golden {
        let replay = read(tfold_file).unwrap();
        assert_eq!(replay.game.position().cells.to_string(), cells);
        assert_eq!(read(json_file).unwrap(), replay);
        assert_eq!(json::write(&replay), json_file);
        assert_eq!(tfold::write(&replay), tfold_file);
    }
}

fn replays() -> impl Strategy<Value = Replay> {
    let setups = (0..3usize, 2..=8usize, 2..=8usize, any::<u64>(), option::weighted(0.2, 1..=24u8));
    let ms = option::of(prop_oneof![0..300u32, 0..4_000_000u32]);
    (setups, vec((0..4u8, ms), 0..300), any::<bool>(), ".{0,40}", 0..9u64).prop_map(
        |((rules, rows, cols, seed, tile), tries, recorded, name, undos)| {
            let size = Size::new(rows, cols).unwrap();
            let setup = Setup {
                start: tile.map(|exponent| Board::empty(size).with(Spawn(1, exponent))),
                start_score: tile.unwrap_or(0).into(),
                ..Setup::seeded(Rules::ALL[rules], size, Seed(seed))
            };
            let mut game = Game::new(setup, vec![]).unwrap();
            let played = tries.into_iter().filter(|t| game.play(Dir::from_bits(t.0)).is_ok());
            let ms = played.map(|(_, ms)| ms).collect();
            let game = if recorded { game.recorded() } else { game };
            let played_at = jiff::Timestamp::from_millisecond((seed >> 24) as i64).ok();
            Replay { ms, undos, name: name.parse().unwrap(), played_at, ..Replay::new(game) }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn json_and_tfold_hold_everything(replay in replays()) {
        prop_assert_eq!(&read(&json::write(&replay)).unwrap(), &replay);
        prop_assert_eq!(&read(&tfold::write(&replay)).unwrap(), &replay);
    }

    #[test]
    fn verse_holds_moves_spawns_and_times_or_says_why_not(replay in replays()) {
        let fits = replay.game.setup().rules != Rules::Double && replay.game.setup().start_score == 0;
        match verse::write(&replay) {
            Err(error) => prop_assert!(!fits && error.to_string().contains("it holds")),
            Ok(file) => {
                let back = read(&file).unwrap();
                prop_assert!(fits && back.game.walk(0).eq(replay.game.walk(0)));
                for (read, written) in back.ms.iter().zip(&replay.ms) {
                    prop_assert_eq!(read.is_some(), written.is_some());
                    let (read, written) = (read.unwrap_or(0), written.unwrap_or(0));
                    prop_assert!(read.abs_diff(written) <= written / 90);
                }
            }
        }
    }
}
