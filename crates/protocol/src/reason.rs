//! The exact cause of an error, so that a page can say it in the player's language.

use serde::{Deserialize, Serialize};

/// Travels as an error's `reason`, with its fields as `params`. Errors that only a program can
/// meet, such as a malformed message, have none. `number` is a move's, counted from 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "reason", content = "params", rename_all = "snake_case")]
#[cfg_attr(feature = "schema", schemars(transform = names_only))]
pub enum Reason {
    /// The rules are not classic, sprint or double.
    UnknownRules,
    /// The size is not from 2x2 to 8x8.
    BadSize,
    /// The seed is not a whole number that fits in 64 bits.
    BadSeed,
    /// The name has more than `limit` characters.
    NameTooLong { limit: usize },
    /// A board of this size has `expected` cells, but `found` were given.
    CellCount { expected: usize, found: usize },
    /// That cell, counted from 1, is no tile.
    BadCell { cell: usize },
    /// So many cells make no square board, and no size was given.
    NotSquare { cells: usize },
    /// That cell of a typed board is missing, or is no tile.
    BadTile { row: usize, column: usize },
    /// That row of a typed board may also be a caption or a rule.
    UnclearRow { row: usize },
    /// The text holds `count` boards, where one is needed.
    SeveralBoards { count: usize },
    /// The cells look like this smaller `board`, with `f` for its walls.
    Walls { board: String },
    /// The start position has no tile.
    EmptyStart,
    /// The start position has a tile above `limit`.
    StartTileTooLarge { limit: u64 },
    /// The start score is above `limit`.
    StartScoreTooLarge { limit: u64 },

    /// The picture is no PNG, JPEG or WebP.
    PictureFormat,
    /// The picture cannot be decoded.
    PictureDamaged,
    /// The picture is over 50 megapixels or 32 MiB.
    PictureTooLarge,
    /// No board was found in the picture.
    NoBoardInPicture,
    /// A part of the board in the picture is hidden or cut off.
    BoardCutOff,

    /// The file is empty.
    FileEmpty,
    /// The file is larger than `mib` MiB.
    FileTooLarge { mib: usize },
    /// The file is in no format that Tilefold reads.
    UnknownFormat,
    /// The file is a `.zip`, where one replay is needed.
    IsArchive,
    /// The file starts with a comment line.
    StartsWithComment,
    /// The file was written by a newer Tilefold.
    NewerFormat,
    /// The file ends too soon.
    FileCutOff,
    /// The file is in a known format, but is damaged or contradicts itself.
    FileDamaged,
    /// That move of the replay cannot be read, or cannot be played.
    BadMove { number: usize },
    /// That move of the replay follows rules that Tilefold does not have.
    OtherRules { number: usize },
    /// AndStatus left moves out of its file before that move, and they cannot be worked out.
    LostMoves { number: usize },
    /// The replay's moves do not lead to the last board that it names.
    WrongEnding,
    /// A game holds at most `limit` moves.
    TooManyMoves { limit: usize },

    /// There is no such game, or the link is mistyped.
    NoGame,
    /// The game was deleted while it was open.
    GameDeleted,
    /// The deletion can no longer be undone.
    GoneForGood,
    /// The stored game is damaged.
    GameDamaged,
    /// A stored drill, puzzle, race or link is damaged.
    RecordDamaged,
    /// The game has only `moves` moves, so it has no move `number`.
    NoSuchMove { number: usize, moves: usize },
    /// A note has at most `limit` characters.
    NoteTooLong { limit: usize },
    /// A game has at most `limit` notes and bookmarks.
    TooManyNotes { limit: usize },
    /// The note has been changed elsewhere since it was read.
    NoteChanged,
    /// A line that is tried has at most `limit` moves.
    LineTooLong { limit: usize },
    /// The game is over, so there is no move to advise.
    GameOver,
    /// The game is a recording. It can be forked, but not played on.
    Recorded,
    /// The game is now being played somewhere else.
    TakenOver,
    /// The player has withdrawn this follow link.
    LinkWithdrawn,
    /// The link is longer than the `limit` bytes that a QR code is made for.
    LinkTooLong { limit: usize },

    /// The goal is none that a drill of this position can have.
    BadDrillGoal,
    /// There is no such puzzle, or its game was deleted.
    NoPuzzle,

    /// There is no such race, or the link is mistyped.
    NoRace,
    /// The goal is no time or tile that this race can have.
    BadGoal,
    /// The date is not a day, as YYYY-MM-DD.
    BadDate,
    /// The title has more than `limit` characters.
    TitleTooLong { limit: usize },
    /// The game is in a race, which does not allow that yet.
    InRace,
    /// Only the race's host may do that.
    HostOnly,
    /// That needs a live race.
    NotLive,
    /// The race cannot start, because no person has entered.
    NoEntrants,
    /// The race has started, so it is too late to enter.
    RaceStarted,
    /// The race has finished.
    RaceFinished,
    /// That needs a race that has finished.
    RaceNotFinished,
    /// The race has its `limit` of entrants, or of bots.
    RaceFull { limit: usize },
    /// The race has no such entrant.
    NotEntered,
    /// The host has removed this key from the race.
    RemovedFromRace,
    /// This key's game in the race was deleted, and there is no second attempt.
    AttemptDeleted,
    /// Another person has entered the race, so it cannot be deleted.
    RaceHasEntrants,
    /// There is no best game with these rules and size to race against.
    NoBestGame,
    /// The server deals a ranked game, so it takes no seed or start.
    RankedIsDealt,
    /// The game is not a ranked game.
    NotRanked,
    /// There is no such player, or they have played nothing in public.
    NoPlayer,

    /// A key has `min` to `max` characters.
    BadKey { min: usize, max: usize },
    /// Only the key that made the game may do that.
    NotYours,
    /// Only its player may have a game analysed while it is in play.
    StillInPlay,
    /// The pairing code has been used, has expired, or is mistyped.
    NoPairing,
    /// The player has no such device.
    NoDevice,
    /// A player's last device cannot be removed.
    LastDevice,
    /// The local key cannot be removed, only replaced.
    LocalDevice,
    /// At most `limit` keys can ever be paired with one player.
    TooManyDevices { limit: usize },
    /// Only the local key may do that.
    LocalOnly,
    /// The port for sharing on the network does not take the local key.
    LocalKeyOnNetwork,
    /// The server does not answer at this address.
    WrongAddress,

    /// `.vrs` cannot hold the double rules.
    VerseRules,
    /// `.vrs` holds only games that start from two new tiles.
    VerseStart,
    /// An exported web page holds at most `limit` moves.
    TooLongForPage { limit: usize },
    /// An MP4 needs `ffmpeg` with an H.264 encoder, on the server's computer.
    NoFfmpeg,
    /// A clip of this format lasts at most `limit` seconds.
    ClipTooLong { limit: u64 },
    /// `ffmpeg` failed, or the clip could not be kept until it was whole. `cause` is in English.
    ClipFailed { cause: String },
    /// A server analyses at most `limit` moves.
    TooLongToAnalyse { limit: usize },
    /// Those held tiles make no endgame: hold the largest tiles, each 8 or more, on up to 4x4.
    BadHeld,
    /// The endgame has too many free cells to be solved.
    TooLargeToSolve,
    /// The first move of a range comes after its last.
    BadRange,
    /// A GIF's speed or a bot's pace is outside what is allowed.
    BadSpeed,

    /// The server is doing all that it can of this kind of work. It passes.
    ServerBusy,
    /// This key or address already has its share of this kind of work under way.
    TooManyAtOnce,
    /// Too many new games have come from this address in a short time.
    TooManyNewGames,
    /// More than `limit` commands came in a second.
    TooManyCommands { limit: u32 },
    /// The game is too large to load while the server's memory is this full. It passes.
    TooLargeForMemory,
    /// This key's games fill its quota of `mib` MiB of disk.
    QuotaFull { mib: u64 },
    /// The request stopped arriving.
    TimedOut,

    /// The disk is full or cannot be written: games can be viewed, but not made or played.
    ReadOnly,
    /// The store failed or does not answer, so nothing can be saved just now.
    StorageFailing,
    /// The server is stopping.
    Stopping,
    /// The server cannot listen on the local network.
    CannotShare,
}

/// Turns the schema of `{reason, params}` into that of `reason` alone.
#[cfg(feature = "schema")]
fn names_only(schema: &mut schemars::Schema) {
    use serde_json::{Value, json};

    for variant in schema.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten() {
        let name = &variant["properties"]["reason"]["const"];
        *variant = json!({"type": "string", "const": name, "description": variant["description"]});
    }
}
