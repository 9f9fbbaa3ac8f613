// Other moves, tried from a position of the game. The page folds them, and nothing is stored.

import { Refused } from "../../core/api.js";
import { draftOf, keepDraft } from "../../core/drafts.js";
import { actionOf, randomSeed } from "../../core/engine.js";
import { copyOf } from "../../device/exchange.js";

/** As `LineQuery::MAX_MOVES`: a longer line could not be kept as a fork. */
const MAX_MOVES = 2000;

/** @param {string} id @param {ReplayFrame} from */
const draftName = (id, { ply, cells }) => `line ${id} ${ply} ${cells}`;

/** A line is kept as a draft until the player ends it, so it outlasts other screens and a reload. */
export class Line {
  /** Whether a line from this position was left open. @param {string} id @param {ReplayFrame} from */
  static isKept = (id, from) => Boolean(draftOf(draftName(id, from)));

  /** @type {Dir[]} */
  dirs = [];
  /** Keys that are pressed while the coach looks for a move take their turns. @type {Promise<unknown>} */
  #turn = Promise.resolve();
  #copy;
  #from;
  #name;
  #ended;
  #show;

  /**
   * @param {Game} game @param {ReplayFrame} from @param {AbortController} ended
   * @param {(step: Step, backwards: boolean) => void} show Called when `frame` has changed.
   */
  constructor({ id, rules, size }, from, ended, show) {
    this.at = from.ply;
    this.frame = this.#from = from;
    this.#name = draftName(id, from);
    this.#ended = ended;
    this.#show = show;
    const kept = /** @type {{seed: string, dirs?: Dir[]} | undefined} */ (draftOf(this.#name));
    /** Deals the new tiles, so that a move that is taken back and made again brings the same tile. */
    this.seed = kept?.seed ?? randomSeed();
    const start = { start: from.cells, start_score: from.score };
    this.#copy = copyOf({ rules, size, seed: this.seed, ...start });
    for (const dir of kept?.dirs ?? []) this.#apply({ t: "move", dir, ms: 0 });
  }

  /** @param {Dir | (() => Promise<Dir | undefined>)} move Or a function that finds the move, once its turn has come. */
  play(move) {
    return this.#inTurn(async () => {
      const dir = typeof move === "string" ? move : await move();
      if (!dir || this.#ended.signal.aborted) return;
      if (this.dirs.length >= MAX_MOVES)
        throw new Refused({
          code: "too_large",
          reason: "line_too_long",
          params: { limit: MAX_MOVES },
        });
      const step = this.#apply({ t: "move", dir, ms: 0 });
      if (step) this.#show(step, false);
    });
  }

  takeBack() {
    return this.#inTurn(() => {
      const step = this.#apply({ t: "undo" });
      if (step) this.#show(step, true);
    });
  }

  /** The body of a request to fork the line, once every key so far has been answered. */
  async asFork() {
    await this.#turn;
    return { at: this.at, seed: this.seed, moves: this.dirs.join("") };
  }

  end() {
    this.#ended.abort();
    keepDraft(this.#name, undefined);
  }

  /** @param {Command} command @returns {Step | undefined} */
  #apply(command) {
    /** @type {[Frame?]} */
    const [frame] = JSON.parse(this.#copy.apply(actionOf(command)) ?? "[]");
    if (!frame) return undefined;
    this.dirs = frame.undo ? this.dirs.slice(0, -1) : [...this.dirs, frame.dir];
    const { seed, dirs } = this;
    this.frame = dirs.length > 0 ? JSON.parse(this.#copy.frame(dirs.length)) : this.#from;
    keepDraft(this.#name, dirs.length > 0 ? { seed, dirs } : undefined);
    return frame;
  }

  /** Queues work. A failure drops the work behind it, which was meant for another board. @param {() => unknown} work */
  #inTurn(work) {
    const turn = this.#turn.then(() => this.#ended.signal.aborted || work());
    this.#turn = turn;
    turn.catch(() => {
      if (this.#turn === turn) this.#turn = Promise.resolve();
    });
    return turn;
  }
}
