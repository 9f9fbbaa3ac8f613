// What the server sends, as crates/protocol and crates/coach define it. Only `tsc` reads this.

type Dir = "L" | "U" | "R" | "D";
type Grade = "best" | "good" | "inaccuracy" | "mistake" | "blunder";
type Method = "exact" | "network" | "search";

interface Position {
  ply: number;
  score: number;
  cells: string;
  won: boolean;
  over: boolean;
}

interface Step {
  dir: Dir;
  paths: [number, number][];
  merges: number[];
  spawns: [number, number][];
  gained: number;
}

/** A position of a log. It has no step at ply 0. */
type ReplayFrame = Position & { time: number; ms?: number | null } & (Step | { dir?: undefined });

interface Presence {
  name: string;
  playing: boolean;
  watchers: number;
}

type State = {
  t: "state";
  n: number;
  resumed: boolean;
  turn: number;
  redo: number;
  time: number;
} & Position &
  Presence;
type Frame = { t: "frame"; n: number; undo: boolean; redo: number; time: number } & Position & Step;

type Slides = { t: "slides"; n: number; paths: Partial<Record<Dir, Step["paths"]>> };

type ServerMessage =
  | State
  | Frame
  | Slides
  | { t: "blocked" | "saved"; n: number }
  | ({ t: "presence" } & Presence)
  | { t: "error"; code: string; message: string };

type Command = { t: "move"; dir: Dir; ms: number } | { t: "undo" | "redo" };

interface Kind {
  rules: "classic" | "sprint" | "double";
  size: string;
}

interface Game extends Position, Kind {
  id: string;
  seed?: string;
  start?: string;
  start_score: number;
  origin: "standard" | "chosen_seed" | "fork" | "imported" | "bot";
  recorded: boolean;
  mine: boolean;
  name: string;
  public: boolean;
  played_at: string;
  undos: number;
  time: number;
}

interface GameList {
  total: number;
  games: Game[];
  damaged: string[];
}

interface Stats extends Kind {
  games: number;
  decided: number;
  wins: number;
  best: number;
  best_unaided: number;
  scores: [string, number][];
}

interface Me {
  channel: string;
  current: string | null;
  link_base: string | null;
  share: { on: boolean; qr: string | null } | null;
}

interface Split {
  exponent: number;
  ply: number;
  score: number;
  time: number;
}

interface Timeline {
  scores: [number, number][];
  splits: Split[];
}

interface Advice {
  best: Dir;
  method: Method;
  expected?: number;
  cells: string;
}

interface Graded {
  ply: number;
  played: Dir;
  best: Dir;
  grade: Grade;
  lost?: number;
}

interface Analysis {
  method: Method | null;
  accuracy: number;
  turning_point: number | null;
  counts: Partial<Record<Grade, number>>;
  moves: Graded[];
}

/** How one file's import went. */
interface Imported {
  game?: Game;
  error?: string;
}

/** What a screen is given. `signal` aborts when the address moves on. */
interface Visit {
  signal: AbortSignal;
  show(screen: HTMLElement, tab?: "play" | "watch" | "library"): void;
}

interface Window {
  __TAURI__?: { core: { invoke<T>(command: string, args?: object, options?: object): Promise<T> } };
}
