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
    for part in
        ["old/bad\\u{1b}[2J.txt: ", "old/film.mp4: ", "128", "2 imported, 1 already here", "2 of 5"]
    {
        assert_has(&ran.err, part);
    }
    assert_eq!(ran.code, 1);
    assert_has(home.ok("list").await, "imported, first win");
    assert_has(home.fails("import empty").await, "holds no files");

    (0..=tilefold_local::MAX_FOLDER_FILES).for_each(|n| home.write(&format!("empty/{n}"), ""));
    assert_has(home.fails("import empty").await, "more than 10000 files");
}
