//! A player's share of the disk follows from what is stored.

use futures_util::future::join_all;

use crate::support::*;

/// Leaves room for a few kilobytes more.
async fn nearly_full(home: &Home) -> Running {
    let server = home.serve_on(0, &["--quota", "1", "--no-rate-limits"]).await;
    server.import(&long_replay(260_000)).await;
    server
}

#[tokio::test]
async fn races_fill_the_quota_for_good_until_their_host_deletes_one() {
    let home = Home::new();
    let server = nearly_full(&home).await;
    let create = async |server: &Site| server.call("POST /api/races", ME, json!({})).await;
    let mut made = join_all((0..40).map(|_| create(&server))).await;
    made.retain(|(status, _)| *status == 201);
    while let race @ (201, _) = create(&server).await {
        made.push(race);
    }
    assert_eq!(made.len(), 14);
    server.stop("TERM").await;
    let server = home.serve_on(0, &["--quota", "1", "--no-rate-limits"]).await;
    assert_eq!(create(&server).await.1["reason"], "quota_full");

    let [entered, empty] =
        [0, 1].map(|n| format!("/api/races/{}", made[n].1["id"].as_str().unwrap()));
    let delete = async |race, key| server.call(&format!("DELETE {race}"), key, Value::Null).await;
    server.ok(&format!("POST {entered}/entries"), OTHER, json!({})).await;
    assert_eq!(delete(&entered, ME).await.1["reason"], "race_has_entrants");
    assert_eq!([delete(&empty, OTHER).await.0, delete(&empty, ME).await.0], [403, 204]);
    assert_eq!(server.call(&format!("GET {empty}"), ME, Value::Null).await.0, 404);
    assert_eq!(server.get("/api/races", ME).await["total"], 13);
    assert_eq!([create(&server).await.0, create(&server).await.0], [201, 413]);
}

#[tokio::test]
async fn a_bots_game_counts_for_the_host_and_goes_with_the_bot_or_the_race() {
    let home = Home::new();
    let server = nearly_full(&home).await;
    let id = server.created("POST /api/races", ME, json!({"live": true, "size": "2x2"})).await;
    let race = format!("/api/races/{id}");
    let own = server.ok(&format!("POST {race}/entries"), ME, json!({})).await["id"].take();
    let add =
        async || server.call(&format!("POST {race}/bots"), ME, json!({"strength": "easy"})).await;
    for _ in 0..10 {
        let rows = add().await.1["standings"].take();
        let bot = rows.as_array().unwrap().iter().find(|row| row["bot"] == "easy").unwrap();
        let remove = format!("DELETE {race}/entries/{}", bot["entrant"].as_str().unwrap());
        server.ok(&remove, ME, Value::Null).await;
    }
    assert_has(home.ok("check").await, "ok: 2 games");
    while add().await.0 == 201 {}
    assert_eq!(add().await.1["reason"], "quota_full");

    let mut spectator = server.listen(&format!("races/{id}")).await;
    server.ok(&format!("DELETE {race}"), ME, Value::Null).await;
    while spectator.next().await["code"] != "not_found" {}
    assert_has(home.ok("check").await, "ok: 2 games");
    let own = server.game(own.as_str().unwrap()).await;
    assert_eq!((&own["race"], &own["rights"]["undo"]), (&Value::Null, &json!(true)));
}
