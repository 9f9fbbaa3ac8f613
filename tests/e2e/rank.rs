//! What a key may do with a game, and how the game stands among its owner's others.

use crate::support::*;

#[tokio::test]
async fn a_game_tells_each_key_its_rights_and_the_routes_agree() {
    let (site, _server) = embedded(Default::default()).await;
    for (new, key, expected) in [
        (json!({}), ME, "analyse analysis_is_hint counts edit fork hint play seed undo"),
        (json!({}), OTHER, "counts fork"),
        (json!({"bot": true}), ME, "analyse edit fork hint seed undo"),
        (json!({"size": "2x2", "start": "1221"}), OTHER, "analyse fork seed"),
    ] {
        let route = format!("/api/games/{}", site.create(new).await);
        let game = site.get(&route, key).await;
        let rights = game["rights"].as_object().unwrap();
        let mut held: Vec<_> =
            rights.keys().filter(|name| rights[*name] == true).cloned().collect();
        held.sort();
        assert_eq!(held.join(" "), expected);
        assert_eq!(game["seed"].is_string(), rights["seed"]);
        for (right, call) in [
            ("edit", format!("PATCH {route}")),
            ("hint", format!("POST {route}/hint")),
            ("analyse", format!("POST {route}/analysis")),
        ] {
            let (status, reply) = site.call(&call, key, Value::Null).await;
            assert_eq!(status == 200, rights[right], "{call}: {reply}");
            assert!(status == 200 || reply["reason"].is_string(), "{reply}");
        }
    }
}

/// The standing of `games[0]`, worked out from each game's own score and timeline.
async fn expected(site: &Site, games: &[String], peaks: &[u64]) -> Value {
    let mut best = std::collections::BTreeMap::new();
    for id in &games[1..] {
        let timeline = site.get(&format!("/api/games/{id}/timeline"), "").await;
        for split in timeline["splits"].as_array().unwrap().iter().filter(|it| it["time"] != 0) {
            let time = split["time"].as_u64().unwrap();
            let least = best.entry(split["exponent"].as_u64()).or_insert(time);
            *least = time.min(*least);
        }
    }
    let splits: Vec<_> =
        best.iter().map(|(exponent, time)| json!({"exponent": exponent, "time": time})).collect();
    let rank = 1 + peaks[1..].iter().filter(|&&peak| peak > peaks[0]).count();
    json!({"rank": rank, "of": games.len(), "peak": peaks[0], "best": peaks[1..].iter().max(), "best_splits": splits})
}

#[tokio::test]
async fn a_standing_keeps_up_with_the_other_games() {
    let (site, _server) = embedded(Default::default()).await;
    let (mut games, mut players, mut peaks) = (Vec::new(), Vec::new(), Vec::new());
    let score = async |id: &str| site.game(id).await["score"].as_u64().unwrap();
    for rounds in [5, 2, 10] {
        let id = site.create(json!({"size": "6x6"})).await;
        println!("{id} has the seed {}", site.game(&id).await["seed"]);
        let mut player = site.play(&id, "a").await;
        player.perform(1, &"LURD".repeat(rounds)).await;
        peaks.push(score(&id).await);
        games.push(id);
        players.push(player);
    }
    // Neither another size nor a chosen seed is compared.
    for new in [json!({}), json!({"size": "6x6", "seed": "1"})] {
        site.play(&site.create(new).await, "a").await.perform(1, &"LURD".repeat(20)).await;
    }
    let route = format!("/api/games/{}/standing", games[0]);
    let check = async |games: &[String], peaks: &[u64]| {
        for _made_and_then_cached in 0..2 {
            assert_eq!(site.get(&route, "").await, expected(&site, games, peaks).await);
        }
    };
    check(&games, &peaks).await;
    players[1].perform(9, &"LURD".repeat(30)).await;
    peaks[1] = score(&games[1]).await;
    check(&games, &peaks).await;
    site.call(&format!("DELETE /api/games/{}", games.remove(1)), ME, Value::Null).await;
    peaks.remove(1);
    check(&games, &peaks).await;
    let before = site.get(&route, "").await;
    players[2].perform(41, &"-".repeat(35)).await;
    assert_eq!(site.get(&route, "").await, before);
}

#[tokio::test]
async fn an_undo_takes_back_no_best_even_when_another_move_follows() {
    let (site, _server) = embedded(Default::default()).await;
    let id = site.create(json!({"size": "6x6"})).await;
    let mut player = site.play(&id, "a").await;
    player.perform(1, &"LURD".repeat(15)).await;
    let bests = async || {
        let progress = site.get("/api/progress", ME).await;
        ["best", "reached", "best_splits"].map(|name| progress[name].clone())
    };
    let before = bests().await;
    assert!(before[2].as_array().unwrap().len() > 2, "{before:?}");
    player.perform(61, &"-".repeat(60)).await;
    assert_eq!(bests().await, before);
    player.perform(121, "DRUL").await;
    assert_eq!(bests().await, before);
}
