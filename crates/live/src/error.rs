//! Refusals that many requests share.

use tilefold_protocol::{Code, Id, Reason, Refusal};
use tilefold_rules::{Game, Position};

pub type Result<T> = std::result::Result<T, Refusal>;

pub fn not_found(id: Id) -> Refusal {
    Code::NotFound.because(format!("there is no game {id}")).with(Reason::NoGame)
}

pub fn game_deleted(id: Id) -> Refusal {
    Code::NotFound.because(format!("game {id} was deleted")).with(Reason::GameDeleted)
}

pub fn taken_over() -> Refusal {
    Code::TakenOver.because("this game is now being played somewhere else").with(Reason::TakenOver)
}

pub fn no_such_move(number: usize, moves: usize) -> Refusal {
    let message = format!("there is no move {number}: the game has {moves} moves");
    Code::BadRequest.because(message).with(Reason::NoSuchMove { number, moves })
}

pub fn position_at(game: &Game, ply: usize) -> Result<Position> {
    if ply > game.ply() {
        return Err(no_such_move(ply, game.ply()));
    }
    Ok(game.position_at(ply))
}
