//! The programs under test, and what Linux says that they use.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result};
use tilefold_client::{Api, Url};
use tilefold_protocol::Key;

use crate::cpu;

pub fn key() -> Key {
    "the-benchmarks-own-key".parse().expect("it is long enough")
}

pub fn peers() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("peers")
}

/// A folder on the disk that holds the build, since the system's temporary one may be in memory.
pub fn scratch() -> Result<tempfile::TempDir> {
    Ok(tempfile::tempdir_in(env::current_exe()?.with_file_name(""))?)
}

pub fn tilefold(data: &Path) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?.with_file_name("tilefold"));
    command.env("TILEFOLD_DATA", data).env("RUST_LOG", "error");
    Ok(command)
}

pub struct Server {
    child: Child,
    pub url: Url,
}

impl Server {
    /// Waits for the command to print `listening on URL`.
    pub fn start(command: &mut Command) -> Result<Server> {
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let mut line = String::new();
        BufReader::new(child.stdout.take().context("no output")?).read_line(&mut line)?;
        let url = line.trim().strip_prefix("listening on ").context("the server did not start")?;
        Ok(Server { child, url: url.parse()? })
    }

    pub fn tilefold(data: &Path, more: &[&str]) -> Result<Server> {
        Server::start(
            tilefold(data)?
                .args(["serve", "--listen", "127.0.0.1:0", "--no-rate-limits"])
                .args(more),
        )
    }

    pub fn api(&self) -> Result<Api> {
        Ok(Api::new(self.url.clone(), Some(key()))?)
    }

    pub fn cpu_seconds(&self) -> Result<f64> {
        cpu::of_process(self.child.id())
    }

    /// Resident memory, without the program's own file.
    pub fn kib(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
        Ok(line.context("no RssAnon")?.trim_end_matches("kB").trim().parse()?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Runs a command to its end. Returns the seconds that it took, and its CPU seconds.
pub fn timed(command: &mut Command) -> Result<(f64, f64)> {
    let (started, before) = (Instant::now(), cpu::of_children()?);
    anyhow::ensure!(command.stdout(Stdio::null()).status()?.success(), "{command:?} failed");
    Ok((started.elapsed().as_secs_f64(), cpu::of_children()? - before))
}
