// The markup of the board to set up, and drawing its state.

import { button, field, fill, part, reveal } from "../../core/dom.js";
import { draw, html, icon, iconButton, options, runs, textButton } from "../../core/markup.js";
import { t } from "../../core/words.js";
import { exponentOf } from "../../parts/board.js";
import { chances } from "../../parts/chances.js";
import { reasonOf, temptingSlip, withShowMe } from "../../parts/reasons.js";
import { RULES, SIDES } from "../../parts/start.js";
import { routeTo } from "./common.js";
import { renderScreenshot, screenshotButton, screenshotCard } from "./screenshot.js";
import { renderSolving, solvingLine } from "./solving.js";
import { buildBench } from "./stage.js";

export const MODES = /** @type {const} */ (["place", "hold", "follow"]);

/** The exponents on offer: an empty cell, and 2 to 131072. */
const PALETTE = Array.from({ length: 18 }, (_, exponent) => exponent);

/**
 * @typedef {import("./common.js").Setup & {owed?: number, placed?: number[]}} Edited While a game is
 * followed, `owed` new tiles are still to be placed, and `placed` has the cells of those that were.
 *
 * @typedef {object} BoardState
 * @property {Edited} setup
 * @property {Edited[]} past
 * @property {Edited[]} future
 * @property {(typeof MODES)[number]} mode
 * @property {number} cursor
 * @property {Advice} [advice]
 * @property {boolean} [stopped] I have cancelled the solving of this board.
 * @property {boolean} [over] The server has said that no move is left.
 * @property {string} [trouble] Why there is no advice.
 */

/** A game starts with this many tiles, and no move brings more. */
export const OPENING_TILES = 2;

const touches = matchMedia("(pointer: coarse)");

/** @param {number} exponent */
const tileButton = (exponent) =>
  exponent
    ? html`<button type="button" class="number" data-exp="${exponent}" ${runs(["tile", exponent])}>${2 ** exponent}</button>`
    : iconButton(["tile", 0], "emptyCell", "close");

/** @param {string} name @param {Word} word @param {[string, string][]} entries */
const select = (name, word, entries) =>
  html`<select name="${name}" aria-label="${t(word)}" title="${t(word)}">${options(entries)}</select>`;

export function buildEditor() {
  /** @type {[string, string][]} */
  const sides = SIDES.map((side) => [side, side]);
  return buildBench(
    "editing",
    html`
      ${screenshotCard()}
      <div class="modes" role="group" aria-label="${t("boardModes")}">${MODES.map((mode) => textButton(["mode", mode], `mode_${mode}`))}</div>
      <div class="palette" role="group" aria-label="${t("mode_place")}" data-part="palette">${PALETTE.map(tileButton)}</div>
      <p class="advice" role="status" data-part="how"></p>
      <div class="card odds">
        ${solvingLine()}
        <div data-part="chances"></div>
        <p class="reason" data-part="reason"></p>
        <p class="advice" role="status" data-part="trouble"></p>
        <p class="advice" data-part="otherGoal">${t("heldGoal")}</p>
      </div>
      <div class="row-of" data-part="release">${textButton("release", "releaseHeld")}</div>
      <div class="row-of">
        ${iconButton("undo", "undo", "undo")}${iconButton("redo", "redo", "redo")}
        ${textButton("turn", "turnBoard")}${textButton("flip", "flipBoard")}${textButton("clear", "clearBoard")}
      </div>
      <div class="row-of">
        ${select(
          "rules",
          "rules",
          RULES.map((rules) => [rules, t(rules)]),
        )}
        ${select("rows", "rows", sides)}${icon("close")}${select("cols", "columns", sides)}
      </div>
      <div class="row-of">
        ${textButton("type", "typeBoard")}${screenshotButton()}
      </div>
      <div class="row-of">
        ${textButton("start", "playBoard")}
        <a class="button primary" data-part="drill">${t("drillThis")}</a>
      </div>`,
  );
}

/** The held tiles: those that I chose, or else the coach's. @param {BoardState} state */
export const heldOf = ({ setup, advice }) => setup.held ?? advice?.held;

/** How many new tiles are still to be placed. An empty board is a game before its start. @param {Edited} setup */
export const owedOf = ({ cells, owed = 0 }) => (/^0+$/.test(cells) ? OPENING_TILES : owed);

/** @param {BoardState} state @returns {Word} */
function instruction({ mode, setup }) {
  if (mode === "hold") return "howToHold";
  if (mode === "place") return touches.matches ? "howToPlaceByTouch" : "howToPlace";
  if (!owedOf(setup)) return setup.placed?.length ? "howToFollowOn" : "howToFollow";
  return touches.matches ? "howToSpawnByTouch" : "howToSpawn";
}

/** @param {ReturnType<typeof buildEditor>} view @param {Readonly<BoardState>} state @param {Step} [step] */
export function render({ root, stage }, state, step) {
  const { setup, mode, cursor, advice, trouble, over, past, future } = state;
  const isEmpty = /^0+$/.test(setup.cells);
  const isDead = isEmpty || Boolean(over);
  const slides = mode === "follow" && !owedOf(setup);
  stage.show(
    { ...setup, held: heldOf(state) },
    { step, best: advice?.best, cursor: slides ? undefined : cursor },
  );
  root.classList.toggle("swiped", mode === "follow");
  fill(root, {
    title: t("setUp"),
    how: t(instruction(state), owedOf(setup)),
    trouble: isDead
      ? t(over ? "boardIsOver" : "boardIsEmpty")
      : setup.unsure?.length
        ? t("checkFirst")
        : (trouble ?? ""),
  });
  renderScreenshot(root, setup, cursor);
  // Whoever holds tiles and waits for the endgame wants its chance, however little the moves differ.
  const isSolved = setup.held && advice?.exact;
  const told = advice && {
    ...advice,
    close: advice.close && !isSolved,
    solving: advice.solving && !state.stopped,
  };
  draw(part(root, "chances"), chances(told, { press: slides }));
  const slip = temptingSlip(setup, advice);
  const reason = slip?.reason || reasonOf(advice, setup.size, advice?.best);
  draw(part(root, "reason"), withShowMe(reason, slip));
  renderSolving(root, advice, state.stopped);
  reveal(root, {
    palette: mode === "place",
    release: mode === "hold" && setup.held,
    reason: advice,
    // Until the endgame is solved, the numbers are those that a replay has.
    otherGoal: isSolved,
  });
  for (const name of MODES) button(root, "mode", name).ariaPressed = String(name === mode);
  for (const exponent of PALETTE)
    button(root, "tile", exponent).ariaCurrent = String(
      exponent === exponentOf(setup.cells[cursor]),
    );
  const [rows, cols] = setup.size.split("x");
  for (const [name, value] of Object.entries({ rows, cols, rules: setup.rules }))
    field(root, name).value = value;
  const possible = { undo: past.length, redo: future.length, clear: !isEmpty, start: !isDead };
  for (const [name, can] of Object.entries(possible))
    button(root, name).ariaDisabled = String(!can);
  const drill = part(root, "drill");
  drill.ariaDisabled = String(isDead);
  if (isDead) drill.removeAttribute("href");
  else
    drill.setAttribute(
      "href",
      `#/${routeTo("drill", trouble ? { ...setup, held: undefined } : setup)}`,
    );
}
