//! Replay files in and out.

use std::{array::from_fn, collections::BTreeMap, io};

use js_sys::Uint8Array;
use tilefold_export::{Format, PageFiles, Plain, archive_name, file_name, write_archive};
use tilefold_protocol::{Code, ExportOptions, Id, ImportOptions, NewArchive, Preview, random_u64};
use tilefold_replay::json;
use tilefold_rules::Seed;
use wasm_bindgen::prelude::*;

use crate::wire::{Answer, from_json, replay_of, to_json};

/// What a route sends as a download.
#[wasm_bindgen(getter_with_clone)]
pub struct Download {
    pub name: String,
    pub media_type: String,
    pub note: Option<String>,
    pub bytes: Vec<u8>,
}

#[wasm_bindgen]
pub fn preview(file: &[u8]) -> Answer {
    Ok(to_json(&Preview::from(tilefold_replay::read(file)?)))
}

/// The game that a file of any format adds to the library.
#[wasm_bindgen]
pub fn import_file(file: &[u8], name: Option<String>) -> Answer {
    let mut replay = tilefold_replay::read(file)?.playable(Seed(random_u64()))?;
    let options = ImportOptions { file: name, ..ImportOptions::default() };
    replay.title = options.title_for(&replay.title);
    Ok(String::from_utf8(json::write(&replay)).expect("JSON is text"))
}

#[wasm_bindgen]
pub fn list_exports(replay: &str) -> Answer {
    Ok(to_json(&tilefold_export::exports(&replay_of(replay)?.game)))
}

/// The files of ui/ that a web page is made of.
#[wasm_bindgen]
pub fn page_paths() -> Vec<String> {
    PageFiles::PATHS.map(String::from).into()
}

/// Only a web page needs `page_files`, which are those of [`page_paths`].
#[wasm_bindgen]
pub fn export_game(
    id: &str,
    replay: &str,
    extension: &str,
    options: &str,
    page_files: Vec<Uint8Array>,
) -> Answer<Download> {
    let (format, replay): (Format, _) = (extension.parse()?, replay_of(replay)?);
    let (plain, options): (_, ExportOptions) = (Plain::new(&replay, format)?, from_json(options)?);
    let page_files = Vec::from_iter(page_files.iter().map(Uint8Array::to_vec));
    let files = PageFiles(from_fn(|index| page_files.get(index).map_or(&[][..], Vec::as_slice)));
    let mut bytes = Vec::new();
    let written = plain.write(&replay, options.theme, &files, &mut bytes, |_| ());
    written.map_err(|why| Code::Internal.because(why))?;
    let name = file_name(replay.game.score(), id.parse()?, extension);
    Ok(Download { name, media_type: format.media_type().into(), note: plain.note, bytes })
}

/// `replays` has a game for each id in `body`. There may be any number: one file takes a whole library.
#[wasm_bindgen]
pub fn archive(body: &str, replays: Vec<String>) -> Answer<Download> {
    let new: NewArchive = from_json(body)?;
    let games = BTreeMap::from_iter(new.games.iter().copied().zip(replays));
    let (name, mut bytes) = (archive_name(games.len()), Vec::new());
    let read = |(id, json): (Id, String)| {
        Ok((id, tilefold_replay::read(json.as_bytes()).map_err(io::Error::other)?))
    };
    let written = write_archive(games.into_iter().map(read), &new.zone(), &mut bytes);
    written.map_err(|why| Code::Internal.because(why))?;
    Ok(Download { name, media_type: "application/zip".into(), note: None, bytes })
}
