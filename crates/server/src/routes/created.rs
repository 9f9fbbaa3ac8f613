//! The answer of every route that makes a game.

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
use tilefold_protocol::GameInfo;

pub struct Created(pub GameInfo);

impl IntoResponse for Created {
    fn into_response(self) -> Response {
        (StatusCode::CREATED, Json(self.0)).into_response()
    }
}

impl OperationOutput for Created {
    type Inner = GameInfo;

    fn inferred_responses(
        context: &mut GenContext,
        operation: &mut Operation,
    ) -> Vec<(Option<openapi::StatusCode>, openapi::Response)> {
        let status = openapi::StatusCode::Code(StatusCode::CREATED.as_u16());
        let game = Json::<GameInfo>::operation_response(context, operation);
        game.map(|game| (Some(status), game)).into_iter().collect()
    }
}
