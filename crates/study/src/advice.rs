//! A hint for one board.

use serde::Serialize;
use tilefold_coach::{Endgame, Hint, Unsolvable, Wait};
use tilefold_protocol::{Code, Reason, Refusal};
use tilefold_rules::{Board, Rules};

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BoardHint {
    #[serde(flatten)]
    hint: Hint,
    /// The board that the advice is for, since the player may have moved on meanwhile.
    cells: String,
}

/// With no `held` cells, the coach chooses which tiles to hold.
pub fn advise(
    rules: Rules,
    board: &Board,
    held: &[usize],
    wait: Wait,
) -> Result<BoardHint, Refusal> {
    let hint = if held.is_empty() {
        let hint = tilefold_coach::hint(rules, board, wait);
        hint.map_err(|why| Code::Over.because(why).with(Reason::GameOver))?
    } else {
        let endgame = Endgame::with_held(rules, board, held);
        endgame.and_then(|endgame| endgame.hint(wait)).map_err(unsolvable)?
    };
    Ok(BoardHint { hint, cells: board.to_string() })
}

fn unsolvable(why: Unsolvable) -> Refusal {
    match why {
        Unsolvable::Over => Code::Over.because(why).with(Reason::GameOver),
        Unsolvable::TooLarge | Unsolvable::NoMemory => {
            Code::TooLarge.because(why).with(Reason::TooLargeToSolve)
        }
        _ => Code::BadRequest.because(why).with(Reason::BadHeld),
    }
}
