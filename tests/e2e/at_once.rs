//! The same action twice at once: on one server with sled, and on two that share PostgreSQL.

use futures_util::{StreamExt, future::join_all, stream};

use crate::support::*;

const ROUNDS: usize = 8;

async fn suite([a, b]: [&Site; 2]) {
    let both = async |route: &str, bodies: [Value; 2]| {
        let [first, second] = bodies;
        <[_; 2]>::from(tokio::join!(a.call(route, ME, first), b.call(route, ME, second)))
    };
    let none = || [Value::Null, Value::Null];

    let attempt =
        async |n: usize| [a, b][n % 2].ok("POST /api/drills/attempts", ME, drill_attempt(1)).await;
    stream::iter(0..40).map(attempt).buffer_unordered(10).count().await;
    assert_eq!(b.get("/api/drills", ME).await["drills"][0]["attempts"], 40);

    for round in 0..ROUNDS {
        let id = a.create(json!({})).await;
        let (game, note) = (format!("/api/games/{id}"), format!("PUT /api/games/{id}/notes/0"));
        let notes = async || b.get(&format!("{game}/notes"), ME).await["notes"].take();

        both(&note, [json!({"text": "mine"}), json!({"bookmark": true})]).await;
        let stored = notes().await[0].take();
        assert_eq!((&stored["text"], &stored["bookmark"]), (&json!("mine"), &json!(true)));

        let edit = |text| json!({"text": text, "version": stored["version"]});
        let mut answers = both(&note, [edit("one"), edit("two")]).await;
        answers.sort_by_key(|(status, _)| *status);
        let [(200, saved), (409, conflict)] = &answers else { panic!("{answers:?}") };
        assert_eq!((&conflict["code"], &conflict["note"]), (&json!("conflict"), saved));

        let delete = format!("DELETE {game}?undoable=true");
        let (deleted, noted) = tokio::join!(
            a.call(&delete, ME, Value::Null),
            b.call(&note, ME, json!({"text": "last"}))
        );
        assert_eq!((deleted.0, b.call(&delete, ME, Value::Null).await.0), (204, 204));
        assert_eq!(b.get("/api/me/deleted", ME).await["games"][0]["id"], id);

        let undone = both(&format!("POST {game}/undelete"), none()).await;
        assert!(
            undone.iter().all(|(status, game)| *status == 200 && game["id"] == id),
            "{undone:?}"
        );
        assert_eq!(a.get("/api/games", ME).await["total"], round + 1);
        assert_eq!(
            notes().await[0]["text"],
            if noted.0 == 200 { json!("last") } else { saved["text"].clone() }
        );

        let race = a.created("POST /api/races", ME, json!({})).await;
        b.ok(&format!("POST /api/races/{race}/finish"), ME, Value::Null).await;
        let [one, two] = both(&format!("POST /api/races/{race}/rematch"), none()).await;
        assert_eq!((one.0 + two.0, &one.1["id"]), (200 + 201, &two.1["id"]));
        assert_eq!(a.get("/api/races", ME).await["total"], 2 * (round + 1));
    }

    // A note never outlives its game, to show up in a later import of the same file.
    for moves in 1..=ROUNDS {
        let id = a.import(&unrelated_replay(moves)).await;
        let (delete, note) =
            (format!("DELETE /api/games/{id}"), format!("PUT /api/games/{id}/notes/0"));
        tokio::join!(a.call(&delete, ME, Value::Null), b.call(&note, ME, json!({"text": "ghost"})));
        assert_eq!(b.import(&unrelated_replay(moves)).await, id);
        assert_eq!(a.get(&format!("/api/games/{id}/notes"), ME).await["notes"], json!([]));
    }

    // Everyone who enters a new daily gets the same tiles.
    let daily = a.get("/api/daily", "").await["id"].as_str().unwrap().to_owned();
    let enter = async |n: usize| {
        let (site, key) = ([a, b][n % 2], format!("{OTHER}{n}"));
        let id = site.race_in(&daily, &key).await;
        site.game_for(&id, &key).await["cells"].take()
    };
    let boards = join_all((0..6).map(enter)).await;
    assert!(boards.iter().all(|cells| *cells == boards[0]), "{boards:?}");
}

#[tokio::test]
async fn on_one_server() {
    let home = Home::new();
    let server = home.serve_on(0, &["--no-rate-limits"]).await;
    suite([&server, &server]).await;
}

#[tokio::test]
async fn on_two_servers() {
    let (home, database) = (Home::new(), Database::new());
    let args = ["--postgres", &database.url(), "--no-rate-limits"];
    let (a, b) = tokio::join!(home.serve_on(0, &args), home.serve_on(0, &args));
    suite([&a, &b]).await;
}
