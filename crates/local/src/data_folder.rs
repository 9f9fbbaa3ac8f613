//! The data folder's lock, and its small files: the local key, the address of the running server, and the sign
//! of a restore that has not finished.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use directories::ProjectDirs;
use tilefold_client::{Api, Url};
use tilefold_export::{Draft, Visibility};
use tilefold_protocol::{Key, Repair};
use tilefold_server::Server;
use tilefold_store::{AutoBackups, Sled, create_private_folder};

use crate::error::{Error, Result};

/// How long to wait for a lock that a command, or a server that is starting or stopping, holds.
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

/// The length to which the address is padded.
const ADDRESS_BYTES: usize = 64;

const NEXT_KEY: &str = "key.next";

/// Holds the name of a backup for as long as it is being restored.
const RESTORING: &str = "restoring";

#[derive(Debug, Clone)]
pub struct DataFolder {
    path: PathBuf,
    auto_backups: AutoBackups,
}

impl DataFolder {
    /// `path`, or else the platform's data folder.
    pub fn new(path: Option<PathBuf>, auto_backups: AutoBackups) -> Result<DataFolder> {
        let usual = || Some(ProjectDirs::from("", "", "Tilefold")?.data_local_dir().to_owned());
        let homeless = || {
            Error::File(
                "the data folder".into(),
                io::Error::other("there is no home folder, so give --data"),
            )
        };
        let path = path.or_else(usual).ok_or_else(homeless)?;
        Ok(DataFolder { path, auto_backups })
    }

    /// Takes the folder's lock, unless a running server has it.
    pub(crate) async fn lock(&self) -> Result<Sled> {
        let started = Instant::now();
        loop {
            match tokio::task::block_in_place(|| Sled::open(&self.path, self.auto_backups)) {
                Err(tilefold_store::Error::Locked) if started.elapsed() < LOCK_TIMEOUT => {}
                opened => return Ok(opened?),
            }
            if let Some(url) = self.running_server().await {
                return Err(Error::Served(url));
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    /// Where the coach keeps its tables. All of it can be made again.
    pub fn cache(&self) -> PathBuf {
        self.path().join("cache")
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A key file that cannot be read is an error, and no new key replaces it: the games depend on it.
    pub fn key(&self) -> Result<Option<Key>> {
        let path = self.path.join("key");
        match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.and_then(|text| text.trim().parse().map(Some).map_err(io::Error::other)),
        }
        .map_err(Error::file(&path))
    }

    pub(crate) fn key_or_new(&self) -> Result<Key> {
        self.key()?.map_or_else(
            || {
                let key = Key::random();
                self.set_key(&key).map(|()| key)
            },
            Ok,
        )
    }

    /// Keeps the old file as `key.damaged`.
    pub(crate) fn mend_key(&self, key: &Key) -> Result<()> {
        let path = self.path.join("key");
        if path.exists() {
            fs::rename(&path, self.path.join("key.damaged")).map_err(Error::file(&path))?;
        }
        self.set_key(key)
    }

    pub fn set_key(&self, key: &Key) -> Result<()> {
        self.write("key", key.reveal())
    }

    /// The key that is about to replace the local key.
    pub(crate) fn next_key(&self) -> Option<Key> {
        fs::read_to_string(self.path.join(NEXT_KEY)).ok()?.trim().parse().ok()
    }

    pub(crate) fn set_next_key(&self, key: &Key) -> Result<()> {
        self.write(NEXT_KEY, key.reveal())
    }

    pub(crate) fn take_next_key(&self) -> io::Result<()> {
        fs::rename(self.path.join(NEXT_KEY), self.path.join("key"))
    }

    /// The file stays when the server stops, and is overwritten in place, which a full disk allows.
    pub(crate) fn publish(&self, server: &Server) -> Result<()> {
        let path = self.path.join("address");
        let text = format!("{}\n{}", server.local_url(), server.instance());
        let file = fs::File::options().write(true).create(true).truncate(false).open(&path);
        file.and_then(|mut file| file.write_all(format!("{text:ADDRESS_BYTES$}\n").as_bytes()))
            .map_err(Error::file(&path))
    }

    /// The last repair that was made in the folder, until it is dismissed.
    pub fn repair(&self) -> Option<Repair> {
        Sled::last_repair(&self.path)
    }

    /// The backup of a restore that was interrupted. Restoring it again brings the rest.
    pub fn unfinished_restore(&self) -> Option<String> {
        fs::read_to_string(self.path.join(RESTORING)).ok().map(|name| name.trim_end().to_owned())
    }

    pub(crate) fn begin_restore(&self, backup: &Path) -> Result<()> {
        let backup = std::path::absolute(backup).map_err(Error::file(backup))?;
        self.write(RESTORING, &backup.to_string_lossy())
    }

    pub(crate) fn end_restore(&self) -> Result<()> {
        let path = self.path.join(RESTORING);
        fs::remove_file(&path).map_err(Error::file(&path))
    }

    /// The address may be left from an earlier run, and another program may have the port by now.
    /// So the server must know its instance before it is sent the key.
    async fn running_server(&self) -> Option<Url> {
        let text = fs::read_to_string(self.path.join("address")).ok()?;
        let (url, instance) = text.trim().split_once('\n')?;
        let api = Api::new(url.parse().ok()?, None).ok()?;
        (api.health().await.ok()?.instance.as_str() == instance).then_some(api.server)
    }

    fn write(&self, name: &str, line: &str) -> Result<()> {
        let path = self.path.join(name);
        let write = || {
            create_private_folder(&self.path)?;
            let mut draft = Draft::new(&path, true, Visibility::Private)?;
            writeln!(draft, "{line}")?;
            draft.finish()
        };
        write().map_err(Error::file(&path))
    }
}
