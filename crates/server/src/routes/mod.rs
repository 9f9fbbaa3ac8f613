//! The handlers, a file for each subject. `list.rs` says which route has which.

mod analysis;
mod boards;
mod clips;
mod coach;
mod copies;
mod created;
mod devices;
mod download;
mod games;
mod key;
mod leaderboards;
mod library;
mod links;
mod list;
mod notes;
#[cfg(test)]
mod openapi;
mod operations;
mod page;
mod player;
mod races;
mod replays;
mod study;

use std::sync::Arc;

use axum::{Router, http::StatusCode, middleware, routing::get};
use tilefold_protocol::Code;

use crate::{app::App, guard::guard, layers, refused::Refused};

pub fn router(app: &Arc<App>) -> Router {
    let wrong_method = || async {
        let why = Code::BadRequest.because("this route does not take that method");
        (StatusCode::METHOD_NOT_ALLOWED, Refused(why))
    };
    let router = list::routes()
        .route("/g/{*rest}", get(links::page))
        .route("/r/{*rest}", get(links::page))
        .method_not_allowed_fallback(wrong_method)
        .fallback(page::file)
        .layer(middleware::from_fn_with_state(app.clone(), guard));
    layers::wrap(app, router.with_state(app.clone()))
}
