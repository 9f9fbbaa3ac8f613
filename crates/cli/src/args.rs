//! The command line. Its doc comments are the help and the manual page.

use std::{net::SocketAddr, ops::RangeInclusive, path::PathBuf};

use clap::{Parser, Subcommand, value_parser};
use tilefold_client::PACES;
use tilefold_coach::MAX_DEPTH;
use tilefold_protocol::{Id, Measure};
use tilefold_rules::{Rules, Seed, Size};
use url::Url;

/// 2048 that never loses a game, and lets you watch, rewind and share each one.
#[derive(Parser)]
#[command(name = "tilefold", version)]
pub struct Args {
    /// The data folder [default: the platform's data folder]
    #[arg(long, global = true, env = "TILEFOLD_DATA", value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Make no automatic backups in the data folder
    #[arg(long, global = true, env = "TILEFOLD_NO_AUTO_BACKUPS", value_parser = clap::builder::FalseyValueParser::new())]
    pub no_auto_backups: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve the page, the API and live games
    Serve(Serve),
    /// Print the board of a replay, or the board in a screenshot
    Show {
        file: PathBuf,
        /// After this many moves, rather than at the end
        #[arg(long, value_name = "PLY")]
        at: Option<usize>,
        /// Print the position as JSON
        #[arg(long)]
        json: bool,
    },
    /// Fold each replay, and fail if any is not a legal game
    Verify {
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Write a replay in another format
    Convert {
        /// Any replay; its format is told by its content
        #[arg(value_name = "IN")]
        input: PathBuf,
        #[command(flatten)]
        output: Output,
    },
    /// List my games
    List {
        /// Print a line of JSON for each game
        #[arg(long)]
        json: bool,
    },
    /// Add replays to my games
    Import {
        /// A folder or a .zip stands for all the files in it and below it
        #[arg(required = true, value_name = "FILE_OR_DIR")]
        files: Vec<PathBuf>,
    },
    /// Write a game of the library to a file
    Export {
        id: String,
        #[command(flatten)]
        output: Output,
    },
    /// Show a live game or a race in the terminal
    Watch {
        /// A watch link, a link that follows a player, or a link to a race
        url: String,
    },
    /// Print the best move for a board
    Hint {
        #[command(flatten)]
        board: BoardChoice,
        /// Print the advice as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print each move's exact chance of doubling a large tile, while the large tiles stay put
    Solve {
        #[command(flatten)]
        board: BoardChoice,
        /// Hold the tiles of this value or more; the smallest of them is to be doubled
        #[arg(long, value_name = "TILE")]
        hold: u64,
        /// Print the chances as JSON
        #[arg(long)]
        json: bool,
    },
    /// Grade each move of a game
    #[command(alias = "analyse")]
    Analyze {
        /// Replay files, folders of them, or the ids of games in the library
        #[arg(value_name = "FILE_OR_ID", required = true)]
        files: Vec<PathBuf>,
        /// Print each analysis as a line of JSON
        #[arg(long)]
        json: bool,
    },
    /// Let the coach play
    Bot(Bot),
    /// Write every game, and the local key, to one file; the server may be running
    Backup {
        file: PathBuf,
        /// Overwrite the file if it exists
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        store: StoreChoice,
    },
    /// Give the data folder a new local key, so that the old one opens nothing
    ReplaceKey,
    /// Bring back the games of a backup, and join its key to this machine's
    Restore {
        file: PathBuf,
        /// Take only the games, as from a friend: the backup's key gains nothing here
        #[arg(long)]
        games_only: bool,
        #[command(flatten)]
        store: StoreChoice,
    },
    /// Refold every game, and fail if any is damaged or was lost
    Check {
        /// Take note of what a repair could not bring back, so that it is not reported again
        #[arg(long)]
        accept_loss: bool,
        #[command(flatten)]
        store: StoreChoice,
    },
    /// Show a leaderboard, or take a game or a player off all of them
    #[command(subcommand)]
    Leaderboard(LeaderboardCommand),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    #[command(hide = true)]
    Manual { folder: PathBuf },
}

#[derive(clap::Args)]
pub struct BoardChoice {
    /// One base-36 digit a cell, row by row: 0 is empty, 1 is a 2, b is 2048.
    /// Or the tiles' values, in rows or in a list. Or a file, such as a screenshot
    #[arg(value_name = "BOARD", allow_hyphen_values = true)]
    pub cells: String,
    /// ROWSxCOLS [default: the square that the cells fill]
    #[arg(long)]
    pub size: Option<Size>,
    /// classic, sprint or double
    #[arg(long, default_value_t)]
    pub rules: Rules,
}

#[derive(Subcommand)]
pub enum LeaderboardCommand {
    /// Print 100 rows, with the ids of their games and players
    Show(LeaderboardChoice),
    /// Take one game off for good; its player's next best takes its place
    RemoveGame {
        game: Id,
        #[command(flatten)]
        store: StoreChoice,
    },
    /// Keep a player off, with their games to come, and close their page
    RemovePlayer {
        #[arg(value_parser = player_id)]
        player: Id,
        #[command(flatten)]
        store: StoreChoice,
    },
    /// Undo remove-player
    ReadmitPlayer {
        #[arg(value_parser = player_id)]
        player: Id,
        #[command(flatten)]
        store: StoreChoice,
    },
}

fn player_id(text: &str) -> Result<Id, &'static str> {
    text.parse().map_err(|_| "a player's id is 20 letters and digits: see `leaderboard show`")
}

#[derive(clap::Args)]
pub struct LeaderboardChoice {
    /// classic, sprint or double
    #[arg(long, default_value_t)]
    pub rules: Rules,
    /// ROWSxCOLS
    #[arg(long, default_value_t)]
    pub size: Size,
    /// score, or a tile from 512 up for the least time to it
    #[arg(long, default_value_t)]
    pub by: Measure,
    /// Which games count, by UTC
    #[arg(long, value_enum, default_value = "all")]
    pub period: PeriodChoice,
    /// Skip this many rows
    #[arg(long, default_value_t, value_name = "N")]
    pub offset: usize,
    /// Print a line of JSON for each row
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub store: StoreChoice,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum PeriodChoice {
    All,
    Month,
    Week,
}

#[derive(clap::Args)]
pub struct StoreChoice {
    /// Use this PostgreSQL database instead of the data folder
    #[arg(long, env = "TILEFOLD_POSTGRES", value_name = "URL", hide_env_values = true)]
    pub postgres: Option<String>,
}

#[derive(clap::Args)]
pub struct Serve {
    /// Port 0 picks a free one
    #[arg(long, default_value = "127.0.0.1:2048", value_name = "HOST:PORT", value_parser = address)]
    pub listen: SocketAddr,
    /// The address that people use, when a TLS proxy stands in front
    #[arg(long, value_name = "URL", value_parser = server_url)]
    pub public_url: Option<Url>,
    /// Connections at a time [default: 20000, or what the limit on open files allows]
    #[arg(long, value_name = "N")]
    pub max_connections: Option<u32>,
    /// The disk that one key's games may take; 0 is no limit. The local key has none [default: 256]
    #[arg(long, value_name = "MIB")]
    pub quota: Option<u32>,
    /// The memory that loaded games and the coach's tables may take [default: 768]
    #[arg(long, value_name = "MIB")]
    pub max_memory: Option<u32>,
    /// Do not limit commands and new games by rate; for benchmarks
    #[arg(long)]
    pub no_rate_limits: bool,
    #[command(flatten)]
    pub store: StoreChoice,
}

#[derive(clap::Args, Default)]
pub struct Output {
    /// Its ending picks the format: .tfold, .json, .vrs, .mp4, .gif, .png or .html
    #[arg(value_name = "OUT")]
    pub path: PathBuf,
    /// Overwrite the file if it exists
    #[arg(long)]
    pub force: bool,
    /// The first position of an MP4 or a GIF
    #[arg(long, value_name = "PLY")]
    pub from: Option<usize>,
    /// The last position of an MP4 or a GIF
    #[arg(long, value_name = "PLY")]
    pub to: Option<usize>,
    /// Moves a second [default: 10 in a plain GIF; 5 in a clip, or enough to end in 30 s]
    #[arg(long)]
    pub speed: Option<f64>,
    /// Make a GIF a clip, in which the tiles slide and pop as they do in an MP4
    #[arg(long)]
    pub slide: bool,
    /// Make a clip 9 by 16, and not square
    #[arg(long)]
    pub upright: bool,
    /// A clip's width: 720 to 1080 for an MP4 [default: 720], 240 to 720 for a GIF [default: 480]
    #[arg(long, value_name = "PX")]
    pub width: Option<usize>,
    /// A name to write above a clip's board
    #[arg(long)]
    pub name: Option<tilefold_rules::Name>,
    /// Draw an arrow, L, U, R or D, on a picture or on a clip's first board
    #[arg(long, value_name = "DIRECTION")]
    pub arrow: Option<tilefold_rules::Dir>,
    /// Write this sentence below the board of a picture or a clip
    #[arg(long, value_name = "TEXT")]
    pub caption: Option<String>,
    /// The position in a PNG [default: the last]
    #[arg(long, value_name = "PLY")]
    pub at: Option<usize>,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("where").required(true).multiple(true).args(["out", "server", "json"]))]
pub struct Bot {
    /// The first game's seed, from which the others' count up [default: a random one]
    #[arg(long)]
    pub seed: Option<Seed>,
    /// Moves to look ahead, this one included [default: the strength of a hint]
    #[arg(long, value_parser = value_parser!(u8).range(1..=i64::from(MAX_DEPTH)))]
    pub depth: Option<u8>,
    /// Start from this board
    #[arg(long, value_name = "BOARD")]
    pub start: Option<String>,
    /// Play this many games
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..), conflicts_with_all = ["out", "server"])]
    pub games: u64,
    /// Stop each game after this many moves
    #[arg(long, value_name = "N", conflicts_with = "server")]
    pub moves: Option<usize>,
    /// Print each game's last position as a line of JSON
    #[arg(long)]
    pub json: bool,
    /// classic, sprint or double
    #[arg(long, default_value_t)]
    pub rules: Rules,
    /// ROWSxCOLS [default: 4x4, or the square that the start fills]
    #[arg(long)]
    pub size: Option<Size>,
    /// Write the game to this file; its ending picks the format
    #[arg(long, value_name = "FILE", conflicts_with = "server")]
    pub out: Option<PathBuf>,
    /// Overwrite the file if it exists
    #[arg(long, conflicts_with = "server")]
    pub force: bool,
    /// Play live on this server, as a public game
    #[arg(long, value_name = "URL", value_parser = server_url)]
    pub server: Option<Url>,
    /// Moves a second on a server
    #[arg(long, default_value_t = *PACES.end(), value_parser = |text: &str| within(text, PACES))]
    pub pace: f64,
}

fn within(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("use a number from {} to {}", range.start(), range.end()))
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = std::net::ToSocketAddrs::to_socket_addrs(text).ok().and_then(|mut all| all.next());
    found.ok_or("use HOST:PORT, such as 127.0.0.1:2048")
}

fn server_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
    url.and_then(|url| url.join("/").ok())
        .ok_or("use an address such as https://example.org, with no path")
}
