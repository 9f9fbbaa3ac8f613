//! Clips, decoded by `ffprobe` and `ffmpeg`.

use std::{os::unix::fs::PermissionsExt, process::Command};

use tilefold_server::Limits;

use crate::{exports::pictures, support::*};

/// A 2048 alone in the top left corner, which slides along the top row, and then down.
const GAME: &str =
    r#"{"tilefold": 1, "seed": "1", "start": "b000000000000000", "moves": "RDLULDRU"}"#;

/// A square frame of a 4x4 game.
struct Picture {
    side: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The tile whose face is at so many cells from the first, just below its digits.
    fn tile_at(&self, column: f64, row: f64) -> u32 {
        let at =
            |start: f64, cells: f64| ((start + 143.0 * cells) * self.side as f64 / 720.0) as usize;
        let pixel = self.pixels[at(236.0, row) * self.side + at(146.0, column)];
        let css = std::fs::read_to_string(repository().join("ui/css/colours.css")).unwrap();
        let is_face = |exponent: &u32| {
            let rule = format!("[data-exp=\"{exponent}\"] {{\n  --face: #");
            let hex = &css.split_once(&rule).unwrap().1[..6];
            let face = u32::from_str_radix(hex, 16).unwrap().to_be_bytes();
            face[1..].iter().zip(pixel).all(|(face, found)| face.abs_diff(found) < 12)
        };
        (1..18).find(is_face).unwrap_or(0)
    }

    fn cells(&self) -> String {
        let tile = |cell: u8| self.tile_at(f64::from(cell % 4), f64::from(cell / 4));
        (0..16).filter_map(|cell| char::from_digit(tile(cell), 36)).collect()
    }

    /// Whether the 2048 covers a gap between two cells of the top row.
    fn is_sliding(&self) -> bool {
        [0.5, 1.5, 2.5].into_iter().any(|gap| self.tile_at(gap, 0.0) == 11)
    }
}

fn probe(home: &Home, file: &str) -> Value {
    let args = "-v error -count_frames -show_streams -of json".split(' ');
    let report = succeed(Command::new("ffprobe").args(args).arg(home.path(file)));
    serde_json::from_str::<Value>(&report).unwrap()["streams"][0].clone()
}

fn frames(home: &Home, file: &str) -> Vec<Picture> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.arg("-i").arg(home.path(file)).args("-f rawvideo -pix_fmt rgb24 -".split(' '));
    let raw = ffmpeg.output().unwrap().stdout;
    let picture = |pixels: &[[u8; 3]]| Picture { side: 720, pixels: pixels.to_vec() };
    raw.as_chunks().0.chunks(720 * 720).map(picture).collect()
}

fn cells_at(ply: usize) -> String {
    tilefold_replay::read(GAME.as_bytes()).unwrap().game.position_at(ply).cells.to_string()
}

/// A folder with an `ffmpeg` that is this script, as the first of a `PATH`.
fn path_with(home: &Home, script: &str) -> String {
    std::fs::create_dir(home.path("bin")).unwrap();
    // Another test's child could inherit a file that this process is writing, and keep it busy.
    home.write("script", format!("#!/bin/sh\n{script}\n"));
    succeed(Command::new("cp").args([home.path("script"), home.path("bin/ffmpeg")]));
    std::fs::set_permissions(home.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    format!("{}:{}", home.path("bin").display(), std::env::var("PATH").unwrap())
}

#[tokio::test]
async fn an_mp4_has_the_right_boards_at_both_ends_and_a_tile_between_two_cells_in_the_middle() {
    let home = Home::new();
    home.write("game", GAME);
    home.ok("convert game clip.mp4 --from 4 --to 7 --speed 3").await;
    let stream = probe(&home, "clip.mp4");
    let facts = ["codec_name", "pix_fmt", "width", "height", "r_frame_rate", "nb_read_frames"];
    assert_eq!(
        json!(facts.map(|name| &stream[name])),
        json!(["h264", "yuv420p", 720, 720, "30/1", "90"])
    );
    let file = home.read("clip.mp4");
    let find = |name: &[u8]| file.windows(4).position(|bytes| bytes == name).unwrap();
    assert!(find(b"moov") < find(b"mdat"));
    let shown = frames(&home, "clip.mp4");
    assert_eq!([&shown[0], &shown[89]].map(Picture::cells), [4, 7].map(cells_at));

    home.ok("convert game first.mp4 --to 1 --speed 5").await;
    let shown = frames(&home, "first.mp4");
    assert_eq!([&shown[0], shown.last().unwrap()].map(Picture::cells), [0, 1].map(cells_at));
    let sliding: Vec<_> = shown.iter().map(Picture::is_sliding).collect();
    assert_eq!(sliding.iter().position(|&is| is), Some(15));
    assert!(!sliding[18..].contains(&true));
}

#[tokio::test]
async fn twenty_seconds_with_a_new_board_in_every_frame_stay_under_three_megabytes() {
    let home = Home::new();
    home.write("game", tilefold_replay::tfold::write(&long_replay(3540)));
    home.ok("convert game busy.mp4 --from 3000 --speed 30").await;
    let size = home.read("busy.mp4").len();
    assert!((1_000_000..3_000_000).contains(&size), "{size}");
}

#[tokio::test]
async fn a_gif_can_slide_and_be_larger() {
    let home = Home::new();
    home.write("game", GAME);
    for (flags, side, slides) in [("--slide", 480, true), ("--width 720", 720, false)] {
        home.ok(&format!("convert game clip.gif --force --to 3 {flags}")).await;
        let opaque = |pixels: Vec<[u8; 4]>| pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        let shown: Vec<_> = pictures(&home.read("clip.gif"))
            .map(|it| Picture { side, pixels: opaque(it) })
            .collect();
        assert_eq!(shown[0].pixels.len(), side * side);
        assert_eq!([&shown[0], shown.last().unwrap()].map(Picture::cells), [0, 3].map(cells_at));
        assert_eq!(shown.iter().any(Picture::is_sliding), slides);
    }
}

#[tokio::test]
async fn a_name_reaches_ffmpeg_only_as_pixels_and_may_be_chinese() {
    let home = Home::new();
    home.write("game", GAME);
    let real = succeed(Command::new("sh").args(["-c", "command -v ffmpeg"]));
    let log = home.path("arguments");
    let path = path_with(&home, &format!("echo \"$@\" >>{log:?}; exec {} \"$@\"", real.trim()));
    let mut convert = home.command(program());
    convert.env("PATH", path).args(["convert", "game", "secret.mp4", "--to", "0", "--upright"]);
    let ran = finish(convert.args(["--name", "secret'; $(x) 小明"])).await;
    assert_eq!((ran.code, ran.err.as_str()), (0, ""));
    let stream = probe(&home, "secret.mp4");
    assert_eq!([&stream["width"], &stream["height"]], [720, 1280]);
    let arguments = String::from_utf8(home.read("arguments")).unwrap();
    assert!(arguments.contains("720x1280") && !arguments.contains("secret"), "{arguments}");

    // Two names would be drawn alike if their letters were left out, or were boxes.
    for name in ["小明", "小红"] {
        home.ok(&format!("convert game {name}.gif --to 0 --name {name}")).await;
    }
    assert!(home.read("小明.gif") != home.read("小红.gif"));
    let ran = home.run("convert game odd.gif --to 0 --name \u{10fffd}").await;
    assert_has(ran.err, "no font here has every letter");
}

#[tokio::test]
async fn without_ffmpeg_or_when_it_fails_the_cause_is_named() {
    let home = Home::new();
    let mut command = home.command(program());
    command.env("PATH", home.path("bin"));
    let server = Running::start(command, 0, &[]).await;
    let id = server.create(json!({"rules": "double"})).await;
    let refused = async || {
        let exports = server.get(&format!("/api/games/{id}/exports"), "").await;
        let refused = exports["refused"].as_object().unwrap().values();
        json!(refused.map(|why| &why["reason"]).collect::<Vec<_>>())
    };
    assert_eq!(refused().await, json!(["no_ffmpeg", "verse_rules"]));
    let route = format!("GET /api/games/{id}/replay.mp4?progress=true");
    let (status, error) = server.call(&route, "", Value::Null).await;
    assert_eq!(status, 422);
    assert_has(error, "needs ffmpeg, and it is not installed");

    path_with(
        &home,
        "echo ' libx264 '; case $* in *-encoders) ;; *) echo 'No space' >&2; exit 1; esac",
    );
    assert_eq!(refused().await, json!(["verse_rules"]));
    let (_, line) = server.call(&route, "", Value::Null).await;
    assert_eq!([&line["t"], &line["error"]["message"]], ["failed", "ffmpeg failed: No space"]);
    assert_eq!(line["error"]["params"]["cause"], "ffmpeg failed: No space");
}

#[tokio::test]
async fn an_mp4_has_even_sides_at_any_width_and_takes_any_h264_encoder_that_works() {
    let home = Home::new();
    home.write("game", GAME);
    let real = succeed(Command::new("sh").args(["-c", "command -v ffmpeg"]));
    let script = format!(
        "case $* in
           *-encoders) echo ' V....D h264_nvenc NVIDIA (codec h264)'
                       echo ' V..... libopenh264 OpenH264 (codec h264)';;
           *h264_nvenc*|*-crf*) exit 1;;
           *) exec {} $(echo \"$@\" | sed s/libopenh264/libx264/)
         esac",
        real.trim()
    );
    let mut convert = home.command(program());
    convert.env("PATH", path_with(&home, &script));
    let ran =
        finish(convert.args("convert game clip.mp4 --to 0 --upright --width 999".split(' '))).await;
    assert_eq!((ran.code, ran.err.as_str()), (0, ""));
    let stream = probe(&home, "clip.mp4");
    assert_eq!([&stream["width"], &stream["height"]], [1000, 1778]);
}

#[tokio::test]
async fn a_clip_is_planned_within_limits_and_leaving_ends_its_making() {
    let (site, _server) = embedded(Limits { renders: 1, ..Limits::default() }).await;
    let id = site.import(&long_replay(3000)).await;
    let get = async |rest: &str| {
        site.call(&format!("GET /api/games/{id}/{rest}"), ME, Value::Null).await.1
    };
    let (exports, splits) = (get("exports").await, get("timeline").await["splits"].clone());
    assert_eq!(exports["merge"]["to"], splits.as_array().unwrap().last().unwrap()["ply"]);
    assert_eq!(exports["ending"], json!({"from": 2960, "to": 3000, "speed": 5.0}));
    for query in [String::new(), format!("speed={}", exports["whole"]["speed"])] {
        let seconds = get(&format!("plan.mp4?{query}")).await["seconds"].as_f64().unwrap();
        assert!((29.9..=30.0).contains(&seconds), "{seconds}");
    }
    for (rest, reason) in [
        ("mp4?speed=1", "clip_too_long"),
        ("gif?slide=true&speed=10", "clip_too_long"),
        ("mp4?speed=0", "bad_speed"),
        ("mp4?speed=NaN", "bad_speed"),
        ("mp4?from=9&to=8", "bad_range"),
        ("mp4?to=3001", "no_such_move"),
    ] {
        assert_eq!(get(&format!("replay.{rest}")).await["reason"], reason, "{rest}");
    }
    assert_has(get("replay.gif?width=9999").await, "width must be from 240 to 720");

    // Ten minutes of frames would outlast the test's patience.
    for progress in [false, true] {
        let route =
            format!("GET /api/games/{id}/replay.mp4?speed=5.1&width=1080&progress={progress}");
        let mut response = site.request(&route, ME).send().await.unwrap();
        if progress {
            let line = response.chunk().await.unwrap().unwrap();
            assert!(line.starts_with(br#"{"t":"progress","done":10,"total":17707}"#), "{line:?}");
        }
        assert_eq!(get("replay.gif?to=0").await["reason"], "server_busy");
        drop(response);
        until("the clip is given up", async || get("replay.gif?to=0").await.is_string()).await;
    }
}
