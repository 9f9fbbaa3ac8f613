//! Reading a board that is typed, or is in a picture.

use axum::{
    Json,
    extract::{FromRequest, Request},
    http::header,
};
use tilefold_picture::{Error, MAX_BYTES, Sighting};
use tilefold_protocol::{Code, Reading, Readings, Reason, Refusal, TypedBoard};

use crate::{
    app::Shared,
    body::{JsonBody, Upload},
    permits::Caller,
    refused::Answer,
    stream::blocking,
};

pub async fn read(app: Shared, caller: Caller, request: Request) -> Answer<Json<Readings>> {
    let media_type = request
        .headers()
        .get(header::CONTENT_TYPE)
        .map(|value| value.as_bytes().to_ascii_lowercase());
    if !media_type.is_some_and(|media_type| media_type.starts_with(b"image/")) {
        let JsonBody(typed) = JsonBody::<TypedBoard>::from_request(request, &app).await?;
        return Ok(Json(typed.read()?));
    }
    let upload = Upload::receive_up_to(
        &app,
        caller,
        request.into_body(),
        MAX_BYTES,
        refusal(Error::TooLarge),
    )
    .await?;
    let permit = app.pools.uploads.wait(caller, app.config.limits.patience).await?;
    let read = move || {
        let _permit = permit;
        tilefold_picture::read(&upload.read()?).map_err(refusal)
    };
    Ok(Json(Readings { boards: blocking(read).await??.into_iter().map(reading).collect() }))
}

fn reading(Sighting { board, unsure, area }: Sighting) -> Reading {
    Reading { unsure: Some(unsure), area: Some(area.into()), ..Reading::of(&board, None) }
}

fn refusal(error: Error) -> Refusal {
    let (code, reason) = match error {
        Error::TooLarge => (Code::TooLarge, Reason::PictureTooLarge),
        Error::Format => (Code::BadRequest, Reason::PictureFormat),
        Error::Damaged(_) => (Code::BadRequest, Reason::PictureDamaged),
        Error::NoBoard => (Code::BadRequest, Reason::NoBoardInPicture),
        Error::CutOff => (Code::BadRequest, Reason::BoardCutOff),
    };
    code.because(error).with(reason)
}
