// Made from the Rust types by tests/browser/api-types.spec.js. Do not edit it.

export as namespace Api;

export type AnyBody =
  | Action
  | Analysis
  | AnalysisLine
  | BestSplit
  | BoardHint
  | Boards
  | Channel
  | ChannelMessage
  | ClientMessage
  | ClipLine
  | ClipPlan
  | ClockReport
  | Code
  | CopyReceipt
  | Daily
  | DeletedGame
  | DeletedGames
  | DeviceCopy
  | DeviceInfo
  | DeviceList
  | Dir
  | Drill
  | DrillGoal
  | DrillHistory
  | DrillList
  | DrillMove
  | DrillMoveResult
  | DrillOutcome
  | DrillPosition
  | DrillRate
  | EarlierKeys
  | Ending
  | Exports
  | ForkedFrom2
  | FoundNote
  | Frame
  | GameEdit
  | GameHabit
  | GameInfo1
  | GameList
  | GameLog1
  | GameRank
  | GameWithLog
  | GameWithoutPuzzle
  | Goal
  | Grade
  | Graded
  | Habit
  | HabitDrill
  | HabitName
  | Health
  | Id
  | Imported
  | KeptKey
  | Key
  | Killer
  | KindCount
  | Leaderboard
  | LeaderboardPeriod
  | LeaderboardRow
  | LineEnd
  | ListedRaces
  | LobbyGame
  | Me
  | Method
  | MoveNote
  | MoveResult
  | Moved
  | Name
  | NewAdvice
  | NewArchive
  | NewAttempt
  | NewBot
  | NewChannel
  | NewDevice
  | NewEntry
  | NewFork
  | NewGame
  | NewLines
  | NewMove
  | NewName
  | NewRace
  | NewRaceBot
  | NoPuzzle
  | NoteConflict
  | NoteEdit
  | NoteList
  | Origin
  | Outlook
  | Pace
  | Pairing
  | PairingOffer
  | Period
  | Placing
  | Placings
  | PlayerPage
  | PlayerProgress
  | Position
  | Presence
  | Preview
  | Puzzle
  | PuzzleAnswer
  | PuzzleAnswered
  | PuzzleQueue
  | RaceClientMessage
  | RaceInfo
  | RaceList
  | RaceMessage
  | RaceRow
  | RaceState
  | RankedBest
  | RankedResult
  | Reached
  | ReadAs
  | Reading
  | Readings
  | Reason
  | Refusal
  | Repair
  | ReplayFrame
  | Rights4
  | Rules
  | Seed
  | Series2
  | SeriesScore
  | ServerMessage
  | Share
  | ShareSwitch
  | ShownLine
  | ShownLines
  | ShownMove
  | Size
  | Spawn
  | Split
  | State
  | Stats
  | Step
  | Strength
  | Stretch
  | TileGoal
  | Timeline
  | ToBeat
  | TypedBoard
  | WhyNoPuzzle;
/**
 * What a command asks for, apart from its number. Servers that share a store pass these on.
 */
export type Action =
  | ("Undo" | "Redo")
  | {
      /**
       * @minItems 2
       * @maxItems 2
       */
      Move: [Dir, number | null];
    };
/**
 * A move: left, up, right or down.
 */
export type Dir = "L" | "U" | "R" | "D";
/**
 * A rule set.
 */
export type Rules = "classic" | "sprint" | "double";
/**
 * Rows by columns, such as 4x4.
 */
export type Size = string;
export type HabitName = "corner" | "three_directions" | "full_row" | "chain" | "look_ahead";
export type Method = "exact" | "network" | "search";
/**
 * A graded move, with what the coach saw in the position before it.
 */
export type Graded = {
  best: Dir;
  /**
   * Each legal move's chance of reaching the goal. Empty if that is a guess.
   */
  chances: {
    D?: number;
    L?: number;
    R?: number;
    U?: number;
  };
  /**
   * Whether the moves hardly differ.
   */
  close: boolean;
  /**
   * The best move's chance, less this move's. On a solved board, the share of the points that it gave away.
   */
  cost: number;
  /**
   * What each legal move would cost.
   */
  costs: {
    D?: number;
    L?: number;
    R?: number;
    U?: number;
  };
  /**
   * The chance of failing the goal, even after the best move.
   */
  danger: number;
  /**
   * Whether the grade comes from perfect play.
   */
  exact: boolean;
  /**
   * Each legal move's points still to come, only where the board is solved.
   */
  expected?: {
    D?: number;
    L?: number;
    R?: number;
    U?: number;
  };
  grade: Grade;
  /**
   * What the second best move would cost; 0 if there is only one move.
   */
  lead: number;
  /**
   * Points given away, only where the board is solved.
   */
  lost?: number;
  params?: {
    [k: string]: unknown;
  };
  played: Dir;
  /**
   * The move's number, from 1.
   */
  ply: number;
  /**
   * One of a hint's reasons.
   */
  reason?: string;
} & Graded1;
export type Grade = "best" | "good" | "inaccuracy" | "mistake" | "blunder";
export type Graded1 =
  | {
      goal: "tile";
      tile: number;
    }
  | {
      goal: "survive";
      horizon: number;
    }
  | {
      goal: "guess";
    };
/**
 * Why a game gives no puzzle.
 */
export type NoPuzzle = "no_mistakes" | "no_clear_answer" | "guess";
export type AnalysisLine =
  | {
      done: number;
      draft?: Analysis1;
      /**
       * The moves that have just been graded, if the request had `from`.
       */
      moves?: Graded[];
      total: number;
    }
  | Analysis;
/**
 * What the moves' chances are chances of.
 */
export type BoardHint = (
  | {
      goal: "tile";
      tile: number;
    }
  | {
      goal: "survive";
      horizon: number;
    }
  | {
      goal: "guess";
    }
) &
  (
    | {
        reason: "ends_game";
      }
    | {
        params: {
          cell: number;
          tile: number;
        };
        reason: "loses_to_tile";
      }
    | {
        params: {
          percent: number;
        };
        reason: "may_end_game";
      }
    | {
        params: {
          tile: number;
        };
        reason: "leaves_corner";
      }
    | {
        params: {
          dir: Dir;
          percent: number;
          tile: number;
        };
        reason: "forces_move";
      }
    | {
        params: {
          next: number;
          tile: number;
        };
        reason: "breaks_chain";
      }
    | {
        params: {
          tile: number;
        };
        reason: "shifts_tile";
      }
    | {
        params: {
          tile: number;
        };
        reason: "misses_corner";
      }
    | {
        params: {
          tile: number;
        };
        reason: "opens_row";
      }
    | {
        params: {
          tile: number;
        };
        reason: "misses_merge";
      }
    | {
        params: {
          best: number;
          moves: number;
          percent: number;
        };
        reason: "loses_soon";
      }
    | {
        params: {
          tile: number;
        };
        reason: "parts_pair";
      }
    | {
        params: {
          best: number;
          empty: number;
        };
        reason: "less_room";
      }
    | {
        reason: "worse_ahead";
      }
    | {
        reason: "only_move";
      }
    | {
        reason: "only_safe";
      }
    | {
        params: {
          moves: number;
          next: number;
          percent: number;
        };
        reason: "safest";
      }
    | {
        params: {
          tile: number;
        };
        reason: "merges";
      }
    | {
        params: {
          tile: number;
        };
        reason: "to_corner";
      }
    | {
        params: {
          tile: number;
        };
        reason: "keeps_corner";
      }
    | {
        params: {
          dir: Dir;
        };
        reason: "keeps_moves";
      }
    | {
        params: {
          tile: number;
        };
        reason: "keeps_tile";
      }
    | {
        params: {
          tile: number;
        };
        reason: "locks_row";
      }
    | {
        params: {
          tile: number;
        };
        reason: "lines_up";
      }
    | {
        params: {
          empty: number;
        };
        reason: "most_room";
      }
    | {
        reason: "best_ahead";
      }
  ) & {
    best: Dir;
    /**
     * The board that the advice is for, since the player may have moved on meanwhile.
     */
    cells: string;
    /**
     * Whether the moves hardly differ.
     */
    close: boolean;
    /**
     * Whether the best move, and the numbers that it was chosen by, are those of perfect play.
     */
    exact: boolean;
    /**
     * The points still to come under perfect play. Only the exact method knows them.
     */
    expected?: number;
    /**
     * The cells whose tiles an exact endgame holds, counted row by row from 0.
     */
    held: number[];
    method: Method;
    /**
     * An entry for each legal direction.
     */
    moves: {
      D?: Outlook;
      L?: Outlook;
      R?: Outlook;
      U?: Outlook;
    };
    /**
     * How far that has got, from 0 to 1.
     */
    progress?: number;
    /**
     * Whether a table is being solved, so that asking again may give a better answer.
     */
    solving: boolean;
  };
/**
 * Names a game or a channel: 20 letters and digits.
 */
export type Id = string;
/**
 * What a channel's websocket sends. Its client sends nothing.
 */
export type ChannelMessage =
  | {
      game: Id | null;
      t: "channel";
    }
  | (Refusal & {
      t: "error";
    });
export type Code =
  | (
      | "bad_request"
      | "bad_message"
      | "bad_replay"
      | "no_key"
      | "not_yours"
      | "not_found"
      | "cannot_export"
      | "too_large"
      | "too_fast"
      | "busy"
      | "timeout"
      | "taken_over"
      | "out_of_order"
      | "storage"
      | "damaged"
      | "internal"
    )
  | "forbidden"
  | "recorded"
  | "over"
  | "in_race"
  | "conflict";
/**
 * Travels as an error's `reason`, with its fields as `params`. Errors that only a program can
 * meet, such as a malformed message, have none. `number` is a move's, counted from 1.
 */
export type Reason =
  | "unknown_rules"
  | "bad_size"
  | "bad_seed"
  | "name_too_long"
  | "cell_count"
  | "bad_cell"
  | "not_square"
  | "bad_tile"
  | "unclear_row"
  | "several_boards"
  | "walls"
  | "empty_start"
  | "start_tile_too_large"
  | "start_score_too_large"
  | "picture_format"
  | "picture_damaged"
  | "picture_too_large"
  | "no_board_in_picture"
  | "board_cut_off"
  | "file_empty"
  | "file_too_large"
  | "unknown_format"
  | "is_archive"
  | "starts_with_comment"
  | "newer_format"
  | "file_cut_off"
  | "file_damaged"
  | "bad_move"
  | "other_rules"
  | "lost_moves"
  | "wrong_ending"
  | "too_many_moves"
  | "no_game"
  | "game_deleted"
  | "gone_for_good"
  | "game_damaged"
  | "record_damaged"
  | "no_such_move"
  | "note_too_long"
  | "too_many_notes"
  | "note_changed"
  | "line_too_long"
  | "game_over"
  | "recorded"
  | "taken_over"
  | "link_withdrawn"
  | "link_too_long"
  | "bad_drill_goal"
  | "no_puzzle"
  | "no_race"
  | "bad_goal"
  | "bad_date"
  | "title_too_long"
  | "in_race"
  | "host_only"
  | "not_live"
  | "no_entrants"
  | "race_started"
  | "race_finished"
  | "race_not_finished"
  | "race_full"
  | "not_entered"
  | "removed_from_race"
  | "attempt_deleted"
  | "race_has_entrants"
  | "no_best_game"
  | "ranked_is_dealt"
  | "not_ranked"
  | "no_player"
  | "bad_key"
  | "not_yours"
  | "still_in_play"
  | "no_pairing"
  | "no_device"
  | "last_device"
  | "local_device"
  | "too_many_devices"
  | "local_only"
  | "local_key_on_network"
  | "wrong_address"
  | "verse_rules"
  | "verse_start"
  | "too_long_for_page"
  | "no_ffmpeg"
  | "clip_too_long"
  | "clip_failed"
  | "too_long_to_analyse"
  | "bad_held"
  | "too_large_to_solve"
  | "bad_range"
  | "bad_speed"
  | "server_busy"
  | "too_many_at_once"
  | "too_many_new_games"
  | "too_many_commands"
  | "too_large_for_memory"
  | "quota_full"
  | "timed_out"
  | "read_only"
  | "storage_failing"
  | "stopping"
  | "cannot_share";
export type ClientMessage =
  | {
      /**
       * Tells one page load or process from another: up to 64 characters.
       */
      client?: string | null;
      /**
       * A player's secret, of 16 to 128 characters.
       */
      key?: string | null;
      /**
       * Asks for a `presence` message whenever the audience changes.
       */
      presence?: boolean;
      /**
       * Watches without being counted as a watcher, as a list of games does.
       */
      preview?: boolean;
      /**
       * An automatic reconnect, which never takes play from another client.
       */
      resume?: boolean;
      /**
       * Asks for a `slides` message whenever the player's commands have been applied.
       */
      slides?: boolean;
      t: "join";
      /**
       * The `turn` of the last `state` that this client heard. If the game's `turn` has changed since,
       * another client has played, and the answer is not `resumed`.
       */
      turn?: number | null;
    }
  | {
      /**
       * A move: left, up, right or down.
       */
      dir: "L" | "U" | "R" | "D";
      ms?: number | null;
      n: number;
      t: "move";
    }
  | {
      n: number;
      t: "undo";
    }
  | {
      n: number;
      t: "redo";
    };
/**
 * A line that comes before a clip, if its progress is asked for.
 */
export type ClipLine =
  | {
      done: number;
      t: "progress";
      total: number;
    }
  | {
      t: "file";
    }
  | {
      error: Refusal;
      t: "failed";
    };
/**
 * A player's display name.
 */
export type Name = string;
/**
 * How a game came to be. Only `Standard` games count towards best scores.
 * The store keeps a variant's index in this list, so new ones go last.
 */
export type Origin = "standard" | "chosen_seed" | "fork" | "imported" | "bot";
/**
 * Without one, the most points at game over win.
 */
export type Goal =
  | {
      tile: number;
    }
  | {
      seconds: number;
    };
export type Strength = ("easy" | "medium" | "hard") | "ghost";
export type RaceState = ("running" | "finished") | "waiting";
/**
 * A 64-bit number, in decimal.
 */
export type Seed = string;
/**
 * A new tile: its cell, then its exponent.
 *
 * @minItems 2
 * @maxItems 2
 */
export type Spawn = [number, number];
export type DrillGoal =
  | {
      held: number[];
    }
  | {
      tile: number;
    }
  | {
      moves: number;
    };
/**
 * How an attempt has ended.
 */
export type DrillOutcome = "success" | "stuck" | "unheld" | "outgrown";
/**
 * As an analysis says it.
 */
export type WhyNoPuzzle = "no_mistakes" | "no_clear_answer" | "guess";
/**
 * A player's secret, of 16 to 128 characters.
 */
export type Key = string;
/**
 * The week starts on Monday, and both it and the month go by UTC.
 */
export type LeaderboardPeriod = "all" | "month" | "week";
export type LineEnd = ("lost" | "open") | "made";
/**
 * A position in which the player missed the one good move.
 */
export type Puzzle = {
  best: Dir;
  /**
   * The board before that move.
   */
  cells: string;
  /**
   * An entry for each legal direction.
   */
  chances: {
    D?: number;
    L?: number;
    R?: number;
    U?: number;
  };
  /**
   * The share that the move gave away, and the share that the second-best move would.
   */
  cost: number;
  /**
   * The share that each of them gives away.
   */
  costs: {
    D?: number;
    L?: number;
    R?: number;
    U?: number;
  };
  exact: boolean;
  /**
   * Each one's points still to come, where the board is solved. These then explain the answer.
   */
  expected?: {
    D?: number;
    L?: number;
    R?: number;
    U?: number;
  };
  game: Id;
  id: Id;
  lead: number;
  params?: {
    [k: string]: unknown;
  };
  played: Dir;
  /**
   * The move's number in its game, from 1.
   */
  ply: number;
  /**
   * What is wrong with the move that was played, as in a hint.
   */
  reason: string;
  /**
   * How often it has been answered.
   */
  round: number;
  rules: Rules;
  size: Size;
  /**
   * Whether the board and the moves are turned or mirrored from those of the game.
   */
  turned: boolean;
} & Puzzle1;
export type Puzzle1 =
  | {
      goal: "tile";
      tile: number;
    }
  | {
      goal: "survive";
      horizon: number;
    };
/**
 * The one message that a race's client may send. The answer is `race` again, as this key sees it.
 */
export type RaceClientMessage = {
  /**
   * A player's secret, of 16 to 128 characters.
   */
  key?: string | null;
  t: "join";
};
export type RaceMessage =
  | (RaceInfo & {
      t: "race";
    })
  | (Boards & {
      t: "boards";
    })
  | (Refusal & {
      t: "error";
    });
export type ReadAs = "walls" | "tiles" | "held" | "part" | "whole";
export type ServerMessage =
  | (State & {
      t: "state";
    })
  | (Frame & {
      t: "frame";
    })
  | {
      n: number;
      t: "blocked";
    }
  | {
      n: number;
      t: "saved";
    }
  | (Presence & {
      t: "presence";
    })
  | {
      n: number;
      paths: {
        D?: [number, number][];
        L?: [number, number][];
        R?: [number, number][];
        U?: [number, number][];
      };
      t: "slides";
    }
  | (Refusal & {
      t: "error";
    });

/**
 * Every move of a game, graded.
 */
export interface Analysis {
  /**
   * How much of the gap between the worst and the best moves the player won, in percent.
   * Moves at random give about 50.
   */
  accuracy: number;
  /**
   * Whether the game was lost with no mistake to blame. The coach does not say so where it only guesses.
   */
  bad_luck: boolean;
  /**
   * The coach's [`VERSION`].
   */
  coach: number;
  counts: {
    best?: number;
    blunder?: number;
    good?: number;
    inaccuracy?: number;
    mistake?: number;
  };
  /**
   * The one habit to change, if the game is lost and shows one.
   */
  habit?: Habit | null;
  /**
   * `None` if there are no moves.
   */
  method: Method | null;
  moves: Graded[];
  no_puzzle?: NoPuzzle | null;
  /**
   * Whether there was no memory for some table, so that another try may grade better.
   */
  provisional: boolean;
  /**
   * The worst move that the game never recovered from; or, if it is not lost, the worst of all.
   */
  turning_point: number | null;
}
export interface Habit {
  /**
   * A move: left, up, right or down.
   */
  better: "L" | "U" | "R" | "D";
  cells: string;
  drill: HabitDrill;
  name: HabitName;
  played: Dir;
  /**
   * The moment: a move's number from 1, and the board before it.
   */
  ply: number;
  /**
   * The largest tile at the moment.
   */
  tile: number;
  /**
   * How many moves showed the habit.
   */
  times: number;
}
/**
 * A drill from the moment's board, as the routes of drills take it.
 */
export interface HabitDrill {
  cells: string;
  goal: TileGoal;
  rules: Rules;
  size: Size;
}
export interface TileGoal {
  tile: number;
}
/**
 * Every move of a game, graded.
 */
export interface Analysis1 {
  /**
   * How much of the gap between the worst and the best moves the player won, in percent.
   * Moves at random give about 50.
   */
  accuracy: number;
  /**
   * Whether the game was lost with no mistake to blame. The coach does not say so where it only guesses.
   */
  bad_luck: boolean;
  /**
   * The coach's [`VERSION`].
   */
  coach: number;
  counts: {
    best?: number;
    blunder?: number;
    good?: number;
    inaccuracy?: number;
    mistake?: number;
  };
  /**
   * The one habit to change, if the game is lost and shows one.
   */
  habit?: Habit | null;
  /**
   * `None` if there are no moves.
   */
  method: Method | null;
  moves: Graded[];
  no_puzzle?: NoPuzzle | null;
  /**
   * Whether there was no memory for some table, so that another try may grade better.
   */
  provisional: boolean;
  /**
   * The worst move that the game never recovered from; or, if it is not lost, the worst of all.
   */
  turning_point: number | null;
}
export interface BestSplit {
  exponent: number;
  /**
   * Milliseconds played.
   */
  time: number;
}
export interface Outlook {
  /**
   * From 0 to 1.
   */
  chance?: number | null;
  /**
   * The best move's chance, less this move's. On a solved board, the share of the points that it gives away.
   */
  cost: number;
  /**
   * Whether these numbers are from a table. A move that leaves an endgame's formation has an estimate.
   */
  exact: boolean;
  /**
   * The points still to come under perfect play, on a board that is solved.
   */
  expected?: number | null;
  /**
   * The grade that playing it would get.
   */
  grade: "best" | "good" | "inaccuracy" | "mistake" | "blunder";
  params?: {
    [k: string]: unknown;
  };
  /**
   * One of a hint's reasons.
   */
  reason?: string;
}
/**
 * What has changed in a live race since the last message.
 */
export interface Boards {
  moved: Moved[];
  now: number;
  /**
   * Every entrant's rank, in the alphabetical order of their `entrant`.
   */
  ranks: number[];
}
export interface Moved {
  cells: string;
  done: boolean;
  entrant: Id;
  ply: number;
  reached: boolean;
  score: number;
  time: number;
}
export interface Channel {
  game: Id | null;
}
/**
 * An error. `code` says what a program can do about it, and `message` says it in English.
 */
export interface Refusal {
  code: Code;
  message: string;
  /**
   * The values that the reason names.
   */
  params?: {
    [k: string]: number | string;
  };
  reason?: Reason;
}
/**
 * What a clip would be, without making it.
 */
export interface ClipPlan {
  /**
   * An estimate.
   */
  bytes: number;
  height: number;
  seconds: number;
  /**
   * Moves a second.
   */
  speed: number;
  /**
   * One move in so many is shown.
   */
  stride: number;
  /**
   * Whether the server has a font for every letter of the name.
   */
  whole_name: boolean;
  width: number;
}
/**
 * What the player's page says when its clock starts or stops, and every 5 s without a move between.
 */
export interface ClockReport {
  running: boolean;
  /**
   * The milliseconds that the clock shows.
   */
  time: number;
}
export interface CopyReceipt {
  /**
   * Whether that game has gone on beyond the copy.
   */
  ahead: boolean;
  game: GameInfo;
}
/**
 * The game that now has the copy's moves. It has another id if the copy went another way.
 */
export interface GameInfo {
  cells: string;
  /**
   * What its clock shows, if time has been spent since its last move. A list leaves it out.
   */
  clock?: number;
  hints: number;
  id: Id;
  mine: boolean;
  name: Name;
  origin: Origin;
  over: boolean;
  parent?: ForkedFrom;
  played_at: string;
  ply: number;
  public: boolean;
  /**
   * The race that it is an entrant's game in.
   */
  race: Id | null;
  /**
   * Whether that race is a ranked game's, which has no other entrant.
   */
  ranked?: boolean;
  /**
   * The spawns are recorded, so the game cannot be played on.
   */
  recorded: boolean;
  rights: Rights;
  rules: Rules;
  score: number;
  /**
   * Only for the owner, until the game is over.
   */
  seed?: string;
  /**
   * Whether others may read its title and its notes.
   */
  share_notes: boolean;
  size: Size;
  start?: string;
  start_score: number;
  /**
   * Milliseconds played.
   */
  time: number;
  /**
   * Empty if it has none, or if the viewer may not read it. Like a name, it may hold any character.
   */
  title: string;
  /**
   * The score before the first undo or hint.
   */
  unaided: number;
  undos: number;
  won: boolean;
}
/**
 * For its owner: where it was forked. That game may have been deleted since.
 */
export interface ForkedFrom {
  game: Id;
  ply: number;
}
/**
 * What the key that asks may do with a game, as it stands.
 */
export interface Rights {
  analyse: boolean;
  /**
   * Whether an analysis would count as a hint.
   */
  analysis_is_hint: boolean;
  /**
   * Whether it counts towards its owner's bests.
   */
  counts: boolean;
  /**
   * Rename it, make it public, or delete it.
   */
  edit: boolean;
  fork: boolean;
  hint: boolean;
  /**
   * Play it as a person. A bot's game is played by the bot.
   */
  play: boolean;
  /**
   * See its seed.
   */
  seed: boolean;
  /**
   * Undo and redo.
   */
  undo: boolean;
}
export interface Daily {
  created_at: number;
  /**
   * The day of a daily.
   */
  date: string | null;
  /**
   * Whether that key may delete the race: it is the host, and no other person has entered.
   */
  deletable: boolean;
  /**
   * Whether its host finished it early.
   */
  ended_by_host?: boolean;
  /**
   * When it finishes at the latest, if that is known.
   */
  ends_at: number | null;
  entrants: number;
  goal?: Goal;
  /**
   * Whether the key that asks is the host.
   */
  host: boolean;
  id: Id;
  /**
   * Of a live race under way: the milliseconds without a move that count as leaving.
   */
  idle_limit?: number;
  /**
   * Whether anyone can find it.
   */
  listed?: boolean;
  live: boolean;
  /**
   * The race's clock, to count down by. It falls behind the time of day by any outage that it gave back.
   */
  now: number;
  /**
   * Whether it is a ranked game's.
   */
  ranked?: boolean;
  /**
   * The race that follows this one.
   */
  rematch: Id | null;
  /**
   * Whether the host has removed the key that asks.
   */
  removed?: boolean;
  rules: Rules;
  series?: Series;
  size: Size;
  /**
   * One page, and after it the viewer's own row if that is not on the page.
   */
  standings: RaceRow[];
  /**
   * Of a live race, once its host has started it.
   */
  starts_at: number | null;
  state: RaceState;
  /**
   * The days in a row that the key has played, up to this day or the one before it.
   */
  streak: number;
  title: string;
  to_beat: ToBeat | null;
}
/**
 * Of a rematch: the running score.
 */
export interface Series {
  /**
   * This race's number in the series, from 1.
   */
  round: number;
  /**
   * The most wins first. This race is counted once it has finished.
   */
  scores: SeriesScore[];
}
export interface SeriesScore {
  bot: Strength | null;
  mine: boolean;
  name: Name;
  player: Id;
  /**
   * A first place that is shared is a win for each.
   */
  wins: number;
}
export interface RaceRow {
  /**
   * When the entrant's clock started, or will.
   */
  began_at: number | null;
  bot: Strength | null;
  /**
   * The board, where the viewer may see it.
   */
  cells?: string;
  /**
   * Whether it is the game to beat, which has no `game` and no `time`.
   */
  challenger?: boolean;
  done: boolean;
  /**
   * Names a game or a channel: 20 letters and digits.
   */
  entrant: string;
  /**
   * Names a game or a channel: 20 letters and digits.
   */
  game?: string;
  /**
   * Whether the entrant is done because they made no move for too long.
   */
  idle?: boolean;
  mine: boolean;
  name: Name;
  /**
   * Names a game or a channel: 20 letters and digits.
   */
  player?: string;
  ply: number;
  /**
   * Equal results share a rank.
   */
  rank: number;
  /**
   * Whether the goal's tile is made.
   */
  reached: boolean;
  score: number;
  /**
   * Milliseconds from the entrant's start to their last move.
   */
  time: number;
}
/**
 * The game that a challenge was made from.
 */
export interface ToBeat {
  name: Name;
  score: number;
}
/**
 * A game whose deletion can still be undone.
 */
export interface DeletedGame {
  cells: string;
  /**
   * What its clock shows, if time has been spent since its last move. A list leaves it out.
   */
  clock?: number;
  deleted_at: string;
  expires_at: string;
  hints: number;
  id: Id;
  mine: boolean;
  name: Name;
  origin: Origin;
  over: boolean;
  parent?: ForkedFrom1;
  played_at: string;
  ply: number;
  public: boolean;
  /**
   * The race that it is an entrant's game in.
   */
  race: Id | null;
  /**
   * Whether that race is a ranked game's, which has no other entrant.
   */
  ranked?: boolean;
  /**
   * The spawns are recorded, so the game cannot be played on.
   */
  recorded: boolean;
  rights: Rights1;
  rules: Rules;
  score: number;
  /**
   * Only for the owner, until the game is over.
   */
  seed?: string;
  /**
   * Whether others may read its title and its notes.
   */
  share_notes: boolean;
  size: Size;
  start?: string;
  start_score: number;
  /**
   * Milliseconds played.
   */
  time: number;
  /**
   * Empty if it has none, or if the viewer may not read it. Like a name, it may hold any character.
   */
  title: string;
  /**
   * The score before the first undo or hint.
   */
  unaided: number;
  undos: number;
  won: boolean;
}
/**
 * For its owner: where it was forked. That game may have been deleted since.
 */
export interface ForkedFrom1 {
  game: Id;
  ply: number;
}
/**
 * What the key that asks may do with a game, as it stands.
 */
export interface Rights1 {
  analyse: boolean;
  /**
   * Whether an analysis would count as a hint.
   */
  analysis_is_hint: boolean;
  /**
   * Whether it counts towards its owner's bests.
   */
  counts: boolean;
  /**
   * Rename it, make it public, or delete it.
   */
  edit: boolean;
  fork: boolean;
  hint: boolean;
  /**
   * Play it as a person. A bot's game is played by the bot.
   */
  play: boolean;
  /**
   * See its seed.
   */
  seed: boolean;
  /**
   * Undo and redo.
   */
  undo: boolean;
}
export interface DeletedGames {
  /**
   * The latest first.
   */
  games: DeletedGame[];
}
/**
 * A device's copy of a game.
 */
export interface DeviceCopy {
  /**
   * Any 1 to 64 characters that cannot be guessed, the same each time that this copy is sent.
   */
  branch: string;
  /**
   * The client that is about to join and play on.
   */
  client: string | null;
  /**
   * What the device has played since.
   */
  commands: Action[];
  /**
   * Whether the game began on the device, and the server has not answered for it yet.
   */
  is_new: boolean;
  /**
   * Whether it is the game that the device played last, which the player's channel then follows.
   */
  latest: boolean;
  log: GameLog;
  /**
   * A player's display name.
   */
  name: string;
  /**
   * How a game came to be. Only `Standard` games count towards best scores.
   * The store keeps a variant's index in this list, so new ones go last.
   */
  origin: "standard" | "chosen_seed" | "fork" | "imported" | "bot";
  parent: ForkedFrom2 | null;
  played_at: string;
}
/**
 * The game as the server last had it, or at its start.
 */
export interface GameLog {
  hints: number;
  /**
   * `L`, `U`, `R` and `D`. The last `redo` of them have been undone.
   */
  moves: string;
  /**
   * The milliseconds before each move, where they are known.
   */
  ms: (number | null)[];
  redo: number;
  /**
   * A rule set.
   */
  rules: "classic" | "sprint" | "double";
  /**
   * Without it, the game is a recording of `start` and `spawns`.
   */
  seed: Seed | null;
  /**
   * Rows by columns, such as 4x4.
   */
  size: string;
  spawns: Spawn[];
  start: string | null;
  start_score: number;
  /**
   * The score at the first undo or hint.
   */
  unaided: number | null;
  undos: number;
}
export interface ForkedFrom2 {
  game: Id;
  ply: number;
}
export interface DeviceInfo {
  /**
   * Names a game or a channel: 20 letters and digits.
   */
  id: string;
  /**
   * To within ten minutes.
   */
  last_seen: string;
  /**
   * Whether it is the local key, which no device can remove.
   */
  local: boolean;
  /**
   * Such as "Firefox on Android". It may hold any character.
   */
  name: string;
  /**
   * Whether it is the device that asks.
   */
  this: boolean;
}
export interface DeviceList {
  /**
   * The one that asks, and then the others by their last visit.
   */
  devices: DeviceInfo[];
}
export interface Drill {
  cells: string;
  goal:
    | {
        held: number[];
      }
    | {
        tile: number;
      }
    | {
        moves: number;
      };
  /**
   * A rule set.
   */
  rules?: "classic" | "sprint" | "double";
  /**
   * Rows by columns, such as 4x4.
   */
  size?: string;
}
/**
 * How one player has done in one drill.
 */
export interface DrillHistory {
  attempts: number;
  drill: Drill;
  id: Id;
  /**
   * Whether each of the last attempts succeeded, oldest first.
   */
  recent: boolean[];
  successes: number;
  tried_at: string;
}
export interface DrillList {
  /**
   * The one that was tried last comes first.
   */
  drills: DrillHistory[];
}
/**
 * A move of an attempt. Nothing is stored.
 */
export interface DrillMove {
  /**
   * Where the attempt stands, and after how many moves.
   */
  cells: string;
  /**
   * A move: left, up, right or down.
   */
  dir: "L" | "U" | "R" | "D";
  drill: {
    cells: string;
    goal:
      | {
          held: number[];
        }
      | {
          tile: number;
        }
      | {
          moves: number;
        };
    /**
     * A rule set.
     */
    rules?: "classic" | "sprint" | "double";
    /**
     * Rows by columns, such as 4x4.
     */
    size?: string;
  };
  ply: number;
}
export interface DrillMoveResult {
  cells: string;
  /**
   * `None` while the attempt goes on.
   */
  outcome: DrillOutcome | null;
  over: boolean;
  /**
   * How many new tiles were left out.
   */
  owed: number;
  /**
   * `None` if the move is blocked.
   */
  step: Step | null;
  won: boolean;
}
export interface Step {
  dir: Dir;
  gained: number;
  /**
   * The cells where two tiles became one.
   */
  merges: number[];
  /**
   * `[from, to]` for each tile that slid or merged. The others stayed where they were.
   */
  paths: [number, number][];
  spawns: Spawn[];
}
/**
 * Where an attempt stands, and after how many moves.
 */
export interface DrillPosition {
  cells: string;
  drill: {
    cells: string;
    goal:
      | {
          held: number[];
        }
      | {
          tile: number;
        }
      | {
          moves: number;
        };
    /**
     * A rule set.
     */
    rules?: "classic" | "sprint" | "double";
    /**
     * Rows by columns, such as 4x4.
     */
    size?: string;
  };
  ply?: number;
}
export interface DrillRate {
  attempts: number;
  successes: number;
}
/**
 * What a browser's cookie is to keep beside its present key.
 */
export interface EarlierKeys {
  /**
   * Newest first. The first 20 are kept.
   *
   * Items: A player's secret, of 16 to 128 characters.
   */
  earlier?: string[];
}
export interface Ending {
  games: number;
  second: number;
  /**
   * Exponents.
   */
  top: number;
}
/**
 * What a game can be exported as.
 */
export interface Exports {
  ending: Stretch;
  /**
   * The run up to the biggest merge, if there is any merge.
   */
  merge: Stretch | null;
  /**
   * By extension, why each format that would be refused is.
   */
  refused: {
    [k: string]: Refusal;
  };
  whole: Stretch1;
}
/**
 * A part of a game that makes a good clip.
 */
export interface Stretch {
  from: number;
  /**
   * Moves a second.
   */
  speed: number;
  to: number;
}
/**
 * A part of a game that makes a good clip.
 */
export interface Stretch1 {
  from: number;
  /**
   * Moves a second.
   */
  speed: number;
  to: number;
}
/**
 * The first note in which a search found one of its words.
 */
export interface FoundNote {
  game: Id;
  ply: number;
  text: string;
}
/**
 * A game at one ply.
 */
export interface Frame {
  cells: string;
  dir: Dir;
  gained: number;
  /**
   * The cells where two tiles became one.
   */
  merges: number[];
  n: number;
  over: boolean;
  /**
   * `[from, to]` for each tile that slid or merged. The others stayed where they were.
   */
  paths: [number, number][];
  ply: number;
  redo: number;
  score: number;
  spawns: Spawn[];
  time: number;
  undo: boolean;
  won: boolean;
}
export interface GameEdit {
  /**
   * A player's display name.
   */
  name?: string | null;
  public?: boolean | null;
  share_notes?: boolean | null;
  /**
   * An empty one removes it.
   */
  title?: string | null;
}
export interface GameHabit {
  /**
   * `None` unless the game is lost, and shows a habit.
   */
  habit: Habit | null;
}
/**
 * A game at one ply.
 */
export interface GameInfo1 {
  cells: string;
  /**
   * What its clock shows, if time has been spent since its last move. A list leaves it out.
   */
  clock?: number;
  hints: number;
  id: Id;
  mine: boolean;
  name: Name;
  origin: Origin;
  over: boolean;
  parent?: ForkedFrom;
  played_at: string;
  ply: number;
  public: boolean;
  /**
   * The race that it is an entrant's game in.
   */
  race: Id | null;
  /**
   * Whether that race is a ranked game's, which has no other entrant.
   */
  ranked?: boolean;
  /**
   * The spawns are recorded, so the game cannot be played on.
   */
  recorded: boolean;
  rights: Rights;
  rules: Rules;
  score: number;
  /**
   * Only for the owner, until the game is over.
   */
  seed?: string;
  /**
   * Whether others may read its title and its notes.
   */
  share_notes: boolean;
  size: Size;
  start?: string;
  start_score: number;
  /**
   * Milliseconds played.
   */
  time: number;
  /**
   * Empty if it has none, or if the viewer may not read it. Like a name, it may hold any character.
   */
  title: string;
  /**
   * The score before the first undo or hint.
   */
  unaided: number;
  undos: number;
  won: boolean;
}
export interface GameList {
  damaged: Id[];
  games: GameInfo1[];
  notes: FoundNote[];
  /**
   * How many games pass the filters.
   */
  total: number;
}
/**
 * All that it takes to fold a game and to play on.
 */
export interface GameLog1 {
  hints: number;
  /**
   * `L`, `U`, `R` and `D`. The last `redo` of them have been undone.
   */
  moves: string;
  /**
   * The milliseconds before each move, where they are known.
   */
  ms: (number | null)[];
  redo: number;
  /**
   * A rule set.
   */
  rules: "classic" | "sprint" | "double";
  /**
   * Without it, the game is a recording of `start` and `spawns`.
   */
  seed: Seed | null;
  /**
   * Rows by columns, such as 4x4.
   */
  size: string;
  spawns: Spawn[];
  start: string | null;
  start_score: number;
  /**
   * The score at the first undo or hint.
   */
  unaided: number | null;
  undos: number;
}
/**
 * A game among its owner's games that count, with the same rules and size.
 */
export interface GameRank {
  /**
   * The best score of the others; 0 if there are none.
   */
  best: number;
  /**
   * The others' shortest time to each top tile.
   */
  best_splits: BestSplit[];
  of: number;
  /**
   * The score that the place goes by: the highest that the game has had.
   */
  peak: number;
  /**
   * Its place by score, if it counts. Equal scores share a place.
   */
  rank: number | null;
}
/**
 * A game and its log, as of one moment.
 */
export interface GameWithLog {
  game: GameInfo1;
  log: GameLog1;
}
export interface GameWithoutPuzzle {
  game: Id;
  why: WhyNoPuzzle;
}
export interface Health {
  /**
   * Names a game or a channel: 20 letters and digits.
   */
  instance: string;
  version: string;
}
/**
 * A game at one ply.
 */
export interface Imported {
  /**
   * The library had this game, so no other was added.
   */
  already_here: boolean;
  cells: string;
  /**
   * What its clock shows, if time has been spent since its last move. A list leaves it out.
   */
  clock?: number;
  /**
   * The file was a longer copy of that game, which now has its moves.
   */
  extended: boolean;
  hints: number;
  id: Id;
  mine: boolean;
  name: Name;
  origin: Origin;
  over: boolean;
  parent?: ForkedFrom3;
  played_at: string;
  ply: number;
  public: boolean;
  /**
   * The race that it is an entrant's game in.
   */
  race: Id | null;
  /**
   * Whether that race is a ranked game's, which has no other entrant.
   */
  ranked?: boolean;
  /**
   * The spawns are recorded, so the game cannot be played on.
   */
  recorded: boolean;
  rights: Rights2;
  rules: Rules;
  score: number;
  /**
   * A 64-bit number, in decimal.
   */
  seed?: string;
  /**
   * Whether others may read its title and its notes.
   */
  share_notes: boolean;
  size: Size;
  start?: string;
  start_score: number;
  /**
   * Milliseconds played.
   */
  time: number;
  /**
   * Empty if it has none, or if the viewer may not read it. Like a name, it may hold any character.
   */
  title: string;
  /**
   * The score before the first undo or hint.
   */
  unaided: number;
  undos: number;
  won: boolean;
}
/**
 * For its owner: where it was forked. That game may have been deleted since.
 */
export interface ForkedFrom3 {
  game: Id;
  ply: number;
}
/**
 * What the key that asks may do with a game, as it stands.
 */
export interface Rights2 {
  analyse: boolean;
  /**
   * Whether an analysis would count as a hint.
   */
  analysis_is_hint: boolean;
  /**
   * Whether it counts towards its owner's bests.
   */
  counts: boolean;
  /**
   * Rename it, make it public, or delete it.
   */
  edit: boolean;
  fork: boolean;
  hint: boolean;
  /**
   * Play it as a person. A bot's game is played by the bot.
   */
  play: boolean;
  /**
   * See its seed.
   */
  seed: boolean;
  /**
   * Undo and redo.
   */
  undo: boolean;
}
/**
 * The key in a browser's cookie.
 */
export interface KeptKey {
  /**
   * The keys that the browser used before, newest first.
   */
  earlier?: Key[];
  key: Key | null;
}
/**
 * The new tile that does the most harm: it appears in `cell` after `moves[index]`.
 */
export interface Killer {
  cell: number;
  index: number;
  tile: number;
}
export interface KindCount {
  games: number;
  rules: Rules;
  size: Size;
}
export interface Leaderboard {
  /**
   * The key's own best games of those that could be on it, the best first.
   */
  my_games: RankedResult[];
  /**
   * One page, and after it the key's own row if that is not on the page.
   */
  rows: LeaderboardRow[];
  /**
   * The players on it.
   */
  total: number;
}
export interface RankedResult {
  /**
   * The moment of the last move, since 1970. It decides the week and the month.
   */
  ended_at: number;
  game: Id;
  score: number;
  /**
   * From the first move to the leaderboard's tile; by score, to the last move.
   */
  time: number;
}
/**
 * A player, with their best game.
 */
export interface LeaderboardRow {
  /**
   * The moment of the last move, since 1970. It decides the week and the month.
   */
  ended_at: number;
  game: Id;
  mine: boolean;
  name: Name;
  /**
   * Names a game or a channel: 20 letters and digits.
   */
  player: string;
  /**
   * Equal results share a rank.
   */
  rank: number;
  score: number;
  /**
   * From the first move to the leaderboard's tile; by score, to the last move.
   */
  time: number;
}
/**
 * Newest first. The standings of each are its first three rows and the key's own.
 */
export interface ListedRaces {
  /**
   * Those that are waiting or running.
   */
  current: RaceInfo[];
  finished: RaceInfo[];
}
export interface RaceInfo {
  created_at: number;
  /**
   * The day of a daily.
   */
  date: string | null;
  /**
   * Whether that key may delete the race: it is the host, and no other person has entered.
   */
  deletable: boolean;
  /**
   * Whether its host finished it early.
   */
  ended_by_host?: boolean;
  /**
   * When it finishes at the latest, if that is known.
   */
  ends_at: number | null;
  entrants: number;
  goal?: Goal;
  /**
   * Whether the key that asks is the host.
   */
  host: boolean;
  id: Id;
  /**
   * Of a live race under way: the milliseconds without a move that count as leaving.
   */
  idle_limit?: number;
  /**
   * Whether anyone can find it.
   */
  listed?: boolean;
  live: boolean;
  /**
   * The race's clock, to count down by. It falls behind the time of day by any outage that it gave back.
   */
  now: number;
  /**
   * Whether it is a ranked game's.
   */
  ranked?: boolean;
  /**
   * The race that follows this one.
   */
  rematch: Id | null;
  /**
   * Whether the host has removed the key that asks.
   */
  removed?: boolean;
  rules: Rules;
  series?: Series1;
  size: Size;
  /**
   * One page, and after it the viewer's own row if that is not on the page.
   */
  standings: RaceRow[];
  /**
   * Of a live race, once its host has started it.
   */
  starts_at: number | null;
  state: RaceState;
  title: string;
  to_beat: ToBeat | null;
}
/**
 * Of a rematch: the running score.
 */
export interface Series1 {
  /**
   * This race's number in the series, from 1.
   */
  round: number;
  /**
   * The most wins first. This race is counted once it has finished.
   */
  scores: SeriesScore[];
}
/**
 * A game at one ply.
 */
export interface LobbyGame {
  cells: string;
  /**
   * What its clock shows, if time has been spent since its last move. A list leaves it out.
   */
  clock?: number;
  hints: number;
  id: Id;
  mine: boolean;
  /**
   * Whether it had a move in the last 30 seconds, and is not over.
   */
  moving: boolean;
  name: Name;
  origin: Origin;
  over: boolean;
  parent?: ForkedFrom4;
  played_at: string;
  /**
   * Whether its player is connected.
   */
  playing: boolean;
  ply: number;
  public: boolean;
  /**
   * The race that it is an entrant's game in.
   */
  race: Id | null;
  /**
   * Whether that race is a ranked game's, which has no other entrant.
   */
  ranked?: boolean;
  /**
   * The spawns are recorded, so the game cannot be played on.
   */
  recorded: boolean;
  rights: Rights3;
  rules: Rules;
  score: number;
  /**
   * A 64-bit number, in decimal.
   */
  seed?: string;
  /**
   * Whether others may read its title and its notes.
   */
  share_notes: boolean;
  size: Size;
  start?: string;
  start_score: number;
  /**
   * Milliseconds played.
   */
  time: number;
  /**
   * Empty if it has none, or if the viewer may not read it. Like a name, it may hold any character.
   */
  title: string;
  /**
   * The score before the first undo or hint.
   */
  unaided: number;
  undos: number;
  watchers: number;
  won: boolean;
}
/**
 * For its owner: where it was forked. That game may have been deleted since.
 */
export interface ForkedFrom4 {
  game: Id;
  ply: number;
}
/**
 * What the key that asks may do with a game, as it stands.
 */
export interface Rights3 {
  analyse: boolean;
  /**
   * Whether an analysis would count as a hint.
   */
  analysis_is_hint: boolean;
  /**
   * Whether it counts towards its owner's bests.
   */
  counts: boolean;
  /**
   * Rename it, make it public, or delete it.
   */
  edit: boolean;
  fork: boolean;
  hint: boolean;
  /**
   * Play it as a person. A bot's game is played by the bot.
   */
  play: boolean;
  /**
   * See its seed.
   */
  seed: boolean;
  /**
   * Undo and redo.
   */
  undo: boolean;
}
/**
 * What the server knows of the key that asks.
 */
export interface Me {
  channel: Id;
  /**
   * The game that was played last.
   */
  current: Id | null;
  /**
   * The address for links, where it differs from the one that was asked.
   */
  link_base: string | null;
  /**
   * A player's display name.
   */
  name?: string;
  /**
   * Names a game or a channel: 20 letters and digits.
   */
  player?: string;
  /**
   * Whether games can only be read for now, as on a full disk.
   */
  read_only: boolean;
  /**
   * For the local key: the last repair of the data folder, until it is dismissed.
   */
  repair: Repair | null;
  /**
   * Only the local key gets this, because only it can switch sharing.
   */
  share: Share | null;
}
export interface Repair {
  at: string;
  /**
   * When the newest good backup was made.
   */
  backup_at: string | null;
  /**
   * How many games came back whole.
   */
  games: number;
  /**
   * Games that did not come back, or lack their latest moves.
   */
  lost: Id[];
  /**
   * Where the damaged database is kept.
   */
  set_aside: string;
  /**
   * Whether play may be missing that cannot be named: some of what came after `backup_at`.
   */
  unknown_loss: boolean;
}
export interface Share {
  /**
   * Whether it is switched on again at each start.
   */
  keep: boolean;
  /**
   * `url` with the machine's name in place of its address, if it has a name on the network.
   */
  named_url: string | null;
  on: boolean;
  /**
   * An SVG of the QR code for the owner's channel at `url`.
   */
  qr: string | null;
  url: string | null;
}
/**
 * A text, a bookmark or both, on the position after `ply` moves.
 */
export interface MoveNote {
  bookmark: boolean;
  ply: number;
  text: string;
  /**
   * It rises with each change, by any amount. It is 0 where there is no note.
   */
  version: number;
}
export interface MoveResult {
  cells: string;
  over: boolean;
  /**
   * How many new tiles were left out.
   */
  owed: number;
  /**
   * `None` if the move is blocked.
   */
  step: Step | null;
  won: boolean;
}
/**
 * A board to get a hint for, which belongs to no game.
 */
export interface NewAdvice {
  cells: string;
  /**
   * The cells whose tiles to hold, counted row by row from 0. With none, the coach chooses.
   */
  held?: number[];
  /**
   * A rule set.
   */
  rules?: "classic" | "sprint" | "double";
  /**
   * Without it, the square that the cells fill.
   */
  size?: string | null;
}
/**
 * Games to export together.
 */
export interface NewArchive {
  /**
   * Items: Names a game or a channel: 20 letters and digits.
   */
  games: string[];
  /**
   * The minutes east of UTC at which the files are dated. Without it, the server's own zone is used.
   */
  utc_offset?: number | null;
}
/**
 * An attempt that has ended.
 */
export interface NewAttempt {
  drill: {
    cells: string;
    goal:
      | {
          held: number[];
        }
      | {
          tile: number;
        }
      | {
          moves: number;
        };
    /**
     * A rule set.
     */
    rules?: "classic" | "sprint" | "double";
    /**
     * Rows by columns, such as 4x4.
     */
    size?: string;
  };
  /**
   * Any 1 to 64 characters. If they are those of the drill's last attempt, it is not counted again.
   */
  name?: string | null;
  success: boolean;
}
export interface NewBot {
  /**
   * Moves a second.
   */
  pace: number;
  /**
   * A rule set.
   */
  rules?: "classic" | "sprint" | "double";
  /**
   * Rows by columns, such as 4x4.
   */
  size?: string;
}
/**
 * A follow link that has taken the place of the last.
 */
export interface NewChannel {
  channel: Id;
}
export interface NewDevice {
  /**
   * Without it, the device is named after its browser and system.
   */
  name?: string | null;
}
export interface NewEntry {
  /**
   * It becomes the player's name. By default it is the one that they have.
   */
  name?: string | null;
}
export interface NewFork {
  at: number;
  moves?: string | null;
  /**
   * A player's display name.
   */
  name?: string | null;
  /**
   * With `moves`, it keeps a line that was tried.
   */
  seed?: string | null;
}
export interface NewGame {
  /**
   * Labels the game as a bot's.
   */
  bot?: boolean;
  /**
   * A player's display name.
   */
  name?: string | null;
  public?: boolean;
  /**
   * Deals a game for the leaderboards, under a race's restrictions. It takes no seed or start.
   */
  ranked?: boolean;
  /**
   * A rule set.
   */
  rules?: "classic" | "sprint" | "double";
  /**
   * A 64-bit number, in decimal.
   */
  seed?: string | null;
  /**
   * Rows by columns, such as 4x4.
   */
  size?: string;
  start?: string | null;
  start_score?: number;
}
/**
 * Asks for the lines that show why `dir` is worse than `best`.
 */
export interface NewLines {
  /**
   * Without it, the coach's move.
   */
  best?: "L" | "U" | "R" | "D" | null;
  cells: string;
  /**
   * A move: left, up, right or down.
   */
  dir: "L" | "U" | "R" | "D";
  /**
   * A rule set.
   */
  rules?: "classic" | "sprint" | "double";
  /**
   * Without it, the square that the cells fill.
   */
  size?: string | null;
}
/**
 * One move on any board. Nothing is stored.
 */
export interface NewMove {
  cells: string;
  /**
   * A move: left, up, right or down.
   */
  dir: "L" | "U" | "R" | "D";
  /**
   * A rule set.
   */
  rules?: "classic" | "sprint" | "double";
  /**
   * Deals the tiles that a game with this seed and this start would. Without it they are random.
   */
  seed?: string | null;
  /**
   * Without it, the square that the cells fill.
   */
  size?: string | null;
  /**
   * With `false` the tiles only slide.
   */
  spawn?: boolean | null;
}
export interface NewName {
  /**
   * A player's display name.
   */
  name: string;
}
export interface NewRace {
  /**
   * A game of the host's, which gives the rules, size, start, seed and the score to beat.
   */
  from?: string | null;
  goal?:
    | (
        | {
            tile: number;
          }
        | {
            seconds: number;
          }
      )
    | null;
  /**
   * Lets anyone find the race and its rematches. Its podium is then on its players' pages.
   */
  listed?: boolean;
  /**
   * All start together. Otherwise the race is open for seven days.
   */
  live?: boolean;
  /**
   * Whom a challenge is from. It becomes the player's name.
   */
  name?: string | null;
  /**
   * A rule set.
   */
  rules?: "classic" | "sprint" | "double";
  /**
   * Rows by columns, such as 4x4.
   */
  size?: string;
  title?: string | null;
}
export interface NewRaceBot {
  strength: ("easy" | "medium" | "hard") | "ghost";
}
/**
 * The answer to an edit that names another version than the stored note's.
 */
export interface NoteConflict {
  code: Code;
  message: string;
  note: MoveNote;
  /**
   * The values that the reason names.
   */
  params?: {
    [k: string]: number | string;
  };
  reason?: Reason;
}
/**
 * What is left out stays as it is. A note with no text and no bookmark is removed.
 */
export interface NoteEdit {
  bookmark?: boolean | null;
  text?: string | null;
  /**
   * The edit is refused unless this is the version of the stored note.
   */
  version?: number | null;
}
export interface NoteList {
  /**
   * In the order of their plies.
   */
  notes: MoveNote[];
}
/**
 * The score of the game to beat after each of its moves, from ply 0.
 */
export interface Pace {
  scores: number[];
}
/**
 * A code that works once, and is no key.
 */
export interface Pairing {
  code: Id;
  expires_at: string;
  /**
   * The page that uses the code, for the new device to open.
   */
  link: string;
}
/**
 * Whose library a code leads to.
 */
export interface PairingOffer {
  /**
   * The name of the device that made the code.
   */
  device: string;
  expires_at: string;
  games: number;
  /**
   * Whether the caller's key is one of that player's already.
   */
  mine: boolean;
}
/**
 * Games in a row, as one point of a plot.
 */
export interface Period {
  average: number;
  /**
   * The best of these and of all before them.
   */
  best: number;
  games: number;
  /**
   * When the last was played.
   */
  until: string;
}
export interface Placing {
  by: string;
  period: LeaderboardPeriod;
  rank: number;
  /**
   * The rank that the player would have without this game, if any.
   */
  rank_without: number | null;
  total: number;
}
/**
 * Where a game stands on each leaderboard on which it is its player's row.
 */
export interface Placings {
  /**
   * Whether the game counts: it is ranked, has ended, and has not been taken off.
   */
  counts: boolean;
  /**
   * By score first, and the longest period first.
   */
  placings: Placing[];
}
export interface PlayerPage {
  /**
   * Their row on each all-time leaderboard.
   */
  bests: RankedBest[];
  mine: boolean;
  name: Name;
  player: Id;
  /**
   * The listed races in which they came first, second or third, the newest first. The standings
   * of each are their row alone.
   */
  podiums: RaceInfo[];
}
export interface RankedBest {
  by: string;
  /**
   * The moment of the last move, since 1970. It decides the week and the month.
   */
  ended_at: number;
  game: Id;
  rank: number;
  rules: Rules;
  score: number;
  size: Size;
  /**
   * From the first move to the leaderboard's tile; by score, to the last move.
   */
  time: number;
}
/**
 * How a player has done with one rule set and size.
 */
export interface PlayerProgress {
  /**
   * The accuracies of the games that are analysed, in the order of play.
   */
  accuracies: Period[];
  accuracy: number | null;
  /**
   * The games that have an accuracy, and its mean.
   */
  analysed: number;
  /**
   * The mean score of those.
   */
  average: number | null;
  best: number;
  /**
   * The shortest time to each top tile.
   */
  best_splits: BestSplit[];
  best_unaided: number;
  /**
   * How the games that are over ended, by their two largest tiles.
   */
  endings: Ending[];
  /**
   * The games that are over.
   */
  finished: number;
  games: number;
  /**
   * How many games of any kind `imported` counts in, or would.
   */
  imported: number;
  /**
   * How many of those have these rules and this size.
   */
  imported_of_kind: number;
  /**
   * Every rule set and size that has games which count, the commonest first.
   */
  kinds: KindCount[];
  /**
   * For each tile up to the largest.
   */
  reached: Reached[];
  rules: Rules;
  /**
   * The scores of the games that are over, in the order of play.
   */
  scores: Period[];
  size: Size;
  /**
   * The games that `best_splits` leaves out so far. Each request works through more.
   */
  untimed: number;
}
export interface Reached {
  exponent: number;
  /**
   * The games that made this tile.
   */
  games: number;
  /**
   * Those, and the ones that ended without it.
   */
  of: number;
}
/**
 * A game at one ply.
 */
export interface Position {
  cells: string;
  over: boolean;
  ply: number;
  score: number;
  won: boolean;
}
export interface Presence {
  /**
   * The milliseconds that the game's clock shows: its `time`, and what has been spent since.
   */
  clock: number;
  hints: number;
  name: Name;
  /**
   * Whether the player is connected.
   */
  playing: boolean;
  /**
   * Whether the game is listed in the lobby.
   */
  public: boolean;
  /**
   * Whether the clock runs.
   */
  running: boolean;
  undos: number;
  watchers: number;
}
/**
 * What a file holds.
 */
export interface Preview {
  cells: string;
  over: boolean;
  ply: number;
  rules: Rules;
  score: number;
  size: Size;
  title: string;
  won: boolean;
}
export interface PuzzleAnswer {
  /**
   * Without one, the puzzle is missed.
   */
  dir?: "L" | "U" | "R" | "D" | null;
  /**
   * The puzzle's own. An answer to any other round changes nothing.
   */
  round: number;
}
export interface PuzzleAnswered {
  /**
   * When this puzzle comes back, if it does.
   */
  again_at: string | null;
  queue: PuzzleQueue;
}
export interface PuzzleQueue {
  due: number;
  /**
   * The first of those that are due.
   */
  next: Puzzle | null;
  next_at: string | null;
  no_puzzle?: GameWithoutPuzzle1;
  /**
   * Those that will not.
   */
  solved: number;
  /**
   * Those that will come back, and when the first of them does.
   */
  waiting: number;
}
/**
 * The game that was analysed last, if it gave no puzzle.
 */
export interface GameWithoutPuzzle1 {
  game: Id;
  why: WhyNoPuzzle;
}
export interface RaceList {
  /**
   * Newest first. The standings of each are its leader and the key's own row.
   */
  races: RaceInfo[];
  total: number;
}
export interface Reading {
  /**
   * For a picture, the board's left, top, width and height, as shares of the picture's sides.
   */
  area?: number[];
  cells: string;
  /**
   * The cells to hold, counted row by row from 0.
   */
  held?: number[];
  /**
   * How the text was read, if there is more than one reading.
   */
  read_as?: "walls" | "tiles" | "held" | "part" | "whole";
  size: Size;
  /**
   * For a picture, the cells that hold only a guess.
   */
  unsure?: number[];
}
export interface Readings {
  /**
   * More than one if the text or the picture holds several boards, or if `f` may mean several things.
   */
  boards: Reading[];
}
/**
 * A position of a log, with the move that led to it.
 */
export interface ReplayFrame {
  cells: string;
  dir?: Dir;
  gained?: number;
  /**
   * The cells where two tiles became one.
   */
  merges?: number[];
  /**
   * The milliseconds before the move, if they are known.
   */
  ms: number | null;
  over: boolean;
  /**
   * `[from, to]` for each tile that slid or merged. The others stayed where they were.
   */
  paths?: [number, number][];
  ply: number;
  score: number;
  spawns?: Spawn[];
  /**
   * Milliseconds played.
   */
  time: number;
  won: boolean;
}
/**
 * What the key that asks may do with a game, as it stands.
 */
export interface Rights4 {
  analyse: boolean;
  /**
   * Whether an analysis would count as a hint.
   */
  analysis_is_hint: boolean;
  /**
   * Whether it counts towards its owner's bests.
   */
  counts: boolean;
  /**
   * Rename it, make it public, or delete it.
   */
  edit: boolean;
  fork: boolean;
  hint: boolean;
  /**
   * Play it as a person. A bot's game is played by the bot.
   */
  play: boolean;
  /**
   * See its seed.
   */
  seed: boolean;
  /**
   * Undo and redo.
   */
  undo: boolean;
}
export interface Series2 {
  /**
   * This race's number in the series, from 1.
   */
  round: number;
  /**
   * The most wins first. This race is counted once it has finished.
   */
  scores: SeriesScore[];
}
/**
 * The whole game as it stands. It replaces everything before it.
 */
export interface State {
  cells: string;
  /**
   * The milliseconds that the game's clock shows: its `time`, and what has been spent since.
   */
  clock: number;
  hints: number;
  n: number;
  name: Name;
  over: boolean;
  /**
   * Whether the player is connected.
   */
  playing: boolean;
  ply: number;
  /**
   * Whether the game is listed in the lobby.
   */
  public: boolean;
  /**
   * How many undone moves can be played again.
   */
  redo: number;
  resumed: boolean;
  /**
   * Whether the clock runs.
   */
  running: boolean;
  score: number;
  size: Size;
  /**
   * About how many more the player has spent since, which their next move will add.
   */
  thinking: number;
  /**
   * Milliseconds played.
   */
  time: number;
  /**
   * How often play has passed to another client.
   */
  turn: number;
  undos: number;
  watchers: number;
  won: boolean;
}
export interface ShareSwitch {
  /**
   * Whether to share again at each start. Left out, that stays as it is. Switching off ends it.
   */
  keep?: boolean | null;
  on: boolean;
}
export interface ShownLine {
  end: LineEnd;
  killer?: Killer;
  moves: ShownMove[];
}
export interface ShownMove {
  /**
   * The board after the move.
   */
  cells: string;
  step: Step;
}
export interface ShownLines {
  better: ShownLine1;
  wrong: ShownLine2;
}
/**
 * The better move, and then the coach's play with middling luck.
 */
export interface ShownLine1 {
  end: LineEnd;
  killer?: Killer;
  moves: ShownMove[];
}
/**
 * The move, the worst tile that can follow it, and then the coach's play with poor luck.
 */
export interface ShownLine2 {
  end: LineEnd;
  killer?: Killer;
  moves: ShownMove[];
}
/**
 * Where a new top tile first appears.
 */
export interface Split {
  exponent: number;
  ply: number;
  score: number;
  time: number;
}
/**
 * A player's standard games with one rule set and size.
 */
export interface Stats {
  best: number;
  best_unaided: number;
  /**
   * The games that are won or over. The win rate is `wins / decided`.
   */
  decided: number;
  games: number;
  rules: Rules;
  /**
   * The newest games' times and scores, oldest first.
   */
  scores: [string, number][];
  size: Size;
  wins: number;
}
export interface Timeline {
  /**
   * The ply and score at evenly spaced points, from the start to the end.
   */
  scores: [number, number][];
  splits: Split[];
}
/**
 * A board as somebody typed or pasted it.
 */
export interface TypedBoard {
  /**
   * Used only if the text has no shape of its own, and is no square.
   */
  size?: string | null;
  text: string;
}
