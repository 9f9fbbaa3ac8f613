// The frames of a game. The page folds them from the log, once it has that. Until then, and in a
// game too long for the page, they are fetched around where they are needed.

import { get, server } from "../core/api.js";
import { MAX_HELD_MOVES } from "../core/engine.js";
import { copyOf, hold } from "../device/exchange.js";

const KEPT = 2048;

/** How many frames to fetch behind and ahead: none for a jump, which must be quick. */
const AROUND = { jumping: [0, 0], stepping: [16, 16], playing: [0, 511] };

export class Frames {
  /** @type {Map<number, ReplayFrame>} The fetched ones, oldest first. */
  #kept = new Map();
  /** @type {{copy: import("../core/engine.js").GameCopy, length: number} | undefined} */
  #log;
  #isFetchingLog = false;
  #id;
  #signal;

  /** @param {string} id @param {AbortSignal} signal */
  constructor(id, signal) {
    this.#id = id;
    this.#signal = signal;
  }

  /** After an undo, a ply may mean another board. Replies still on their way fill the old map, and are lost with it. */
  forget() {
    this.#kept = new Map();
    this.#log = undefined;
  }

  /** Fetches the log, unless the page has all of it. My own game then stays on this device. @param {Game} game As it stands. */
  async prepare(game) {
    const [kept, isCovered] = [this.#kept, (this.#log?.length ?? -1) >= game.ply];
    if (isCovered || this.#isFetchingLog || game.ply > MAX_HELD_MOVES) return;
    this.#isFetchingLog = true;
    try {
      const copy =
        game.mine && !game.race && game.origin !== "bot"
          ? (await hold(game, server.key)).copy
          : copyOf((await get(`games/${this.#id}/log`, this.#signal)).log);
      if (kept === this.#kept)
        this.#log = { copy, length: JSON.parse(copy.summary()).position.ply };
    } catch {
      // Frames can still be fetched one by one.
    }
    this.#isFetchingLog = false;
  }

  /** The frame, if it needs no request. @param {number} ply @returns {ReplayFrame | undefined} */
  known = (ply) =>
    this.#log && ply <= this.#log.length
      ? JSON.parse(this.#log.copy.frame(ply))
      : this.#kept.get(ply);

  /** @param {number} ply @param {boolean} playing */
  async at(ply, playing) {
    const kept = this.#kept;
    const known = this.known(ply);
    if (known) return known;
    const near = kept.has(ply - 1) || kept.has(ply + 1);
    const [behind, ahead] = AROUND[playing ? "playing" : near ? "stepping" : "jumping"];
    const from = Math.max(0, ply - behind);
    const frames = await this.#fetch(from, ply - from + 1 + ahead);
    // The log may have become shorter meanwhile.
    return frames[Math.min(ply - from, frames.length - 1)];
  }

  /** @param {number} from @param {number} count */
  async #fetch(from, count) {
    const kept = this.#kept;
    /** @type {ReplayFrame[]} */
    const frames = await get(`games/${this.#id}/frames?from=${from}&count=${count}`, this.#signal);
    for (const frame of frames) {
      kept.delete(frame.ply);
      kept.set(frame.ply, frame);
    }
    for (const old of kept.keys()) {
      if (kept.size <= KEPT) break;
      kept.delete(old);
    }
    return frames;
  }
}
