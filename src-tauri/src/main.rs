//! The desktop app: a window on ui/, with the server embedded.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod assets;
mod backups;
mod desktop;
mod files;
#[cfg(target_os = "linux")]
mod single_instance;
mod trouble;
mod windows;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use tauri::{Manager, RunEvent, async_runtime};
use tauri_plugin_window_state::StateFlags;
use tilefold_local::{AutoBackups, DataFolder, stop_signal};

use crate::{assets::PageAssets, desktop::Desktop};

/// 2048 that never loses a game, and lets you watch, rewind and share each one.
#[derive(Parser)]
#[command(name = "tilefold-desktop", version)]
struct Args {
    /// The data folder [default: the platform's data folder]
    #[arg(long, env = "TILEFOLD_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// Keep no automatic backups in the data folder
    #[arg(long, env = "TILEFOLD_NO_AUTO_BACKUPS", value_parser = clap::builder::FalseyValueParser::new())]
    no_auto_backups: bool,
    /// Replays to open
    files: Vec<PathBuf>,
}

/// glibc's allocator keeps the memory of large games long after they have been dropped.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<()> {
    // By default mimalloc returns freed memory only at a later allocation, so not while idle.
    #[cfg(target_os = "linux")]
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    // A second launch runs this far too, so nothing here may touch the data folder.
    let args = Args::parse();
    let auto_backups = if args.no_auto_backups { AutoBackups::Off } else { AutoBackups::default() };
    let folder = DataFolder::new(args.data.map(std::path::absolute).transpose()?, auto_backups)?;
    let window_file = folder.path().join("window.json");
    let window_state = tauri_plugin_window_state::Builder::new()
        .with_filename(window_file.to_string_lossy())
        .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
        .with_filter(|label| label == desktop::MAIN);
    let mut context = tauri::generate_context!(assets = PageAssets);
    // There is one instance for each data folder. Instances are told apart by this name.
    let usual = folder.path()
        == DataFolder::new(None, auto_backups).as_ref().map_or(Path::new(""), DataFolder::path);
    if !usual {
        let hash = crc32fast::hash(folder.path().as_os_str().as_encoded_bytes());
        context.config_mut().identifier += &format!(".library{hash:08x}");
    }
    let builder = tauri::Builder::default();
    #[cfg(not(target_os = "linux"))]
    let builder = builder.plugin(tauri_plugin_single_instance::init(second_launch));
    let app = builder
        .plugin(tauri_plugin_dialog::init())
        .plugin(window_state.build())
        .manage(Desktop::new(folder, args.files.clone()))
        .invoke_handler(tauri::generate_handler![
            backups::back_up,
            backups::backup_has_other_key,
            backups::choose_backup,
            backups::restore,
            backups::unfinished_restore,
            desktop::connect,
            desktop::replace_key,
            desktop::set_failure_text,
            files::choose_files,
            files::choose_folder,
            files::offered_files,
            files::read_file,
            files::save_file,
            windows::open_link
        ])
        .build(context)?;
    #[cfg(target_os = "linux")]
    let mut instance @ Some(_) = single_instance::claim(app.handle(), &args.files)? else {
        return Ok(());
    };

    let (stop, handle) = (async_runtime::block_on(async { stop_signal() })?, app.handle().clone());
    async_runtime::spawn(async move {
        stop.await;
        handle.exit(0);
    });
    #[cfg(all(unix, debug_assertions))]
    {
        let app = app.handle().clone();
        async_runtime::spawn(async move { app.state::<Desktop>().fail_on_signal().await });
    }
    windows::open_main(app.handle(), usual)?;
    // The server starts while the page loads. If it cannot, the page's `connect` finds out why.
    let handle = app.handle().clone();
    async_runtime::spawn(async move { drop(handle.state::<Desktop>().api(&handle).await) });
    app.run(move |app, event| match event {
        RunEvent::Exit => {
            // A launch from now on opens its own window, and does not wait on one that has gone.
            #[cfg(target_os = "linux")]
            drop(instance.take());
            async_runtime::block_on(app.state::<Desktop>().close());
        }
        #[cfg(target_os = "macos")]
        RunEvent::Opened { urls } => {
            windows::offer_files(app, urls.iter().filter_map(|url| url.to_file_path().ok()));
        }
        _ => {}
    });
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn second_launch(app: &tauri::AppHandle, args: Vec<String>, working_folder: String) {
    let files = Args::try_parse_from(args).map(|args| args.files).unwrap_or_default();
    windows::offer_files(app, files.iter().map(|file| Path::new(&working_folder).join(file)));
}
