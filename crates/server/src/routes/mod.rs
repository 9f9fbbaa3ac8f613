//! The handlers, a file for each subject. `table.rs` says which route has which.

mod analysis;
mod boxed;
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
#[cfg(test)]
mod openapi;
mod operations;
mod page;
mod player;
mod races;
mod replays;
mod study;
mod table;

use std::sync::Arc;

use axum::{Router, http::StatusCode, middleware, routing::get};
use tilefold_protocol::Code;

use self::boxed::boxed;
use crate::{app::App, guard::guard, layers, refused::Refused};

pub fn router(app: &Arc<App>) -> Router {
    let wrong_method = || async {
        let why = Code::BadRequest.because("this route does not take that method");
        (StatusCode::METHOD_NOT_ALLOWED, Refused(why))
    };
    let router = table::routes()
        .route("/g/{*rest}", get(boxed(links::page)))
        .route("/r/{*rest}", get(boxed(links::page)))
        .method_not_allowed_fallback(boxed(wrong_method))
        .fallback(boxed(page::file))
        .layer(middleware::from_fn_with_state(app.clone(), guard));
    layers::wrap(router.with_state(app.clone()))
}
