//! The main window, and the windows that show other servers' games.

use std::path::PathBuf;

use tauri::{
    AppHandle, DragDropEvent, Manager, Url, WebviewUrl, WebviewWindowBuilder, WindowEvent,
};
use tilefold_protocol::Id;

use crate::commands::Desktop;

/// The only window that capabilities/main.json gives any rights.
pub const MAIN: &str = "main";

const SIZE: (f64, f64) = (1000.0, 680.0);

pub fn open_main(app: &AppHandle) -> tauri::Result<()> {
    let window = WebviewWindowBuilder::new(app, MAIN, WebviewUrl::default())
        .title("Tilefold")
        .inner_size(SIZE.0, SIZE.1)
        .min_inner_size(320.0, 320.0)
        .data_directory(app.state::<Desktop>().folder.path().join("webview"))
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"))
        .build()?;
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
pub fn open_remote(app: &AppHandle, url: Url) -> tauri::Result<()> {
    let origin = url.origin();
    WebviewWindowBuilder::new(
        app,
        format!("remote-{}", Id::random()),
        WebviewUrl::External(url.clone()),
    )
    .title(format!("{} · Tilefold", url.authority()))
    .inner_size(SIZE.0, SIZE.1)
    .data_directory(app.state::<Desktop>().folder.path().join("webview-remote"))
    .on_navigation(move |next| next.origin() == origin)
    .build()
    .map(drop)
}

/// Brings the main window forward, and has its page fetch the files.
pub fn offer_files(app: &AppHandle, files: impl Iterator<Item = PathBuf>) {
    app.state::<Desktop>().files.lock().extend(files);
    if let Some(window) = app.get_webview_window(MAIN) {
        // None of these can fail unless the window is closing. A page that is still loading asks
        // for the files by itself.
        let _ = window.unminimize();
        let _ = window.set_focus();
        let _ = window.eval("dispatchEvent(new Event('tilefold-files'))");
    }
}
