//! Staying within a phone's reach: after a restart, and under the machine's name.

use std::sync::Arc;

use tempfile::TempDir;
use tilefold_protocol::Key;
use tilefold_server::{Config, Server};
use tilefold_store::{AutoBackups, Sled};
use tokio::net::TcpListener;

use crate::support::*;

async fn start(store: &Arc<Sled>) -> (Site, Server) {
    let mut config = Config { network_name: Some("study.local".into()), ..Config::default() };
    config.share_port = Some(free_port());
    config.service.local_key = Some(ME.parse::<Key>().unwrap().owner());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let server = Server::start(listener, store.clone(), config).await.unwrap();
    server.resume_sharing().await;
    (Site::new(server.local_url().as_str()), server)
}

#[tokio::test]
async fn sharing_outlasts_a_restart_only_if_asked_and_then_pairs_under_the_machines_name() {
    let folder = TempDir::new().unwrap();
    let store = Arc::new(Sled::open(folder.path(), AutoBackups::default()).unwrap());
    let (mut site, mut server) = start(&store).await;
    for (switch, is_kept) in [
        (json!({"on": true}), false),
        (json!({"on": true, "keep": true}), true),
        (json!({"on": true}), true),
        (json!({"on": false}), false),
    ] {
        assert_eq!(site.call("PUT /api/share", ME, switch).await.0, 200);
        server.stop().await;
        (site, server) = start(&store).await;
        let share = &site.get("/api/me", ME).await["share"];
        assert_eq!((&share["on"], &share["keep"]), (&json!(is_kept), &json!(is_kept)));
    }

    let (_, share) = site.call("PUT /api/share", ME, json!({"on": true, "keep": true})).await;
    let port = Site::new(share["url"].as_str().unwrap()).port();
    let (_, pairing) = site.call("POST /api/me/pairings", ME, Value::Null).await;
    assert_has(&pairing["link"], &format!("http://study.local:{port}/#/pair/"));
    let phone = Site::new(&format!("http://127.0.0.1:{port}"));
    for (name, status) in [("Study.local", 200), ("other.local", 403), ("example.org", 403)] {
        let request = phone.request("GET /healthz", "").header("host", format!("{name}:{port}"));
        assert_eq!(answer(request).await.0, status, "{name}");
    }
}

#[tokio::test]
async fn switches_at_the_same_moment_open_one_port() {
    let (site, _server) = embedded(Default::default()).await;
    let switch = |_| site.call("PUT /api/share", ME, json!({"on": true}));
    let answers = futures_util::future::join_all((0..8).map(switch)).await;
    let share = &site.get("/api/me", ME).await["share"];
    assert_has(&share["url"], "http://");
    for (_, answer) in answers {
        assert_eq!(answer["url"], share["url"]);
    }
}

#[tokio::test]
async fn only_its_own_player_ends_a_pairing_code() {
    let (site, _server) = embedded(Default::default()).await;
    let (_, pairing) = site.call("POST /api/me/pairings", ME, Value::Null).await;
    let path = format!("/api/pairings/{}", pairing["code"].as_str().unwrap());
    for (key, status) in [(OTHER, 200), (ME, 404), (ME, 404)] {
        assert_eq!(site.call(&format!("DELETE {path}"), key, Value::Null).await.0, 204);
        assert_eq!(site.call(&format!("GET {path}"), "", Value::Null).await.0, status);
    }
}
