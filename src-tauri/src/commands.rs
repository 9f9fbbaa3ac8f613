//! What the page may ask of the app. `ui/desktop.js` is the other side.

use std::{io::Write, path::PathBuf};

use serde::Serialize;
use tauri::{
    AppHandle, State, Url, WebviewWindow, async_runtime,
    ipc::{InvokeBody, Request},
};
use tauri_plugin_dialog::DialogExt;
use tilefold_client::Api;
use tilefold_export::{Draft, Visibility};
use tilefold_library::{Folder, Library, USUAL_PORT, import_file};
use tilefold_protocol::{GameInfo, Key};

use crate::windows;

type Answer<T> = Result<T, String>;

fn text(error: impl ToString) -> String {
    error.to_string()
}

pub struct Desktop {
    pub folder: Folder,
    /// Opened with the app, or dropped on it, and not imported yet.
    pub files: parking_lot::Mutex<Vec<PathBuf>>,
    library: tokio::sync::Mutex<Held>,
}

enum Held {
    NotYet,
    Open(Box<Library>),
    Closed,
}

impl Desktop {
    pub fn new(folder: Folder, files: Vec<PathBuf>) -> Desktop {
        Desktop { folder, files: files.into(), library: Held::NotYet.into() }
    }

    /// While the library is another process's, this looks again each time, and takes it over
    /// once that process has gone. It then prefers the same port, so that watch links still work.
    async fn api(&self) -> Answer<Api> {
        let mut held = self.library.lock().await;
        let port = match &*held {
            Held::Open(library) if library.server().is_some() => return Ok(library.api.clone()),
            Held::Open(library) => library.api.server.port(),
            Held::NotYet => None,
            Held::Closed => return Err(text("the app is closing")),
        };
        let library =
            Library::open(&self.folder, port.unwrap_or(USUAL_PORT)).await.map_err(text)?;
        let api = library.api.clone();
        *held = Held::Open(library.into());
        Ok(api)
    }

    pub async fn close(&self) {
        if let Held::Open(library) =
            std::mem::replace(&mut *self.library.lock().await, Held::Closed)
        {
            library.close().await;
        }
    }
}

#[derive(Serialize)]
pub struct Connection {
    url: Url,
    key: Option<Key>,
}

#[tauri::command]
pub async fn connect(desktop: State<'_, Desktop>) -> Answer<Connection> {
    let api = desktop.api().await?;
    Ok(Connection { url: api.server, key: api.key })
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Imported {
    Game(Box<GameInfo>),
    Error(String),
}

#[tauri::command]
pub async fn import_files(desktop: State<'_, Desktop>) -> Answer<Vec<Imported>> {
    let files = std::mem::take(&mut *desktop.files.lock());
    let mut results = Vec::new();
    for file in files {
        let game = import_file(&desktop.api().await?, &file).await;
        results.push(
            game.map_or_else(|why| Imported::Error(text(why)), |game| Imported::Game(game.into())),
        );
    }
    Ok(results)
}

#[tauri::command]
pub async fn open_link(app: AppHandle, url: Url) -> Answer<()> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err(text(tilefold_client::Error::Link));
    }
    windows::open_remote(&app, url).map_err(text)
}

/// The page gives only the bytes and a name to suggest; where they go is the user's choice alone.
#[tauri::command]
pub async fn save_file(window: WebviewWindow, request: Request<'_>) -> Answer<bool> {
    let InvokeBody::Raw(bytes) = request.body().clone() else {
        return Err(text("there is no file to save"));
    };
    let name = request.headers().get("name").and_then(|name| name.to_str().ok());
    let dialog = window.dialog().file().set_parent(&window).set_file_name(name.unwrap_or_default());
    let save = move || {
        let Some(path) = dialog.blocking_save_file() else { return Ok(false) };
        let path = path.into_path().map_err(text)?;
        // The dialog has asked about overwriting.
        let written = Draft::new(&path, true, Visibility::Usual)
            .and_then(|mut draft| draft.write_all(&bytes).and_then(|()| draft.finish()));
        written.map(|()| true).map_err(|why| format!("{}: {why}", path.display()))
    };
    async_runtime::spawn_blocking(save).await.map_err(text)?
}
