//! The app's hold on the data folder: opening it, restoring into it, and giving it up.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde::Serialize;
use tauri::{AppHandle, Manager, State, Url, async_runtime};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};
use tilefold_client::Api;
use tilefold_local::{Backend, DataFolder, USUAL_PORT};
use tilefold_protocol::Key;

use crate::trouble::{Answer, Trouble};

/// The only window that capabilities/main.json gives any rights.
pub const MAIN: &str = "main";

pub struct Desktop {
    pub folder: DataFolder,
    /// Opened with the app, or dropped on it, and not handed to the page yet.
    pub offered: Mutex<Vec<PathBuf>>,
    /// The files that the user has picked. The page may name no others.
    pub picked: Mutex<Vec<PathBuf>>,
    /// What to say if the backend fails, in the player's language.
    failure_text: Mutex<String>,
    backend: tokio::sync::Mutex<Held>,
}

enum Held {
    /// With the port to prefer, so that watch links still work after the backend is reopened.
    NotYet(u16),
    Open(Box<Backend>),
    Closed,
}

impl Held {
    fn port(&self) -> Answer<u16> {
        match self {
            Held::NotYet(port) => Ok(*port),
            Held::Open(backend) => Ok(backend.api.server.port().unwrap_or(USUAL_PORT)),
            Held::Closed => Err(Trouble::new(Some("stopping"), "the app is closing")),
        }
    }

    async fn close(&mut self, next: Held) {
        if let Held::Open(backend) = std::mem::replace(self, next) {
            backend.close().await;
        }
    }
}

impl Desktop {
    pub fn new(folder: DataFolder, files: Vec<PathBuf>) -> Desktop {
        Desktop {
            folder,
            offered: files.into(),
            picked: Mutex::default(),
            failure_text: Mutex::default(),
            backend: Held::NotYet(USUAL_PORT).into(),
        }
    }

    /// While the backend is another process's, this looks again each time, and takes it over
    /// once that process has gone.
    pub async fn api(&self, app: &AppHandle) -> Answer<Api> {
        let mut held = self.backend.lock().await;
        if let Held::Open(backend) = &*held
            && backend.server().is_some()
        {
            return Ok(backend.api.clone());
        }
        let backend = Backend::open(&self.folder, held.port()?).await;
        let backend = backend.map_err(|why| Trouble::new(Some("cannot_open_folder"), why))?;
        if backend.server().is_some() {
            let (failed, app) = (backend.failed(), app.clone());
            async_runtime::spawn(async move { give_up(&app, &failed.await) });
        }
        let api = backend.api.clone();
        *held = Held::Open(backend.into());
        Ok(api)
    }

    /// Closes the backend for work that needs the folder to itself. The next `api` reopens it.
    pub async fn alone<T>(
        &self,
        work: impl Future<Output = tilefold_local::Result<T>>,
    ) -> Answer<T> {
        let mut held = self.backend.lock().await;
        let port = held.port()?;
        held.close(Held::NotYet(port)).await;
        work.await.map_err(Trouble::restoring)
    }

    /// A path from the page, if the user has picked it. Each pick serves once.
    pub fn take_picked(&self, path: &Path) -> Answer<PathBuf> {
        let mut picked = self.picked.lock();
        let place =
            picked.iter().position(|known| known.to_string_lossy() == path.to_string_lossy());
        Ok(picked.swap_remove(place.ok_or_else(|| Trouble::other("that file was not picked"))?))
    }

    pub async fn close(&self) {
        self.backend.lock().await.close(Held::Closed).await;
    }

    /// Nothing outside the process can make a background task die, so tests of the window use this.
    #[cfg(all(unix, debug_assertions))]
    pub async fn fail_on_signal(&self) -> std::io::Result<()> {
        use tokio::signal::unix::{SignalKind, signal};
        signal(SignalKind::user_defined2())?.recv().await;
        if let Held::Open(backend) = &*self.backend.lock().await {
            backend
                .server()
                .inspect(|server| server.service().live.health.fail("a signal asked for it"));
        }
        Ok(())
    }
}

/// Says that the backend has failed, and then ends the app.
fn give_up(app: &AppHandle, why: &str) {
    eprintln!("tilefold-desktop: {why}");
    let text = format!("{}\n\n({why})", app.state::<Desktop>().failure_text.lock());
    let mut dialog = app.dialog().message(text).title("Tilefold").kind(MessageDialogKind::Error);
    if let Some(window) = app.get_webview_window(MAIN) {
        dialog = dialog.parent(&window);
    }
    let app = app.clone();
    dialog.show(move |_| app.exit(1));
}

#[derive(Serialize)]
pub struct Connection {
    url: Url,
    key: Option<Key>,
}

/// Starts the server if none is running.
#[tauri::command]
pub async fn connect(app: AppHandle, desktop: State<'_, Desktop>) -> Answer<Connection> {
    let api = desktop.api(&app).await?;
    Ok(Connection { url: api.server, key: api.key })
}

/// The page then has to `connect` again, for the new key.
#[tauri::command]
pub async fn replace_key(desktop: State<'_, Desktop>) -> Answer<()> {
    desktop.alone(tilefold_local::replace_key(&desktop.folder)).await.map(drop)
}

#[tauri::command]
pub fn set_failure_text(desktop: State<'_, Desktop>, text: String) {
    *desktop.failure_text.lock() = text;
}
