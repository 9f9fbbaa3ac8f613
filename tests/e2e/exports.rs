//! Pictures and downloads.

use crate::support::*;

/// The picture after each frame of a GIF, as rows of RGBA.
pub fn pictures(file: &[u8]) -> impl Iterator<Item = Vec<[u8; 4]>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).unwrap();
    let width = usize::from(decoder.width());
    let mut canvas = vec![[0; 4]; width * usize::from(decoder.height())];
    std::iter::from_fn(move || {
        let frame = decoder.read_next_frame().unwrap()?;
        for (i, &pixel) in
            frame.buffer.as_chunks::<4>().0.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0)
        {
            let (x, y) = (i % usize::from(frame.width), i / usize::from(frame.width));
            canvas[(usize::from(frame.top) + y) * width + usize::from(frame.left) + x] = pixel;
        }
        Some(canvas.clone())
    })
}

/// Tells each tile of a 4x4 board by the colour that the page's stylesheet gives it.
fn cells(picture: &[[u8; 4]]) -> String {
    let css = std::fs::read_to_string(repository().join("ui/css/colours.css")).unwrap();
    let cell = |cell: usize| {
        let [r, g, b, _] = picture[(50 + 80 * (cell / 4) + 72) * 370 + 20 + 80 * (cell % 4) + 45];
        let rule = |e: &u32| {
            css.contains(&format!("[data-exp=\"{e}\"] {{\n  --face: #{r:02x}{g:02x}{b:02x};"))
        };
        char::from_digit((1..18).find(rule).unwrap_or(0), 36).unwrap()
    };
    (0..16).map(cell).collect()
}

#[tokio::test]
async fn a_gif_has_a_frame_for_each_position_with_the_right_tiles() {
    let home = Home::new();
    home.ok("bot --seed 1 --depth 1 --out game.tfold").await;
    let game = tilefold_replay::read(&home.read("game.tfold")).unwrap().game;
    home.ok("convert game.tfold part.gif --from 400 --to 470 --speed 25").await;
    let file = home.read("part.gif");
    let frames: Vec<_> = pictures(&file).collect();
    let expected: Vec<_> = (400..=470).map(|ply| game.position_at(ply).cells.to_string()).collect();
    assert_eq!(frames.iter().map(|picture| cells(picture)).collect::<Vec<_>>(), expected);
    assert_eq!(gif::Decoder::new(&file[..]).unwrap().next_frame_info().unwrap().unwrap().delay, 4);

    // Seventy partial frames add up to the picture that is drawn whole.
    home.ok("convert game.tfold last.gif --from 470 --to 470").await;
    assert!(pictures(&home.read("last.gif")).eq(frames.last().cloned()));
    home.ok("convert game.tfold one.png --at 3").await;
    assert!(home.read("one.png").starts_with(b"\x89PNG"));
}

#[tokio::test]
async fn each_speed_of_a_gif_plays_at_its_own() {
    let home = Home::new();
    home.write("game", tilefold_replay::tfold::write(&long_replay(42)));
    for (speed, expected) in [(10, 420), (30, 140), (35, 120), (40, 105), (50, 84)] {
        home.ok(&format!("convert game {speed}.gif --speed {speed}")).await;
        let file = home.read(&format!("{speed}.gif"));
        let frames = gif::Decoder::new(&file[..]).unwrap().into_iter().take(42);
        let delays: Vec<_> = frames.map(|frame| frame.unwrap().delay).collect();
        assert_eq!(delays.iter().sum::<u16>(), expected, "{speed}");
        // Browsers would slow a shorter one down.
        assert!(delays.iter().all(|&delay| delay >= 2));
    }
}

#[tokio::test]
async fn a_long_gif_is_thinned_and_ctrl_c_leaves_no_file() {
    let home = Home::new();
    home.write("long", tilefold_replay::tfold::write(&long_replay(5001)));
    let ran = home.run("convert long long.gif").await;
    assert_has(ran.err, "one frame for every 2 moves");
    let file = home.read("long.gif");
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    assert_eq!(options.read_info(&file[..]).unwrap().into_iter().count(), 2502);

    let files = || home.path("").read_dir().unwrap().count();
    let mut child = home
        .command(program())
        .args(["convert", "long", "cut.gif", "--to", "5000"])
        .spawn()
        .unwrap();
    // The draft has no name until it is whole.
    let open_files = format!("/proc/{}/fd", child.id().unwrap());
    let is_draft = |fd: std::fs::DirEntry| {
        fd.path().read_link().is_ok_and(|file| file.to_string_lossy().ends_with("(deleted)"))
    };
    until("the draft is open", async || {
        std::fs::read_dir(&open_files).unwrap().flatten().any(is_draft)
    })
    .await;
    succeed(std::process::Command::new("kill").args(["-INT", &child.id().unwrap().to_string()]));
    assert_eq!((child.wait().await.unwrap().code(), files()), (Some(1), 2));
}

#[tokio::test]
async fn a_name_reaches_no_header_and_no_markup() {
    let home = Home::new();
    let server = home.serve().await;
    let id =
        server.create(json!({"name": "</script><img src=x>\r\nX: \"y", "rules": "double"})).await;
    let response =
        server.request(&format!("GET /api/games/{id}/replay.html"), "").send().await.unwrap();
    assert_eq!(
        response.headers()["content-disposition"],
        format!("attachment; filename=\"tilefold-0-{id}.html\"")
    );
    assert!(!response.text().await.unwrap().contains("<img"));
    let (status, error) =
        server.call(&format!("GET /api/games/{id}/replay.vrs"), "", Value::Null).await;
    assert_eq!(status, 422);
    assert_has(error, "one spawn a move");
}

#[tokio::test]
async fn a_gif_is_the_same_with_an_option_that_is_switched_off_and_may_be_slow() {
    let (site, _server) = embedded(Default::default()).await;
    let id = site.import(&long_replay(3)).await;
    let gif = async |query: &str| {
        let route = format!("GET /api/games/{id}/replay.gif?speed=0.5{query}");
        site.request(&route, ME).send().await.unwrap().bytes().await.unwrap()
    };
    let plain = gif("").await;
    assert!(plain == gif("&slide=false&upright=false").await && plain != gif("&slide=true").await);
    let mut decoder = gif::Decoder::new(&plain[..]).unwrap();
    assert_eq!((decoder.width(), decoder.height()), (370, 400));
    assert_eq!(decoder.next_frame_info().unwrap().unwrap().delay, 200);
}
