//! Every route.

mod coach;
mod games;
mod operations;
mod page;
mod player;
mod replays;

use std::sync::Arc;

use axum::{
    Router,
    http::StatusCode,
    middleware,
    routing::{delete, get, post, put},
};
use tilefold_protocol::Code;

use crate::{App, guard::guard, refused::Refused, socket};

type Shared = axum::extract::State<Arc<App>>;

pub fn router(app: &Arc<App>) -> Router {
    let wrong_method = || async {
        (
            StatusCode::METHOD_NOT_ALLOWED,
            Refused(Code::BadRequest.because("this route does not take that method")),
        )
    };
    Router::new()
        .route("/api/games", get(player::list).post(games::create))
        .route("/api/games/{id}", get(games::read).patch(games::edit).delete(games::delete))
        .route("/api/games/{id}/live", get(socket::upgrade))
        .route("/api/games/{id}/forks", post(games::fork))
        .route("/api/games/{id}/frames", get(replays::frames))
        .route("/api/games/{id}/storyboard", get(replays::storyboard))
        .route("/api/games/{id}/timeline", get(replays::timeline))
        .route("/api/games/{id}/replay.{extension}", get(replays::export))
        .route("/api/games/{id}/hint", post(coach::hint))
        .route("/api/games/{id}/analysis", post(coach::analysis))
        .route("/api/replays", post(replays::import))
        .route("/api/bots", post(coach::bot))
        .route("/api/lobby", get(games::lobby))
        .route("/api/channels/{id}", get(games::channel))
        .route("/api/me", get(player::me))
        .route("/api/stats", get(player::stats))
        .route("/api/share", put(player::share))
        .route("/api/backup", get(operations::backup))
        .route("/api/repair", delete(operations::dismiss_repair))
        .route("/healthz", get(operations::health))
        .route("/metrics", get(operations::metrics))
        .method_not_allowed_fallback(wrong_method)
        .fallback(page::file)
        .layer(middleware::from_fn_with_state(app.clone(), guard))
        .with_state(app.clone())
}
