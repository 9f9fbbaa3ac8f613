//! The board in a picture, through the commands and the API.

use crate::support::*;

const CELLS: &str = "9630752143002001";

/// A home with Tilefold's own picture of a board, and with one in which a tile's digits are spoilt.
async fn home_with_pictures() -> Home {
    let home = Home::new();
    home.write("board.txt", CELLS);
    home.ok("convert board.txt board.png").await;
    let file = std::fs::read(home.path("board.png")).unwrap();
    let mut picture = tilefold_picture::decode(&file).unwrap();
    let [left, top, width, height] = tilefold_picture::find_boards(&picture).unwrap()[0].area;
    let x = |columns: f32| ((left + width * columns / 4.0) * picture.width as f32) as usize;
    let y = |rows: f32| ((top + height * rows / 4.0) * picture.height as f32) as usize;
    let blot =
        tilefold_picture::Rect { left: x(1.15), top: y(0.2), right: x(1.55), bottom: y(0.75) };
    blot.points().for_each(|(x, y)| picture.pixels[y * picture.width + x] = [0, 255, 0]);
    let mut blotted = Vec::new();
    let mut encoder = png::Encoder::new(&mut blotted, picture.width as u32, picture.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(picture.pixels.as_flattened()).unwrap();
    home.write("blotted.png", blotted);
    home
}

#[tokio::test]
async fn a_command_takes_a_picture_for_a_board_unless_a_cell_is_unsure() {
    let home = home_with_pictures().await;
    assert_eq!(home.ok("show board.png").await, home.ok("show board.txt").await);
    let hint = home.ok(&format!("hint {CELLS}")).await;
    assert_eq!([home.ok("hint board.png").await, home.ok("hint board.txt").await], [&*hint; 2]);
    for command in ["show", "hint", "solve --hold 512"] {
        let why = home.fails(&format!("{command} blotted.png")).await;
        assert_has(why, "blotted.png: unsure of row 1, column 2.");
    }
    assert_has(home.fails("hint board.png --size 3x3").await, "the board is 4x4, and not 3x3");
    assert_has(home.fails("hint missing.png").await, "missing.png: ");
    assert_has(home.fails("import board.png").await, "a picture is no replay");
}

#[tokio::test]
async fn the_api_reads_a_picture_and_names_why_it_cannot() {
    let home = home_with_pictures().await;
    let (site, _server) = embedded(Default::default()).await;
    let post = async |body: &[u8]| {
        let request = site.request("POST /api/boards", ME).header("content-type", "image/png");
        answer(request.body(body.to_vec())).await
    };
    let [whole, blotted] =
        ["board.png", "blotted.png"].map(|name| std::fs::read(home.path(name)).unwrap());
    let seen = &post(&whole).await.1["boards"][0];
    assert_eq!(json!([seen["cells"], seen["size"], seen["unsure"]]), json!([CELLS, "4x4", []]));
    assert_eq!(post(&blotted).await.1["boards"][0]["unsure"], json!([1]));

    let header_of = |width, height| {
        let mut file = Vec::new();
        drop(png::Encoder::new(&mut file, width, height).write_header().unwrap());
        file
    };
    for (body, status, reason) in [
        (&b"GIF89a"[..], 400, "picture_format"),
        (&whole[..whole.len() / 2], 400, "picture_damaged"),
        (&header_of(10_000, 5001), 413, "picture_too_large"),
    ] {
        let (found, refusal) = post(body).await;
        assert_eq!((found, &refusal["reason"]), (status, &json!(reason)));
        // The page has the same reason from the reader itself.
        assert_eq!(tilefold_picture::read(body).unwrap_err().reason(), reason);
    }
}
