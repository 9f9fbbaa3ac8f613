//! What the coach says of one board, or of a lost game.

use serde::Serialize;
use tilefold_coach::{Endgame, Goal, Habit, Hint, Over, ShownLines, Unsolvable, Wait};
use tilefold_protocol::{Code, DrillGoal, DrillPosition, NewLines, Reason, Refusal};
use tilefold_rules::{Board, Game, Rules};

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
        tilefold_coach::hint(rules, board, wait).map_err(over)?
    } else {
        let endgame = Endgame::with_held(rules, board, held);
        endgame.and_then(|endgame| endgame.hint(wait)).map_err(unsolvable)?
    };
    Ok(BoardHint { hint, cells: board.to_string() })
}

/// A hint by the drill's own goal.
pub fn advise_in_drill(position: &DrillPosition, wait: Wait) -> Result<BoardHint, Refusal> {
    let (checked, board) = (position.drill.clone().check()?, position.board()?);
    let rules = checked.drill().rules;
    let goal = match checked.drill().goal {
        DrillGoal::Held(ref held) => return advise(rules, &board, held, wait),
        DrillGoal::Tile(tile) => Goal::Tile { tile },
        // The drill asks for one more move to be left.
        DrillGoal::Moves(moves) => {
            let left = moves.saturating_sub(position.ply) + 1;
            Goal::Survive { horizon: left.try_into().unwrap_or(u8::MAX) }
        }
    };
    let hint = tilefold_coach::hint_towards(rules, &board, goal, wait).map_err(over)?;
    Ok(BoardHint { hint, cells: board.to_string() })
}

pub fn lines(new: &NewLines, wait: Wait) -> Result<ShownLines, Refusal> {
    let board = new.board()?;
    if new.rules.is_over(&board) {
        return Err(over(Over));
    }
    let best = new.best.map_or_else(|| tilefold_coach::best_move(new.rules, &board, wait), Ok);
    let lines = tilefold_coach::lines(new.rules, &board, new.dir, best.map_err(over)?);
    lines.ok_or_else(|| Code::BadRequest.because("dir and best must each move a tile"))
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameHabit {
    /// `None` unless the game is lost, and shows a habit.
    habit: Option<Habit>,
}

pub fn habit(game: &Game) -> GameHabit {
    GameHabit { habit: tilefold_coach::habit(game) }
}

fn over(why: Over) -> Refusal {
    Code::Over.because(why).with(Reason::GameOver)
}

fn unsolvable(why: Unsolvable) -> Refusal {
    match why {
        Unsolvable::Over => over(Over),
        Unsolvable::TooLarge | Unsolvable::NoMemory => {
            Code::TooLarge.because(why).with(Reason::TooLargeToSolve)
        }
        _ => Code::BadRequest.because(why).with(Reason::BadHeld),
    }
}
