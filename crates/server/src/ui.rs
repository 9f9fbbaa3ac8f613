//! The files of ui/, and the shell that makes a browser fetch them in few round trips.
//!
//! The page is plain modules that import each other, so a browser would find them one level at a
//! time, six at once. The shell names all those of its first screen, joins the most used into one
//! file and the styles into another, and puts each under `/v/{version}/`, to be kept for good.

use std::{
    borrow::Cow,
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
    sync::LazyLock,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use rust_embed::Embed;
use serde_json::{Map, json};
use sha2::{Digest, Sha256};

use crate::layers::POLICY;

#[derive(Embed)]
#[folder = "../../ui"]
struct Ui;

/// These two are not in ui/. Each lies where the relative addresses in its parts still hold.
const CORE: &str = "core.js";
const FIRST_STYLES: &str = "css/first.css";

const TITLE: &str = "<title>Tilefold</title>";
const MAIN: &str = "main.js";
pub const PLAY: &str = "play/screen.js";

/// It changes whenever any file does.
pub fn version() -> Cow<'static, str> {
    static EMBEDDED: LazyLock<String> =
        LazyLock::new(|| hash_of(|path| Ui::get(path).map(|file| file.metadata.sha256_hash())));
    if !cfg!(debug_assertions) {
        return EMBEDDED.as_str().into();
    }
    // A debug build reads ui/ from disk, where it may be edited meanwhile.
    let folder = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui"));
    hash_of(|path| folder.join(path).metadata().and_then(|file| file.modified()).ok()).into()
}

fn hash_of<T: Hash>(each: impl Fn(&str) -> T) -> String {
    let mut hasher = DefaultHasher::new();
    Ui::iter().for_each(|path| (each(&path), path).hash(&mut hasher));
    format!("{:x}", hasher.finish())
}

/// A file's media type and content.
pub fn file(path: &str) -> Option<(String, Cow<'static, [u8]>)> {
    let joined = |paths: Vec<String>| paths.iter().map(|path| text(path)).collect::<String>();
    let made = |media_type: &str, text: String| Some((media_type.into(), text.into_bytes().into()));
    match path {
        CORE => made("text/javascript", tilefold_export::without_imports(&joined(core()))),
        FIRST_STYLES => made("text/css", joined(first_styles())),
        _ => Ui::get(path).map(|file| (file.metadata.mimetype().into(), file.data)),
    }
}

fn text(path: &str) -> String {
    Ui::get(path).map(|file| String::from_utf8_lossy(&file.data).into()).unwrap_or_default()
}

/// What follows each `start` in `text`, up to a double quote.
fn quoted<'a>(text: &'a str, start: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(|rest| rest.split('"').next())
}

/// What a module imports before it runs. Each import starts a line.
fn imports(module: &str) -> Vec<String> {
    let resolve = |target: &str| {
        let mut path: Vec<_> = module.split('/').collect();
        path.pop();
        for part in target.split('/') {
            match part {
                "." => {}
                ".." => drop(path.pop()),
                name => path.push(name),
            }
        }
        path.join("/")
    };
    let source = text(module);
    source
        .split("\nimport ")
        .skip(1)
        .filter_map(|rest| quoted(rest, "\"").next())
        .map(resolve)
        .collect()
}

/// All that `last` needs, and itself, in the order in which they run.
fn modules(last: &str) -> Vec<String> {
    fn visit(module: String, seen: &mut HashSet<String>, order: &mut Vec<String>) {
        if seen.insert(module.clone()) {
            imports(&module).into_iter().for_each(|import| visit(import, seen, order));
            order.push(module);
        }
    }
    let mut order = Vec::new();
    visit(last.into(), &mut HashSet::new(), &mut order);
    order
}

/// Of the modules that start the page, those at the top of ui/ that need none from a folder.
/// Joined, they share a scope, so no two of them may declare the same name.
fn core() -> Vec<String> {
    let mut core = Vec::new();
    for module in modules(MAIN) {
        if !module.contains('/') && imports(&module).iter().all(|import| core.contains(import)) {
            core.push(module);
        }
    }
    core
}

/// Those of `index.html` and of the play screen, in the order in which they would be added.
fn first_styles() -> Vec<String> {
    let own = |path: &str, start| quoted(&text(path), start).map(String::from).collect::<Vec<_>>();
    let added = modules(PLAY).into_iter().flat_map(|module| own(&module, "\naddStyle(\""));
    own("index.html", "\"stylesheet\" href=\"/").into_iter().chain(added).collect()
}

pub struct Shell {
    pub html: String,
    /// Those of its inline scripts, as a Content Security Policy names them.
    hashes: [String; 2],
}

impl Shell {
    /// The Content Security Policy that lets its inline scripts through.
    pub fn policy(&self) -> String {
        format!("{POLICY}; script-src-elem 'self' {}", self.hashes.join(" "))
    }
}

/// `index.html`, ready for the module `screen`. `head` takes the place of its title.
pub fn shell(screen: &str, chinese: bool, head: Option<&str>) -> Shell {
    shell_with("early.js", screen, chinese, head)
}

/// The script `early` runs before any module has arrived.
fn shell_with(early: &str, screen: &str, chinese: bool, head: Option<&str>) -> Shell {
    let (base, core) = (format!("/v/{}/", version()), core());
    let to_core = |module| (format!("{base}{module}"), json!(format!("{base}{CORE}")));
    let map = json!({"imports": Map::from_iter(core.iter().map(to_core))}).to_string();
    let (early, held) = (text(early), first_styles().join(" "));
    let mut links = format!(
        "<script>{early}</script>\n\
         <script type=\"importmap\">{map}</script>\n\
         <link rel=\"stylesheet\" href=\"/{FIRST_STYLES}\" data-holds=\"{held}\">\n"
    );
    let strings = if chinese { "strings/zh.js" } else { "strings/en.js" };
    let first = [vec![CORE.into(), strings.into()], modules(MAIN)].concat();
    // The page's requests for its game go ahead of the screen's modules.
    let later = modules(screen).into_iter().filter(|module| !first.contains(module));
    let all = first.iter().cloned().map(|it| (it, "high")).chain(later.map(|it| (it, "low")));
    for (module, priority) in all.filter(|(module, _)| !core.contains(module)) {
        links += &format!(
            "<link rel=\"modulepreload\" href=\"/{module}\" fetchpriority=\"{priority}\">\n"
        );
    }

    let page = text("index.html");
    let unstyled = page.split_inclusive('\n').filter(|line| !line.contains("\"stylesheet\""));
    let html = String::from_iter(unstyled)
        .replacen("<script", &format!("{links}<script"), 1)
        .replace("=\"/", &format!("=\"{base}"))
        .replacen(TITLE, head.unwrap_or(TITLE), 1);
    let hash = |script| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(script)));
    Shell { html, hashes: [early, map].map(hash) }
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
        Page(shell_with("app/early.js", PLAY, false, None))
    }
}

impl Page {
    pub fn file(&self, address: &str) -> Option<Cow<'_, [u8]>> {
        match split_version(address).1 {
            path if is_shell(path) => Some(self.0.html.as_bytes().into()),
            path => file(path).map(|(_, content)| content),
        }
    }

    /// What a Content Security Policy must allow for the inline scripts of `index.html`.
    pub fn script_hashes(&self) -> &[String] {
        &self.0.hashes
    }
}
