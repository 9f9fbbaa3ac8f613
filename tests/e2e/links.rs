//! What a chat finds behind a link.

use std::collections::BTreeMap;

use crate::support::*;

/// The Open Graph tags of a page, which must hold no markup of a user's.
async fn tags(site: &Site, path: &str, key: &str) -> BTreeMap<String, String> {
    let page = site.get(path, key).await;
    let page = page.as_str().unwrap();
    assert!(!page.contains("<img") && page.matches("</title>").count() == 1, "{page}");
    let tag = |rest: &str| {
        let parts: Vec<_> = rest.split('"').collect();
        (parts[0].into(), parts[2].into())
    };
    page.split("property=\"og:").skip(1).map(tag).collect()
}

async fn picture(site: &Site, path: &str, key: &str) -> Vec<u8> {
    let url = tags(site, path, key).await["image"].replace("&amp;", "&");
    assert!(url.starts_with(site.url.as_str()), "{url}");
    let response = site.request(&format!("GET {url}"), key).send().await.unwrap();
    assert_eq!(response.headers()["content-type"], "image/png");
    response.bytes().await.unwrap().into()
}

#[tokio::test]
async fn a_game_unfurls_into_its_board_and_score_at_any_move_and_its_name_stays_text() {
    let (site, _server) = embedded(Default::default()).await;
    let file =
        json!({"tilefold": 1, "seed": "42", "moves": "LURD", "name": "\"></title><img src=x>"});
    let id = site.created("POST /api/replays", ME, file).await;
    let mut found = tags(&site, &format!("/g/{id}?watch"), "").await;
    assert_eq!(found.remove("url").unwrap(), format!("{}g/{id}?watch", site.url));
    assert_eq!(found["title"], "&quot;&gt;&lt;/title&gt;&lt;img src=x&gt; · 12 points");
    assert_eq!(found["description"], "Classic 4×4 · Top tile 8 · Moves 4");
    for same in ["/4", "/99", "."] {
        let mut again = tags(&site, &format!("/g/{id}{same}"), "").await;
        assert_eq!(again.remove("url").unwrap(), format!("{}g/{id}{same}", site.url));
        assert_eq!(again, found);
    }
    let start = format!("/g/{id}/0");
    assert_eq!(
        tags(&site, &start, "").await["description"],
        "Classic 4×4 · Top tile 2 · Move 0 / 4"
    );
    assert!(picture(&site, &start, "").await != picture(&site, &format!("/g/{id}"), "").await);
    let chinese = site.request(&format!("GET /g/{id}"), "").header("accept-language", "zh-CN");
    assert_has(answer(chinese).await.1, "12 分");

    // The page itself says what is wrong, in its reader's language.
    for path in ["/g/00000000000000000000", "/r/x", &format!("/g/{id}/x")] {
        let (status, page) = site.call(&format!("GET {path}"), "", Value::Null).await;
        let page = page.as_str().unwrap();
        assert!(status == 404 && page.contains("<main>") && !page.contains("og:"), "{path}");
    }
}

#[tokio::test]
async fn an_open_race_shows_no_board_until_it_has_finished_whoever_asks() {
    let (site, _server) = embedded(Default::default()).await;
    let mut races = Vec::new();
    // Races alike in all but their tiles. Of four, some surely start on different boards.
    for _ in 0..4 {
        let race = site.created("POST /api/races", ME, json!({"title": "<img src=x>"})).await;
        let entries = format!("POST /api/races/{race}/entries");
        let game = site.created(&entries, ME, json!({"name": "Ada"})).await;
        let found = tags(&site, &format!("/r/{race}"), ME).await;
        assert_eq!(found["title"], "&lt;img src=x&gt;");
        assert_eq!(found["description"], "Classic 4×4 · Most points · 1. Ada 0");
        assert!(!found["image"].contains(&game));
        races.push(race);
    }
    let different_pictures = async || {
        let mut pictures = std::collections::BTreeSet::new();
        for race in &races {
            pictures.insert(picture(&site, &format!("/r/{race}"), ME).await);
        }
        pictures.len()
    };
    assert_eq!(different_pictures().await, 1);
    for race in &races {
        assert_eq!(
            site.call(&format!("POST /api/races/{race}/finish"), ME, json!({})).await.0,
            200
        );
    }
    assert!(different_pictures().await > 1);
}
