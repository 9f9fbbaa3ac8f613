//! The command line.

use futures_util::future::join_all;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::support::*;

const GAME: &str = r#"{"tilefold":1,"seed":"42","moves":"LURD","name":"\u001b[2J\u009b<b>"}"#;

#[tokio::test]
async fn files_are_shown_verified_and_converted() {
    let home = Home::new();
    home.write("对局", GAME);
    home.write("bad.json", GAME.replace("LURD", "LLLLLLLLLLLL"));
    let end =
        "{\"ply\":4,\"score\":12,\"cells\":\"0001000000030011\",\"won\":false,\"over\":false}\n";
    for name in ["a.tfold", "a.vrs", "a.JSON"] {
        home.ok(&format!("convert 对局 {name}")).await;
        assert_eq!(home.ok(&format!("show {name} --json")).await, end);
    }
    assert_has(home.ok("show 对局 --at 0").await, "    .     .     2     .\n");
    assert_has(home.fails("show 对局 --at 5").await, "the game has 4 moves");
    let ran = home.run("verify bad.json a.vrs missing").await;
    assert_eq!((ran.code, &*ran.out), (1, "a.vrs: ok, 4 moves, 12 points\n"));
    assert!(
        ran.err.contains("bad.json: move ") && ran.err.contains("missing: No such file"),
        "{ran:?}"
    );

    home.write("position", "1230");
    assert_has(home.fails("convert position a.tfold").await, "--force");
    assert_has(home.fails("convert position a.vrs --force").await, "start from two new tiles");
    assert_has(home.fails("convert position a.doc").await, "must end in");
    assert_eq!(home.ok("show a.vrs --json").await, end);
    assert_eq!(home.path("").read_dir().unwrap().count(), 6);
    assert_eq!((home.run("convert position").await.code, home.run("fly").await.code), (2, 2));
    assert_has(home.ok("--version").await, env!("CARGO_PKG_VERSION"));
}

#[tokio::test]
async fn the_library_works_with_a_server_without_one_and_after_its_crash() {
    let home = Home::new();
    home.write("good", GAME);
    home.write("bad", "{");
    let ran = home.run("import bad good").await;
    assert!(ran.code == 1 && ran.err.contains("bad: the file is cut off"), "{ran:?}");
    let id = &ran.out[..20];
    for list in join_all((0..4).map(|_| home.ok("list"))).await {
        assert!(list.contains(id) && list.contains(r"imported, \u{1b}[2J\u{9b}<b>"), "{list}");
    }
    assert!(!home.ok("list --json").await.contains(['\u{1b}', '\u{9b}']));

    let server = home.serve().await;
    assert_has(home.fails("serve --listen 127.0.0.1:0").await, server.url.as_str());
    assert_eq!(&home.ok("import good").await[..20], id);
    home.ok(&format!("export {id} served.json")).await;
    server.kill().await;
    home.ok(&format!("export {id} alone.json")).await;
    assert_eq!(home.read("served.json"), home.read("alone.json"));
    assert_has(home.fails("export 00000000000000000000 x.json").await, "no game");
}

#[tokio::test]
async fn watch_follows_a_player_across_games_and_keeps_a_name_text() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"seed": "42", "name": "\u{1b}]0;x\u{7}"})).await;
    let mut player = server.play(&id, "a").await;
    let channel = server.get("/api/me", ME).await["channel"].as_str().unwrap().to_owned();
    let mut watchers = [format!("g/{id}?watch"), format!("p/{channel}")].map(|route| {
        let mut child = home
            .command(program())
            .args(["watch", &format!("{}#/{route}", server.url)])
            .spawn()
            .unwrap();
        (BufReader::new(child.stdout.take().unwrap()).lines(), child)
    });
    let mut sees = async |watcher: usize, text: &str| loop {
        let line = tokio::time::timeout(PATIENCE, watchers[watcher].0.next_line())
            .await
            .unwrap()
            .unwrap()
            .unwrap();
        assert!(!line.contains(char::is_control), "{line:?}");
        if line.contains(text) {
            break;
        }
    };
    sees(0, r"\u{1b}]0;x\u{7} (playing)").await;
    player.perform(1, "LURD").await;
    sees(0, "score 12, move 4").await;
    sees(1, "score 12, move 4").await;
    server.play(&server.create(json!({"size": "3x5"})).await, "a").await;
    sees(1, "classic 3x5").await;
    player.perform(5, "LURD").await;
    sees(1, "classic 4x4").await;
    server.call("POST /api/me/channel", ME, Value::Null).await;
    assert_eq!(watchers[1].1.wait().await.unwrap().code(), Some(1));
    let withdrawn = format!("watch {}#/p/{channel}", server.url);
    assert_has(home.fails(&withdrawn).await, "withdrawn this link");
    assert_has(home.fails("watch nonsense").await, "not a Tilefold link");
}

#[tokio::test]
async fn the_coach_hints_grades_and_plays_to_a_file_or_a_server() {
    let home = Home::new();
    let parse = |text: String| serde_json::from_str::<Value>(&text).unwrap();
    let hint = parse(home.ok("hint 110000 --size 2x3 --json").await);
    assert!(hint["best"].is_string() && hint["expected"].as_f64().unwrap() > 400.0, "{hint}");
    assert_eq!(parse(home.ok("hint 1100000000000000 --json").await)["method"], "network");
    assert_has(home.fails("hint 1221").await, "the game is over");
    assert_has(home.fails("hint 11!0").await, "cell 3");
    assert_has(home.fails("hint 11!0").await, "one digit for each cell");
    assert_has(home.fails("hint 0000").await, "no tiles");
    assert_has(home.fails("hint 110").await, "--size");

    let summary = home.ok("bot --seed 5 --size 2x3 --out bot.tfold").await;
    let analysis = parse(home.ok("analyze bot.tfold --json").await);
    assert_eq!(
        (&analysis["accuracy"], &analysis["moves"][0]["grade"]),
        (&json!(100.0), &json!("best"))
    );
    assert_has(home.ok("hint cb94565214311212").await, "It loses to a 2 in row 4, column 1.");

    let games = home.run("bot --seed 5 --size 2x3 --games 2 --json").await;
    let seeds = Vec::from_iter(games.out.lines().map(|line| parse(line.into())["seed"].take()));
    assert!(seeds == ["5", "6"] && games.err.starts_with("2 games: mean"), "{games:?}");

    std::fs::create_dir(home.path("games")).unwrap();
    home.write("games/a.txt", "no game");
    home.write("games/b.tfold", home.read("bot.tfold"));
    let several = home.run("analyze games bot.tfold --json").await;
    let files = Vec::from_iter(several.out.lines().map(|line| parse(line.into())["file"].take()));
    assert!(several.code == 1 && files == ["games/b.tfold", "bot.tfold"], "{several:?}");
    assert_has(several.err, "1 of 3 games were not analysed");

    let server = home.serve().await;
    let live = home.ok(&format!("bot --seed 5 --size 2x3 --server {}", server.url)).await;
    let (link, same) = live.split_once('\n').unwrap();
    assert_eq!(same, summary);
    assert_eq!(server.game(&link[link.len() - 20..]).await["origin"], "bot");
}

#[tokio::test]
async fn an_endgame_is_solved_once_and_a_damaged_table_is_solved_again() {
    let home = Home::new();
    let solve = async || {
        home.ok("solve edcb789a11210000 --hold 128 --json").await.parse::<Value>().unwrap()
    };
    let expected = json!({"best": "R", "chances": {"L": 0.7751, "R": 0.7782, "D": 0.0}});
    assert_eq!(solve().await, expected);
    let [table] = &names(&home.path("data/cache"))[..] else { panic!("there is not one table") };
    let (name, inode) = (format!("data/cache/{table}"), |name: &str| {
        std::os::unix::fs::MetadataExt::ino(&home.path(name).metadata().unwrap())
    });
    let (whole, first) = (home.read(&name), inode(&name));
    // The same formation, mirrored and with other tiles.
    let mirrored = home.ok("solve cdfga98712110000 --hold 128").await;
    assert!(
        mirrored.starts_with("L (Left); chance of making 256") && mirrored.contains("L  77.8%"),
        "{mirrored}"
    );
    assert_eq!(inode(&name), first);
    for at in [15, 16, whole.len() / 2] {
        let mut damaged = whole.clone();
        damaged[at] ^= 1;
        home.write(&name, damaged);
        assert!(solve().await == expected && home.read(&name) == whole, "byte {at}");
    }
    assert_has(home.fails("solve edcb900000000011 --hold 512").await, "too large");

    let server = home.serve().await;
    let ask = async |body| server.call("POST /api/advice", "", body).await;
    let board = json!({"cells": "edcb789a11210000"});
    until("the table is read", async || ask(board.clone()).await.1["exact"] == true).await;
    let (_, hint) = ask(board).await;
    assert_eq!(
        json!([
            hint["best"],
            hint["goal"],
            hint["tile"],
            hint["moves"]["R"]["chance"],
            hint["moves"]["R"]["exact"]
        ]),
        json!(["R", "tile", 32768, 0.7782, true])
    );
    for (cells, reason) in [
        ("110", "not_square"),
        ("0000", "empty_start"),
        ("1221", "game_over"),
        ("11!0", "bad_cell"),
    ] {
        assert_eq!(ask(json!({"cells": cells})).await.1["reason"], reason);
    }
}

#[tokio::test]
async fn the_bot_plays_several_games_from_a_board_and_ctrl_c_keeps_the_game_so_far() {
    let home = Home::new();
    let games = home.ok("bot --start 9000000000000011 --seed 7 --games 3 --moves 20 --json").await;
    let games: Vec<Value> = games.lines().map(|line| line.parse().unwrap()).collect();
    assert!(
        games.len() == 3
            && games.iter().all(|end| end["ply"] == 20 && end["cells"].to_string().contains('9'))
    );
    let second =
        home.ok("bot --start 9000000000000011 --seed 8 --moves 20 --json --out game.tfold").await;
    assert!(second.parse::<Value>().unwrap() == games[1] && games[0] != games[1]);
    let id = home.ok("import game.tfold").await[..20].to_owned();
    let analysis = home.ok(&format!("analyze {id}")).await;
    assert!(analysis.starts_with("accuracy") && analysis == home.ok("analyze game.tfold").await);
    home.ok("bot --seed 5 --size 2x3 --out over.tfold").await;
    let id = home.ok("import over.tfold").await[..20].to_owned();
    assert_eq!(home.ok(&format!("analyze {id}")).await, home.ok("analyze over.tfold").await);
    let stored = format!("/api/games/{id}/analysis/stored");
    assert_eq!(home.serve().await.get(&stored, "").await["accuracy"], 100.0);

    let mut endless = home.command(program());
    let child = endless.args(["bot", "--size", "8x8", "--out", "cut.tfold"]).spawn().unwrap();
    let stat = format!("/proc/{}/stat", child.id().unwrap());
    let ticks = || {
        std::fs::read_to_string(&stat).unwrap().split(' ').nth(13).unwrap().parse::<u32>().unwrap()
    };
    until("it has played for a while", async || ticks() > 30).await;
    succeed(std::process::Command::new("kill").args(["-INT", &child.id().unwrap().to_string()]));
    let printed = String::from_utf8(child.wait_with_output().await.unwrap().stdout).unwrap();
    let moves = tilefold_replay::read(&home.read("cut.tfold")).unwrap().game.ply();
    assert!(moves > 0 && printed.starts_with(&format!("{moves} moves")), "{printed}");
}

#[tokio::test]
#[cfg_attr(not(has_samples), ignore = "there is no ../shared/data")]
async fn a_real_game_turned_where_it_was_lost_and_not_at_a_mistake_that_was_made_good() {
    let file = repository().join("../shared/data/verse/long-latin1.vrs");
    let home = Home::new();
    let analysis =
        home.command(program()).args(["analyze", "--json"]).arg(file).output().await.unwrap();
    let analysis: Value = serde_json::from_slice(&analysis.stdout).unwrap();
    let grades = [2569, 3434].map(|number| &analysis["moves"][number - 1]["grade"]);
    assert_eq!(
        json!([grades, analysis["turning_point"]]),
        json!([["inaccuracy", "blunder"], 3434])
    );
}
