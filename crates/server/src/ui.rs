//! The files of ui/, served as they are, and the shell: `index.html` with its addresses filled in.
//!
//! Every file lies under `/v/{version}/`, so a browser may keep it for good, and a page never mixes
//! the files of two versions.

use std::{
    borrow::Cow,
    hash::{DefaultHasher, Hash, Hasher},
    sync::LazyLock,
};

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use parking_lot::RwLock;
use rust_embed::Embed;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::layers::POLICY;

#[derive(Embed)]
#[folder = "../../ui"]
struct Ui;

/// The coach's weights, served as if they were in ui/engine/: a path, the content and its hash.
static WEIGHTS: LazyLock<Vec<(String, &[u8], u32)>> = LazyLock::new(|| {
    let describe = |name: &&str| {
        let content = tilefold_coach::weights(name)?;
        Some((format!("engine/{name}"), content, crc32fast::hash(content)))
    };
    tilefold_coach::WEIGHT_FILES.iter().filter_map(describe).collect()
});

pub const SERVICE_WORKER: &str = "service-worker.js";

const TITLE: &str = "<title>Tilefold</title>";
const EARLY_SCRIPT: &str = "<!-- early script -->";

/// The version that was given out last.
static VERSION: LazyLock<RwLock<String>> = LazyLock::new(|| {
    if cfg!(debug_assertions) {
        return version_on_disk().into();
    }
    hash_of(|path| Ui::get(path).map(|file| file.metadata.sha256_hash())).into()
});

/// A hash that changes whenever any file of ui/ does.
fn version() -> String {
    // A debug build reads ui/ from disk, where it may have been edited.
    if cfg!(debug_assertions) {
        *VERSION.write() = version_on_disk();
    }
    VERSION.read().clone()
}

pub fn is_served(version: &str) -> bool {
    *VERSION.read() == version
}

fn version_on_disk() -> String {
    let folder = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui"));
    hash_of(|path| folder.join(path).metadata().and_then(|file| file.modified()).ok())
}

fn hash_of<T: Hash>(each: impl Fn(&str) -> T) -> String {
    let mut hasher = DefaultHasher::new();
    Ui::iter().for_each(|path| (each(&path), path).hash(&mut hasher));
    WEIGHTS.iter().for_each(|(_, _, hash)| hash.hash(&mut hasher));
    format!("{:x}", hasher.finish())
}

/// A file's media type and content.
pub fn file(path: &str) -> Option<(String, Cow<'static, [u8]>)> {
    if let Some(&(_, content, _)) = WEIGHTS.iter().find(|(own, ..)| own == path) {
        return Some(("application/octet-stream".into(), content.into()));
    }
    Ui::get(path).map(|file| (file.metadata.mimetype().into(), file.data))
}

fn text(path: &str) -> String {
    let file = Ui::get(path).map(|file| file.data).unwrap_or_default();
    // A browser drops carriage returns before it compares a script's hash.
    String::from_utf8_lossy(&file).replace('\r', "")
}

pub struct Shell {
    pub html: String,
    /// The hash of the inline script, as a Content Security Policy names it.
    script_hash: String,
}

impl Shell {
    /// The Content Security Policy that lets the inline script run.
    pub fn policy(&self) -> String {
        format!("{POLICY}; script-src-elem 'self' {}", self.script_hash)
    }
}

/// The shell for a browser. `head` takes the place of its title.
pub fn shell(chinese: bool, head: Option<&str>) -> Shell {
    fill_shell("early.js", chinese, head)
}

/// `early` names the script to put inline, which runs before any module has arrived.
fn fill_shell(early: &str, chinese: bool, head: Option<&str>) -> Shell {
    let script = text(early);
    let html = text("index.html")
        .replace("/strings/en/", if chinese { "/strings/zh/" } else { "/strings/en/" })
        .replace("=\"/", &format!("=\"/v/{}/", version()))
        .replacen(EARLY_SCRIPT, &format!("<script>{script}</script>"), 1)
        .replacen(TITLE, head.unwrap_or(TITLE), 1);
    let script_hash = format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(script)));
    Shell { html, script_hash }
}

/// The service worker, with this version and the hash of each of its files.
pub fn service_worker() -> String {
    let describe = |path: Cow<'static, str>| {
        let file = Ui::get(&path)?;
        let hash = BASE64_URL_SAFE_NO_PAD.encode(&file.metadata.sha256_hash()[..12]);
        Some(json!({"path": path, "hash": hash}))
    };
    let weights =
        WEIGHTS.iter().map(|(path, _, hash)| json!({"path": path, "hash": format!("{hash:x}")}));
    let files = Vec::from_iter(Ui::iter().filter_map(describe).chain(weights));
    let release = json!({"version": version(), "files": files});
    format!("const RELEASE = {release};\n{}", text(SERVICE_WORKER))
}

/// The version that an address names, if any, and its path in ui/.
pub fn split_version(address: &str) -> (&str, &str) {
    let path = address.trim_start_matches('/');
    path.strip_prefix("v/").and_then(|rest| rest.split_once('/')).unwrap_or(("", path))
}

pub fn is_shell(path: &str) -> bool {
    matches!(path, "" | "index.html")
}

/// The page for the desktop app, whose window gets its files without HTTP.
pub struct Page(Shell);

impl Default for Page {
    fn default() -> Page {
        Page(fill_shell("desktop/early.js", false, None))
    }
}

impl Page {
    pub fn file(&self, address: &str) -> Option<Cow<'_, [u8]>> {
        match split_version(address).1 {
            path if is_shell(path) => Some(self.0.html.as_bytes().into()),
            path => file(path).map(|(_, content)| content),
        }
    }

    /// What a Content Security Policy must allow for the inline script of `index.html`.
    pub fn script_hash(&self) -> &str {
        &self.0.script_hash
    }
}
