//! The answers of routes that make something.

use aide::{
    OperationOutput,
    generate::GenContext,
    openapi::{self, Operation},
};
use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Serialize;
use tilefold_protocol::GameInfo;

pub struct Created<T = GameInfo>(pub T);

/// 201 if it is new, and 200 if it was there.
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

type Responses = Vec<(Option<openapi::StatusCode>, openapi::Response)>;

fn responses<T: JsonSchema>(
    context: &mut GenContext,
    operation: &mut Operation,
    statuses: &[StatusCode],
) -> Responses {
    let body = Json::<T>::operation_response(context, operation);
    let with = |status: &StatusCode| {
        Some((Some(openapi::StatusCode::Code(status.as_u16())), body.clone()?))
    };
    statuses.iter().filter_map(with).collect()
}

impl<T: JsonSchema> OperationOutput for Created<T> {
    type Inner = T;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Responses {
        responses::<T>(context, operation, &[StatusCode::CREATED])
    }
}

impl<T: JsonSchema> OperationOutput for Ensured<T> {
    type Inner = T;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Responses {
        responses::<T>(context, operation, &[StatusCode::OK, StatusCode::CREATED])
    }
}
