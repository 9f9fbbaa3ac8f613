//! A throwaway PostgreSQL cluster, and certificates for TLS.

use std::{
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use tempfile::TempDir;

use super::free_port;

pub const PASSWORD: &str = "s3cret-hunter2";

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().into()
}

/// Makes `ca.pem`, and `cert.pem` and `key.pem` for `localhost`.
pub const MAKE_CERTIFICATES: &str = "
    new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2'
    $new -subj /CN=test-ca -keyout ca-key.pem -out ca.pem &&
    $new -subj /CN=localhost -CA ca.pem -CAkey ca-key.pem -keyout key.pem -out cert.pem \
        -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE";

pub struct Cluster {
    folder: TempDir,
    port: u16,
}

impl Cluster {
    pub fn start() -> Cluster {
        let cluster = Cluster { folder: TempDir::new().unwrap(), port: free_port() };
        fs::set_permissions(&cluster.folder, fs::Permissions::from_mode(0o777)).unwrap();
        cluster.shell(MAKE_CERTIFICATES);
        cluster.shell(&format!(
            "echo {PASSWORD} > password && initdb -N -D db -U tilefold -A scram-sha-256 --pwfile password &&
             printf '%s\n' port={} listen_addresses=localhost \"unix_socket_directories=''\" ssl=on \
                 \"ssl_cert_file='$PWD/cert.pem'\" \"ssl_key_file='$PWD/key.pem'\" >> db/postgresql.conf",
            cluster.port
        ));
        cluster.up();
        cluster
    }

    pub fn url(&self) -> String {
        format!("postgres://tilefold:{PASSWORD}@localhost:{}/postgres", self.port)
    }

    pub fn authority(&self) -> PathBuf {
        self.folder.path().join("ca.pem")
    }

    pub fn up(&self) {
        self.shell("pg_ctl -D db -l log -w start");
    }

    /// As a crash would.
    pub fn down(&self) {
        self.shell("pg_ctl -D db -m immediate -w stop");
    }

    pub fn sql(&self, sql: &str) -> String {
        self.shell(&format!("psql -At {} -c \"{sql}\"", self.url()))
    }

    /// Replaces the tables with those that a released version left.
    pub fn load_golden(&self, version: u32) {
        self.sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
        let dump = super::golden(&format!("v{version}-postgres.sql"));
        fs::copy(dump, self.folder.path().join("dump")).unwrap();
        self.shell(&format!("psql -v ON_ERROR_STOP=1 {} -f dump", self.url()));
    }

    /// A session that runs `sql` and then stays open, with its locks, until it is dropped.
    pub fn hold(&self, sql: &str) -> tokio::process::Child {
        let script = format!("exec psql {} -c \"{sql}\" -f -", self.url());
        let mut command = tokio::process::Command::from(self.command(&script));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).kill_on_drop(true).spawn().unwrap()
    }

    fn shell(&self, script: &str) -> String {
        succeed(&mut self.command(script))
    }

    /// PostgreSQL refuses to run as root.
    fn command(&self, script: &str) -> Command {
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let programs = versions
            .map(|version| version.path().join("bin"))
            .filter(|bin| bin.join("initdb").exists())
            .max();
        let script = format!("PATH={}:$PATH; {script}", programs.unwrap_or_default().display());
        let is_root = Path::new("/proc/self").metadata().unwrap().uid() == 0;
        let mut command = Command::new(if is_root { "setpriv" } else { "env" });
        if is_root {
            command.args(["--reuid=postgres", "--regid=postgres", "--clear-groups"]);
        }
        command.args(["sh", "-c", &script]).current_dir(&self.folder);
        command
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        let _ = self.command("pg_ctl -D db -m immediate -w stop").output();
    }
}
