//! Back up and Restore. `ui/desktop/backups.js` is the other side.

use std::path::PathBuf;

use serde::Serialize;
use tauri::{Manager, State, WebviewWindow, ipc::Channel};
use tauri_plugin_dialog::FileDialogBuilder;
use tilefold_local::OtherKey;

use crate::{
    desktop::Desktop,
    files::Dialog,
    trouble::{Answer, Trouble},
};

/// How many games were written, unless the user cancelled.
#[tauri::command]
pub async fn back_up(
    window: WebviewWindow,
    desktop: State<'_, Desktop>,
    dialog: Dialog,
) -> Answer<Option<usize>> {
    let Some(path) = dialog.ask(&window, FileDialogBuilder::blocking_save_file).await?.pop() else {
        return Ok(None);
    };
    let api = desktop.api(window.app_handle()).await?;
    // The dialog has asked about overwriting.
    let games = tilefold_local::back_up(&api, &desktop.folder, &path, true).await;
    games.map(Some).map_err(Trouble::backing_up)
}

#[tauri::command]
pub async fn choose_backup(
    window: WebviewWindow,
    desktop: State<'_, Desktop>,
    dialog: Dialog,
) -> Answer<Option<String>> {
    let path = dialog.ask(&window, FileDialogBuilder::blocking_pick_file).await?.pop();
    desktop.picked.lock().extend(path.clone());
    Ok(path.map(|path| path.to_string_lossy().into()))
}

/// The backup of a restore that was interrupted, which the page may then restore again.
#[tauri::command]
pub fn unfinished_restore(desktop: State<'_, Desktop>) -> Option<String> {
    desktop.folder.unfinished_restore().inspect(|path| desktop.picked.lock().push(path.into()))
}

/// Whether to ask the player before restoring it. The pick is not used up.
#[tauri::command]
pub async fn backup_has_other_key(desktop: State<'_, Desktop>, path: PathBuf) -> Answer<bool> {
    let path = desktop.take_picked(&path)?;
    desktop.picked.lock().push(path.clone());
    tilefold_local::has_other_key(&desktop.folder, &path).map_err(Trouble::restoring)
}

/// Each game of the backup is counted once.
#[derive(Serialize)]
pub struct Outcome {
    added: usize,
    extended: usize,
    forked: usize,
    kept: usize,
}

/// `progress` hears how many games of how many are done.
#[tauri::command]
pub async fn restore(
    desktop: State<'_, Desktop>,
    path: PathBuf,
    games_only: Option<bool>,
    progress: Channel<(usize, usize)>,
) -> Answer<Outcome> {
    let mut told = 0;
    let tell = |done: usize, total: usize| {
        if done > told + total / 100 {
            told = done;
            // Only a page that has gone does not hear it.
            let _ = progress.send((done, total));
        }
    };
    let other_key = if games_only == Some(true) { OtherKey::TakeGamesOnly } else { OtherKey::Join };
    let path = desktop.take_picked(&path)?;
    let done =
        desktop.alone(tilefold_local::restore(&desktop.folder, &path, other_key, tell)).await?;
    let (extended, forked, kept) = (done.extended, done.forked, done.kept);
    Ok(Outcome { added: done.restored - extended - forked, extended, forked, kept })
}
