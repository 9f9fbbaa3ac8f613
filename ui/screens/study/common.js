// What the screens of Study share: their style and words, their addresses, and a queue for input.

import { report } from "../../core/actions.js";
import { Problem, send } from "../../core/api.js";
import { addStyle, addWords } from "../../core/load.js";
import { RULES } from "../../parts/start.js";

addWords("study");
addStyle("screens/study/style.css");

/** A board that belongs to no game. @typedef {Kind & {cells: string, held?: number[], unsure?: number[], picture?: HTMLCanvasElement}} Setup
 * A board from a screenshot has its `picture`, and the cells that are `unsure` until they are checked. */

/** @param {"board" | "drill"} screen @param {Setup} setup @param {object} [goal] */
export function routeTo(screen, { cells, size, rules, held, unsure }, goal = held && { held }) {
  const fields = Object.entries({ cells, size, rules, ...goal, ...(unsure?.length && { unsure }) });
  return `${screen}?${fields.map(([name, value]) => `${name}=${value}`).join("&")}`;
}

/** One board, or two if the text can be read in two ways. @param {string} text @param {string | undefined} size @param {AbortSignal} signal */
export async function readBoards(text, size, signal) {
  /** @type {Api.Readings} */
  const { boards } = await send("POST", "boards", { text, size }, signal);
  return boards;
}

/** The ways to read the board in the address. An address without cells gives an empty board. @param {Visit} visit @returns {Promise<Setup[]>} */
export async function addressed({ query, signal }) {
  const rules = RULES.find((name) => name === (query.get("rules") ?? "classic"));
  const size = query.get("size") ?? undefined;
  if (!rules) throw new Problem("reason_unknown_rules");
  if (size && !/^[2-8]x[2-8]$/.test(size)) throw new Problem("reason_bad_size");
  const cells = query.get("cells") || "0".repeat(size ? Number(size[0]) * Number(size[2]) : 16);
  const text = size && /^\w+$/.test(cells) ? `${size} ${cells}` : cells;
  const asked = query.get("held")?.split(",") ?? [];
  return (await readBoards(text, size, signal)).map((board) => {
    const held = [...board.cells].flatMap((tile, i) =>
      tile > "0" && asked.includes(`${i}`) ? i : [],
    );
    return { ...board, rules, held: held.length > 0 ? held : board.held };
  });
}

/**
 * Makes a function that runs work in the order that it was asked for. Work queued behind a failure is
 * dropped, since it was meant for another board.
 * @param {AbortSignal} signal @param {HTMLElement} [area] Marked as busy while there is work.
 */
export function inOrder(signal, area) {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  let failures = 0;
  return (/** @type {() => unknown} */ work) => {
    const before = failures;
    area?.setAttribute("aria-busy", "true");
    /** @type {Promise<unknown>} */
    const mine = last
      .then(() => before === failures && !signal.aborted && work())
      .catch((error) => {
        failures++;
        if (!signal.aborted) report(error);
      })
      .then(() => last === mine && area?.removeAttribute("aria-busy"));
    last = mine;
  };
}
