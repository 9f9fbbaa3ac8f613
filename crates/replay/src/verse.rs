//! 2048verse replays: `4x4-1_` and three characters a turn, or the older `replay_` and one.

use encoding_rs::WINDOWS_1252;
use tilefold_rules::{Board, Dir, Game, MAX_MOVES, Rules, Setup, Size, Spawn};

use crate::{
    error::{Error, bad_move, malformed, too_many},
    replay::Replay,
    text,
};

/// More than the longest game takes: three digits a move, of up to two bytes each, and line ends.
pub(crate) const MAX_BYTES: usize = 8 * MAX_MOVES;

const DIRS: [Dir; 4] = [Dir::Up, Dir::Down, Dir::Left, Dir::Right];
const OLD_DIRS: [Dir; 4] = [Dir::Up, Dir::Right, Dir::Down, Dir::Left];

/// The older form's digits after ASCII: 128 to 160 of code page 850.
const OLD_HIGH_DIGITS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá";

/// A time is `base + step * count` milliseconds, in one of these buckets.
const BUCKETS: [(u32, u32); 8] = [
    (0, 1),
    (256, 3),
    (1024, 12),
    (4096, 48),
    (16_384, 192),
    (65_536, 768),
    (266_734, 3072),
    (1_053_166, 12_288),
];
const UNKNOWN_TIME: u32 = 255 << 3 | 7;

/// The digits, as Latin-1 bytes.
fn digits() -> impl Iterator<Item = u8> {
    (b'0'..=b'9').chain(b'a'..=b'z').chain(b'A'..=b'Z').chain(0xc0..=0xff).chain([0xa4, 0xbe])
}

/// A move and the spawn after it. The first two turns of a file only place the start tiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Turn {
    dir: Dir,
    exponent: u8,
    x: usize,
    y: usize,
    ms: Option<u32>,
}

impl Turn {
    fn from_bits(bits: u32) -> Turn {
        let time = bits >> 10;
        let (base, step) = BUCKETS[time as usize & 7];
        Turn {
            dir: DIRS[bits as usize & 3],
            exponent: (bits >> 2 & 3) as u8 + 1,
            x: bits as usize >> 4 & 7,
            y: bits as usize >> 7 & 7,
            ms: (time != UNKNOWN_TIME).then(|| base + step * (time >> 3)),
        }
    }

    /// The time becomes the nearest that the format has.
    fn to_bits(self) -> u32 {
        let nearest = |ms: u32| {
            let candidates = BUCKETS.iter().zip(0..).map(|(&(base, step), bucket)| {
                let most = if bucket == 7 { 254 } else { 255 };
                let count = (ms.saturating_sub(base).saturating_add(step / 2) / step).min(most);
                (ms.abs_diff(base + step * count), count << 3 | bucket)
            });
            candidates.min().map_or(UNKNOWN_TIME, |(_, time)| time)
        };
        let dir = DIRS.iter().position(|&dir| dir == self.dir).unwrap_or(0);
        let low = dir | usize::from(self.exponent - 1) << 2 | self.x << 4 | self.y << 7;
        low as u32 | self.ms.map_or(UNKNOWN_TIME, nearest) << 10
    }
}

/// What a message calls the turn at `index`.
fn place(index: usize) -> String {
    if index < 2 { format!("start tile {}", index + 1) } else { format!("move {}", index - 1) }
}

fn bad_turn<T>(index: usize, why: String) -> Result<T, Error> {
    let message = format!("{} {why}", place(index));
    if index < 2 { malformed(message) } else { bad_move(index - 1, message) }
}

/// The size and the turns of the newer form.
fn split_header(text: &str) -> Option<(&str, &str)> {
    let (header, body) = text.split_once('_')?;
    let (size, mode) = header.split_once('-')?;
    (size.contains(['x', 'X']) && size.len() <= 5 && mode.len() <= 16).then_some((size, body))
}

pub(crate) fn recognises(text: &str) -> bool {
    text.starts_with("replay") || split_header(text).is_some()
}

/// `text` is `file` as Unicode. The site saves Latin-1, whose upper digits do not survive that.
pub(crate) fn read(file: &[u8], text: &str) -> Result<Replay, Error> {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        // The web's name for Latin-1.
        return read_text(&text::unquote(&WINDOWS_1252.decode(file).0));
    }
    read_text(text)
}

fn read_text(text: &str) -> Result<Replay, Error> {
    if let Some(rest) = text.strip_prefix("replay") {
        return check_length(rest, 1).and_then(|()| read_old(rest));
    }
    let (size, body) = split_header(text).ok_or(Error::Unknown)?;
    check_length(body, 3).and_then(|()| game(size.parse()?, &turns(body)?))
}

/// A turn in memory is far larger than in the file, so too many are refused before any is read.
fn check_length(body: &str, digits_per_turn: usize) -> Result<(), Error> {
    // The slack is for the header and the start tiles. The fold has the exact limit.
    if body.chars().filter(|c| !matches!(c, '\r' | '\n')).count() / digits_per_turn > MAX_MOVES + 16
    {
        return too_many("the replay's moves");
    }
    Ok(())
}

fn turns(body: &str) -> Result<Vec<Turn>, Error> {
    let mut values = [None; 256];
    digits().zip(0..).for_each(|(digit, value)| values[usize::from(digit)] = Some(value));
    let (mut turns, mut bits, mut count) = (Vec::new(), 0, 0);
    for digit in body.chars().filter(|digit| !digit.is_whitespace()) {
        let Some(value) = values.get(digit as usize).copied().flatten() else {
            return bad_turn(turns.len(), format!("has {digit:?}, which is no 2048verse digit"));
        };
        (bits, count) = (bits << 7 | value, count + 1);
        if count == 3 {
            turns.push(Turn::from_bits(bits));
            (bits, count) = (0, 0);
        }
    }
    if count > 0 {
        return Err(Error::CutOff(format!("in {}", place(turns.len()))));
    }
    Ok(turns)
}

fn read_old(text: &str) -> Result<Replay, Error> {
    let text = text.strip_prefix(['_', ':']).unwrap_or(text);
    let sized = text.split_at_checked(3).and_then(|(size, rest)| Some((size.parse().ok()?, rest)));
    let (size, body) = sized.unwrap_or((Size::STANDARD, text));
    let read = |body: &str| {
        let digits = body.chars().filter(|digit| !matches!(digit, '\r' | '\n'));
        let turns: Result<Vec<_>, _> = digits.enumerate().map(old_turn).collect();
        game(size, &turns?)
    };
    // A space is a digit here. Spaces at the end of the last line count as moves if those are legal.
    let last_line_end = body[body.trim_end().len()..].trim_start_matches(' ');
    read(&body[..body.len() - last_line_end.len()]).or_else(|_| read(body.trim_end()))
}

fn old_turn((index, digit): (usize, char)) -> Result<Turn, Error> {
    // This is `ƒ` in a file that was converted from Windows-1252 as if it were Latin-1.
    let digit = if digit == '\u{83}' { 'ƒ' } else { digit };
    let Some(n) = (' '..='~').chain(OLD_HIGH_DIGITS.chars()).position(|d| d == digit) else {
        return bad_turn(index, format!("is {digit:?}, which is no 2048verse digit"));
    };
    let exponent = 1 + (n >> 4 & 1) as u8;
    Ok(Turn { dir: OLD_DIRS[n >> 5], exponent, x: n >> 2 & 3, y: n & 3, ms: None })
}

fn game(size: Size, turns: &[Turn]) -> Result<Replay, Error> {
    let mut spawns = Vec::with_capacity(turns.len());
    for (index, &Turn { x, y, exponent, .. }) in turns.iter().enumerate() {
        if x >= size.cols() || y >= size.rows() || exponent > 2 {
            let tile = 1 << exponent;
            return bad_turn(index, format!("cannot spawn a {tile} at x {x}, y {y} on {size}"));
        }
        spawns.push(Spawn((y * size.cols() + x) as u8, exponent));
    }
    let [first, second, ref spawns @ ..] = spawns[..] else {
        return Err(Error::CutOff("before its two start tiles".into()));
    };
    if first.0 == second.0 {
        return malformed("the two start tiles are on the same cell");
    }
    let start = Board::empty(size).with(first).with(second);
    let setup = Setup::recorded(Rules::Classic, start, 0, spawns.to_vec());
    let game = Game::new(setup, turns[2..].iter().map(|turn| turn.dir).collect())?;
    Replay::new(game).with_times(turns[2..].iter().map(|turn| turn.ms).collect())
}

/// Whether the format can hold this game.
pub fn check(game: &Game) -> Result<(), Error> {
    let start = game.position_at(0);
    let tiles = start.cells.exponents().iter().filter(|exponent| **exponent > 0).count();
    if game.setup().rules.spawns_per_move() != 1 {
        return Err(Error::VerseRules);
    }
    if tiles != 2 || start.cells.top() > 2 || start.score > 0 {
        return Err(Error::VerseStart);
    }
    Ok(())
}

/// The newer form, in Latin-1, as the site's own files are.
pub fn write(replay: &Replay) -> Result<Vec<u8>, Error> {
    check(&replay.game)?;
    let game = replay.game.recorded();
    let (start, size) = (game.position_at(0), game.setup().size);
    let spawns = game.setup().recorded_spawns().unwrap_or_default();
    let tiles = start.cells.exponents().iter().zip(0..).filter(|(exponent, _)| **exponent > 0);
    let tiles: Vec<Spawn> = tiles.map(|(&exponent, cell)| Spawn(cell, exponent)).collect();
    let digits: Vec<u8> = digits().collect();
    let mut file = format!("{size}-1_").into_bytes();
    let moves = game.moves().iter().copied().zip(replay.ms.iter().copied());
    let moves = [(Dir::Up, None); 2].into_iter().chain(moves);
    for (&Spawn(cell, exponent), (dir, ms)) in tiles.iter().chain(spawns).zip(moves) {
        let (x, y) = (usize::from(cell) % size.cols(), usize::from(cell) / size.cols());
        let bits = Turn { dir, exponent, x, y, ms }.to_bits();
        file.extend([14, 7, 0].map(|shift| digits[(bits >> shift) as usize & 127]));
    }
    Ok(file)
}
