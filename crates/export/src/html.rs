//! One HTML file that plays and scrubs offline, put together from the page's own files.

use std::io::{self, Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use sha2::{Digest, Sha256};
use tilefold_protocol::{Code, Reason, Refusal, ReplayFrame, Theme};
use tilefold_replay::Replay;

/// The page knows no rules, so the file holds every frame, at about 200 bytes each.
const MAX_MOVES: usize = 250_000;

pub fn check(moves: usize) -> Result<(), Refusal> {
    if moves <= MAX_MOVES {
        return Ok(());
    }
    let message = format!("a web page holds up to {MAX_MOVES} moves: use .tfold");
    Err(Code::CannotExport.because(message).with(Reason::TooLongForPage { limit: MAX_MOVES }))
}

/// The contents of [`PageFiles::PATHS`], in that order. The page's worker fetches them, so that a
/// change to a style leaves its WebAssembly as it is.
pub struct PageFiles<'a>(pub [&'a [u8]; 8]);

macro_rules! page_files {
    ($($path:literal),*) => {
        impl PageFiles<'static> {
            /// In ui/.
            pub const PATHS: [&'static str; 8] = [$($path),*];

            #[cfg(not(target_family = "wasm"))]
            pub(crate) const BUILT_IN: Self =
                PageFiles([$(include_bytes!(concat!("../../../ui/", $path))),*]);
        }
    };
}

page_files!(
    "offline/page.html",
    "digits.ttf",
    "css/colours.css",
    "css/board.css",
    "offline/style.css",
    "parts/board.js",
    "parts/playback.js",
    "offline/main.js"
);

/// The scripts are modules that import nothing. This call connects them.
const START: &str = "start({ Board, Playback, PACES });";

/// A browser drops carriage returns before it compares a hash.
fn text(files: &[&[u8]]) -> String {
    String::from_utf8_lossy(&files.concat()).replace('\r', "")
}

pub fn write(
    replay: &Replay,
    theme: Theme,
    files: &PageFiles,
    mut out: impl Write,
    mut progress: impl FnMut(usize),
) -> io::Result<()> {
    let [page, font, colours, board_style, own_style, scripts @ ..] = files.0;
    let font = format!("data:font/ttf;base64,{}", BASE64_STANDARD.encode(font));
    let style = text(&[colours, board_style, own_style]).replace("../digits.ttf", &font);
    let script = text(&scripts) + START;
    let hash = |text: &str| BASE64_STANDARD.encode(Sha256::digest(text));
    let policy = format!(
        "default-src 'none'; font-src data:; style-src 'sha256-{}'; script-src 'sha256-{}'",
        hash(&style),
        hash(&script)
    );
    let head = format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <style>{style}</style>\n<script type=\"module\">{script}</script>"
    );
    let page = text(&[page]).replace("<!-- style and script -->", &head);
    let (before, after) =
        page.split_once("null</script>").expect("page.html has a place for the game");

    let setup = replay.game.setup();
    // Without a theme, the page is light or dark as its reader's system is.
    let theme = (theme == Theme::Original).then_some("original");
    let about = serde_json::json!({
        "name": replay.name, "rules": setup.rules, "size": setup.size, "theme": theme,
        "title": replay.title, "notes": replay.notes,
    });
    // With no `<` in it, a name or a note cannot end the script element.
    write!(out, "{before}{{\"about\":{},\"frames\":[", about.to_string().replace('<', "\\u003c"))?;
    for (ply, frame) in ReplayFrame::walk(&replay.game, &replay.ms, 0).enumerate() {
        out.write_all(if ply == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut out, &frame)?;
        progress(ply);
    }
    write!(out, "]}}</script>{after}")
}
