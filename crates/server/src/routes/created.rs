//! The answers of routes that make something.

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde::Serialize;
use tilefold_protocol::GameInfo;

pub struct Created<T = GameInfo>(pub T);

/// 201 if the request made the resource, and 200 if the resource existed already.
pub struct Ensured<T> {
    pub it: T,
    pub is_new: bool,
}

impl<T: Serialize> IntoResponse for Created<T> {
    fn into_response(self) -> Response {
        (StatusCode::CREATED, Json(self.0)).into_response()
    }
}

impl<T: Serialize> IntoResponse for Ensured<T> {
    fn into_response(self) -> Response {
        if self.is_new { Created(self.it).into_response() } else { Json(self.it).into_response() }
    }
}
