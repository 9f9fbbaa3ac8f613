//! A BOARD argument, and the board in a picture.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use tilefold_local::read_replay_file;
use tilefold_picture::{Sighting, is_picture};
use tilefold_rules::{Board, Size};

const PICTURE_ENDINGS: [&str; 4] = [".png", ".jpg", ".jpeg", ".webp"];

/// `text` is a board, or else names a file: a picture, a typed board, or a replay, whose last board it is.
pub fn read_board(text: &str, size: Option<Size>) -> Result<Board> {
    let names_picture = PICTURE_ENDINGS.iter().any(|ending| text.to_lowercase().ends_with(ending));
    let board = match tilefold_replay::read_board(text, size) {
        Ok(board) if !names_picture => board,
        Err(why) if !names_picture && !Path::new(text).exists() => {
            return Err(why).context(
                "a board is one digit for each cell, such as 2000200000000010, with --size unless it is square; \
                 or rows of tiles, such as \"4 0 / 2 2\"; or a file",
            );
        }
        _ => in_file(Path::new(text), size).with_context(|| text.to_owned())?,
    };
    ensure!(board.top() > 0, "the board has no tiles");
    Ok(board)
}

fn in_file(path: &Path, size: Option<Size>) -> Result<Board> {
    let file = read_replay_file(path)?;
    let typed = str::from_utf8(&file).ok().filter(|_| size.is_some());
    let board = match typed.and_then(|text| tilefold_replay::read_board(text, size).ok()) {
        Some(board) => board,
        None if is_picture(&file) => in_picture(&file)?,
        None => tilefold_replay::read(&file)?.game.position().cells,
    };
    match size {
        Some(size) if size != board.size() => {
            bail!("the board is {}, and not {size}", board.size())
        }
        _ => Ok(board),
    }
}

/// Fails unless the picture holds one board, and each of its cells is sure.
pub fn in_picture(file: &[u8]) -> Result<Board> {
    let boards = tilefold_picture::read(file)?;
    let written = |seen: &Sighting| format!("\"{} {}\"", seen.board.size(), seen.board);
    let [seen] = &boards[..] else {
        let each = Vec::from_iter(boards.iter().map(written)).join(", ");
        bail!("the picture holds {} boards, which look like {each}: crop it to one", boards.len());
    };
    let columns = seen.board.size().cols();
    let named = |cell: &usize| format!("row {}, column {}", cell / columns + 1, cell % columns + 1);
    ensure!(
        seen.unsure.is_empty(),
        "unsure of {}. The board looks like {}: check those cells, and give it as text",
        Vec::from_iter(seen.unsure.iter().map(named)).join("; "),
        written(seen)
    );
    Ok(seen.board)
}
