// A drill's goal: in the address, in words, and choosing one.

import { topOf } from "../../core/cells.js";
import { field, find } from "../../core/dom.js";
import { html, options } from "../../core/markup.js";
import { go } from "../../core/router.js";
import { t } from "../../core/words.js";
import { exponentOf } from "../../parts/board.js";
import { advise } from "../../parts/chances.js";
import { choice, frame, openDialog } from "../../parts/dialog.js";
import { canWin } from "../../parts/start.js";
import { routeTo } from "./common.js";

/** @typedef {import("./common.js").Setup} Setup */
/** @typedef {import("./shipped.js").Drill} Drill */

const MOVES = [5, 10, 15, 20, 30, 50, 100];
const USUAL_MOVES = 20;

/** A suggested tile is no larger than this, so that an attempt takes a minute or two. */
const QUICK_TILE = 128;

/** With fewer empty cells than this, staying alive is goal enough. */
const ROOMY = 5;

/** @param {Drill} drill @returns {Setup} */
export const setupOf = ({ goal, ...board }) => ({
  ...board,
  held: "held" in goal ? goal.held : undefined,
});

/** @param {Drill} drill */
export const drillRoute = (drill) => routeTo("drill", drill, drill.goal);

/** @param {Drill} drill */
export function goalText({ goal, cells }) {
  if ("moves" in goal) return t("goalSurvive", goal.moves);
  if ("tile" in goal) return t("goalMake", `${goal.tile}`);
  const smallest = 2 ** Math.min(...goal.held.map((cell) => exponentOf(cells[cell])));
  return t("goalHold", `${smallest}`, `${2 * smallest}`);
}

/** The goal in the address, or else one that suits the board. @param {Setup} setup @param {Visit} visit @returns {Promise<Drill["goal"]>} */
export async function goalOf(setup, { query, signal }) {
  const whole = (/** @type {string} */ name) =>
    Math.max(0, Math.trunc(Number(query.get(name))) || 0);
  if (query.has("tile")) return { tile: whole("tile") };
  if (query.has("moves")) return { moves: whole("moves") };
  if (setup.held) return { held: setup.held };
  // A small board is solved for points, which takes long and gives no goal.
  const advice = canWin(setup) && (await advise(setup, signal));
  // The tile at stake is what the coach grades this board's moves by.
  if (advice && advice.goal === "tile" && advice.tile) return { tile: advice.tile };
  const isRoomy = setup.cells.split("0").length > ROOMY;
  return isRoomy ? { tile: Math.min(QUICK_TILE, 2 << topOf(setup.cells)) } : { moves: USUAL_MOVES };
}

/** @param {Drill} drill */
export function chooseGoal(drill) {
  const { goal } = drill;
  const top = drill.rules === "sprint" ? 11 : Math.max(11, topOf(drill.cells) + 1);
  const tiles = Array.from({ length: top - 2 }, (_, i) => 8 << i);
  const kind = (/** @type {"moves" | "tile" | "held"} */ name) =>
    choice("radio", "kind", name, t(`kind_${name}`), t(`kind_${name}About`), name in goal);
  const select = (
    /** @type {"moves" | "tile"} */ name,
    /** @type {number[]} */ values,
    /** @type {number} */ chosen,
  ) =>
    html`<select name="${name}" aria-label="${t(`kind_${name}`)}">${options(
      [...new Set([...values, chosen])].sort((a, b) => a - b).map((value) => [value, `${value}`]),
      chosen,
    )}</select>`;
  const markup = html`
    <fieldset class="goals">
      <legend class="unseen">${t("changeGoal")}</legend>
      ${kind("moves")}${select("moves", MOVES, "moves" in goal ? goal.moves : USUAL_MOVES)}
      ${kind("tile")}${select("tile", tiles, "tile" in goal ? goal.tile : Math.max(8, 2 << topOf(drill.cells)))}
      ${kind("held")}
    </fieldset>`;
  const { form, values } = openDialog(frame(t("changeGoal"), markup, "start"), {
    submit() {
      const { kind, ...numbers } = values();
      if (kind === "held") go(`${routeTo("board", setupOf(drill))}&hold`);
      else go(routeTo("drill", drill, { [kind]: numbers[kind] }));
    },
  });
  find(form, ":checked[name=kind]").focus();
  for (const name of ["moves", "tile"])
    field(form, name).oninput = () =>
      form.querySelector(`[value=${name}]`)?.closest("label")?.click();
}
