//! From the lattices of a picture to its boards.

use std::cmp::Reverse;

use tilefold_rules::{Board, Size};

use crate::{
    Error, Picture, Rect,
    extent::Extent,
    ink::Face,
    lattice::{Lattice, lattices},
    sites::{Kind, SIDES, Sites},
    tile::{Tile, compare_colours},
};

/// Boards are looked for in a copy of at most this many pixels. Digits are read in the picture itself.
const SEARCHED_PIXELS: usize = 2_400_000;
/// Bounds the work on a picture that is full of grids.
const MAX_CELLS_READ: usize = 800;

/// A board in a picture.
#[derive(Debug, Clone, PartialEq)]
pub struct Sighting {
    /// With the best guess in each cell that is unsure.
    pub board: Board,
    /// Cells, counted row by row from 0.
    pub unsure: Vec<usize>,
    /// The board's left, top, width and height, as shares of the picture's width and height.
    pub area: [f32; 4],
}

struct Candidate {
    sighting: Sighting,
    bounds: Rect,
    is_cut_off: bool,
    /// The more of a board is read, the more it is worth.
    worth: i32,
}

/// The boards in a picture, from left to right. There is at least one.
pub fn find_boards(picture: &Picture) -> Result<Vec<Sighting>, Error> {
    let least = Picture::factor_to_fit(picture.pixels.len(), SEARCHED_PIXELS);
    let mut candidates = Vec::new();
    // Shrinking evens out noise and sharpens soft edges.
    for factor in [least, least * 2] {
        candidates.extend(candidates_at(picture, factor));
    }
    candidates.sort_by_key(|candidate| Reverse(candidate.worth));
    let mut boards: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        let is_apart =
            boards.iter().all(|board| board.bounds.intersection(candidate.bounds).area() == 0);
        // A much smaller board is a thumbnail or a logo. A second one must be clear to count.
        let is_large =
            boards.iter().all(|board| board.bounds.area() <= candidate.bounds.area() * 3);
        if is_apart
            && is_large
            && (boards.is_empty()
                || candidate.sighting.unsure.len() * 4 <= candidate.sighting.board.size().cells())
        {
            boards.retain(|board| board.bounds.area() * 3 >= candidate.bounds.area());
            boards.push(candidate);
        }
    }
    let none = if boards.is_empty() { Error::NoBoard } else { Error::CutOff };
    boards.retain(|board| !board.is_cut_off);
    boards.sort_by_key(|board| (board.bounds.left * 2 / board.bounds.width(), board.bounds.top));
    if boards.is_empty() {
        Err(none)
    } else {
        Ok(boards.into_iter().map(|board| board.sighting).collect())
    }
}

fn candidates_at(picture: &Picture, factor: usize) -> Vec<Candidate> {
    let searched = picture.part(picture.bounds(), factor);
    let mut cells_read = 0;
    let mut candidates = Vec::new();
    for lattice in lattices(&searched) {
        let sites = Sites::survey(&searched, &lattice);
        let Some(extent) = Extent::of(&sites) else { continue };
        cells_read += extent.places().count();
        if cells_read > MAX_CELLS_READ {
            break;
        }
        candidates.extend(read_board(picture, factor, &lattice, &sites, extent));
    }
    candidates
}

fn read_board(
    picture: &Picture,
    factor: usize,
    lattice: &Lattice,
    sites: &Sites,
    extent: Extent,
) -> Option<Candidate> {
    let cells = Vec::from_iter(extent.places().map(|place| lattice.cell(place).scaled(factor)));
    let mut tiles: Vec<Tile> = cells
        .iter()
        .map(|&cell| Some(Tile::read(&Face::new(picture, cell)?)))
        .collect::<Option<_>>()?;
    let numbers = tiles.iter().filter(|tile| tile.is_sure_number()).count();
    if numbers == 0 || tiles.iter().filter(|tile| tile.is_foreign).count() > numbers {
        return None;
    }
    for (tile, place) in tiles.iter_mut().zip(extent.places()) {
        tile.is_sure &= tile.exponent > 0 || sites.get(place)?.kind != Kind::Other;
    }
    compare_colours(&mut tiles);
    let sure = tiles.iter().filter(|tile| tile.is_sure).count();
    let doubts = tiles.len() - sure;
    // A title and a score can make up two tiles, and the text around them the rest.
    if numbers * 5 < doubts * 3 || (numbers < 2 && doubts > 0) {
        return None;
    }

    let drawn = extent
        .places()
        .filter(|&place| sites.get(place).is_some_and(|site| site.kind == Kind::Drawn))
        .count();
    if has_false_row(&tiles, sites, extent) {
        return None;
    }
    let size = Size::new(extent.count[1] as usize, extent.count[0] as usize).ok()?;
    let board = Board::new(size, &Vec::from_iter(tiles.iter().map(|tile| tile.exponent))).ok()?;
    let is_size_unsure = is_size_unsure(&board, doubts, sites, extent);
    let unsure = (0..tiles.len()).filter(|&cell| is_size_unsure || !tiles[cell].is_sure).collect();
    let bounds = cells.into_iter().reduce(Rect::union)?.intersection(picture.bounds());
    let [width, height] = picture.bounds().size();
    let area = [
        bounds.left as f32 / width,
        bounds.top as f32 / height,
        bounds.size()[0] / width,
        bounds.size()[1] / height,
    ];
    Some(Candidate {
        sighting: Sighting { board, unsure, area },
        bounds,
        is_cut_off: extent.is_cut_off(sites),
        worth: (numbers * 4 + drawn * 2 + usize::from(extent.is_square()) * 4) as i32
            - doubts as i32,
    })
}

/// Whether an outer row or column is rather the text and buttons beside a board: it is not all drawn
/// cells, has no tile, and half of it cannot be read.
fn has_false_row(tiles: &[Tile], sites: &Sites, extent: Extent) -> bool {
    SIDES.iter().any(|&side| {
        let places = Vec::from_iter(extent.along(side));
        let row = || {
            extent
                .places()
                .zip(tiles)
                .filter(|(place, _)| places.contains(place))
                .map(|(_, tile)| tile)
        };
        places.iter().any(|&place| sites.get(place).is_none_or(|site| site.kind != Kind::Drawn))
            && !row().any(Tile::is_sure_number)
            && row().filter(|tile| !tile.is_sure).count() * 2 >= places.len()
    })
}

/// Where cells are not drawn, the board may end elsewhere than it seems to.
fn is_size_unsure(board: &Board, doubts: usize, sites: &Sites, extent: Extent) -> bool {
    let is_drawn = |place| sites.get(place).is_some_and(|site| site.kind == Kind::Drawn);
    // A row with no drawn cell may be the page around the board, and the doubts its words.
    let may_be_smaller = doubts > 0 && SIDES.iter().any(|&side| !extent.along(side).any(is_drawn));
    // A board's tiles may be all that shows of it.
    let shows_only_tiles =
        extent.places().zip(board.exponents()).all(|(place, &tile)| tile > 0 || !is_drawn(place));
    may_be_smaller || (!extent.is_square() && shows_only_tiles && extent.has_room_beside(sites))
}
