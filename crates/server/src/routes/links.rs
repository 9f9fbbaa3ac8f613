//! Links that unfurl in a chat: the page with Open Graph tags, and the picture that they name.
//! A chat shows these to everyone in it, so they are always made for a viewer without a key.

use axum::{
    http::{HeaderMap, StatusCode, Uri, header},
    response::{Html, IntoResponse, Response},
};
use html_escape::encode_quoted_attribute as escape;
use serde::Deserialize;
use tilefold_export::{Card, Language, Summary};
use tilefold_protocol::{Code, GameInfo, Id, Page, RaceInfo, Refusal, Theme};

use super::page;
use crate::{
    app::{App, Shared},
    extract::{PathId, Query, RaceId},
    permits::Caller,
    refused::{Answer, Refused},
    stream::blocking,
    ui,
};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CardQuery {
    /// The ply of a game; by default the last.
    at: Option<usize>,
    /// `zh` for Chinese.
    lang: Option<String>,
    #[serde(default)]
    theme: Theme,
}

enum Subject {
    /// With how many moves it has in all.
    Game(GameInfo, usize),
    Race(RaceInfo),
}

impl Subject {
    async fn game(app: &App, id: Id, at: Option<usize>) -> Result<Subject, Refusal> {
        let moves = app.service.games.get(id, None, None).await?.position.ply;
        Ok(Subject::Game(app.service.games.get(id, None, at).await?, moves))
    }

    async fn race(app: &App, id: Id) -> Result<Subject, Refusal> {
        let leaders = Page { offset: 0, limit: Some(Card::ROWS) };
        app.service.races.get(id, None, leaders).await.map(Subject::Race)
    }

    async fn at(app: &App, path: &str) -> Result<Subject, Refusal> {
        // A link that ended a sentence may come with its full stop, or the Chinese one.
        let path = path.trim_end_matches("%E3%80%82").trim_end_matches(['.', '/']);
        match path.split('/').collect::<Vec<_>>()[1..] {
            ["g", id] => Subject::game(app, id.parse()?, None).await,
            ["g", id, ply] if let Ok(ply) = ply.parse::<usize>() => {
                // As on the page, a move that has since been undone gives the last.
                let moves = app.service.games.get(id.parse()?, None, None).await?.position.ply;
                Subject::game(app, id.parse()?, Some(ply.min(moves))).await
            }
            ["r", id] => Subject::race(app, id.parse()?).await,
            _ => Err(Code::NotFound.because("there is no such route")),
        }
    }

    fn summary(&self, language: Language) -> Result<Summary, Refusal> {
        match self {
            Subject::Game(game, moves) => Summary::of_game(game, *moves, language),
            Subject::Race(race) => Summary::of_race(race, language),
        }
    }

    /// Chats keep a picture by its address, so that changes as the game or the race goes on.
    fn picture(&self) -> String {
        match self {
            Subject::Game(game, _) => {
                format!("api/games/{}/card.png?at={}", game.id, game.position.ply)
            }
            Subject::Race(race) => {
                let moves: usize = race.standings.iter().map(|row| row.ply).sum();
                format!("api/races/{}/card.png?v={moves}", race.id)
            }
        }
    }
}

/// Where there is nothing to show, the page is sent all the same, to say so in the player's language.
pub async fn page(app: Shared, uri: Uri, request: HeaderMap) -> Response {
    let (status, head) = match tags(&app, &uri, &request).await {
        Ok(tags) => (StatusCode::OK, Some(tags)),
        Err(why) => (Refused(why).into_response().status(), None),
    };
    let chinese = page::language(&request) == Language::Chinese;
    let shell = ui::shell(chinese, head.as_deref());
    let (policy, html) = (shell.policy(), shell.html);
    (status, [(header::CONTENT_SECURITY_POLICY, policy)], Html(html)).into_response()
}

async fn tags(app: &App, uri: &Uri, request: &HeaderMap) -> Result<String, Refusal> {
    let host = request.get(header::HOST).and_then(|value| value.to_str().ok());
    let base = match (&app.config.public_url, host) {
        (Some(url), _) => url.to_string(),
        (None, Some(host)) => format!("http://{host}/"),
        (None, None) => app.local_url.to_string(),
    };
    let subject = Subject::at(app, uri.path()).await?;
    let language = page::language(request);
    let Summary { title, description, .. } = subject.summary(language)?;
    let lang = if language == Language::Chinese { "&lang=zh" } else { "" };
    // A chat may link to `og:url` in place of what was sent, so it keeps a query such as `?watch`.
    let address = uri.path_and_query().map_or("", |address| address.as_str());
    let properties = [
        ("type", "website"),
        ("site_name", "Tilefold"),
        ("url", &format!("{base}{}", address.trim_start_matches('/'))),
        ("title", &title),
        ("description", &description),
        ("image", &format!("{base}{}{lang}", subject.picture())),
        ("image:type", "image/png"),
        ("image:width", &Card::WIDTH.to_string()),
        ("image:height", &Card::HEIGHT.to_string()),
    ];
    let tag =
        |(name, value)| format!("<meta property=\"og:{name}\" content=\"{}\">", escape(value));
    let rest = [
        "<meta name=\"twitter:card\" content=\"summary_large_image\">".into(),
        format!("<title>{} · Tilefold</title>", escape(&title)),
    ];
    Ok(properties.into_iter().map(tag).chain(rest).collect::<Vec<_>>().join("\n"))
}

pub async fn game_card(
    app: Shared,
    PathId(id): PathId,
    caller: Caller,
    Query(query): Query<CardQuery>,
) -> Answer<Response> {
    card(&app, caller, Subject::game(&app, id, query.at).await?, query).await
}

pub async fn race_card(
    app: Shared,
    RaceId(id): RaceId,
    caller: Caller,
    Query(query): Query<CardQuery>,
) -> Answer<Response> {
    card(&app, caller, Subject::race(&app, id).await?, query).await
}

async fn card(
    app: &App,
    caller: Caller,
    subject: Subject,
    CardQuery { lang, theme, .. }: CardQuery,
) -> Answer<Response> {
    let permit = app.pools.downloads.take(caller)?;
    let draw = move || {
        let (mut file, _permit) = (Vec::new(), permit);
        let summary = subject.summary(Language::of(&lang.unwrap_or_default()).drawable())?;
        let written = summary.write_png(theme, &mut file);
        written.map(|()| file).map_err(|why| Code::Internal.because(why))
    };
    Ok(([(header::CONTENT_TYPE, "image/png")], blocking(draw).await??).into_response())
}
