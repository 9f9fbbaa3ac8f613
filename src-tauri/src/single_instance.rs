//! One instance for each identifier on Linux, through GLib's session bus.
//!
//! Tauri's plugin does this on the other systems. Here it would add a second D-Bus library and a
//! second async runtime to the build.

use std::{iter, path::PathBuf};

use gio::{Application, ApplicationFlags, Cancellable, File, prelude::*};
use tauri::AppHandle;

use crate::windows::offer_files;

/// Later launches hand their files to this process until the result is dropped. `None` if another
/// process is the instance, and has been given `files`.
pub fn claim(app: &AppHandle, files: &[PathBuf]) -> anyhow::Result<Option<Application>> {
    let instance = Application::new(Some(&app.config().identifier), ApplicationFlags::HANDLES_OPEN);
    let (activated, opened) = (app.clone(), app.clone());
    instance.connect_activate(move |_| offer_files(&activated, iter::empty()));
    instance.connect_open(move |_, files, _| {
        offer_files(&opened, files.iter().filter_map(File::path));
    });
    instance.register(Cancellable::NONE)?;
    let Some(bus) = instance.dbus_connection().filter(|_| instance.is_remote()) else {
        return Ok(Some(instance));
    };
    match files {
        [] => instance.activate(),
        files => instance.open(&files.iter().map(File::for_path).collect::<Vec<_>>(), ""),
    }
    bus.flush_sync(Cancellable::NONE)?;
    Ok(None)
}
