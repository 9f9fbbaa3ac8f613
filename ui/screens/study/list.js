// Study: the way to the lesson, to my puzzles and to a board to set up, and the list of drills.

import { inBackground } from "../../core/actions.js";
import { get, isTemporary, request } from "../../core/api.js";
import { addStyle } from "../../core/load.js";
import { build, draw, html, iconButton } from "../../core/markup.js";
import { Screen } from "../../core/screen.js";
import { recall } from "../../core/storage.js";
import { joined, kindOf, t } from "../../core/words.js";
import { percent } from "../../parts/chances.js";
import { confirmed } from "../../parts/dialog.js";
import { drillRoute, goalText, setupOf } from "./goals.js";
import { nextPuzzleText } from "./schedule.js";
import { isSameDrill, SHIPPED, shippedIndex } from "./shipped.js";
import { fillSmallBoards, smallBoard } from "./stage.js";

addStyle("screens/study/list.css");

/** @typedef {import("./shipped.js").Drill} Drill */

/** @param {Drill} drill @param {string} title @param {string} about @param {Api.DrillHistory | undefined} tally @param {number} [perfect] */
function card(drill, title, about, tally, perfect) {
  const mine = tally && t("myRateIs", percent(tally.successes / tally.attempts), tally.attempts);
  return html`
    <li class="card drill">
      <a href="#/${drillRoute(drill)}">
        ${smallBoard(setupOf(drill))}
        <span><b>${title}</b><span class="muted">${about}</span><small>${joined(mine, perfect && t("perfectRateIs", percent(perfect, 1)))}</small></span>
      </a>
      ${tally && iconButton(["forget", tally.id], "forgetDrill", "bin", "quiet")}
    </li>`;
}

/** @param {Api.PuzzleQueue | undefined} queue Nothing while the server is away. */
function myPuzzles(queue) {
  if (!queue) return html`<p class="muted">${t("puzzlesAway")}</p>`;
  const way = queue.due
    ? html`<a class="button primary" href="#/puzzles">${t("solvePuzzles", queue.due)}</a>`
    : html`<a class="button" href="#/library">${t("chooseGame")}</a>`;
  return html`
    <p class="muted">${queue.due ? t("puzzlesAbout") : nextPuzzleText(queue)}</p>
    <div class="line">${way}<small>${queue.solved > 0 && t("puzzlesSolved", queue.solved)}</small></div>`;
}

/** @param {Api.PuzzleQueue | undefined} queue @param {Api.DrillHistory[]} tallies */
function markup(queue, tallies) {
  const shipped = SHIPPED.map((one) => {
    const tally = tallies.find(({ drill }) => isSameDrill(drill, one.drill));
    const perfect = "perfect" in one ? one.perfect : undefined;
    return card(one.drill, t(`drill_${one.name}`), t(`drill_${one.name}About`), tally, perfect);
  });
  const own = tallies
    .filter(({ drill }) => shippedIndex(drill) < 0)
    .map((tally) => {
      const drill = /** @type {Drill} */ (tally.drill);
      return card(drill, goalText(drill), kindOf(drill), tally);
    });
  const lesson = recall("lesson") === "finished" ? "finished" : recall("lesson") ? "begun" : "new";
  return html`
      <h1>${t("study")}</h1>
      <div class="ways-to-study">
        <section class="card">
          <h2>${t("lesson")}</h2>
          <p class="muted">${t("lessonAbout")}</p>
          <div class="line"><a class="button ${lesson !== "finished" && "primary"}" href="#/lesson">${t(`lesson_${lesson}`)}</a></div>
        </section>
        <section class="card">
          <h2>${t("myPuzzles")}</h2>
          ${myPuzzles(queue)}
        </section>
        <section class="card">
          <h2>${t("anyPosition")}</h2>
          <p class="muted">${t("setUpAbout")}</p>
          <div class="line"><a class="button" href="#/board">${t("setUp")}</a></div>
        </section>
      </div>
      <h2>${t("drills")}</h2>
      <ul class="cards">${shipped}</ul>
      ${own.length > 0 && html`<h2>${t("myDrills")}</h2><ul class="cards" data-part="own">${own}</ul>`}`;
}

/** @param {{root: HTMLElement}} view @param {Readonly<{queue?: Api.PuzzleQueue, drills: Api.DrillHistory[]}>} state */
function render({ root }, { queue, drills }) {
  draw(root, markup(queue, drills));
  fillSmallBoards(root);
}

/** @param {Visit} visit */
export async function open(visit) {
  const { signal } = visit;
  const puzzles = get("puzzles", signal).catch((error) =>
    isTemporary(error) ? undefined : Promise.reject(error),
  );
  /** @type {[Api.PuzzleQueue | undefined, Api.DrillList]} */
  const [queue, { drills }] = await Promise.all([puzzles, get("drills", signal)]);
  const root = build(html`<div class="screen stack"></div>`);
  const screen = new Screen(visit, { root }, { queue, drills }, render);
  /** @type {Action} */
  const forget = async (signal, id) => {
    const attempts = drills.find((tally) => tally.id === id)?.attempts ?? 0;
    if (!(await confirmed(t("forgetAttempts", attempts), "forget"))) return;
    await request(`drills/${id}`, { method: "DELETE", signal });
    screen.update({ drills: screen.state.drills.filter((tally) => tally.id !== id) });
  };
  screen.show({ tab: "study" }, { forget });
  if (!queue)
    inBackground(signal, async (own) => screen.update({ queue: await get("puzzles", own) }))();
}
