//! Every route. One that is added here is in `/api/openapi.json` too.

mod analysis;
mod clips;
mod coach;
mod created;
mod download;
mod games;
mod key;
mod library;
mod links;
mod mistakes;
mod notes;
mod operations;
mod page;
mod player;
mod races;
mod replays;
mod study;

use std::sync::Arc;

use aide::{
    axum::{
        ApiRouter,
        routing::{delete_with, get_with, post_with, put_with},
    },
    transform::TransformOperation as Operation,
};
use axum::{Extension, Router, http::StatusCode, middleware, response::NoContent};
use serde_json::Value;
use tilefold_protocol::Code;

use crate::{
    app::App,
    guard::guard,
    layers,
    openapi::{self, gives, takes_file},
    refused::Refused,
    socket,
};

pub fn router(app: &Arc<App>) -> Router {
    let wrong_method = || async {
        let why = Code::BadRequest.because("this route does not take that method");
        (StatusCode::METHOD_NOT_ALLOWED, Refused(why))
    };
    let (router, description) = openapi::describe(|| {
        ApiRouter::new()
            .merge(games())
            .merge(replays())
            .merge(clips())
            .merge(races())
            .merge(study())
            .merge(players())
            .merge(operations())
    });
    let router = router
        .route("/g/{*rest}", axum::routing::get(links::page))
        .route("/r/{*rest}", axum::routing::get(links::page))
        .method_not_allowed_fallback(wrong_method)
        .fallback(page::file)
        .layer(Extension(Arc::new(description)))
        .layer(middleware::from_fn_with_state(app.clone(), guard));
    layers::wrap(router.with_state(app.clone()))
}

fn does(summary: &'static str) -> impl FnOnce(Operation) -> Operation {
    move |operation| operation.summary(summary)
}

fn draws(summary: &'static str) -> impl FnOnce(Operation) -> Operation {
    move |operation| gives::<Value>(operation.summary(summary), "image/png")
}

fn websocket(summary: &'static str, messages: &'static str) -> impl FnOnce(Operation) -> Operation {
    move |operation| {
        let messages = format!("A websocket, whose messages are {messages}.");
        operation.summary(summary).response_with::<101, (), _>(|it| it.description(&messages))
    }
}

fn games() -> ApiRouter<Arc<App>> {
    ApiRouter::new()
        .api_route(
            "/api/games",
            get_with(player::list, does("List my games"))
                .post_with(games::create, does("Make a game")),
        )
        .api_route(
            "/api/games/{id}",
            get_with(games::read, does("Read a game"))
                .patch_with(games::edit, does("Change a game's name or title, or who may find it"))
                .delete_with(games::delete, does("Delete a game")),
        )
        .api_route(
            "/api/games/{id}/live",
            get_with(
                socket::game::upgrade,
                websocket("Play or watch", "`ClientMessage` and `ServerMessage`"),
            ),
        )
        .api_route("/api/games/{id}/undelete", post_with(games::undelete, does("Undo a deletion")))
        .api_route("/api/games/{id}/forks", post_with(games::fork, does("Play on from a move")))
        .api_route("/api/games/{id}/hint", post_with(coach::hint, does("Take a hint")))
        .api_route("/api/games/{id}/standing", get_with(games::standing, does("Rank a game")))
        .api_route("/api/advice", post_with(coach::advice, does("Get a hint for any board")))
        .api_route("/api/bots", post_with(coach::bot, does("Start a bot")))
        .api_route("/api/lobby", get_with(games::lobby, does("List public games")))
        .api_route("/api/channels/{id}", get_with(games::channel, does("Find a player's game")))
        .api_route(
            "/api/channels/{id}/live",
            get_with(socket::channel::upgrade, websocket("Follow a player", "`ChannelMessage`")),
        )
}

fn replays() -> ApiRouter<Arc<App>> {
    let analysis = post_with(analysis::analyse, |it| {
        gives::<analysis::AnalysisLine>(it.summary("Grade each move"), "application/x-ndjson")
    });
    let stored = get_with(analysis::stored, |it| {
        gives::<tilefold_coach::Review>(it.summary("Read the stored analysis"), "application/json")
    });
    let export = get_with(replays::export, |it| gives::<Value>(it.summary("Export a game"), "*/*"));
    let import = post_with(library::import, |it| takes_file(it.summary("Import a replay")));
    let preview = post_with(library::preview, |it| takes_file(it.summary("Look into a replay")));
    let archive = post_with(library::archive, |it| {
        gives::<Value>(it.summary("Export several games"), "application/zip")
    });
    ApiRouter::new()
        .api_route("/api/games/{id}/frames", get_with(replays::frames, does("Read positions")))
        .api_route(
            "/api/games/{id}/storyboard",
            get_with(replays::storyboard, does("Read evenly spaced positions")),
        )
        .api_route("/api/games/{id}/timeline", get_with(replays::timeline, does("Read splits")))
        .api_route("/api/games/{id}/line", get_with(replays::line, does("Try other moves")))
        .api_route("/api/games/{id}/notes", get_with(notes::list, does("Read notes and bookmarks")))
        .api_route("/api/games/{id}/notes/{ply}", put_with(notes::edit, does("Change a note")))
        .api_route("/api/games/{id}/analysis", analysis)
        .api_route("/api/games/{id}/analysis/stored", stored)
        .api_route("/api/games/{id}/replay.{extension}", export)
        .api_route("/api/replays", import)
        .api_route("/api/replays/preview", preview)
        .api_route("/api/archives", archive)
}

fn clips() -> ApiRouter<Arc<App>> {
    ApiRouter::new()
        .api_route(
            "/api/games/{id}/exports",
            get_with(clips::exports, does("Read what can be exported")),
        )
        .api_route("/api/games/{id}/plan.{extension}", get_with(clips::plan, does("Plan a clip")))
        .api_route(
            "/api/games/{id}/card.png",
            get_with(links::game_card, draws("Draw a game's summary")),
        )
        .api_route(
            "/api/races/{id}/card.png",
            get_with(links::race_card, draws("Draw a race's summary")),
        )
}

fn races() -> ApiRouter<Arc<App>> {
    let all =
        get_with(races::list, does("List my races")).post_with(races::create, does("Make a race"));
    let live = get_with(
        socket::race::upgrade,
        websocket("Watch a race", "`RaceClientMessage` and `RaceMessage`"),
    );
    let remove = delete_with(races::remove, does("Remove an entrant"));
    ApiRouter::new()
        .api_route("/api/races", all)
        .api_route("/api/races/{id}", get_with(races::read, does("Read a race")))
        .api_route("/api/races/{id}/live", live)
        .api_route("/api/races/{id}/pace", get_with(races::pace, does("Read the scores to beat")))
        .api_route("/api/races/{id}/entries", post_with(races::enter, does("Enter a race")))
        .api_route("/api/races/{id}/entries/{entrant}", remove)
        .api_route("/api/races/{id}/resign", post_with(races::resign, does("End my attempt")))
        .api_route("/api/races/{id}/bots", post_with(races::bot, does("Add a bot")))
        .api_route("/api/races/{id}/start", post_with(races::start, does("Start a live race")))
        .api_route("/api/races/{id}/finish", post_with(races::finish, does("End a race early")))
        .api_route("/api/races/{id}/rematch", post_with(races::rematch, does("Race again")))
        .api_route("/api/daily", get_with(races::daily, does("Read a day's race")))
}

fn study() -> ApiRouter<Arc<App>> {
    let attempts = post_with(study::count_attempt, does("Count an attempt at a drill"));
    let forget = delete_with(study::forget_drill, does("Forget my attempts at a drill"));
    let answers = post_with(study::answer_puzzle, does("Answer a puzzle"));
    ApiRouter::new()
        .api_route("/api/boards", post_with(study::read_board, does("Read a typed board")))
        .api_route("/api/moves", post_with(study::play, does("Make a move on any board")))
        .api_route("/api/drills", get_with(study::drills, does("List the drills that I tried")))
        .api_route("/api/drills/moves", post_with(study::play_drill, does("Move in a drill")))
        .api_route("/api/drills/coach", post_with(study::coach_rate, does("Let the coach try")))
        .api_route("/api/drills/attempts", attempts)
        .api_route("/api/drills/{id}", forget)
        .api_route("/api/puzzles", get_with(study::puzzles, does("Read my next puzzle")))
        .api_route("/api/puzzles/{id}/answers", answers)
}

fn players() -> ApiRouter<Arc<App>> {
    let key = get_with(key::recall, does("Read my key from its cookie"))
        .put_with(key::keep, |it| {
            it.summary("Keep my key in a cookie").response::<204, NoContent>()
        });
    let qr =
        get_with(player::qr, |it| gives::<String>(it.summary("Draw a QR code"), "image/svg+xml"));
    ApiRouter::new()
        .api_route("/api/me", get_with(player::me, does("Read what is known of my key")))
        .api_route("/api/me/game", get_with(player::game, does("Read the game that I left")))
        .api_route(
            "/api/me/channel",
            post_with(player::new_channel, does("Replace my follow link")),
        )
        .api_route("/api/stats", get_with(player::stats, does("Read my records")))
        .api_route(
            "/api/stats/races",
            get_with(player::race_stats, does("Read my records in races")),
        )
        .api_route("/api/progress", get_with(library::progress, does("Read my progress")))
        .api_route("/api/share", put_with(player::share, does("Share on the local network")))
        .api_route("/api/key", key)
        .api_route("/api/qr", qr)
}

fn operations() -> ApiRouter<Arc<App>> {
    let backup = get_with(operations::backup, |it| gives::<Value>(it.summary("Back up"), "*/*"));
    let metrics = get_with(operations::metrics, |it| {
        gives::<String>(it.summary("Read the metrics"), operations::METRICS_TYPE)
    });
    let description = get_with(operations::description, |it| {
        gives::<Value>(it.summary("Read this description"), "application/json")
    });
    ApiRouter::new()
        .api_route("/api/backup", backup)
        .api_route("/api/repair", delete_with(operations::dismiss_repair, does("Dismiss a repair")))
        .api_route("/api/openapi.json", description)
        .api_route("/healthz", get_with(operations::health, does("Check that the server runs")))
        .api_route("/metrics", metrics)
}
