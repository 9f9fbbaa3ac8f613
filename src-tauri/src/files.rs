//! Opening and saving files. Which file is the user's choice alone, never the page's.

use std::{io::Write, path::PathBuf};

use serde::{Deserialize, Serialize};
use tauri::{
    Manager, State, WebviewWindow, Wry, async_runtime,
    ipc::{InvokeBody, Request, Response},
};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};
use tilefold_export::{Draft, Visibility};
use tilefold_local::{read_replay_file, replay_files};

use crate::{
    desktop::Desktop,
    trouble::{Answer, Trouble},
    windows,
};

/// A file dialog's words, in the player's language.
#[derive(Deserialize)]
pub struct Dialog {
    title: String,
    /// The name to suggest.
    name: Option<String>,
    /// Without one, Windows adds no extension to a name that is typed.
    filters: Vec<Filter>,
}

#[derive(Deserialize)]
struct Filter {
    name: String,
    extensions: Vec<String>,
}

impl Dialog {
    /// Shows the dialog in the way that `show` does, and gives the paths that were chosen.
    pub async fn ask<Chosen: IntoIterator<Item = FilePath> + Send + 'static>(
        self,
        window: &WebviewWindow,
        show: impl FnOnce(FileDialogBuilder<Wry>) -> Chosen + Send + 'static,
    ) -> Answer<Vec<PathBuf>> {
        let mut dialog = window.dialog().file().set_parent(window).set_title(self.title);
        if let Some(name) = self.name {
            dialog = dialog.set_file_name(name);
        }
        for Filter { name, extensions } in &self.filters {
            let extensions: Vec<_> = extensions.iter().map(String::as_str).collect();
            dialog = dialog.add_filter(name, &extensions);
        }
        let chosen = blocking(move || show(dialog)).await?;
        chosen.into_iter().map(|file| file.into_path().map_err(Trouble::other)).collect()
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Answer<T> {
    async_runtime::spawn_blocking(work).await.map_err(Trouble::other)
}

#[tauri::command]
pub async fn choose_files(window: WebviewWindow, dialog: Dialog) -> Answer<()> {
    let files = dialog.ask(&window, |dialog| dialog.blocking_pick_files().unwrap_or_default());
    windows::offer_files(window.app_handle(), files.await?.into_iter());
    Ok(())
}

#[tauri::command]
pub async fn choose_folder(window: WebviewWindow, dialog: Dialog) -> Answer<()> {
    // GTK would start among the recent files, where a folder that is typed cannot be opened.
    let home = window.path().home_dir().map_err(Trouble::other)?;
    let folder = dialog.ask(&window, |dialog| dialog.set_directory(home).blocking_pick_folder());
    windows::offer_files(window.app_handle(), folder.await?.into_iter());
    Ok(())
}

#[derive(Serialize)]
pub struct Offered {
    path: String,
    /// For a file that was found in a folder, its path from that folder's name on.
    name: String,
}

/// `null` if nothing was offered. A folder stands for the files in it, of which there may be none.
#[tauri::command]
pub async fn offered_files(desktop: State<'_, Desktop>) -> Answer<Option<Vec<Offered>>> {
    let chosen = std::mem::take(&mut *desktop.offered.lock());
    let mut offered = (!chosen.is_empty()).then(Vec::new);
    for root in chosen {
        let above = root.parent().unwrap_or(&root).to_owned();
        let files = blocking(move || replay_files(&root)).await?.map_err(Trouble::too_many)?;
        offered.get_or_insert_default().extend(files.iter().map(|path| Offered {
            path: path.to_string_lossy().into(),
            name: path.strip_prefix(&above).unwrap_or(path).to_string_lossy().into(),
        }));
        desktop.picked.lock().extend(files);
    }
    Ok(offered)
}

#[tauri::command]
pub async fn read_file(desktop: State<'_, Desktop>, path: PathBuf) -> Answer<Response> {
    let path = desktop.take_picked(&path)?;
    blocking(move || read_replay_file(&path)).await?.map(Response::new).map_err(Trouble::reading)
}

/// The body is the file, and the `dialog` header is `json=` and a URL-encoded [`Dialog`].
#[tauri::command]
pub async fn save_file(window: WebviewWindow, request: Request<'_>) -> Answer<bool> {
    let header = request.headers().get("dialog");
    let words = header.and_then(|header| url::form_urlencoded::parse(header.as_bytes()).next());
    let (InvokeBody::Raw(bytes), Some((_, words))) = (request.body().clone(), words) else {
        return Err(Trouble::other("there is no file to save"));
    };
    let dialog: Dialog = serde_json::from_str(&words).map_err(Trouble::other)?;
    let Some(path) = dialog.ask(&window, FileDialogBuilder::blocking_save_file).await?.pop() else {
        return Ok(false);
    };
    let write = move || {
        // The dialog has asked about overwriting.
        let mut draft = Draft::new(&path, true, Visibility::Usual)?;
        draft.write_all(&bytes)?;
        draft.finish()
    };
    blocking(write).await?.map(|()| true).map_err(Trouble::writing)
}
