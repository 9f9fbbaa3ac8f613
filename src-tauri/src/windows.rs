//! The main window, and the windows that show other servers' games.

use std::path::{Path, PathBuf};

use tauri::{
    AppHandle, DragDropEvent, Manager, Url, WebviewUrl, WebviewWindowBuilder, WindowEvent,
    menu::{Menu, Submenu},
};
use tilefold_protocol::Id;

use crate::{
    desktop::{Desktop, MAIN},
    trouble::{Answer, Trouble},
};

const SIZE: (f64, f64) = (1000.0, 700.0);

/// The webview's menu offers Back and Reload. Only a text field keeps its own, for Copy and Paste.
const NO_CONTEXT_MENU: &str = "addEventListener('contextmenu', (event) => \
    event.target.matches?.('textarea, input:not([type=range], [type=radio], [type=checkbox])') \
    || event.preventDefault())";

/// macOS ignores a window's data directory, and tells its stores apart by an identifier.
fn store_identifier(directory: &Path) -> [u8; 16] {
    let mut identifier = *b"tilefold-web....";
    let hash = crc32fast::hash(directory.as_os_str().as_encoded_bytes());
    identifier[12..].copy_from_slice(&hash.to_be_bytes());
    identifier
}

/// With the `usual` data folder, macOS keeps the page's settings in the app's default store.
pub fn open_main(app: &AppHandle, usual: bool) -> tauri::Result<()> {
    let directory = app.state::<Desktop>().folder.path().join("webview");
    let mut window = WebviewWindowBuilder::new(app, MAIN, WebviewUrl::default())
        .title("Tilefold")
        .inner_size(SIZE.0, SIZE.1)
        .min_inner_size(320.0, 350.0)
        .initialization_script(NO_CONTEXT_MENU)
        .on_document_title_changed(|window, title| drop(window.set_title(&title)))
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"));
    if cfg!(target_os = "macos") && !usual {
        window = window.profile_identifier(store_identifier(&directory));
    }
    if !cfg!(target_os = "macos") {
        // The page makes the menu once it shows a board, which must not then jump to make room.
        window = window.menu(Menu::with_items(app, &[&Submenu::new(app, " ", false)?])?);
    }
    let window = window.data_directory(directory).build()?;
    let app = app.clone();
    window.on_window_event(move |event| match event {
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
            offer_files(&app, paths.iter().cloned())
        }
        WindowEvent::Destroyed => app.exit(0),
        _ => {}
    });
    Ok(())
}

/// A page from anywhere. It has no rights, shares no storage, and stays on its own server.
#[tauri::command]
pub async fn open_link(app: AppHandle, url: Url) -> Answer<()> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err(Trouble::other(tilefold_client::Error::Link));
    }
    let origin = url.origin();
    let directory = app.state::<Desktop>().folder.path().join("webview-remote");
    WebviewWindowBuilder::new(
        &app,
        format!("remote-{}", Id::random()),
        WebviewUrl::External(url.clone()),
    )
    .title(format!("{} · Tilefold", url.authority()))
    .inner_size(SIZE.0, SIZE.1)
    .initialization_script(NO_CONTEXT_MENU)
    .profile_identifier(store_identifier(&directory))
    .data_directory(directory)
    .on_navigation(move |next| next.origin() == origin)
    .build()
    .map(drop)
    .map_err(Trouble::other)
}

/// Brings the main window forward, and has its page fetch the files.
pub fn offer_files(app: &AppHandle, files: impl Iterator<Item = PathBuf>) {
    app.state::<Desktop>().offered.lock().extend(files);
    if let Some(window) = app.get_webview_window(MAIN) {
        // None of these can fail unless the window is closing. A page that is still loading asks
        // for the files by itself.
        let _ = window.unminimize();
        let _ = window.set_focus();
        let _ = window.eval("dispatchEvent(new Event('tilefold-files'))");
    }
}
