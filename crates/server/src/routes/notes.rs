//! Notes and bookmarks.

use axum::{
    Json,
    extract::{FromRequestParts, Path},
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use tilefold_protocol::{Code, NoteConflict, NoteEdit, NoteList, Reason};
use tilefold_service::NoteOutcome;

use crate::{
    app::Shared,
    body::JsonBody,
    chores::LongJson,
    extract::{Keyed, PathId, Viewer},
    refused::{Answer, Refused},
};

/// The `{ply}` in the path.
pub struct PathPly(usize);

impl<S: Send + Sync> FromRequestParts<S> for PathPly {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Answer<PathPly> {
        let path = Path::<(String, usize)>::from_request_parts(parts, state).await;
        let why = |_| Code::BadRequest.because("a note's ply is a whole number, from 0");
        Ok(path.map(|Path((_, ply))| PathPly(ply)).map_err(why)?)
    }
}

pub async fn list(
    app: Shared,
    PathId(id): PathId,
    Viewer(viewer): Viewer,
) -> Answer<LongJson<NoteList>> {
    let notes = app.service.notes.list(id, viewer.as_ref()).await?;
    app.chores.json(NoteList { notes }).await
}

pub async fn edit(
    app: Shared,
    PathId(id): PathId,
    PathPly(ply): PathPly,
    Keyed(player): Keyed,
    JsonBody(edit): JsonBody<NoteEdit>,
) -> Answer<Response> {
    Ok(match app.service.notes.edit(id, &player, ply, edit).await? {
        NoteOutcome::Saved(note) => Json(note).into_response(),
        NoteOutcome::Conflict(note) => {
            let error = Code::Conflict.because("the note has changed since that version");
            let conflict = NoteConflict { error: error.with(Reason::NoteChanged), note };
            (StatusCode::CONFLICT, Json(conflict)).into_response()
        }
    })
}
