//! Notes and bookmarks.

use axum::{
    Json,
    extract::{FromRequestParts, Path},
    http::request::Parts,
};
use tilefold_protocol::{Code, MoveNote, NoteEdit, NoteList};

use crate::{
    app::Shared,
    body::JsonBody,
    chores::LongJson,
    extract::{PathId, Player},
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

pub async fn list(app: Shared, PathId(id): PathId) -> Answer<LongJson<NoteList>> {
    let notes = app.service.notes(id).await?.into_iter().map(MoveNote::from).collect();
    app.chores.json(NoteList { notes }).await
}

pub async fn edit(
    app: Shared,
    PathId(id): PathId,
    PathPly(ply): PathPly,
    Player(key): Player,
    JsonBody(edit): JsonBody<NoteEdit>,
) -> Answer<Json<MoveNote>> {
    Ok(Json(app.service.edit_note(id, key.owner(), ply, edit).await?.into()))
}
