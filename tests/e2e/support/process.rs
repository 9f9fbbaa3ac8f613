//! The real `tilefold` program.

use std::{
    env,
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Stdio,
};

use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
    time::timeout,
};

use super::{PATIENCE, Site, until};

pub fn program() -> PathBuf {
    let path = env::current_exe().unwrap().parent().unwrap().with_file_name("tilefold");
    assert!(path.exists(), "run `cargo build` first: {} is missing", path.display());
    path
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A working folder with a data folder of its own in `data`.
pub struct Home(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Home {
    pub fn new() -> Home {
        Home(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn key(&self) -> String {
        String::from_utf8(self.read("data/key")).unwrap().trim().into()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("TILEFOLD_DATA", self.path("data"));
        command.env("TILEFOLD_TEST_DEALS", "1");
        if self.path("tmp").exists() {
            command.env("TMPDIR", self.path("tmp"));
        }
        command.env_remove("TILEFOLD_POSTGRES").stdout(Stdio::piped()).kill_on_drop(true);
        command
    }

    pub async fn run(&self, args: &str) -> Ran {
        finish(self.command(program()).args(args.split(' '))).await
    }

    /// The output of a command that must succeed.
    pub async fn ok(&self, args: &str) -> String {
        let ran = self.run(args).await;
        assert_eq!(ran.code, 0, "{args}: {ran:?}");
        ran.out
    }

    /// The error of a command that must fail.
    pub async fn fails(&self, args: &str) -> String {
        let ran = self.run(args).await;
        assert_eq!(ran.code, 1, "{args}: {ran:?}");
        ran.err
    }

    pub async fn serve(&self) -> Running {
        self.serve_on(0, &[]).await
    }

    pub async fn serve_on(&self, port: u16, args: &[&str]) -> Running {
        Running::start(self.command(program()), port, args).await
    }
}

pub async fn finish(command: &mut Command) -> Ran {
    let output = timeout(PATIENCE, command.output()).await.expect("the command hangs").unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// A server process. Dropping it kills it.
pub struct Running {
    pub child: Child,
    pub site: Site,
}

impl Running {
    pub async fn start(mut command: Command, port: u16, args: &[&str]) -> Running {
        command.args(["serve", "--listen", &format!("127.0.0.1:{port}")]).args(args);
        if command.as_std().get_envs().all(|(name, _)| name != "RUST_LOG") {
            command.env("RUST_LOG", "off");
        }
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let line = timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap();
        let url = line.as_ref().and_then(|line| line.strip_prefix("listening on "));
        Running { child, site: Site::new(url.expect("the server did not start")) }
    }

    pub fn signal(&self, name: &str) {
        let pid = self.child.id().unwrap().to_string();
        assert!(
            std::process::Command::new("kill").args(["-s", name, &pid]).status().unwrap().success()
        );
    }

    /// Returns once every thread has stopped. On a busy machine some run on after the signal.
    pub async fn pause(&self) {
        self.signal("STOP");
        let threads = format!("/proc/{}/task", self.child.id().unwrap());
        let stopped = |thread: std::fs::DirEntry| {
            std::fs::read_to_string(thread.path().join("stat"))
                .is_ok_and(|stat| stat.contains(") T"))
        };
        until("the server has stopped", async || {
            std::fs::read_dir(&threads).unwrap().flatten().all(stopped)
        })
        .await;
    }

    pub async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }

    pub async fn stop(mut self, signal: &str) {
        self.signal(signal);
        assert!(timeout(PATIENCE, self.child.wait()).await.unwrap().unwrap().success());
    }
}

impl std::ops::Deref for Running {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.site
    }
}
