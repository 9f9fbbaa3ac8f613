//! Which tile a cell holds, and whether that is sure.

use crate::{
    Colour,
    ink::{Face, Writing},
    network::{NO_TILE, TRAINED},
    picture::{difference, median},
};

/// The network's chance from which a reading is sure.
const SURE: f32 = 0.97;
/// A second reading with this chance puts the first in doubt.
const RIVAL: f32 = 0.8;
/// Under this chance, writing is taken for words over an empty cell.
const POSSIBLE: f32 = 0.03;
/// How much less likely a tile is than the one of half its value, before anything is read.
const RARITY: f32 = 0.8;
/// Two cells whose backgrounds differ by no more are of one colour.
const SAME_COLOUR: u8 = 4;
/// How far a neighbour's glow may tint an empty cell.
const EMPTY_TINT: u8 = 14;

#[derive(Debug, Clone)]
pub(crate) struct Tile {
    pub exponent: u8,
    pub is_sure: bool,
    /// The cell plainly holds writing of its own that is no tile.
    pub is_foreign: bool,
    background: Colour,
    /// For each exponent, the best chance that any of the cell's writings gives it.
    chances: [f32; NO_TILE],
}

impl Tile {
    pub fn read(face: &Face) -> Tile {
        let background = face.background;
        let mut tile = Tile {
            exponent: 0,
            is_sure: true,
            is_foreign: false,
            background,
            chances: [0.0; NO_TILE],
        };
        if face.is_empty() {
            return tile;
        }
        let mut sure = Vec::new();
        for Writing { input, is_covered, is_centred, .. } in face.writings() {
            let chances = TRAINED.chances(input);
            let weight = if is_centred { 1.0 } else { 0.3 };
            for (exponent, best) in tile.chances.iter_mut().enumerate() {
                *best = best.max(chances[exponent] * weight);
            }
            if is_centred && !is_covered {
                sure.extend((0..NO_TILE).filter(|&exponent| chances[exponent] >= SURE));
                tile.is_foreign |= chances[NO_TILE] >= SURE;
            }
        }
        tile.chances[0] = tile.chances[0].max(POSSIBLE);
        tile.exponent =
            sure.first().map_or_else(|| likeliest(tile.chances), |&exponent| exponent as u8);
        tile.is_sure =
            !sure.is_empty() && tile.chances.iter().filter(|&&chance| chance >= RIVAL).count() == 1;
        tile.is_foreign &= sure.is_empty();
        tile
    }

    pub fn is_sure_number(&self) -> bool {
        self.is_sure && self.exponent > 0
    }
}

fn likeliest(chances: [f32; NO_TILE]) -> u8 {
    (0..NO_TILE).max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap_or(0) as u8
}

/// Uses the colours of one board's cells on each other. Colour never makes a cell sure.
pub(crate) fn compare_colours(tiles: &mut [Tile]) {
    // An empty cell in a colour of its own may be a tile whose digits are too faint, or hidden.
    let is_empty = |tile: &Tile| tile.is_sure && tile.exponent == 0;
    let usual = median(tiles.iter().filter(|tile| is_empty(tile)).map(|tile| tile.background));
    let odd = tiles
        .iter()
        .filter(|tile| is_empty(tile) && difference(tile.background, usual) > EMPTY_TINT)
        .count();
    let is_split = odd * 2 >= tiles.iter().filter(|tile| is_empty(tile)).count();
    for tile in tiles.iter_mut().filter(|tile| is_empty(tile)) {
        tile.is_sure = !is_split && difference(tile.background, usual) <= EMPTY_TINT;
    }

    let known = Vec::from_iter(
        tiles.iter().filter(|tile| tile.is_sure).map(|tile| (tile.exponent, tile.background)),
    );
    for tile in tiles.iter_mut().filter(|tile| !tile.is_sure) {
        let weighed = std::array::from_fn(|exponent| {
            let alike = known.iter().filter(|known| usize::from(known.0) == exponent);
            let weight = match alike.map(|known| difference(known.1, tile.background)).min() {
                Some(..=SAME_COLOUR) => 30.0,
                // A board under a veil is mostly a full one.
                None if exponent == 0 => 0.03,
                Some(..=EMPTY_TINT) | None => 1.0,
                Some(_) => 0.01,
            };
            (tile.chances[exponent] + 0.002) * weight * RARITY.powi(exponent as i32)
        });
        tile.exponent = likeliest(weighed);
    }
}
