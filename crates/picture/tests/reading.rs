//! Boards are found and read, doubt is marked, and what is no board is refused.

mod drawing;

use ab_glyph::FontVec;
use drawing::{LOOKS, Look, Panel, Pen, any_board, filled, rgb, screen, to_jpeg, to_png};
use fastrand::Rng;
use tilefold_picture::{Error, Picture, Rect, Sighting, find_boards, read};
use tilefold_rules::{Board, Size};

fn font() -> FontVec {
    FontVec::try_from_vec(include_bytes!("../../export/letters.ttf").into()).unwrap()
}

fn board(cells: &str) -> Board {
    Board::parse(Size::square(cells.len()).unwrap(), cells).unwrap()
}

fn original(cells: &str, is_over: bool) -> Picture {
    screen(&mut Rng::with_seed(1), &font(), Look::Original, &board(cells), is_over)
}

fn only(boards: Result<Vec<Sighting>, Error>) -> Sighting {
    <[Sighting; 1]>::try_from(boards.unwrap()).unwrap()[0].clone()
}

/// A point of the board that `picture` shows, given in cells from its top left corner.
fn point_in(picture: &Picture, columns: f32, rows: f32) -> [f32; 2] {
    let [left, top, width, height] = only(find_boards(picture)).area;
    [
        (left + width * columns / 4.0) * picture.width as f32,
        (top + height * rows / 4.0) * picture.height as f32,
    ]
}

#[test]
fn each_size_is_read_in_each_look() {
    let (font, rng) = (font(), &mut Rng::with_seed(2048));
    for (index, size) in ["3x3", "4x4", "5x5", "6x6", "2x4", "3x4"].into_iter().enumerate() {
        for look in [Look::Original, LOOKS[index]] {
            let board = any_board(rng, size.parse().unwrap(), false);
            let seen = only(find_boards(&screen(rng, &font, look, &board, false)));
            assert_eq!((seen.board, seen.unsure), (board, vec![]), "{look:?}");
        }
    }
}

#[test]
fn a_veiled_board_is_read_in_each_format() {
    let picture = original("gdb6eca598741321", true);
    let mut webp = Vec::new();
    let (width, height) = (picture.width as u32, picture.height as u32);
    image_webp::WebPEncoder::new(&mut webp)
        .encode(picture.pixels.as_flattened(), width, height, image_webp::ColorType::Rgb8)
        .unwrap();
    for file in [to_png(&picture), to_jpeg(&picture, 85), webp] {
        let seen = only(read(&file));
        assert_eq!(seen.board, board("gdb6eca598741321"));
        assert!(seen.unsure.iter().all(|cell| (4..12).contains(cell)), "{seen:?}");
        assert!(matches!(read(&file[..file.len() / 2]), Err(Error::Damaged(_))));
    }
}

#[test]
fn a_cell_whose_digits_are_partly_or_wholly_hidden_is_unsure() {
    // Without its first digit the 64 would be a 4, and the other tile would be an empty cell.
    let mut picture = original("6400320110000000", false);
    let side = point_in(&picture, 1.0, 0.0)[0] - point_in(&picture, 0.0, 0.0)[0];
    for (centre, size) in
        [(point_in(&picture, 0.25, 0.45), 0.42), (point_in(&picture, 1.48, 1.48), 0.8)]
    {
        Panel { centre, size: [side * size, side * 0.6], radius: 0.0 }.fill(
            &mut picture,
            rgb(0x2050c0),
            1.0,
        );
    }
    assert_eq!(only(find_boards(&picture)).unsure, [0, 5]);
}

#[test]
fn a_board_that_is_cut_off_is_not_taken_for_a_smaller_one() {
    let picture = original("9630752143002001", false);
    let bottom = point_in(&picture, 0.0, 3.5)[1] as usize;
    assert_eq!(
        find_boards(&picture.part(Rect { bottom, ..picture.bounds() }, 1)),
        Err(Error::CutOff)
    );
}

#[test]
fn two_boards_come_from_left_to_right() {
    let [left, right] =
        ["6400320110000000", "9630752143002001"].map(|cells| original(cells, false));
    let both = Picture::averaged(left.width * 2, left.height, 1, |x, y| {
        [&left, &right][x / left.width].at(x % left.width, y)
    });
    let boards = find_boards(&both).unwrap().into_iter().map(|seen| seen.board.to_string());
    assert_eq!(Vec::from_iter(boards), ["6400320110000000", "9630752143002001"]);
}

#[test]
fn a_keypad_noise_and_a_blank_page_hold_no_board() {
    let (font, mut keypad) = (font(), filled(340, 340, [255; 3]));
    for key in 0..9 {
        let centre = [key % 3, key / 3].map(|place| 70.0 + 100.0 * place as f32);
        Panel { centre, size: [88.0; 2], radius: 6.0 }.fill(&mut keypad, [210; 3], 1.0);
        Pen::new(&font, [0; 3], 30.0).write(&mut keypad, &(key + 1).to_string(), centre);
    }
    let (mut noise, rng) = (filled(400, 400, [0; 3]), &mut Rng::with_seed(7));
    rng.fill(noise.pixels.as_flattened_mut());
    for picture in
        [keypad, noise, filled(300, 300, [255; 3]), filled(1, 1, [0; 3]), filled(900, 1, [0; 3])]
    {
        assert_eq!(read(&to_png(&picture)), Err(Error::NoBoard));
    }
    assert_eq!(read(b"GIF89a"), Err(Error::Format));
}

#[test]
fn a_picture_of_too_many_pixels_is_refused_by_its_header() {
    let mut png = Vec::new();
    drop(png::Encoder::new(&mut png, 10_000, 5001).write_header().unwrap());
    let mut jpeg = to_jpeg(&filled(16, 16, [0; 3]), 80);
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..][..4].fill(0xf0);
    assert_eq!([read(&png), read(&jpeg)], [Err(Error::TooLarge), Err(Error::TooLarge)]);
}

#[test]
fn a_huge_frame_in_a_small_webp_is_refused() {
    let canvas = [&b"VP8X\x0a\0\0\0"[..], &[0; 10]].concat();
    let frame = b"VP8 \x0a\0\0\0\x10\0\0\x9d\x01\x2a\xff\x3f\xff\x3f";
    let file = [&b"RIFF\x28\0\0\0WEBP"[..], &canvas, frame].concat();
    assert!(matches!(tilefold_picture::read(&file), Err(tilefold_picture::Error::TooLarge)));
}
