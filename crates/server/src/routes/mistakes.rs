//! An analysis's mistakes, as candidates for puzzles.

use tilefold_coach::{Goal, Grade, Review, Reviewed};
use tilefold_protocol::{ChanceOf, Mistake};
use tilefold_rules::Game;

/// Leaves out those that the coach only guesses at.
pub fn mistakes(game: &Game, review: &Review) -> Vec<Mistake> {
    let mistake = |reviewed: &Reviewed| {
        let Reviewed { ref graded, cost, lead, exact, .. } = *reviewed;
        let goal = match reviewed.goal {
            Goal::Tile { tile } => ChanceOf::Tile { tile },
            Goal::Survive { horizon } => ChanceOf::Survive { horizon },
            _ => return None,
        };
        Some(Mistake {
            ply: graded.ply,
            cells: game.position_at(graded.ply - 1).cells.to_string(),
            size: game.setup().size,
            rules: game.setup().rules,
            played: graded.played,
            best: graded.best,
            cost,
            lead,
            chances: reviewed.chances.clone(),
            costs: reviewed.costs.clone(),
            goal,
            exact,
        })
    };
    let poor = review.moves.iter().filter(|reviewed| reviewed.graded.grade >= Grade::Mistake);
    poor.filter_map(mistake).collect()
}
