//! Throwaway PostgreSQL databases, and certificates for TLS.

use std::{
    fs,
    ops::Deref,
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        Arc, LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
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

/// An empty database for one test, in the cluster that all tests share. `pg_stat_activity` and
/// `pg_locks` show the other tests too, so a query of them must name its database.
pub struct Database {
    server: Arc<Server>,
    pub name: String,
}

impl Database {
    pub fn new() -> Database {
        static SHARED: LazyLock<Arc<Server>> = LazyLock::new(Server::start);
        Database::on(SHARED.clone())
    }

    fn on(server: Arc<Server>) -> Database {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("test{}", COUNT.fetch_add(1, Ordering::Relaxed));
        succeed(&mut server.psql("postgres", &format!("CREATE DATABASE {name}")));
        Database { server, name }
    }

    pub fn url(&self) -> String {
        self.server.url(&self.name)
    }

    pub fn authority(&self) -> PathBuf {
        self.server.folder.join("ca.pem")
    }

    pub fn sql(&self, sql: &str) -> String {
        succeed(&mut self.server.psql(&self.name, sql))
    }

    /// Replaces the tables with those that a released version left.
    pub fn load_golden(&self, name: &str) {
        let mut psql =
            self.server.psql(&self.name, "DROP SCHEMA public CASCADE; CREATE SCHEMA public");
        succeed(psql.arg("-f").arg(super::golden(&format!("{name}-postgres.sql"))));
    }

    /// A session that runs `sql` and then stays open, with its locks, until it is dropped.
    pub fn hold(&self, sql: &str) -> tokio::process::Child {
        let mut psql = tokio::process::Command::from(self.server.psql(&self.name, sql));
        psql.args(["-f", "-"]).stdin(Stdio::piped()).stdout(Stdio::null());
        psql.kill_on_drop(true).spawn().unwrap()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let _ =
            self.server.psql("postgres", &format!("DROP DATABASE {} (FORCE)", self.name)).output();
    }
}

/// A database in a cluster of its own, for a test that stops the server.
pub struct Cluster(Database);

impl Cluster {
    pub fn start() -> Cluster {
        Cluster(Database::on(Server::start()))
    }

    pub fn up(&self) {
        succeed(&mut as_postgres(&self.server.folder, START));
    }

    /// As a crash would.
    pub fn down(&self) {
        succeed(&mut as_postgres(&self.server.folder, STOP));
    }
}

impl Deref for Cluster {
    type Target = Database;

    fn deref(&self) -> &Database {
        &self.0
    }
}

const START: &str = "pg_ctl -D db -l log -w start";
const STOP: &str = "pg_ctl -D db -m immediate -w stop";

struct Server {
    folder: PathBuf,
    port: u16,
    /// A shell that stops the server and removes its folder once its stdin closes. That also
    /// happens if this process is killed, or exits without dropping a static.
    cleaner: Child,
}

impl Server {
    fn start() -> Arc<Server> {
        let (folder, port) = (TempDir::new().unwrap().keep(), free_port());
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
        let stop = as_postgres(&folder, STOP);
        let mut cleaner = Command::new("sh");
        cleaner.args(["-c", r#"cat; "$@"; rm -rf "$0""#]).arg(&folder).current_dir(&folder);
        cleaner.arg(stop.get_program()).args(stop.get_args());
        // In a process group of its own, so that Ctrl-C does not end it too.
        cleaner.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let server = Server { cleaner: cleaner.spawn().unwrap(), folder, port };
        // No test cuts the power, so none can tell that PostgreSQL does not sync.
        let set_up = format!(
            "{MAKE_CERTIFICATES} && echo {PASSWORD} > password &&
             initdb -N -D db -U tilefold -A scram-sha-256 --pwfile password &&
             printf '%s\n' port={port} listen_addresses=localhost \"unix_socket_directories=''\" \
                 fsync=off max_connections=500 ssl=on \"ssl_cert_file='$PWD/cert.pem'\" \
                 \"ssl_key_file='$PWD/key.pem'\" >> db/postgresql.conf && {START}"
        );
        succeed(&mut as_postgres(&server.folder, &set_up));
        Arc::new(server)
    }

    fn url(&self, database: &str) -> String {
        format!("postgres://tilefold:{PASSWORD}@localhost:{}/{database}", self.port)
    }

    fn psql(&self, database: &str, sql: &str) -> Command {
        let mut psql = Command::new(programs().join("psql"));
        psql.args(["-XAt", "-v", "ON_ERROR_STOP=1", &self.url(database), "-c", sql]);
        psql
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes the cleaner's stdin first.
        let _ = self.cleaner.wait();
    }
}

/// Where Debian keeps the newest PostgreSQL's programs. Elsewhere they are on the `PATH`.
fn programs() -> PathBuf {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let folders = versions.map(|version| version.path().join("bin"));
    folders.filter(|bin| bin.join("initdb").exists()).max().unwrap_or_default()
}

/// Runs a script as the user `postgres` if this is root, whom PostgreSQL and PgBouncer refuse.
pub fn as_postgres(folder: &Path, script: &str) -> Command {
    let script = format!("PATH={}:$PATH; {script}", programs().display());
    let is_root = Path::new("/proc/self").metadata().unwrap().uid() == 0;
    let mut command = Command::new(if is_root { "setpriv" } else { "env" });
    if is_root {
        command.args(["--reuid=postgres", "--regid=postgres", "--clear-groups"]);
    }
    command.args(["sh", "-c", &script]).current_dir(folder);
    command
}
