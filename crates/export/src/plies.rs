//! Checks the plies that an export asks for against the game's length.

use std::ops::RangeInclusive;

use tilefold_protocol::{Code, ExportOptions, Reason, Refusal};

/// `asked`, if a game of `moves` moves has that ply.
pub fn ply(name: &str, asked: usize, moves: usize) -> Result<usize, Refusal> {
    if asked <= moves {
        return Ok(asked);
    }
    Err(Code::BadRequest
        .because(format!("{name} is {asked}, but the game has {moves} moves"))
        .with(Reason::NoSuchMove { number: asked, moves }))
}

pub fn range(options: &ExportOptions, moves: usize) -> Result<RangeInclusive<usize>, Refusal> {
    let from = ply("from", options.from.unwrap_or(0), moves)?;
    let to = ply("to", options.to.unwrap_or(moves), moves)?;
    if from > to {
        return Err(Code::BadRequest.because("from must not come after to").with(Reason::BadRange));
    }
    Ok(from..=to)
}
