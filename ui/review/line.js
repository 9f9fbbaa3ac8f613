// Other moves, tried from a position of the game. The server works out each board and stores nothing.

import { get } from "../api.js";

export class Line {
  /** Deals the new tiles, so that a move that is taken back and made again brings the same. */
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
    this.#frames = [from];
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

  /** @param {Dir | (() => Promise<Dir | undefined>)} move Or what finds it, once its turn has come. */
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
      this.#show(frame, false);
    });
  }

  takeBack() {
    return this.#inTurn(() => {
      const undone = this.#frames.length > 1 ? this.#frames.pop() : undefined;
      if (undone?.dir) this.#show(undone, true);
    });
  }

  /** What makes a fork of the line, with every key so far. */
  async asFork() {
    await this.#turn;
    return { at: this.at, seed: this.seed, moves: this.dirs.join("") };
  }

  end() {
    this.#ended.abort();
  }

  /** If one fails, so do those that wait behind it, which were meant for another board. @param {() => unknown} work */
  #inTurn(work) {
    const turn = this.#turn.then(() => this.#ended.signal.aborted || work());
    this.#turn = turn;
    turn.catch(() => {
      if (this.#turn === turn) this.#turn = Promise.resolve();
    });
    return turn;
  }
}
