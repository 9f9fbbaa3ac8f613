//! A game or a race in a few words and one picture, for a link's preview and for the clipboard.
//! It says only what is in the [`GameInfo`] or [`RaceInfo`] that its viewer was given.

use std::io::{self, Write};

use tilefold_protocol::{GameInfo, Goal, Origin, RaceInfo, RaceRow, RaceState, Refusal, Theme};
use tilefold_rules::{Board, Name, Rules, Size};

use crate::draw::{Card, can_draw, thousands};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    /// From a tag such as `zh-CN`, or a list that starts with one.
    pub fn of(tag: &str) -> Language {
        if tag.starts_with("zh") { Language::Chinese } else { Language::English }
    }

    /// English, if this computer has no font for the language.
    #[must_use]
    pub fn drawable(self) -> Language {
        if can_draw(&self.pick("", "得分")) { self } else { Language::English }
    }

    fn pick(self, english: impl Into<String>, chinese: impl Into<String>) -> String {
        if self == Language::Chinese { chinese.into() } else { english.into() }
    }

    fn kind(self, rules: Rules, size: Size) -> String {
        let rules = match rules {
            Rules::Classic => self.pick("Classic", "经典"),
            Rules::Sprint => self.pick("Sprint", "冲刺"),
            Rules::Double => self.pick("Double", "双倍"),
        };
        format!("{rules} {}×{}", size.rows(), size.cols())
    }

    fn points(self, score: u64) -> String {
        let score = thousands(score);
        self.pick(format!("{score} points"), format!("{score} 分"))
    }

    fn player(self, name: &Name, bot: bool) -> Option<String> {
        let name = Some(name.to_string()).filter(|name| !name.trim().is_empty());
        if bot { Some(self.pick("Bot", "机器人")) } else { name }
    }
}

pub struct Summary {
    pub title: String,
    pub description: String,
    card: Card,
}

impl Summary {
    /// Of the position in `game`, which has `moves` moves in all.
    pub fn of_game(game: &GameInfo, moves: usize, words: Language) -> Result<Summary, Refusal> {
        let position = &game.position;
        let board = Board::parse(game.size, &position.cells)?;
        let kind = words.kind(game.rules, game.size);
        let player = words.player(&game.name, game.origin == Origin::Bot);
        let top = (1u64 << board.top()).to_string();
        let mut rows = vec![(words.pick("Top tile", "最大方块"), top)];
        let [ply, all] = [position.ply, moves].map(|number| thousands(number as u64));
        // The time and the aids are those of the whole game.
        if position.ply < moves {
            rows.push((words.pick("Move", "步数"), format!("{ply} / {all}")));
        } else {
            rows.push((words.pick("Moves", "步数"), all));
            if game.time >= 1000 {
                rows.push((words.pick("Time", "用时"), clock(game.time / 1000)));
            }
            if game.undos + game.hints > 0 {
                let aids = format!("{} / {}", thousands(game.undos), thousands(game.hints));
                rows.push((words.pick("Undos / hints", "撤销 / 提示"), aids));
            }
        }
        let points = words.points(position.score);
        let title = player.iter().fold(points, |points, player| format!("{player} · {points}"));
        let description = describe(&kind, &rows);
        let mut card = match player {
            Some(player) => Card::new(board, player, kind),
            None => Card::new(board, kind, String::new()),
        };
        (card.figure, card.rows) = (thousands(position.score), rows);
        Ok(Summary { title, description, card })
    }

    /// With the leader's board, or an empty one while the race hides its boards.
    pub fn of_race(race: &RaceInfo, words: Language) -> Result<Summary, Refusal> {
        let leader = race.standings.first();
        let cells = leader.and_then(|row| row.cells.as_ref());
        let board = cells.map_or(Ok(Board::empty(race.size)), |it| Board::parse(race.size, it))?;
        let title = match race.date {
            Some(day) => words.pick(format!("Daily {day}"), format!("每日一局 {day}")),
            None if race.title.trim().is_empty() => words.pick("Race", "比赛"),
            None => race.title.clone(),
        };
        let goal = match race.goal {
            Some(Goal::Tile(tile)) => {
                words.pick(format!("First to {tile}"), format!("先合成 {tile}"))
            }
            Some(Goal::Seconds(seconds)) => {
                let time = clock(seconds);
                words.pick(format!("Most points in {time}"), format!("{time} 内得分最高"))
            }
            None => words.pick("Most points", "得分最高"),
        };
        let name =
            |name, bot| words.player(name, bot).unwrap_or(words.pick("Anonymous", "匿名玩家"));
        let to_beat = race.to_beat.iter().map(|game| {
            let name = name(&game.name, false);
            (words.pick(format!("To beat: {name}"), format!("挑战 {name}")), game.score)
        });
        let standings = race.standings.iter().filter(|row| !row.challenger).map(
            |RaceRow { rank, name: who, bot, score, .. }| {
                (format!("{rank}. {}", name(who, bot.is_some())), *score)
            },
        );
        let scores: Vec<_> = to_beat.chain(standings).take(Card::ROWS).collect();
        let subtitle = format!("{} · {goal}", words.kind(race.rules, race.size));
        let mut card = Card::new(board, title.clone(), subtitle);
        card.figure = match scores.first() {
            Some(&(_, score)) if score > 0 => thousands(score),
            _ if race.state == RaceState::Finished => words.pick("Finished", "已结束"),
            _ => words.pick("Join in", "来比一局"),
        };
        card.rows = scores.into_iter().map(|(who, score)| (who, thousands(score))).collect();
        Ok(Summary { title, description: describe(&card.subtitle, &card.rows), card })
    }

    pub fn write_png(&self, theme: Theme, out: &mut dyn Write) -> io::Result<()> {
        self.card.write_png(theme, out)
    }
}

fn describe(start: &str, rows: &[(String, String)]) -> String {
    rows.iter().fold(start.into(), |text, (label, value)| format!("{text} · {label} {value}"))
}

fn clock(seconds: u64) -> String {
    match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    }
}
