//! `hint` and `solve`.

use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use serde_json::json;
use tilefold_coach::{Endgame, Goal, Grade, Method, Over, Progress, Wait};
use tilefold_rules::Dir;

use crate::{
    args::BoardChoice,
    boards::read_board,
    terminal::{self, say, say_json},
};

pub fn describe(method: Method) -> &'static str {
    match method {
        Method::Exact => "solved exactly",
        Method::Network => "by the trained network",
        Method::Search => "by a general search",
    }
}

/// Does `work`, and shows how far the solver has got if it has to wait for a table.
pub fn solving<T>(work: impl FnOnce(Wait) -> T) -> T {
    let mut bar: Option<ProgressBar> = None;
    work(Wait::Solved(&mut |Progress { found, valued }| {
        terminal::advance(
            bar.get_or_insert_with(|| terminal::progress("boards", found)),
            valued,
            found,
        );
        ControlFlow::Continue(())
    }))
}

fn named(dir: Dir) -> String {
    format!("{dir} ({dir:?})")
}

pub fn hint(choice: &BoardChoice, json: bool) -> Result<()> {
    let board = read_board(&choice.cells, choice.size)?;
    let hint = solving(|wait| tilefold_coach::hint(choice.rules, &board, wait))?;
    if json {
        return Ok(say_json(&hint)?);
    }
    let method = if hint.exact { Method::Exact } else { hint.advice.method };
    let expected = hint.advice.expected.map(|points| format!(", {points:.1} points still to come"));
    say(format_args!(
        "{}, {}{}",
        named(hint.advice.best),
        describe(method),
        expected.unwrap_or_default()
    ))?;
    say(hint.why.sentence(board.size()))?;
    match hint.goal {
        Goal::Guess => return Ok(say("on a board like this one, that is only a guess")?),
        _ if hint.close => return Ok(say("the moves hardly differ")?),
        _ if hint.advice.expected.is_some() => say("points still to come:")?,
        Goal::Tile { tile } if hint.exact => {
            say(format_args!("chance of making {tile}, with the large tiles held:"))?
        }
        Goal::Tile { tile } => say(format_args!("estimated chance of making {tile}:"))?,
        Goal::Survive { horizon } => {
            say(format_args!("estimated chance of surviving {horizon} moves:"))?
        }
    }
    for (&dir, outlook) in &hint.moves {
        let estimate = if hint.exact && !outlook.exact { ", an estimate" } else { "" };
        let why = outlook.why.filter(|_| outlook.grade > Grade::Good);
        let why = why.map(|why| format!("  {}", why.sentence(board.size()))).unwrap_or_default();
        match (outlook.expected, outlook.chance) {
            (Some(points), _) => say(format_args!("  {dir} {points:>7.1}{why}"))?,
            (_, Some(chance)) => say_chance(dir, chance, &format!("{estimate}{why}"))?,
            _ => {}
        }
    }
    Ok(())
}

fn say_chance(dir: Dir, chance: f64, remark: &str) -> std::io::Result<()> {
    say(format_args!("  {dir} {:>5.1}%{remark}", 100.0 * chance))
}

pub fn solve(choice: &BoardChoice, hold: u64, json: bool) -> Result<()> {
    let board = read_board(&choice.cells, choice.size)?;
    ensure!(!choice.rules.is_over(&board), Over);
    let endgame = Endgame::new(choice.rules, &board, hold)?;
    let mut chances = solving(|wait| endgame.chances(wait))?;
    chances.values_mut().for_each(|chance| *chance = (*chance * 1e4).round() / 1e4);
    let (&best, _) = chances.iter().min_by(|a, b| b.1.total_cmp(a.1)).ok_or(Over)?;
    if json {
        return Ok(say_json(&json!({"best": best, "chances": chances}))?);
    }
    let (goal, free) = (endgame.goal(), endgame.free_cells());
    say(format_args!("{}; chance of making {goal} in {free} free cells:", named(best)))?;
    Ok(chances.into_iter().try_for_each(|(dir, chance)| say_chance(dir, chance, ""))?)
}
