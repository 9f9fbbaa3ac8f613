//! An analysis's mistakes, as candidates for puzzles.

use tilefold_coach::{Analysis, Goal, Graded, NoPuzzle};
use tilefold_protocol::{ChanceOf, Mistake, WhyNoPuzzle};
use tilefold_rules::Game;

pub fn why_no_puzzle(analysis: &Analysis) -> Option<WhyNoPuzzle> {
    Some(match analysis.no_puzzle? {
        NoPuzzle::NoMistakes => WhyNoPuzzle::NoMistakes,
        NoPuzzle::NoClearAnswer => WhyNoPuzzle::NoClearAnswer,
        NoPuzzle::Guess => WhyNoPuzzle::Guess,
    })
}

/// Those with one clear answer.
pub fn mistakes(game: &Game, analysis: &Analysis) -> Vec<Mistake> {
    let mistake = |graded: &Graded| {
        let Graded { cost, lead, exact, .. } = *graded;
        let goal = match graded.goal {
            Goal::Tile { tile } => ChanceOf::Tile { tile },
            Goal::Survive { horizon } => ChanceOf::Survive { horizon },
            Goal::Guess => return None,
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
            chances: graded.chances.clone(),
            costs: graded.costs.clone(),
            expected: graded.expected.clone(),
            goal,
            exact,
        })
    };
    let poor = analysis.moves.iter().filter(|graded| graded.makes_a_puzzle());
    poor.filter_map(mistake).collect()
}
