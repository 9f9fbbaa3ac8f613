//! Follow links: pushed, led by the moves, and withdrawn.

use crate::support::*;

async fn link(site: &Site) -> String {
    site.get("/api/me", ME).await["channel"].as_str().unwrap().into()
}

async fn leads_to(follower: &mut Socket, game: Value) {
    follower.until(|message| *message == json!({"t": "channel", "game": game})).await;
}

/// The player is on `home`, and the follower and a second tab on `away`.
async fn follow_and_withdraw(home: &Site, away: &Site) {
    let old = link(home).await;
    let mut follower = away.listen(&format!("channels/{old}")).await;
    assert_eq!(follower.next().await, json!({"t": "channel", "game": null}));
    let (a, b) = (home.create(json!({"seed": "42"})).await, home.create(json!({})).await);
    let mut player = home.play(&a, "a").await;
    leads_to(&mut follower, json!(a)).await;
    drop(away.play(&b, "b").await);
    leads_to(&mut follower, json!(b)).await;
    player.perform(1, "L").await;
    leads_to(&mut follower, json!(a)).await;
    // A second look at a game that has moves leaves the link where it is.
    away.play(&home.import(&long_replay(3)).await, "b").await;
    assert_eq!(away.get("/api/me", ME).await["current"], a);

    let new = home.call("POST /api/me/channel", ME, Value::Null).await.1["channel"].clone();
    assert_eq!(follower.error().await["reason"], "link_withdrawn");
    assert_eq!(follower.try_next().await, None);
    assert_eq!(away.listen(&format!("channels/{old}")).await.next().await["code"], "not_found");
    assert_eq!(away.call(&format!("GET /api/channels/{old}"), "", Value::Null).await.0, 404);
    let me = away.get("/api/me", ME).await;
    assert_eq!((&me["channel"], &me["current"]), (&new, &json!(a)));

    let mut follower = away.listen(&format!("channels/{}", new.as_str().unwrap())).await;
    assert_eq!(follower.next().await["game"], a);
    home.call(&format!("DELETE /api/games/{a}"), ME, Value::Null).await;
    leads_to(&mut follower, Value::Null).await;
}

#[tokio::test]
async fn a_link_follows_the_moves_until_it_is_withdrawn() {
    let home = Home::new();
    let server = home.serve().await;
    follow_and_withdraw(&server, &server).await;
}

#[tokio::test]
async fn a_link_follows_a_player_on_another_server() {
    let (home, database) = (Home::new(), Database::new());
    let args = ["--postgres", &database.url()];
    let (a, b) = (home.serve_on(0, &args).await, home.serve_on(0, &args).await);
    follow_and_withdraw(&a, &b).await;
}

#[tokio::test]
async fn a_withdrawn_link_stays_withdrawn_through_a_backup() {
    let (home, elsewhere) = (Home::new(), Home::new());
    let server = home.serve().await;
    server.play(&server.create(json!({})).await, "a").await;
    let mut links = Vec::new();
    for _ in 0..2 {
        links.push(link(&server).await);
        server.call("POST /api/me/channel", ME, Value::Null).await;
    }
    let newest = link(&server).await;
    home.ok("backup saved").await;
    elsewhere.ok(&format!("restore {}", home.path("saved").display())).await;
    let restored = elsewhere.serve().await;
    assert_eq!(link(&restored).await, newest);
    for old in links {
        let (_, error) = restored.call(&format!("GET /api/channels/{old}"), "", Value::Null).await;
        assert_eq!(error["reason"], "link_withdrawn");
    }
}
