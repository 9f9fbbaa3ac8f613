//! One of every kind of record, made and read over HTTP as a player would.

use super::{Site, Value, json};

pub const PHONE: &str = "phone-key-0123456789abcdef";
pub const LOST_PHONE: &str = "lost-phone-key-0123456789abcdef";

pub fn drill_attempt(moves: usize) -> Value {
    json!({"drill": {"cells": "1100", "size": "2x2", "goal": {"moves": moves}}, "success": true})
}

impl Site {
    /// The answer to a request that must succeed.
    pub async fn ok(&self, route: &str, key: &str, body: Value) -> Value {
        let (status, answer) = self.call(route, key, body).await;
        assert!((200..300).contains(&status), "{route}: {status} {answer}");
        answer
    }

    /// Makes `guest` a device of the player of `host`, and returns its id as a device.
    pub async fn pair(&self, host: &str, guest: &str) -> String {
        let code = self.ok("POST /api/me/pairings", host, Value::Null).await["code"].take();
        let route = format!("POST /api/pairings/{}", code.as_str().unwrap());
        self.ok(&route, guest, Value::Null).await["devices"][0]["id"].as_str().unwrap().into()
    }

    /// Enters a race, and returns the game after two rounds of the arrows.
    pub async fn race_in(&self, race: &str, key: &str) -> String {
        let entered = self.ok(&format!("POST /api/races/{race}/entries"), key, json!({})).await;
        let id = entered["id"].as_str().unwrap();
        self.move_in(id, key, "LURDLURD").await;
        id.into()
    }

    pub async fn move_in(&self, id: &str, key: &str, moves: &str) {
        let (mut socket, state) =
            self.join(id, json!({"t": "join", "key": key, "client": "a"})).await;
        socket.perform(state["n"].as_u64().unwrap() + 1, moves).await;
    }
}

pub struct Belongings {
    pub key: String,
    pub game: String,
    doomed: String,
    race: String,
    daily: String,
    lost_device: String,
    /// Every follow link that there has been.
    links: Vec<Value>,
}

impl Belongings {
    pub async fn make(site: &Site, key: &str) -> Belongings {
        let create = async || site.created("POST /api/games", key, json!({"size": "8x8"})).await;
        let (game, doomed) = (create().await, create().await);
        site.move_in(&game, key, "LURD").await;
        site.ok(
            &format!("PATCH /api/games/{game}"),
            key,
            json!({"title": "Old", "share_notes": true}),
        )
        .await;
        for ply in [1, 2] {
            site.ok(&format!("PUT /api/games/{game}/notes/{ply}"), key, json!({"text": "old"}))
                .await;
        }
        let race = site.created("POST /api/races", key, json!({"size": "8x8"})).await;
        site.race_in(&race, key).await;
        let daily = site.get("/api/daily", key).await;
        site.race_in(daily["id"].as_str().unwrap(), key).await;
        for moves in [1, 2] {
            site.ok("POST /api/drills/attempts", key, drill_attempt(moves)).await;
        }
        let links = vec![site.get("/api/me", key).await["channel"].take()];
        let lost_device = site.pair(key, &format!("{LOST_PHONE}{key}")).await;
        let daily = daily["date"].as_str().unwrap().into();
        Belongings { key: key.into(), game, doomed, race, daily, lost_device, links }
    }

    /// Changes or removes one record of each kind.
    pub async fn change(&mut self, site: &Site) {
        let Belongings { key, game, doomed, race, lost_device, .. } = &*self;
        let drill = site.get("/api/drills", key).await["drills"][0]["id"].take();
        for (route, body) in [
            (format!("PATCH /api/games/{game}"), json!({"title": "New", "share_notes": false})),
            (format!("PUT /api/games/{game}/notes/1"), json!({"text": "new"})),
            (format!("PUT /api/games/{game}/notes/2"), json!({"text": ""})),
            (format!("DELETE /api/games/{doomed}"), Value::Null),
            (format!("DELETE /api/drills/{}", drill.as_str().unwrap()), Value::Null),
            ("POST /api/drills/attempts".into(), drill_attempt(1)),
            (format!("DELETE /api/me/devices/{lost_device}"), Value::Null),
        ] {
            site.ok(&route, key, body).await;
        }
        site.race_in(race, key).await;
        site.ok(&format!("POST /api/races/{race}/finish"), key, Value::Null).await;
        site.pair(key, &format!("{PHONE}{key}")).await;
        self.links.push(site.ok("POST /api/me/channel", key, Value::Null).await["channel"].take());
    }

    /// All that `key` can see of them, without what depends on the time or on the device that asks.
    pub async fn seen_by(&self, site: &Site, key: &str) -> Value {
        let Belongings { game, race, daily, .. } = self;
        let (mut race, daily) = (
            site.get(&format!("/api/races/{race}"), key).await,
            site.get(&format!("/api/daily?date={daily}"), key).await,
        );
        race["now"].take();
        let mut links = Vec::new();
        for link in &self.links {
            let route = format!("GET /api/channels/{}", link.as_str().unwrap());
            links.push(site.call(&route, "", Value::Null).await.0);
        }
        let owns =
            async |phone| site.game_for(game, &format!("{phone}{}", self.key)).await["mine"].take();
        json!({
            "game": site.game_for(game, key).await,
            "has_doomed": site.call(&format!("GET /api/games/{}", self.doomed), key, Value::Null).await.0,
            "notes": site.get(&format!("/api/games/{game}/notes"), key).await,
            "race": race,
            "races": site.get("/api/races", key).await["total"],
            "streak": daily["streak"],
            "drills": site.get("/api/drills", key).await,
            "links": links,
            "phones": [owns(PHONE).await, owns(LOST_PHONE).await],
        })
    }

    pub async fn seen(&self, site: &Site) -> Value {
        self.seen_by(site, &self.key).await
    }
}

impl Site {
    pub async fn game_for(&self, id: &str, key: &str) -> Value {
        self.get(&format!("/api/games/{id}"), key).await
    }
}
