//! A refusal as an HTTP response.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use tilefold_protocol::{Code, Refusal};

pub struct Refused(pub Refusal);

pub type Answer<T> = Result<T, Refused>;

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Refused {
        Refused(refusal)
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let code = self.0.code;
        let status = match code {
            Code::BadRequest | Code::BadMessage | Code::BadReplay => StatusCode::BAD_REQUEST,
            Code::NoKey => StatusCode::UNAUTHORIZED,
            Code::NotYours | Code::Forbidden | Code::InRace => StatusCode::FORBIDDEN,
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::Timeout => StatusCode::REQUEST_TIMEOUT,
            Code::Recorded | Code::Over | Code::Conflict | Code::TakenOver | Code::OutOfOrder => {
                StatusCode::CONFLICT
            }
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::CannotExport => StatusCode::UNPROCESSABLE_ENTITY,
            Code::TooFast => StatusCode::TOO_MANY_REQUESTS,
            Code::Busy | Code::Storage => StatusCode::SERVICE_UNAVAILABLE,
            Code::Damaged | Code::Internal | Code::Unknown => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let mut response = (status, Json(self.0)).into_response();
        if matches!(code, Code::TooFast | Code::Busy) {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from(1));
        }
        // The guard counts refusals by this extension.
        response.extensions_mut().insert(code);
        response
    }
}
