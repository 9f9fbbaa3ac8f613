// Other moves, tried from a position of the game. The server works out each board and stores nothing.

import { get } from "../../core/api.js";
import { draftOf, keepDraft } from "../../core/drafts.js";

/** @param {string} id @param {ReplayFrame} from */
const draftName = (id, { ply, cells }) => `line ${id} ${ply} ${cells}`;

/** A line is kept as a draft until the player ends it, so it outlasts other screens and a reload. */
export class Line {
  /** Whether a line from this position was left open. @param {string} id @param {ReplayFrame} from */
  static isKept = (id, from) => Boolean(draftOf(draftName(id, from)));

  /** Deals the new tiles, so that a move that is taken back and made again brings the same tile. */
  seed = String(crypto.getRandomValues(new BigUint64Array(1))[0]);
  /** @type {ReplayFrame[]} The game's own position, and then one for each move. */
  #frames;
  /** Keys that are pressed while an answer is on its way take their turns. @type {Promise<unknown>} */
  #turn = Promise.resolve();
  #id;
  #ended;
  #show;

  /**
   * @param {string} id @param {ReplayFrame} from @param {AbortController} ended
   * @param {(step: Step, backwards: boolean) => void} show Called when `frame` has changed.
   */
  constructor(id, from, ended, show) {
    this.at = from.ply;
    const kept = /** @type {{seed: string, tried: ReplayFrame[]} | undefined} */ (
      draftOf(draftName(id, from))
    );
    this.seed = kept?.seed ?? this.seed;
    this.#frames = [from, ...(kept?.tried ?? [])];
    this.#id = id;
    this.#ended = ended;
    this.#show = show;
  }

  get frame() {
    return this.#frames[this.#frames.length - 1];
  }

  get dirs() {
    return this.#frames.slice(1).flatMap(({ dir }) => dir ?? []);
  }

  /** @param {Dir | (() => Promise<Dir | undefined>)} move Or a function that finds the move, once its turn has come. */
  play(move) {
    return this.#inTurn(async () => {
      const dir = typeof move === "string" ? move : await move();
      if (!dir) return;
      const query = `at=${this.at}&seed=${this.seed}&moves=${this.dirs.join("")}${dir}`;
      /** @type {ReplayFrame} */
      const frame = await get(`games/${this.#id}/line?${query}`, this.#ended.signal);
      // A move that shifts nothing leaves the line as long as it was.
      if (frame.ply < this.#frames.length || !frame.dir || this.#ended.signal.aborted) return;
      this.#frames.push(frame);
      this.#keep();
      this.#show(frame, false);
    });
  }

  takeBack() {
    return this.#inTurn(() => {
      const undone = this.#frames.length > 1 ? this.#frames.pop() : undefined;
      this.#keep();
      if (undone?.dir) this.#show(undone, true);
    });
  }

  /** The body of a request to fork the line, once every key so far has been answered. */
  async asFork() {
    await this.#turn;
    return { at: this.at, seed: this.seed, moves: this.dirs.join("") };
  }

  end() {
    this.#ended.abort();
    keepDraft(draftName(this.#id, this.#frames[0]), undefined);
  }

  #keep() {
    const [from, ...tried] = this.#frames;
    keepDraft(draftName(this.#id, from), tried.length > 0 ? { seed: this.seed, tried } : undefined);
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
