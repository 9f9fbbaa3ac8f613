//! The data folder's small files: the local key, and the address of the running server.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use directories::ProjectDirs;
use tilefold_client::{Api, Url};
use tilefold_export::{Draft, Visibility};
use tilefold_protocol::Key;
use tilefold_server::Server;

use crate::{Error, Result};

#[derive(Debug, Clone)]
pub struct Folder(PathBuf);

impl Folder {
    /// `path`, or else the platform's data folder.
    pub fn new(path: Option<PathBuf>) -> Result<Folder> {
        let usual = || Some(ProjectDirs::from("", "", "Tilefold")?.data_local_dir().to_owned());
        let homeless = || {
            Error::File(
                "the data folder".into(),
                io::Error::other("there is no home folder, so give --data"),
            )
        };
        path.or_else(usual).map(Folder).ok_or_else(homeless)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// A key file that cannot be read is an error, and is never replaced: the games depend on it.
    pub fn key(&self) -> Result<Option<Key>> {
        let path = self.0.join("key");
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

    pub fn set_key(&self, key: &Key) -> Result<()> {
        self.write("key", key.reveal())
    }

    pub(crate) fn publish(&self, server: &Server) -> Result<()> {
        self.write("address", &format!("{}\n{}", server.local_url(), server.instance()))
    }

    pub(crate) fn unpublish(&self) {
        // A file that stays behind does no harm: its instance no longer answers.
        let _ = fs::remove_file(self.0.join("address"));
    }

    /// The address may be left from a crash, and another program may have the port by now.
    /// So the server must know its instance before it is sent the key.
    pub(crate) async fn running_server(&self) -> Option<Url> {
        let text = fs::read_to_string(self.0.join("address")).ok()?;
        let (url, instance) = text.trim().split_once('\n')?;
        let api = Api::new(url.parse().ok()?, None).ok()?;
        (api.health().await.ok()?.instance.as_str() == instance).then_some(api.server)
    }

    fn write(&self, name: &str, line: &str) -> Result<()> {
        let path = self.0.join(name);
        let write = || {
            fs::create_dir_all(&self.0)?;
            let mut draft = Draft::new(&path, true, Visibility::Private)?;
            writeln!(draft, "{line}")?;
            draft.finish()
        };
        write().map_err(Error::file(&path))
    }
}
