// A clip as it will look, played over and over on the page's own board.

import { retrying } from "../core/actions.js";
import { button, child, fill, part, sleep } from "../core/dom.js";
import { draw, html, icon, iconButton } from "../core/markup.js";
import { number } from "../core/words.js";
import { Board } from "../parts/board.js";
import { Frames } from "../parts/frames.js";

/** How long the first board stands, and the last. */
const LEAD_MS = 500;
const TAIL_MS = 1500;

/** The first board stands this much longer if it has the coach's arrow. */
const READING_MS = 2000;

/** @typedef {{from: number, to: number, speed: number, stride: number}} Reel */

export const previewMarkup = () => html`
  <div class="reel">
    <div class="picture" data-part="picture">
      <b data-part="player"></b>
      <span class="number" data-part="points"></span>
      <span class="number" data-part="counter"></span>
      <div class="captioned"><div class="stage" data-part="stage"></div><p data-part="remark"></p></div>
    </div>
    ${iconButton("preview", "playPreview", "play", "quiet")}
  </div>`;

export class Preview {
  #paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
  #run = new AbortController();
  /** @type {Reel | undefined} */
  #reel;
  /** @type {(Coaching & {ply: number}) | undefined} */
  #coaching;
  #root;
  #length;
  #signal;
  #frames;
  #board;

  /** @param {HTMLElement} root @param {Game} game @param {AbortSignal} signal */
  constructor(root, game, signal) {
    this.#root = root;
    this.#length = game.ply;
    this.#signal = signal;
    this.#frames = new Frames(game.id, signal);
    this.#board = new Board(part(root, "stage"), game.size);
    this.#drawButton();
  }

  /** The arrow is on the board at `ply`, and the sentence under every board. @param {Coaching | undefined} coaching @param {number} ply */
  coach(coaching, ply) {
    this.#coaching = coaching && { ...coaching, ply };
    if (!coaching) this.#board.point();
    fill(this.#root, { remark: coaching?.caption ?? "" });
  }

  /** Stands at one position, as while a handle is dragged. @param {number} ply */
  stand(ply) {
    const signal = this.#restart();
    this.#show(ply, false, signal).catch(() => {});
  }

  /** @param {Reel} reel */
  play(reel) {
    this.#reel = reel;
    if (this.#paused) return this.stand(reel.from);
    // Whatever is wrong with the game or the server, the dialog's own requests report it.
    this.#loop(reel, this.#restart()).catch(() => {});
  }

  toggle() {
    this.#paused = !this.#paused;
    this.#drawButton();
    if (this.#paused) this.#run.abort();
    else if (this.#reel) this.play(this.#reel);
  }

  #drawButton() {
    draw(button(this.#root, "preview"), icon(this.#paused ? "play" : "pause"));
    button(this.#root, "preview").ariaPressed = String(!this.#paused);
  }

  #restart() {
    this.#run.abort();
    this.#run = child(this.#signal);
    return this.#run.signal;
  }

  /** @param {Reel} reel @param {AbortSignal} signal */
  async #loop({ from, to, speed, stride }, signal) {
    for (;;) {
      await this.#show(from, false, signal);
      await sleep(LEAD_MS + (this.#coaching ? READING_MS : 0));
      for (let ply = from; ply < to; ) {
        ply = Math.min(ply + stride, to);
        await Promise.all([this.#show(ply, stride === 1, signal), sleep((1000 * stride) / speed)]);
      }
      await sleep(TAIL_MS);
    }
  }

  /** @param {number} ply @param {boolean} follows Whether the board shows the ply before. @param {AbortSignal} signal */
  async #show(ply, follows, signal) {
    const frame = await retrying(signal, () => this.#frames.at(ply, follows));
    signal.throwIfAborted();
    this.#board.show(frame.cells, follows && frame.dir ? frame : undefined);
    this.#board.point(ply === this.#coaching?.ply ? this.#coaching.arrow : undefined);
    const counter = `${number(frame.ply)} / ${number(this.#length)}`;
    fill(this.#root, { points: number(frame.score), counter });
  }
}
