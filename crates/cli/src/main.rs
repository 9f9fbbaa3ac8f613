//! The `tilefold` command. Results go to stdout; errors and progress go to stderr.

mod analyze;
mod archive;
mod args;
mod boards;
mod bot;
mod coach;
mod files;
mod games;
mod import;
mod leaderboard;
mod notices;
mod output;
mod serve;
mod terminal;
mod watch;
mod watch_race;

use std::{io, process::ExitCode};

use anyhow::Result;
use clap::{CommandFactory, Parser};
use tilefold_local::{AutoBackups, DataFolder};

use crate::args::{Args, Command};

/// glibc's allocator keeps the memory of large games long after they have been dropped.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // By default mimalloc returns freed memory only at a later allocation, so not while idle.
    #[cfg(target_os = "linux")]
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    let args = Args::parse();
    let runtime = tokio::runtime::Runtime::new();
    match runtime.map_err(Into::into).and_then(|runtime| {
        let result = runtime.block_on(run(args));
        runtime.shutdown_background();
        result
    }) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of a pipe has seen enough, as `head` does.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::complain(&error);
            ExitCode::FAILURE
        }
    }
}

async fn run(Args { data, no_auto_backups, command }: Args) -> Result<()> {
    let auto_backups = if no_auto_backups { AutoBackups::Off } else { AutoBackups::default() };
    let folder = || DataFolder::new(data.clone(), auto_backups);
    if let Ok(folder) = folder() {
        tilefold_coach::set_cache_folder(folder.cache());
    }
    match command {
        Command::Serve(args) => serve::run(folder(), args).await,
        Command::Show { file, at, json } => files::show(&file, at, json),
        Command::Verify { files } => files::verify(&files),
        Command::Convert { input, output } => output::export(files::read(&input)?, output).await,
        Command::List { json } => games::list(&folder()?, json).await,
        Command::Import { files } => import::run(&folder()?, &files).await,
        Command::Export { id, output } => games::export(&folder()?, &id, output).await,
        Command::Watch { url } => watch::run(&url).await,
        Command::Hint { board, json } => coach::hint(&board, json),
        Command::Solve { board, hold, json } => coach::solve(&board, hold, json),
        Command::Analyze { files, json } => analyze::run(folder, &files, json).await,
        Command::Bot(args) => bot::run(args).await,
        Command::Backup { file, force, store } => {
            archive::backup(&folder()?, &store, &file, force).await
        }
        Command::ReplaceKey => archive::replace_key(&folder()?).await,
        Command::Restore { file, games_only, store } => {
            archive::restore(&folder()?, &store, &file, games_only).await
        }
        Command::Check { accept_loss, store } => {
            archive::check(&folder()?, &store, accept_loss).await
        }
        Command::Leaderboard(command) => leaderboard::run(&folder()?, command).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "tilefold", &mut script);
            Ok(io::Write::write_all(&mut io::stdout(), &script)?)
        }
        Command::Manual { folder } => Ok(clap_mangen::generate_to(Args::command(), folder)?),
    }
}
