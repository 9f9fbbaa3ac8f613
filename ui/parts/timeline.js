// A game's timeline: a plot that zooms, with one handle for a position or two for a range.
// The handles are real sliders, for keys and screen readers. Pointers are followed here, since a
// slider on a phone takes a touch only on its thumb.

import { button, fill, find, make, part } from "../core/dom.js";
import { addStyle, addWords } from "../core/load.js";
import { draw, html } from "../core/markup.js";
import { joined, number, t } from "../core/words.js";
import { plot } from "./timeline-plot.js";
import { CloseUp } from "./timeline-scores.js";

addWords("review");
addStyle("parts/timeline.css");

/** The shortest stretch, in moves. */
const CLOSEST = 20;
const ZOOM_STEP = 2.5;
const WHEEL_PIXELS_TO_DOUBLE = 200;

/** A press this near to a mark is on it. */
const MARK_PIXELS = 6;

/** @typedef {import("./timeline-plot.js").Stretch} Stretch */
/** @typedef {import("./timeline-plot.js").Plotted & {length: number, score?: number, at?: number, range?: number[], title?: string}} Shown */

/**
 * @typedef {object} Options
 * @property {string} [label]
 * @property {string[]} [rangeLabels] With these two labels, the timeline has two handles.
 * @property {(ply: number) => void} [onSeek]
 * @property {(from: number, to: number, moved: number) => void} [onRange]
 * @property {string} [game] Its id. A zoomed plot of the score then has the score of every move.
 * @property {() => void} [onReach] A drag may be about to begin.
 */

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

const zoomButton = (/** @type {"zoomCloser" | "zoomFarther"} */ word, /** @type {string} */ path) =>
  html`<button type="button" class="quiet" data-do="${word}" aria-label="${t(word)}" title="${t(word)}">
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="M3 10a7 7 0 1 0 14 0 7 7 0 1 0-14 0M15 15l6 6${path}"/></svg>
  </button>`;

export class Timeline {
  /** @type {Shown} */
  #shown = { length: 0 };
  /** Not rounded, so that many small turns of a wheel add up. Unset while all is in view. @type {{from: number, span: number} | undefined} */
  #zoomed;
  /** @type {unknown[]} What the plot was drawn from. */
  #drawn = [];
  /** @type {Map<number, number>} Where each pointer that is down is. */
  #pointers = new Map();
  /** @type {HTMLInputElement | undefined} */
  #dragged;
  /** A finger moves no handle until it travels or lifts, since a second may join it for a pinch. @type {{x: number, grab: () => void} | undefined} */
  #resting;
  /** Puts the dragged handle back where it was. @type {(() => void) | undefined} */
  #putBack;
  /** @type {number | undefined} */
  #hovered;
  #root;
  #handles;
  #options;
  #closeUp;

  /** @param {HTMLElement} host @param {AbortSignal} signal @param {Options} options */
  constructor(host, signal, options) {
    const { label = t("timeline"), rangeLabels } = options;
    const names = rangeLabels ? ["rangeFrom", "rangeTo"] : ["slider"];
    this.#options = options;
    this.#closeUp = options.game
      ? new CloseUp(options.game, signal, () => this.#render())
      : undefined;
    this.#root = host.appendChild(make("div", { class: "timeline" }));
    draw(
      this.#root,
      html`
        <div class="track" data-part="track">
          <div data-part="plot"></div>
          <svg aria-hidden="true" data-part="inside"><rect class="range" height="100%"/></svg>
          ${names.map((name, i) => html`<input type="range" name="${name}" aria-label="${rangeLabels?.[i] ?? label}">`)}
        </div>
        <div class="foot">
          <small data-part="caption"></small>
          <small data-part="stretch"></small>
          <svg class="whole" aria-hidden="true" data-part="whole"><rect height="100%" rx="3"/></svg>
          ${zoomButton("zoomFarther", "M7 10h6")}${zoomButton("zoomCloser", "M7 10h6M10 7v6")}
        </div>`,
    );
    this.#handles = [...this.#root.querySelectorAll("input")];
    this.#listenToHandles(signal);
    this.#listenToZoom(signal);
  }

  /** The plies in view. @returns {Stretch} */
  get stretch() {
    const { length } = this.#shown;
    const span = Math.min(Math.round(this.#zoomed?.span ?? length), length);
    const from = clamp(Math.round(this.#zoomed?.from ?? 0), 0, length - span);
    return [from, from + span];
  }

  get isZoomed() {
    const [from, to] = this.stretch;
    return to - from < this.#shown.length;
  }

  /** @param {Shown} shown */
  show(shown) {
    const [{ at }, before] = [shown, this.#shown.at];
    this.#shown = shown;
    const [from, to] = this.stretch;
    if (at !== undefined && at !== before && (at < from || at > to)) this.#centre(at);
    this.#render();
  }

  /** @param {number} steps Closer if above 0. */
  zoom(steps) {
    const [[from, to], { at, range = [at ?? 0] }] = [this.stretch, this.#shown];
    const focus = (range[0] + range[range.length - 1]) / 2;
    const middle = focus >= from && focus <= to ? focus : (from + to) / 2;
    this.#scale(ZOOM_STEP ** -steps, middle, 0.5);
  }

  /** Multiplies the length of the stretch by `factor`, with `ply` at that share of the width. @param {number} factor @param {number} ply @param {number} share */
  #scale(factor, ply, share) {
    const { length } = this.#shown;
    const span = Math.max(CLOSEST, Math.min(this.#zoomed?.span ?? length, length) * factor);
    const from = clamp(ply - share * span, 0, length - span);
    this.#zoomed = Math.round(span) < length ? { from, span } : undefined;
    this.#render();
  }

  /** @param {number} ply */
  #centre(ply) {
    if (this.#zoomed) this.#zoomed.from = ply - this.#zoomed.span / 2;
  }

  #render() {
    const [root, shown, [from, to]] = [this.#root, this.#shown, this.stretch];
    const { length, at = 0, range = [at], danger, title } = shown;
    this.#handles.forEach((handle, i) => {
      Object.assign(handle, { min: from, max: to, value: range[i] });
      handle.classList.toggle("away", range[i] < from || range[i] > to);
    });
    const place = (/** @type {string} */ name, /** @type {number[]} */ [start, end]) => {
      const rect = find(part(root, name), "rect");
      rect.setAttribute("x", `${100 * start}%`);
      rect.setAttribute("width", `${100 * (end - start)}%`);
    };
    const shares = range.map((ply) => clamp((ply - from) / (to - from || 1), 0, 1));
    if (shown.range) place("inside", shares);
    place("whole", [from / (length || 1), to / (length || 1)]);
    root.classList.toggle("zoomed", this.isZoomed);
    button(root, "zoomFarther").ariaDisabled = String(!this.isZoomed);
    button(root, "zoomCloser").ariaDisabled = String(to - from <= CLOSEST);
    fill(root, {
      caption: this.#aboutHovered() ?? joined(t(danger ? "plotDanger" : "score"), title),
      stretch: this.isZoomed ? `${number(from)}–${number(to)}` : "",
    });
    const isClose = this.isZoomed && !danger;
    const steps = isClose ? this.#closeUp?.scores([from, to], shown.scores) : undefined;
    const sources = [
      from,
      to,
      steps,
      shown.scores,
      shown.splits,
      danger,
      shown.mistakes,
      shown.notes,
    ];
    if (sources.every((source, i) => source === this.#drawn[i])) return;
    this.#drawn = sources;
    // The scores of a game in play lack its latest moves.
    const { score, scores: known } = shown;
    /** @type {Shown["scores"]} */
    const scores =
      score && known ? [...known.filter(([ply]) => ply < length), [length, score]] : known;
    draw(part(root, "plot"), plot({ ...shown, scores, steps }, [from, to]));
  }

  #aboutHovered() {
    const [ply, { notes, mistakes }] = [this.#hovered, this.#shown];
    if (ply === undefined) return;
    const note = notes?.find((note) => note.ply === ply);
    const mistake = mistakes?.find((move) => move.ply - 1 === ply);
    return joined(
      t("moveNumber", ply),
      mistake && t("mistakeFollows", t(`grade_${mistake.grade}`)),
      note && (note.text || t("bookmark")),
    );
  }

  /** Where `x` is on the plot, from 0 to 1. @param {number} x */
  #shareAt(x) {
    const { left, width } = part(this.#root, "plot").getBoundingClientRect();
    return clamp((x - left) / width, 0, 1);
  }

  /** Not rounded. @param {number} x */
  #plyAt(x) {
    const [from, to] = this.stretch;
    return from + this.#shareAt(x) * (to - from);
  }

  /** The ply of a mark at `x`, or else the ply there. The ends of the stretch win over a mark, since the last ply is the live game. @param {number} x */
  #markAt(x) {
    const [{ notes = [], mistakes = [] }, ply] = [this.#shown, this.#plyAt(x)];
    if (this.stretch.includes(ply)) return ply;
    const [low, high] = [this.#plyAt(x - MARK_PIXELS), this.#plyAt(x + MARK_PIXELS)];
    const marks = [...notes.map((note) => note.ply), ...mistakes.map((move) => move.ply - 1)];
    return marks.find((mark) => mark >= low && mark <= high) ?? Math.round(ply);
  }

  /** @param {HTMLInputElement} handle @param {number} ply */
  #drag(handle, ply) {
    handle.value = String(ply);
    handle.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {HTMLInputElement} handle */
  #moved(handle) {
    const [{ range }, { onSeek, onRange }, ply] = [
      this.#shown,
      this.#options,
      handle.valueAsNumber,
    ];
    if (!range) return onSeek?.(ply);
    // A handle pushes the other one ahead of it.
    if (handle === this.#handles[0]) onRange?.(ply, Math.max(ply, range[1]), ply);
    else onRange?.(Math.min(ply, range[0]), ply, ply);
  }

  /** A key at the edge of a stretch moves the stretch on. @param {KeyboardEvent} event @param {number} index */
  #keepInView(event, index) {
    const [{ at = 0, range = [at] }, [from, to]] = [this.#shown, this.stretch];
    if (!event.key.startsWith("Arrow") || (range[index] > from && range[index] < to)) return;
    this.#centre(range[index]);
    this.#render();
  }

  /** @param {AbortSignal} signal */
  #listenToHandles(signal) {
    const [track, pointers, handles] = [part(this.#root, "track"), this.#pointers, this.#handles];
    const reach = () => this.#options.onReach?.();
    handles.forEach((handle, i) => {
      handle.oninput = () => this.#moved(handle);
      handle.onkeydown = (event) => this.#keepInView(event, i);
    });
    for (const type of ["mousedown", "touchstart"])
      track.addEventListener(type, (event) => event.preventDefault(), { signal, passive: false });
    track.onpointerenter = reach;
    track.onpointerdown = ({ pointerId, clientX, button, pointerType }) => {
      if (button !== 0) return;
      pointers.set(pointerId, clientX);
      track.setPointerCapture(pointerId);
      const [ply, [from, to] = [0, 0]] = [this.#markAt(clientX), this.#shown.range];
      const nearest = handles[ply > (from + to) / 2 ? handles.length - 1 : 0];
      const wasDragging = this.#dragged;
      this.#dragged = this.#resting = undefined;
      if (pointers.size > 1) return wasDragging && this.#putBack?.();
      reach();
      const grab = () => {
        const before = nearest.valueAsNumber;
        this.#putBack = () => this.#drag(nearest, before);
        this.#resting = undefined;
        nearest.focus({ preventScroll: true });
        this.#drag(nearest, ply);
        this.#dragged = nearest;
      };
      if (pointerType === "touch") this.#resting = { x: clientX, grab };
      else grab();
    };
    track.onpointermove = ({ pointerId, clientX, pointerType }) => {
      const before = pointers.get(pointerId);
      this.#hovered = pointerType === "mouse" && !pointers.size ? this.#markAt(clientX) : undefined;
      if (before === undefined) return this.#render();
      pointers.set(pointerId, clientX);
      if (this.#resting && Math.abs(clientX - this.#resting.x) > MARK_PIXELS) this.#resting.grab();
      if (this.#dragged && clientX !== before)
        return this.#drag(this.#dragged, Math.round(this.#plyAt(clientX)));
      const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
      if (other === undefined) return;
      const apart = (/** @type {number} */ x) => Math.max(Math.abs(x - other), MARK_PIXELS);
      this.#scale(apart(before) / apart(clientX), this.#plyAt(other), this.#shareAt(other));
    };
    track.onpointerup = track.onpointercancel = ({ type, pointerId }) => {
      if (type === "pointerup") this.#resting?.grab();
      pointers.delete(pointerId);
      this.#dragged = this.#resting = undefined;
    };
    track.onpointerleave = () => {
      this.#hovered = undefined;
      this.#render();
    };
  }

  /** @param {AbortSignal} signal */
  #listenToZoom(signal) {
    const [root, whole] = [this.#root, part(this.#root, "whole")];
    button(root, "zoomCloser").onclick = () => this.zoom(1);
    button(root, "zoomFarther").onclick = () => this.zoom(-1);
    const wheel = (/** @type {WheelEvent} */ event) => {
      const { clientX: x, deltaX, deltaY } = event;
      event.preventDefault();
      if (Math.abs(deltaX) > Math.abs(deltaY))
        this.#scale(1, this.#plyAt(x), this.#shareAt(x) - deltaX / root.clientWidth);
      else this.#scale(2 ** (deltaY / WHEEL_PIXELS_TO_DOUBLE), this.#plyAt(x), this.#shareAt(x));
    };
    part(root, "track").addEventListener("wheel", wheel, { signal, passive: false });
    const pan = (/** @type {PointerEvent} */ { type, pointerId, clientX }) => {
      if (type === "pointerdown") whole.setPointerCapture(pointerId);
      if (!whole.hasPointerCapture(pointerId)) return;
      const { left, width } = whole.getBoundingClientRect();
      this.#scale(1, ((clientX - left) / width) * this.#shown.length, 0.5);
    };
    whole.onpointerdown = whole.onpointermove = pan;
  }
}
