//! Holds the coach's numbers against games that the bot plays out, and prints Markdown tables.
//!
//! `check chances|grades|reasons|analysis [REPLAY]` looks at a replay file, or else at games of weak
//! players. `BENCH_SIZE` is their board, and `BENCH_SAMPLES` the moves for each row.
//! `check endgame` solves ten free cells, and `check fit` prints the weights for `estimate.rs`.

use std::{env, error::Error, fs, ops::ControlFlow, time::Instant};

use rand_pcg::{Pcg64, rand_core::Rng};
use rayon::prelude::*;
use tilefold_coach::*;
use tilefold_rules::*;

/// The lower edges of the bands of chances.
const BANDS: [f64; 6] = [0.0, 0.2, 0.4, 0.6, 0.8, 0.95];

/// Two moves are played out this often at a time, until they clearly differ or have had `MOST_GAMES`.
const ROUND: u64 = 16;
const MOST_GAMES: u64 = 160;

/// A move in a game, and the board before it.
type Played = (Board, Dir);

fn main() -> Result<(), Box<dyn Error>> {
    let size = env::var("BENCH_SIZE").map_or(Ok(Size::STANDARD), |size| size.parse())?;
    let samples = env::var("BENCH_SAMPLES").ok().map(|count| count.parse()).transpose()?;
    let (section, file) = (env::args().nth(1).unwrap_or_default(), env::args().nth(2));
    let game = match &file {
        Some(path) => Some(tilefold_replay::read(&fs::read(path)?)?.game),
        None => None,
    };
    let name = if file.is_some() { "the replay".into() } else { format!("weak play on {size}") };
    let games = || game.map_or_else(|| weak_games(size), |game| vec![game]);
    match &*section {
        "chances" => chances(&name, &games(), samples.unwrap_or(400)),
        "grades" => grades(&name, &games(), samples.unwrap_or(60)),
        "reasons" => reasons(&games(), samples.unwrap_or(25)),
        "analysis" => analysis(&name, &games()),
        "endgame" => endgame()?,
        "fit" => {
            println!("{:.3?}", fit_estimates(size, samples.unwrap_or(10_000)).ok_or("no network")?)
        }
        _ => {
            return Err("name a section: chances, grades, reasons, analysis, endgame or fit".into());
        }
    }
    Ok(())
}

/// The network without search, which makes 0, 2 or 12 moves in 100 at random. The estimates were
/// fitted to other seeds.
fn weak_games(size: Size) -> Vec<Game> {
    let game = |seed: u64| {
        let setup = Setup::seeded(Rules::Classic, size, Seed(1_000_000 + seed));
        let (mut game, mut dice) = (Game::new(setup, vec![]).unwrap(), Pcg64::new(seed.into(), 0));
        while let Ok(advice) = advise(Rules::Classic, &game.position().cells, 1) {
            let is_careless = dice.next_u32() % 100 < [0, 2, 2, 12, 12][seed as usize % 5];
            let _ = game.play(if is_careless {
                Dir::from_bits(dice.next_u32() as u8)
            } else {
                advice.best
            });
        }
        game
    };
    (0..200).map(game).collect()
}

/// The last 300 moves of each game, or all of a single one, in a fixed random order.
fn moves(games: &[Game]) -> Vec<Played> {
    let (mut dice, mut moves) = (Pcg64::new(7, 0), Vec::new());
    for game in games {
        let first = if games.len() > 1 { game.ply().saturating_sub(300) } else { 0 };
        let mut board = game.position_at(first).cells;
        for (after, step) in game.walk(first) {
            moves.push((dice.next_u64(), (std::mem::replace(&mut board, after.cells), step.dir)));
        }
    }
    moves.sort_by_key(|&(order, _)| order);
    moves.into_iter().map(|(_, played)| played).collect()
}

/// The hint, and its tile.
fn ask(board: &Board) -> Option<(Hint, u64)> {
    let hint =
        hint(Rules::Classic, board, Wait::Solved(&mut |_| ControlFlow::Continue(()))).ok()?;
    let Goal::Tile { tile } = hint.goal else { return None };
    Some((hint, tile))
}

/// Whether the bot makes the tile after this move.
fn makes((board, dir): Played, tile: u64, seed: u64) -> bool {
    let seeded = Setup::seeded(Rules::Classic, board.size(), Seed(1 << 40 | seed));
    let mut game = Game::new(Setup { start: Some(board), ..seeded }, vec![dir]).unwrap();
    while !is_made(&board, &game.position().cells, tile) {
        let Ok(advice) = advise(Rules::Classic, &game.position().cells, DEFAULT_DEPTH) else {
            return false;
        };
        game.play(advice.best).unwrap();
    }
    true
}

fn chances(name: &str, games: &[Game], samples: usize) {
    let mut bands = BANDS.map(|_| Vec::new());
    for (board, _) in moves(games).into_iter().take(25 * samples) {
        let Some((hint, tile)) = ask(&board) else { continue };
        for (&dir, outlook) in hint.moves.iter().filter(|(_, outlook)| !outlook.exact) {
            let chance = outlook.chance.unwrap();
            bands[BANDS.partition_point(|&edge| edge <= chance) - 1].push((
                (board, dir),
                tile,
                chance,
            ));
        }
    }
    println!("\n| Estimates in {name} | Moves | Mean estimate | Rollouts |\n|---|---|---|---|");
    for (edge, band) in BANDS.iter().zip(&mut bands).filter(|(_, band)| !band.is_empty()) {
        band.truncate(samples);
        let each =
            || (0..samples).into_par_iter().map(|seed| (seed as u64, band[seed % band.len()]));
        let made = each().filter(|&(seed, (played, tile, _))| makes(played, tile, seed)).count();
        let share = made as f64 / samples as f64;
        println!(
            "| From {:.0}% | {} | {:.1}% | {:.1}% ± {:.1} |",
            100.0 * edge,
            band.len(),
            100.0 * each().map(|(_, (.., chance))| chance).sum::<f64>() / samples as f64,
            100.0 * share,
            100.0 * (share * (1.0 - share) / samples as f64).sqrt()
        );
    }
}

/// The points by which the first move makes the tile more often than the second.
fn lead(better: Played, worse: Played, tile: u64) -> f64 {
    let (mut games, mut lead, mut split) = (0, 0.0_f64, 0.0_f64);
    while games < MOST_GAMES && lead.abs() <= 2.5 * split.sqrt() {
        for seed in games..games + ROUND {
            let [a, b] = [better, worse].map(|played| f64::from(makes(played, tile, seed)));
            (lead, split) = (lead + a - b, split + (a - b).abs());
        }
        games += ROUND;
    }
    100.0 * lead / games as f64
}

fn grades(name: &str, games: &[Game], samples: usize) {
    let poor = |(board, dir): Played| {
        let (hint, tile) = ask(&board)?;
        let Outlook { grade, cost, .. } = hint.moves[&dir];
        (grade >= Grade::Mistake).then_some(((board, hint.advice.best), (board, dir), tile, cost))
    };
    let poor = Vec::from_iter(moves(games).into_iter().filter_map(poor).take(samples));
    let leads: Vec<f64> =
        poor.par_iter().map(|&(best, own, tile, _)| lead(best, own, tile)).collect();
    for (((board, best), (_, dir), tile, cost), lead) in
        poor.iter().zip(&leads).filter(|it| *it.1 <= 0.0)
    {
        eprintln!("{board}, for {tile}: {dir} costs {cost}, but {best} leads by {lead:.1} points");
    }
    let count = poor.len().max(1) as f64;
    println!(
        "\n| Mistakes and blunders in | Moves | Do worse in rollouts | Mean cost | Mean loss in rollouts |"
    );
    println!(
        "|---|---|---|---|---|\n| {name} | {} | {} | {:.0} points | {:.0} points |",
        poor.len(),
        leads.iter().filter(|&&lead| lead > 0.0).count(),
        100.0 * poor.iter().map(|it| it.3).sum::<f64>() / count,
        leads.iter().sum::<f64>() / count
    );
}

/// For a person to read. Two positions in three have a move that is worse than good.
fn reasons(games: &[Game], samples: usize) {
    let mut shown = 0;
    for (board, played) in moves(games) {
        let Some((hint, tile)) = ask(&board) else { continue };
        if shown == samples {
            return;
        }
        if shown % 3 > 0 && hint.moves[&played].grade <= Grade::Good {
            continue;
        }
        shown += 1;
        let rows = board.to_string().into_bytes();
        let rows = Vec::from_iter(rows.chunks(board.size().cols()).map(String::from_utf8_lossy));
        println!("{}, for {tile}, played {played}", rows.join(" "));
        for (dir, Outlook { chance, why, .. }) in hint.moves {
            let why = why.map(|why| why.sentence(board.size()).to_string()).unwrap_or_default();
            let mark = if dir == hint.advice.best { '*' } else { ' ' };
            println!(" {mark}{dir} {:.0}% {why}", 100.0 * chance.unwrap());
        }
    }
}

/// Run it with `RAYON_NUM_THREADS=1`, so that the time is that of one core.
fn analysis(name: &str, games: &[Game]) {
    let (game, started) = (&games[0], Instant::now());
    let mut in_view = None;
    let progress = |_, graded: &[Graded]| {
        in_view = in_view.or((!graded.is_empty()).then(|| started.elapsed()));
        ControlFlow::Continue(())
    };
    let analysis = analyse(game, Effort::Full, Some(game.ply() / 2), progress).unwrap();
    println!(
        "\n| Analysing | Moves | The stretch in view | All | Mistakes and blunders |\n|---|---|---|---|---|"
    );
    println!(
        "| {name} | {} | {:.2?} | {:.1?} | {} |",
        game.ply(),
        in_view.unwrap_or_default(),
        started.elapsed(),
        analysis.moves.iter().filter(|graded| graded.grade >= Grade::Mistake).count()
    );
}

fn endgame() -> Result<(), Box<dyn Error>> {
    let (board, started) = (Board::parse(Size::STANDARD, "edcb9a0000000011")?, Instant::now());
    let mut boards = 0;
    Endgame::new(Rules::Classic, &board, 512)?.chances(Wait::Solved(&mut |progress| {
        boards = progress.found;
        ControlFlow::Continue(())
    }))?;
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("?").trim();
    println!("\n| Ten free cells | Boards | Takes | Memory |\n|---|---|---|---|");
    println!("| `{board}` | {boards} | {:.0?} | {peak} |", started.elapsed());
    Ok(())
}
