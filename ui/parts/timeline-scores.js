// The score after every move of a stretch. A game's timeline has only a few hundred samples.

import { inBackground } from "../core/actions.js";
import { get } from "../core/api.js";
import { sleep } from "../core/dom.js";

/** The most frames in one reply. */
const PAGE = 1024;

/** A longer stretch is drawn from the samples: its frames would be megabytes. */
const LONGEST = 8 * PAGE;

/** Frames are fetched once a zoom has rested this long. */
const REST_MS = 100;

/** @typedef {Api.Timeline["scores"]} Scores */

export class CloseUp {
  /** @type {Scores} */
  #known = [];
  #wanted = [0, 0];
  /** @type {Scores | undefined} */
  #samples;
  #fetch;

  /** @param {string} id @param {AbortSignal} signal @param {() => void} changed */
  constructor(id, signal, changed) {
    this.#fetch = inBackground(signal, async (own) => {
      await sleep(REST_MS);
      const [from, to] = this.#wanted;
      /** @type {Scores} */
      const scores = [];
      for (let at = from; at <= to; at += PAGE) {
        /** @type {ReplayFrame[]} */
        const frames = await get(
          `games/${id}/frames?from=${at}&count=${Math.min(PAGE, to - at + 1)}`,
          own,
        );
        for (const { ply, score } of frames) scores.push([ply, score]);
      }
      this.#known = scores;
      changed();
    });
  }

  /**
   * Scores that cover the stretch, if they are here. Otherwise they are asked for.
   * @param {number[]} stretch @param {Scores | undefined} samples New samples mean that the game has changed.
   */
  scores([from, to], samples) {
    const covers = this.#known[0]?.[0] <= from && this.#known[this.#known.length - 1][0] >= to;
    const isAsked = this.#wanted[0] === from && this.#wanted[1] === to;
    if ((samples !== this.#samples || !(covers || isAsked)) && to - from < LONGEST) {
      [this.#wanted, this.#samples] = [[from, to], samples];
      this.#fetch();
    }
    return covers ? this.#known : undefined;
  }
}
