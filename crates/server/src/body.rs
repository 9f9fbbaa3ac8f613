//! Request bodies. A body that is still arriving holds no permit for CPU work.

use std::{
    io::{self, Read, Seek, Write},
    pin::pin,
    sync::Arc,
};

use axum::{
    body::{Body, Bytes, HttpBody},
    extract::{FromRequest, Request},
};
use futures_util::{Stream, TryStreamExt};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::de::DeserializeOwned;
use tempfile::SpooledTempFile;
use tilefold_protocol::{Code, Reason, Refusal};
use tilefold_replay::MAX_FILE_BYTES;
use tokio::time::timeout;
use tower_http::timeout::{TimeoutBody, TimeoutError};

use crate::{
    app::App,
    limits::{TRANSFER_MEMORY_BYTES, TRANSFER_UNIT_BYTES},
    permits::{Caller, Permit},
    refused::{Answer, Refused},
    stream::blocking,
};

/// Many times the largest body that is not a replay.
const MAX_JSON_BYTES: usize = 16 << 10;

/// A JSON body must arrive within this many timeouts, or it could hold a connection for days.
const JSON_TIMEOUTS: u32 = 15;

/// A JSON body, whatever its content type says. An empty body is `{}`.
pub struct JsonBody<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Arc<App>> for JsonBody<T> {
    type Rejection = Refused;

    async fn from_request(request: Request, app: &Arc<App>) -> Answer<JsonBody<T>> {
        let bytes = read_small(app, request.into_body()).await?;
        let json = if bytes.trim_ascii().is_empty() { b"{}" } else { &bytes[..] };
        Ok(JsonBody(parse(json)?))
    }
}

async fn read_small(app: &App, body: Body) -> Result<Vec<u8>, Refusal> {
    let too_large = format!("the body is over the limit of {} KiB", MAX_JSON_BYTES >> 10);
    let read = chunks(app, body, MAX_JSON_BYTES, Code::TooLarge.because(too_large))?;
    let read = read.map_ok(Vec::from).try_concat();
    timeout(app.config.limits.patience * JSON_TIMEOUTS, read).await.map_err(|_| too_slow())?
}

pub fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, Refusal> {
    let bad = |why| Code::BadRequest.because(format!("bad request body: {why}"));
    let mut reader = serde_json::Deserializer::from_slice(json);
    let body = serde_path_to_error::deserialize(&mut reader).map_err(|why| Refusal {
        reason: Reason::for_field(&why.path().to_string()),
        ..bad(why.into_inner())
    })?;
    reader.end().map(|()| body).map_err(bad)
}

/// A file that has arrived whole, and waits in a temporary file unless it is small.
pub struct Upload {
    file: SpooledTempFile,
    length: usize,
    space: Permit,
}

impl Upload {
    /// An upload may take any time, as long as bytes keep arriving.
    pub async fn receive(app: &App, caller: Caller, body: Body) -> Answer<Upload> {
        let mib = MAX_FILE_BYTES >> 20;
        let too_large = Code::TooLarge.because(format!("the body is over the limit of {mib} MiB"));
        let too_large = too_large.with(Reason::FileTooLarge { mib });
        Upload::receive_up_to(app, caller, body, MAX_FILE_BYTES, too_large).await
    }

    pub async fn receive_up_to(
        app: &App,
        caller: Caller,
        body: Body,
        limit: usize,
        too_large: Refusal,
    ) -> Answer<Upload> {
        let mut chunks = pin!(chunks(app, body, limit, too_large)?);
        let file = SpooledTempFile::new(TRANSFER_MEMORY_BYTES);
        let mut upload = Upload { file, length: 0, space: app.pools.transfers.take(caller)? };
        while let Some(chunk) = chunks.try_next().await? {
            upload.length += chunk.len();
            upload.space.grow_to(upload.length.div_ceil(TRANSFER_UNIT_BYTES))?;
            let written = blocking(move || upload.file.write_all(&chunk).map(|()| upload));
            upload = written.await?.map_err(cannot_keep)?;
        }
        Ok(upload)
    }

    /// Reads the file, so call it on a blocking thread.
    pub fn read(mut self) -> Result<Vec<u8>, Refusal> {
        let mut bytes = Vec::with_capacity(self.length);
        self.file.rewind().and_then(|()| self.file.read_to_end(&mut bytes)).map_err(cannot_keep)?;
        Ok(bytes)
    }
}

/// A body that announces a length over the limit is refused before any of it is read.
fn chunks(
    app: &App,
    body: Body,
    limit: usize,
    too_large: Refusal,
) -> Result<impl Stream<Item = Result<Bytes, Refusal>> + use<>, Refusal> {
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large);
    }
    let body = Limited::new(TimeoutBody::new(app.config.limits.patience, body), limit);
    Ok(body.into_data_stream().map_err(move |why| match why {
        _ if why.is::<LengthLimitError>() => too_large.clone(),
        _ if why.is::<TimeoutError>() => too_slow(),
        _ => Code::BadRequest.because("the body is cut off").with(Reason::FileCutOff),
    }))
}

fn too_slow() -> Refusal {
    Code::Timeout.because("the body took too long to arrive").with(Reason::TimedOut)
}

fn cannot_keep(why: io::Error) -> Refusal {
    let why = format!("cannot keep the upload in the server's temporary folder: {why}");
    Code::Storage.because(why).with(Reason::StorageFailing)
}
