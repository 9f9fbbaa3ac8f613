// A place in a game's log: seeking, stepping and playing.
// The offline export includes this file as it is, so it must import nothing.

/** Moves a second. */
export const PACES = [1, 2, 5, 10, 30, 100, 300, 1000];

/** At the game's own pace: the longest pause, and the time for a move that has none. */
const LONGEST_MS = 1500;
const UNKNOWN_MS = 200;

/**
 * @typedef {object} Source
 * @property {() => number} length
 * @property {(ply: number, playing: boolean) => ReplayFrame | Promise<ReplayFrame>} frame
 * @property {(frame: ReplayFrame, step?: Step, backwards?: boolean) => void} show
 * @property {(playing: boolean) => void} onPlaying
 * @property {(error: unknown) => void} onError
 */

export class Playback {
  /** For a game that has no times, and so no pace of its own. */
  static USUAL_PACE = 5;

  /** The ply that was asked for last. The board may still be on its way there. */
  ply = 0;
  /** Moves a second, or 0 for the game's own pace. */
  pace = 0;
  /** @type {ReplayFrame | undefined} */
  #shown;
  /** @type {Promise<void> | undefined} */
  #seeking;
  /** @type {object | undefined} Set during playback. Each start makes a new object, which ends the loop before. */
  #run;
  /** Rises whenever the board is drawn from elsewhere, so that replies asked for earlier are dropped. */
  #generation = 0;
  #source;

  /** @param {Source} source */
  constructor(source) {
    this.#source = source;
  }

  /** @param {number} ply */
  seek(ply) {
    this.pause();
    return this.#go(ply);
  }

  /** Notes that something else has drawn the board. @param {ReplayFrame} frame */
  standAt(frame) {
    this.ply = frame.ply;
    this.#shown = frame;
    this.#generation++;
  }

  /** Draws the present ply again, because the log has changed beneath it. */
  refresh() {
    this.#shown = undefined;
    this.#generation++;
    return this.#go(this.ply);
  }

  pause() {
    if (this.#run) this.#source.onPlaying(false);
    this.#run = undefined;
  }

  async toggle() {
    if (this.#run) return this.pause();
    const run = {};
    this.#run = run;
    this.#source.onPlaying(true);
    try {
      if (this.ply >= this.#source.length()) await this.#go(0);
      let due = performance.now();
      while (this.#run === run && this.ply < this.#source.length()) {
        // No screen shows more than some 60 boards a second, so a fast pace skips.
        const stride = Math.max(1, Math.ceil(this.pace / 60));
        const own = this.pace
          ? 0
          : ((await this.#source.frame(this.ply + 1, true)).ms ?? UNKNOWN_MS);
        due =
          Math.max(due, performance.now() - 100) +
          (this.pace ? (stride * 1000) / this.pace : Math.min(own, LONGEST_MS));
        await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
        if (this.#run === run) await this.#go(this.ply + stride);
      }
    } catch (error) {
      this.#fail(error);
    }
    if (this.#run === run) this.pause();
  }

  /** Acts on a step key, and says whether it was one. @param {string} code */
  press(code) {
    /** @type {Record<string, number>} */
    const targets = { ArrowLeft: this.ply - 1, ArrowRight: this.ply + 1, Home: 0, End: Infinity };
    if (code in targets) this.seek(targets[code]);
    else if (code === "Space") this.toggle();
    return code in targets || code === "Space";
  }

  /** @param {number} ply */
  #go(ply) {
    this.ply = Math.max(0, Math.min(ply, this.#source.length()));
    this.#seeking ??= this.#catchUp()
      .catch((error) => this.#fail(error))
      .finally(() => {
        this.#seeking = undefined;
      });
    return this.#seeking;
  }

  /** One request at a time, always for the newest ply, so no reply can overtake another. */
  async #catchUp() {
    for (;;) {
      const [asked, generation, before] = [this.ply, this.#generation, this.#shown];
      const frame = await this.#source.frame(asked, Boolean(this.#run));
      if (generation !== this.#generation && this.#shown?.ply === this.ply) return;
      if (generation !== this.#generation) continue;
      const backwards = before?.ply === frame.ply + 1;
      const mover = backwards ? before : before?.ply === frame.ply - 1 ? frame : undefined;
      const arrived = asked === this.ply;
      if (arrived) this.ply = frame.ply;
      this.#shown = frame;
      this.#source.show(frame, mover?.dir && mover, backwards);
      if (arrived) return;
    }
  }

  /** After an error, playback stops at the position that is shown. @param {unknown} error */
  #fail(error) {
    this.pause();
    this.ply = this.#shown?.ply ?? this.ply;
    this.#source.onError(error);
  }
}
