// Study: the way to my puzzles and to a board to set up, and the list of drills.

import { Actions } from "../actions.js";
import { get, request } from "../api.js";
import { confirmed } from "../dialogs/dialog.js";
import { percent } from "../game/chances.js";
import { build, html, iconButton } from "../markup.js";
import { reload } from "../router.js";
import { joined, kindOf, t } from "../words.js";
import { drillRoute, goalText, setupOf } from "./goals.js";
import { nextPuzzleText } from "./schedule.js";
import { isSameDrill, SHIPPED, shippedIndex } from "./shipped.js";
import { fillSmallBoards, smallBoard } from "./stage.js";

/** @typedef {import("./shipped.js").Drill} Drill */

/** @param {Drill} drill @param {string} title @param {string} about @param {Api.DrillRecord | undefined} record @param {number} [perfect] */
function card(drill, title, about, record, perfect) {
  const mine =
    record && t("myRateIs", percent(record.successes / record.attempts), record.attempts);
  return html`
    <li class="card drill">
      <a href="#/${drillRoute(drill)}">
        ${smallBoard(setupOf(drill))}
        <span><b>${title}</b><span class="muted">${about}</span><small>${joined(mine, perfect && t("perfectRateIs", percent(perfect, 1)))}</small></span>
      </a>
      ${record && iconButton(`forget-${record.id}`, "forgetDrill", "bin", "quiet")}
    </li>`;
}

/** @param {Api.PuzzleQueue} queue @param {Api.DrillRecord[]} records */
function markup(queue, records) {
  const shipped = SHIPPED.map((one) => {
    const record = records.find(({ drill }) => isSameDrill(drill, one.drill));
    const perfect = "perfect" in one ? one.perfect : undefined;
    return card(one.drill, t(`drill_${one.name}`), t(`drill_${one.name}About`), record, perfect);
  });
  const own = records
    .filter(({ drill }) => shippedIndex(drill) < 0)
    .map((record) => {
      const drill = /** @type {Drill} */ (record.drill);
      return card(drill, goalText(drill), kindOf(drill), record);
    });
  const puzzles = queue.due
    ? html`<a class="button primary" href="#/puzzles">${t("solvePuzzles", queue.due)}</a>`
    : html`<a class="button" href="#/library">${t("chooseGame")}</a>`;
  return html`
    <div class="screen stack">
      <h1>${t("study")}</h1>
      <div class="ways-to-study">
        <section class="card">
          <h2>${t("myPuzzles")}</h2>
          <p class="muted">${queue.due ? t("puzzlesAbout") : nextPuzzleText(queue)}</p>
          <div class="line">${puzzles}<small>${queue.solved > 0 && t("puzzlesSolved", queue.solved)}</small></div>
        </section>
        <section class="card">
          <h2>${t("anyPosition")}</h2>
          <p class="muted">${t("setUpAbout")}</p>
          <div class="line"><a class="button primary" href="#/board">${t("setUp")}</a></div>
        </section>
      </div>
      <h2>${t("drills")}</h2>
      <ul class="cards">${shipped}</ul>
      ${own.length > 0 && html`<h2>${t("myDrills")}</h2><ul class="cards" data-part="own">${own}</ul>`}
    </div>`;
}

/** @param {Visit} visit */
export async function open({ signal, show }) {
  /** @type {[Api.PuzzleQueue, Api.DrillList]} */
  const [queue, { drills }] = await Promise.all([get("puzzles", signal), get("drills", signal)]);
  const root = build(markup(queue, drills));
  const forget =
    (/** @type {Api.DrillRecord} */ record) => async (/** @type {AbortSignal} */ signal) => {
      if (!(await confirmed(t("forgetAttempts", record.attempts), "forget"))) return;
      await request(`drills/${record.id}`, { method: "DELETE", signal });
      await reload();
    };
  const table = Object.fromEntries(drills.map((record) => [`forget-${record.id}`, forget(record)]));
  fillSmallBoards(root);
  show(root, { tab: "study", actions: new Actions(root, signal, table) });
}
