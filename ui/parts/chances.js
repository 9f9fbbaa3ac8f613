// The four moves of a position, each with its chance, and a caption for the chances.

import { send } from "../core/api.js";
import { sleep } from "../core/dom.js";
import { addStyle, addWords } from "../core/load.js";
import { html, icon, runs } from "../core/markup.js";
import { joined, number, t } from "../core/words.js";

addStyle("parts/chances.css");
addWords("chances");

const ASK_AGAIN_MS = 500;

/** A smaller cost, or gap between two chances, is not worth showing. */
const SLIGHT = 0.01;

/** @type {Dir[]} */
const DIRS = ["L", "U", "R", "D"];

/** @typedef {{chance?: number | null, expected?: number | null, cost?: number, grade?: Grade, exact?: boolean}} Outlook */

/**
 * A hint, which has `moves`, or a move of an analysis or a puzzle, which has `chances`.
 * @typedef {object} Source
 * @property {Dir} best
 * @property {string} [goal]
 * @property {number | null} [tile]
 * @property {number | null} [horizon]
 * @property {boolean} [exact]
 * @property {boolean} [solving]
 * @property {number | null} [progress]
 * @property {Partial<Record<string, Outlook>>} [moves]
 * @property {Partial<Record<string, number>>} [chances]
 * @property {Partial<Record<string, number>>} [costs]
 * @property {Dir} [played]
 * @property {Grade} [grade] The grade of the move that was played.
 */

/** A chance below 1 never reads as 100%, and one above 0 never as 0%. @param {number} chance */
export function percent(chance, digits = 0) {
  const [text, step] = [(100 * chance).toFixed(digits), 10 ** -digits];
  if (Number(text) === 100) return chance < 1 ? `>${(100 - step).toFixed(digits)}%` : "100%";
  if (Number(text) === 0) return chance > 0 ? `<${step.toFixed(digits)}%` : "0%";
  return `${text}%`;
}

/** A chance as a bar. @param {number} share */
export const gauge = (share) =>
  html`<svg class="gauge" aria-hidden="true"><rect width="${(100 * share).toFixed(1)}%" height="100%"/></svg>`;

/** `undefined` if the move is blocked. @param {Source} source @param {Dir} dir @returns {Outlook | undefined} */
function outlookOf({ moves, chances = {}, costs = {}, played, grade }, dir) {
  if (moves) return moves[dir];
  // With neither chances nor costs, nothing tells which moves are blocked.
  const legal = Object.keys({ ...chances, ...costs });
  if (legal.length > 0 && !legal.includes(dir)) return undefined;
  return { chance: chances[dir], cost: costs[dir], grade: dir === played ? grade : undefined };
}

/** Whether some move costs more than the gap between its chance and the best move's. @param {Source} source */
function costsMore(source) {
  const best = outlookOf(source, source.best)?.chance ?? 1;
  const hides = (/** @type {Outlook | undefined} */ move) =>
    (move?.cost ?? 0) - Math.max(0, best - (move?.chance ?? 1)) >= SLIGHT;
  return source.goal !== "tile" && DIRS.some((dir) => hides(outlookOf(source, dir)));
}

/** @param {Source} source @param {boolean} byPoints */
export function caption({ goal, tile, horizon, exact, solving, progress, moves = {} }, byPoints) {
  const work = solving && joined(t("chancesSolving"), progress && percent(progress));
  if (byPoints) return joined(t("chancesPoints"), t("chancesExact"));
  if (goal === "tile") {
    // A move that leaves the held formation has only an estimate.
    const allExact = Object.values(moves).every((move) => move?.exact !== false);
    const kind = !exact ? "chancesEstimate" : allExact ? "chancesExact" : "chancesBestExact";
    return joined(t("chancesTile", `${tile}`), t(kind));
  }
  if (goal !== "survive") return joined(t("chancesGuess"), work);
  return joined(
    t("chancesSurvive", horizon ?? 0),
    t(exact ? "chancesBestExact" : "chancesEstimate"),
    work,
  );
}

/**
 * @param {Source | undefined} source Without a source the rows are empty, and take the same room.
 * @param {{played?: Dir, answer?: Dir, press?: boolean}} [options] `answer` is the move given in a puzzle. With `press`, each move is a button that
 * runs the action `move`.
 */
export function chances(source, { played = source?.played, answer, press = false } = {}) {
  const most = source?.moves?.[source.best]?.expected;
  const byPoints = typeof most === "number";
  const byCost = source && !byPoints && costsMore(source);

  const row = (/** @type {Dir} */ dir) => {
    const outlook = source ? outlookOf(source, dir) : {};
    const { chance, expected, cost = 0, grade } = outlook ?? {};
    const verdict = dir === source?.best ? "best" : grade;
    const figure = byPoints
      ? typeof expected === "number" && number(Math.round(expected))
      : typeof chance === "number" && percent(chance, source?.goal === "tile" ? 1 : 0);
    const word = outlook ? verdict && t(`grade_${verdict}`) : t("chancesBlocked");
    const remark = byCost && cost >= SLIGHT ? `−${percent(cost)}` : word;
    const inside = html`
      <span>${icon(`arrow${dir}`)}${t(dir)}</span> <b data-part="figure">${figure}</b> <small>${remark}</small>
      ${(dir === played || dir === answer) && html`<em>${t(dir === played ? "chancesPlayed" : "chancesAnswer")}</em>`}`;
    return html`
      <li data-dir="${dir}" data-verdict="${outlook ? verdict : "blocked"}">${
        press
          ? html`<button type="button" class="quiet" ${runs(["move", dir])} aria-disabled="${String(!outlook)}">${inside}</button>`
          : html`<div>${inside}</div>`
      }</li>`;
  };
  return html`
    <div class="chances">
      <ul>${DIRS.map(row)}</ul>
      <p class="muted" data-part="chancesOf">${source && caption(source, byPoints)}</p>
      <p class="muted" data-part="costsOf">${byCost && t("chancesCost")}</p>
    </div>`;
}

/**
 * Asks the coach about any board, and again for as long as the coach is still solving that board.
 * @param {Kind & {cells: string, held?: number[]}} board
 * @param {AbortSignal} signal @param {(advice: Advice) => void} [listener] Hears each answer.
 */
export async function advise({ cells, size, rules, held }, signal, listener) {
  for (;;) {
    /** @type {Advice} */
    const advice = await send("POST", "advice", { cells, size, rules, held }, signal);
    signal.throwIfAborted();
    listener?.(advice);
    if (!advice.solving) return advice;
    await sleep(ASK_AGAIN_MS);
  }
}
