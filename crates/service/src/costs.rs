//! What stored things count for in their player's quota. It is the same in every store.

const BYTES_PER_GAME: u64 = 1024;
pub const BYTES_PER_MOVE: u64 = 4;

/// A drill, a puzzle, or a race that the player has hosted or entered.
pub const BYTES_PER_PLAYER_RECORD: u64 = 512;

/// One that was removed is remembered, so that no backup brings it back.
pub const BYTES_PER_REMOVAL: u64 = 64;

/// A game's records count with their own size, on top of this.
pub fn game_bytes(moves: usize) -> u64 {
    BYTES_PER_GAME + moves as u64 * BYTES_PER_MOVE
}
