// Analysing a selection of games, one after another. It goes on while other screens are shown.

import { retrying, toast } from "../../core/actions.js";
import { explain, get } from "../../core/api.js";
import { fill, part, reveal } from "../../core/dom.js";
import { draftOf, keepDraft } from "../../core/drafts.js";
import { html, textButton } from "../../core/markup.js";
import { go } from "../../core/router.js";
import { t } from "../../core/words.js";
import { analysisOf } from "../../parts/analysis.js";

/**
 * @typedef {object} Batch
 * @property {string[]} waiting The first of these games is being analysed.
 * @property {number} done
 * @property {string[]} leftOut For each game that got no analysis, why.
 */

const emptyBatch = () => /** @type {Batch} */ ({ waiting: [], done: 0, leftOut: [] });

/** It is kept as a draft, so after a reload it goes on once the library is opened. */
let batch = /** @type {Batch | undefined} */ (draftOf("analysing")) ?? emptyBatch();
/** The share of the first waiting game that is graded. */
let share = 0;
/** @type {AbortController | undefined} */
let running;
const news = new EventTarget();

function changed() {
  keepDraft("analysing", batch.waiting.length > 0 ? batch : undefined);
  news.dispatchEvent(new Event("change"));
}

/** Gives the reason, if the game is left out. @param {string} id @param {AbortSignal} signal */
async function analyseOne(id, signal) {
  /** @type {Game} */
  const { ply, rights } = await get(`games/${id}`, signal);
  if (ply === 0) return t("leftOutEmpty");
  // Nobody is there to ask whether the game's unaided score may end.
  if (!rights.analyse || (rights.analysis_is_hint && rights.counts)) return t("leftOutInPlay");
  await analysisOf(id, 0, signal, ({ done, total }) => {
    share = done / (total || 1);
    changed();
  });
}

async function work() {
  running = new AbortController();
  const { signal } = running;
  while (batch.waiting.length > 0) {
    share = 0;
    changed();
    const why = await retrying(signal, () => analyseOne(batch.waiting[0], signal)).catch(explain);
    if (signal.aborted) return;
    batch.waiting.shift();
    if (why) batch.leftOut.push(why);
    else batch.done++;
  }
  const { done, leftOut } = batch;
  const left = leftOut.length > 0 ? [t("leftOutGames", leftOut.length), ...new Set(leftOut)] : [];
  const offer = done > 0 ? { label: t("study"), press: () => go("study") } : undefined;
  toast([t("analysedGames", done), ...left].join(" "), offer);
  stopAnalysing();
}

/** @param {string[]} ids */
export function analyseAll(ids) {
  batch.waiting = [...new Set([...batch.waiting, ...ids])];
  if (!running && batch.waiting.length > 0) work();
  changed();
}

export function stopAnalysing() {
  running?.abort();
  [running, batch] = [undefined, emptyBatch()];
  changed();
}

/** Goes on with a batch that a reload broke off, and tells of each change. @param {AbortSignal} signal @param {() => void} listener */
export function watchAnalysing(signal, listener) {
  news.addEventListener("change", listener, { signal });
  analyseAll([]);
}

export const analysingLine = () => html`
  <div class="card line" data-part="analysing" hidden>
    <span role="status" data-part="analysingWhich"></span>
    <progress class="grow" aria-label="${t("analyse")}" data-part="analysingShare"></progress>
    ${textButton("stopAnalysing", "cancel")}
  </div>`;

/** @param {HTMLElement} root */
export function renderAnalysing(root) {
  const past = batch.done + batch.leftOut.length;
  const total = past + batch.waiting.length;
  reveal(root, { analysing: running });
  fill(root, { analysingWhich: running ? t("analysingGame", past + 1, total) : "" });
  part(root, "analysingShare").setAttribute("value", String((past + share) / (total || 1)));
}
