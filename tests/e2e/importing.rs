//! What becomes of files that are imported: duplicates, titles, times and whole folders.

use tilefold_replay::{Replay, tfold};

use crate::support::*;

async fn import(site: &Site, query: &str, file: impl Into<Vec<u8>>) -> Value {
    let request = site.request(&format!("POST /api/replays?{query}"), ME).body(file.into());
    let (status, game) = answer(request).await;
    assert_eq!(status, 201, "{game}");
    game
}

fn timed(moves: usize, ms: u32) -> Replay {
    Replay { ms: vec![Some(ms); moves], ..long_replay(moves) }
}

#[tokio::test]
async fn three_files_of_one_game_are_one_game_with_all_that_any_of_them_knows() {
    let (site, _server) = embedded(Default::default()).await;
    let recording = Replay { game: long_replay(300).game.recorded(), undos: 2, ..long_replay(300) };
    let mut games = Vec::new();
    for (name, replay) in [("bare", long_replay(300)), ("timed", timed(300, 7)), ("c", recording)] {
        let query = format!("file=old/{name}.tfold&by_tiles=true");
        let game = import(&site, &query, tfold::write(&replay)).await;
        games.push(json!([game["already_here"], game["title"], game["time"], game["undos"]]));
    }
    assert_eq!(
        json!(games),
        json!([[false, "bare", 0, 0], [true, "bare", 2100, 0], [true, "bare", 2100, 2]])
    );
    let list = site.get("/api/games", ME).await;
    let file = format!("/api/games/{}/replay.json", list["games"][0]["id"].as_str().unwrap());
    assert_eq!(
        (&list["total"], &site.get(&file, ME).await["ms"]),
        (&json!(1), &json!(vec![7; 300]))
    );
}

#[tokio::test]
async fn a_position_is_stored_only_when_imported_and_is_that_position_each_time() {
    let (site, _server) = embedded(Default::default()).await;
    let (_, preview) = answer(site.request("POST /api/replays/preview", ME).body("2048")).await;
    assert_eq!(
        json!([preview["size"], preview["cells"], preview["ply"]]),
        json!(["2x2", "2048", 0])
    );
    assert_eq!(site.get("/api/games", ME).await["total"], 0);

    let first = import(&site, "", "2x3 120000").await;
    assert_eq!(import(&site, "", "2x3 120000").await["id"], first["id"]);
    site.play(first["id"].as_str().unwrap(), "a").await.perform(1, "D").await;
    let again = import(&site, "", "2x3 120000").await;
    assert_eq!(
        json!([again["cells"], again["ply"], again["already_here"]]),
        json!(["120000", 0, false])
    );
}

#[tokio::test]
async fn an_old_game_is_listed_first_by_when_it_was_added() {
    let (site, _server) = embedded(Default::default()).await;
    let mine = site.create(json!({})).await;
    let old = Replay { played_at: "2014-03-09T12:00:00Z".parse().ok(), ..long_replay(4) };
    let old = import(&site, &format!("file={}.vrs", "长".repeat(90)), tfold::write(&old)).await;
    assert_eq!(old["title"], "长".repeat(80));
    assert_eq!(site.get("/api/games", ME).await["games"][0]["id"], mine);
    assert_eq!(site.get("/api/games?sort=added", ME).await["games"][0]["id"], old["id"]);
}

#[tokio::test]
async fn a_files_undos_leave_no_score_unaided_and_its_pauses_count_as_a_players_own() {
    let (site, _server) = embedded(Default::default()).await;
    let mut replay = Replay { undos: 9, ..timed(40, 100) };
    replay.ms[0] = Some(70 * 60_000);
    let id = site.import(&replay).await;
    let route = format!("/api/games/{id}");
    let splits = site.get(&format!("{route}/timeline"), ME).await["splits"].clone();
    let last = splits.as_array().unwrap().last().unwrap();
    assert_eq!(last["time"], 120_000 + (last["ply"].as_u64().unwrap() - 1) * 100);
    let progress = site.get("/api/progress?imported=true", ME).await;
    assert_eq!(progress["best_splits"].as_array().unwrap().last().unwrap()["time"], last["time"]);
    assert_eq!(site.get(&format!("{route}/replay.json"), ME).await["ms"][0], 70 * 60_000);

    assert_eq!(
        (&site.game(&id).await["unaided"], &progress["best_unaided"]),
        (&json!(0), &json!(0))
    );
    site.play(&id, "a").await.perform(1, "-").await;
    assert_eq!(site.game(&id).await["unaided"], 0);
}

#[tokio::test]
async fn the_command_imports_a_folder_and_says_what_became_of_each_file() {
    let home = Home::new();
    for folder in ["old/2019", "old/.hidden", "empty"] {
        std::fs::create_dir_all(home.path(folder)).unwrap();
    }
    home.write("old/2019/first win.tfold", tfold::write(&long_replay(8)));
    home.write("old/copy.tfold", tfold::write(&long_replay(8)));
    home.write("old/.hidden/other.tfold", tfold::write(&long_replay(9)));
    home.write("old/bad\u{1b}[2J.txt", "Dear diary");
    home.write("old/second.tfold", tfold::write(&long_replay(12)));
    std::fs::File::create(home.path("old/film.mp4")).unwrap().set_len(1 << 40).unwrap();
    std::os::unix::fs::symlink("..", home.path("old/2019/loop")).unwrap();
    succeed(std::process::Command::new("mkfifo").arg(home.path("old/pipe")));

    let ran = home.run("import old").await;
    let lines = Vec::from_iter(ran.out.lines().map(|line| line[22..].split(':').next().unwrap()));
    assert_eq!(lines, ["old/2019/first win.tfold", "old/copy.tfold", "old/second.tfold"]);
    assert!(ran.out.lines().nth(1).unwrap().ends_with(", already here"), "{ran:?}");
    for part in [
        "old/bad\\u{1b}[2J.txt: ",
        "old/film.mp4: ",
        "128",
        "1 imported, 1 already here, 1 extended",
        "2 of 5",
    ] {
        assert_has(&ran.err, part);
    }
    assert_eq!(ran.code, 1);
    assert_has(home.ok("list").await, "imported, first win");
    assert_has(home.fails("import empty").await, "holds no files");

    (0..=tilefold_local::MAX_FOLDER_FILES).for_each(|n| home.write(&format!("empty/{n}"), ""));
    assert_has(home.fails("import empty").await, "more than 10000 files");
}

#[tokio::test]
async fn the_command_imports_an_exported_archive_and_passes_over_a_stray_board() {
    let (site, _server) = embedded(Default::default()).await;
    let small = json!({"tilefold": 1, "seed": "42", "moves": "LURD", "title": "Small"});
    let games =
        [site.import(&long_replay(20)).await, site.created("POST /api/replays", ME, small).await];
    let request = site.request("POST /api/archives", ME).body(json!({"games": games}).to_string());
    let zip = request.send().await.unwrap().bytes().await.unwrap();
    let (_, refusal) = answer(site.request("POST /api/replays", ME).body(zip.clone())).await;
    assert_eq!(refusal["reason"], "is_archive");

    let home = Home::new();
    std::fs::create_dir(home.path("old")).unwrap();
    home.write("old/games.zip", &zip);
    home.write("old/best.txt", "1024");
    assert_has(home.run("import old").await.err, "2 imported, 0 already here, 1 passed over");
    assert_has(home.run("import old/games.zip").await.err, "0 imported, 2 already here");
    let list = home.ok("list").await;
    assert!(list.contains("Small") && !list.contains("2x2"), "{list}");
    assert_has(home.ok("import old/best.txt").await, "0 moves");
    home.write("cut.zip", &zip[..zip.len() / 2]);
    assert_has(home.fails("import cut.zip").await, "cut.zip: the .zip is damaged");
}

#[tokio::test]
async fn a_game_that_a_program_helped_with_says_so_when_it_is_exported_again() {
    let (site, _server) = embedded(Default::default()).await;
    let id = site.import(&Replay { aided: true, ..long_replay(40) }).await;
    assert_eq!(site.get(&format!("/api/games/{id}/replay.json"), ME).await["aided"], true);
}

#[tokio::test]
async fn progress_puts_a_game_without_a_date_first_and_counts_the_imports_of_its_kind() {
    let (site, _server) = embedded(Default::default()).await;
    let mut scores = Vec::new();
    for (seed, played_at) in [(1, "2014-03-09T12:00:00Z".parse().ok()), (2, None)] {
        let mut game = tilefold_rules::Game::new(setup("2x3", seed), vec![]).unwrap();
        while tilefold_rules::Dir::ALL.into_iter().any(|dir| game.play(dir).is_ok()) {}
        scores.push(game.score() as f64);
        site.import(&Replay { played_at, ..Replay::new(game) }).await;
    }
    assert_ne!(scores[0], scores[1]);
    site.import(&long_replay(8)).await;
    let progress = site.get("/api/progress?imported=true", ME).await;
    assert_eq!(json!([progress["imported"], progress["imported_of_kind"]]), json!([3, 2]));
    let [first, second] = [0, 1].map(|point| &progress["scores"][point]);
    assert_eq!(json!([first["average"], second["average"]]), json!([scores[1], scores[0]]));
    assert_eq!(first["until"], second["until"]);
}

async fn exported(site: &Site, id: &str, extension: &str) -> Vec<u8> {
    let request = site.request(&format!("GET /api/games/{id}/replay.{extension}"), ME);
    request.send().await.unwrap().bytes().await.unwrap().into()
}

#[tokio::test]
async fn my_own_file_adds_nothing_a_longer_one_extends_and_another_way_is_a_fork() {
    let (site, _server) = embedded(Default::default()).await;
    let id = site.create(json!({"size": "8x8", "seed": "1"})).await;
    site.play(&id, "a").await.perform(1, "LURDLURDLURD").await;
    let before = site.game(&id).await;
    for extension in ["tfold", "json", "vrs"] {
        let file = exported(&site, &id, extension).await;
        let game = import(&site, "file=tilefold-1.tfold", file).await;
        assert_eq!(
            json!([game["id"], game["already_here"], game["extended"]]),
            json!([id, true, false])
        );
        assert_eq!(site.game(&id).await, before);
    }

    let file = |moves: String| json!({"tilefold": 1, "size": "8x8", "seed": "1", "moves": moves});
    let mut longer = file("LURD".repeat(10));
    longer["notes"] = json!([{"ply": 30, "text": "Later"}]);
    let game = import(&site, "", longer.to_string()).await;
    assert_eq!(
        json!([game["id"], game["extended"], game["ply"], game["origin"], game["unaided"]]),
        json!([id, true, 40, "chosen_seed", before["score"]])
    );
    assert!(game["score"].as_u64() > before["score"].as_u64());
    assert_has(site.get(&format!("/api/games/{id}/notes"), ME).await, "Later");

    // A recording of it goes on in the same way, and leaves it its seed.
    let recording = tilefold_replay::read(file("LURD".repeat(11)).to_string().as_bytes()).unwrap();
    let game = import(&site, "", tilefold_replay::verse::write(&recording).unwrap()).await;
    assert_eq!(json!([game["id"], game["ply"], game["seed"]]), json!([id, 44, "1"]));

    let other_way = file("LURDLD".into()).to_string();
    let fork = import(&site, "", other_way.clone()).await;
    assert_eq!(json!([fork["origin"], fork["parent"]]), json!(["fork", {"game": id, "ply": 5}]));
    assert_eq!(site.game(fork["id"].as_str().unwrap()).await["origin"], "fork");
    assert_eq!(import(&site, "", other_way).await["id"], fork["id"]);
    assert_eq!(site.get("/api/games", ME).await["total"], 2);
}

#[tokio::test]
async fn a_longer_recording_extends_the_one_that_is_here() {
    let (site, _server) = embedded(Default::default()).await;
    let recording = |moves| tfold::write(&Replay::new(long_replay(moves).game.recorded()));
    let first = import(&site, "", recording(300)).await;
    let longer = import(&site, "", recording(600)).await;
    assert_eq!(
        json!([longer["id"], longer["ply"], longer["extended"]]),
        json!([first["id"], 600, true])
    );
    assert_eq!(import(&site, "", recording(300)).await["id"], first["id"]);
    let file = exported(&site, first["id"].as_str().unwrap(), "tfold").await;
    assert_eq!(tilefold_replay::read(&file).unwrap().game, long_replay(600).game.recorded());
}

#[tokio::test]
async fn no_file_extends_a_game_in_a_race_or_tells_what_its_seed_deals_next() {
    let (site, _server) = embedded(Default::default()).await;
    let race = site.created("POST /api/races", ME, json!({"size": "8x8"})).await;
    let id = site.created(&format!("POST /api/races/{race}/entries"), ME, json!({})).await;
    let mut socket = site.play(&id, "a").await;
    socket.perform(1, "LURD").await;
    let so_far = exported(&site, &id, "tfold").await;
    assert_eq!(import(&site, "", so_far).await["id"], id);

    // Another entrant's game has the same tiles, so it is a right guess at the next ones.
    let theirs = site.created(&format!("POST /api/races/{race}/entries"), OTHER, json!({})).await;
    let (mut rival, _) =
        site.join(&theirs, json!({"t": "join", "key": OTHER, "client": "b"})).await;
    assert_eq!(rival.next().await["t"], "saved");
    rival.perform(1, "LURDLU").await;
    let guess = site.get(&format!("/api/games/{theirs}/replay.json"), OTHER).await;
    let game = import(&site, "", guess.to_string()).await;
    assert_eq!(json!([game["origin"], game["parent"], game["ply"]]), json!(["imported", null, 6]));
    assert_eq!(site.game(&id).await["ply"], 4);
}
