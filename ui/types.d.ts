// The page's own types, and its short names for the server's, which are in protocol.d.ts.
// Only `tsc` reads this.

type Advice = Api.BoardHint;
/** Advice as the play screen shows it. */
type Hint = { best: Dir; cells: string; card: Markup; showMe(signal: AbortSignal): unknown };
/** The coach's arrow and sentence, as the options of an export. */
type Coaching = { arrow: Dir; caption: string };
type Analysis = Api.Analysis;
type ChannelMessage = Api.ChannelMessage;
type Dir = Api.Dir;
type Frame = Api.Frame;
type Game = Api.GameInfo;
type GameList = Api.GameList;
type Grade = Api.Grade;
type Graded = Api.Graded;
type LobbyGame = Api.LobbyGame;
type Me = Api.Me;
type Position = Api.Position;
type Race = Api.RaceInfo;
type RaceRow = Api.RaceRow;
type Refusal = Api.Refusal;
type ServerMessage = Api.ServerMessage;
/** How a game compares with its player's others: its rank, and their best score and splits. */
type Comparison = Api.GameRank;
type Stats = Api.Stats;
type Step = Api.Step;
type Timeline = Api.Timeline;

type Kind = Pick<Game, "rules" | "size">;
type Slides = Extract<ServerMessage, { t: "slides" }>;

/** A position of a log, with all of its step or none of it. */
type ReplayFrame = Position &
  Pick<Api.ReplayFrame, "time"> &
  Partial<Pick<Api.ReplayFrame, "ms">> &
  (Step | { dir?: undefined });

/** A command before it has its number. */
type Command = { t: "move"; dir: Dir; ms: number } | { t: "undo" | "redo" };

/** Where a game's moves are, as the play screen says it. */
type Sign = "saved" | "saving" | "savedHere" | "savingHere" | "notSaved" | "offline";

/** With `key`, a request is made as another than this browser. */
type RequestOptions = RequestInit & { key?: string };

/** A route that the device answers itself. It gives nothing if only the server can answer. */
type DeviceRoute = [
  method: string,
  path: RegExp,
  handle: (request: {
    groups: string[];
    query: URLSearchParams;
    // biome-ignore lint/suspicious/noExplicitAny: Each route has a body of its own.
    body: any;
    signal: AbortSignal;
  }) => Promise<unknown>,
];

type Action = import("./core/actions.js").Action;
type Keys = import("./core/input.js").Keys;
type Now = import("./parts/live-board.js").Now;
type Change = import("./parts/live-board.js").Change;
type Markup = import("./core/markup.js").Markup;

type CommonWord = keyof typeof import("./strings/en/common.js").strings;
type RaceWord = keyof typeof import("./strings/en/races.js").strings;
type StudyWord = keyof typeof import("./strings/en/study.js").strings;
type LessonWord = keyof typeof import("./strings/en/lesson.js").strings;
type ReasonWord = keyof typeof import("./strings/en/reasons.js").strings;
type ChancesWord = keyof typeof import("./strings/en/chances.js").strings;
type LibraryWord = keyof typeof import("./strings/en/library.js").strings;
type ReviewWord = keyof typeof import("./strings/en/review.js").strings;
type DevicesWord = keyof typeof import("./strings/en/devices.js").strings;
type AppWord = keyof typeof import("./strings/en/app.js").strings;
type ExportWord = keyof typeof import("./strings/en/export.js").strings;
type Word =
  | CommonWord
  | LibraryWord
  | AppWord
  | DevicesWord
  | ReviewWord
  | RaceWord
  | ChancesWord
  | StudyWord
  | ReasonWord
  | LessonWord
  | ExportWord;
/** A string, or one for each of the language's plural forms. */
type Phrase = string | (Partial<Record<Intl.LDMLPluralRule, string>> & { other: string });
/** A language must have every word, and a sentence for every reason that the server can give. */
type Strings = Record<CommonWord | `reason_${Api.Reason}`, Phrase>;

type Setting =
  | "key"
  | "earlierKeys"
  | "name"
  | "serverName"
  | "language"
  | "theme"
  | "motion"
  | "sounds"
  | "arrows"
  | "confirmNew"
  | "hideSplits"
  | "drillWarns"
  | "kind"
  | "countImported"
  | "clocks"
  | "paused"
  | "clip"
  | "clipName"
  | "overlay"
  | "experienced"
  | "lesson"
  | "lessonOffered"
  | "zoom";

interface Route {
  /** For the address after `#/`, without its query. `open` gets its groups. */
  path: RegExp;
  open(visit: Visit, ...groups: string[]): unknown;
  /** The screen is for streaming software: it has no shell, no key and no errors. */
  onStream?: boolean;
}

/** What a screen is given. `signal` aborts when the address moves on. */
interface Visit {
  signal: AbortSignal;
  query: URLSearchParams;
  show(screen: HTMLElement, about?: About): void;
}

/** What the top bar, the window and the app's menu need to know of a screen. */
interface About {
  tab?: "play" | "race" | "watch" | "study" | "library";
  /** For the window, if not the screen's heading. */
  title?: string;
  actions?: import("./core/actions.js").Actions;
}

/** What playing and reviewing both have. */
interface GameState {
  now: Now;
  live: import("./core/live/live.js").Live | import("./device/playing.js").Playing;
  splits: import("./parts/splits.js").Splits;
}

interface PlayState extends GameState {
  timing: import("./parts/timing.js").Timing;
  best: number;
  advice?: Hint;
  paused: boolean;
  /** The ply at which 2048 was made, while that is news. */
  wonAt: number;
  /** The position before the first undo, if that was made on this screen. */
  firstUndo?: Position;
  /** When the game ended, by `performance.now()`. */
  endedAt: number;
  /** The game has ended, and its rank is to be fetched once its last move is saved. */
  rankIsStale: boolean;
  /** The habit that the lost game shows, once it is known. */
  habit?: Markup;
  /** How many splits there is room for. */
  splitRows: number;
}

type ReviewList = "mistakes" | "notes" | "splits";
type ReviewDrawer = "out" | "more";

interface ReviewState extends GameState {
  /** The game's position that is on the board, or that the line starts from. */
  shown: ReplayFrame;
  /** The ply that the board is on its way to. */
  wanted: number;
  /** The move that the game made from there, if that is known. */
  played?: Dir;
  /** Other moves, while they are being tried. */
  line?: import("./screens/review/line.js").Line;
  /** Whether a move's number is being typed. */
  typing: boolean;
  /** The list that was chosen, if any was. */
  list?: ReviewList;
  /** The drawer of buttons that is open. */
  drawer?: ReviewDrawer;
  /** The ply whose note was asked for. Its box shows even while it is empty. */
  writing?: number;
  notes: import("./screens/review/notes.js").Notes;
  adviser: import("./screens/review/analysis.js").Adviser;
  /** Whether the board is at the end of the log, and moves with the game. */
  following: boolean;
  /** Whether the replay is playing by itself. */
  running: boolean;
  /** Whether the last thing that the player did was an undo. */
  undone: boolean;
  clock: import("./parts/clock.js").Clock;
  /** My own clock, if this is the game that I am playing. */
  timing?: import("./parts/timing.js").Timing;
  /** Of the analysis under way. `graded` has the moves whose grades are final, by their numbers. */
  progress?: { done: number; total: number; graded: Map<number, Graded> };
  habit?: Api.Habit;
  /** The ply that See the moment led to, until the board leaves it. */
  momentAt?: number;
  findings?: import("./screens/review/analysis.js").Findings;
}

interface LibraryState {
  filters: Record<string, string>;
  offset: number;
  list: GameList;
  /** Whether the server is away, so that the list has only the games on this device. */
  isPartial: boolean;
  stats: Stats[];
  raceStats: Stats[];
  races: Api.RaceList;
  showsFilters: boolean;
  /** The games that are ticked, on any page, while games are being selected. */
  selected?: Map<string, Game>;
  /** The games that the server can still bring back. */
  deleted: Api.DeletedGames;
  /** The games that Undo would bring back. */
  undoable: string[];
}

interface RaceState {
  feed: import("./parts/race-feed.js").Feed;
  /** My own game, once I have entered. */
  mine?: import("./parts/live-board.js").LiveBoard;
  moves?: import("./screens/race/moves.js").Moves;
  /** Whether the race started while I was in its waiting room, and had not joined. */
  missedStart?: boolean;
  /** Whether an open race closed while I was playing. */
  wasCutOff?: boolean;
  /** Of a ranked game: whether I have paused it; and once it has ended, where it stands. */
  paused?: boolean;
  placings?: Api.Placings;
  /** The entrant whose board was picked to be the large one. */
  picked?: string;
  /** A page of the standings other than the first, which is the one that is pushed. */
  page?: { offset: number; rows: RaceRow[] };
  /** Of a challenge: the score to beat after each move. */
  pace?: number[];
  streak?: number;
  /** What the slider of a finished race measures. */
  scrubBy: "time" | "ply";
  /** Where that slider stands, unless it is at the end. */
  scrubAt?: number;
  /** Each entrant's positions, once the slider has been used. */
  logs?: Map<string, import("./screens/race/logs.js").Moment[]>;
}

type NativeItem = import("@tauri-apps/api/menu").MenuItem;

/** The desktop app's server, and the key of its data folder. */
type Connection = { url: string; key: string };

/** What `beforeinstallprompt` brings. */
interface InstallOffer extends Event {
  prompt(): Promise<unknown>;
}

// What service-worker.js uses. TypeScript's own types for it cannot be loaded beside the DOM's.
declare const RELEASE: { version: string; files: { path: string; hash: string }[] };
interface FetchEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
interface ServiceWorkerScope {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: FetchEvent) => void): void;
}

interface Window {
  earlyConnection?: Promise<Connection | undefined>;
  __TAURI__?: typeof import("@tauri-apps/api");
  /** What an `early.js` has asked for. */
  earlyRequest?: { path: string; key: string; reply: Promise<Response | undefined> };
}
