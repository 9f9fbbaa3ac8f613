// The plot of the score under the slider, with its marks, and the table of splits.

import { curve, make, part } from "../dom.js";
import { duration, number, t } from "../words.js";

/** @param {number} share */
export const percent = (share) => `${(share * 100).toFixed(2)}%`;

/** @param {HTMLElement} panel @param {Timeline} timeline @param {(ply: number) => void} seek */
export function drawTimeline(panel, { scores, splits }, seek) {
  const [[, low], [length, high]] = [scores[0], scores[scores.length - 1]];
  const point = (/** @type {number} */ ply, /** @type {number} */ score) => [
    ply / (length || 1),
    (score - low) / (high - low || 1),
  ];
  part(panel, "plot").setAttribute(
    "d",
    `${curve(scores.map(([ply, score]) => point(ply, score)))}V1H0`,
  );
  const marks = splits.map(({ ply, score, exponent }) => {
    const [x, y] = point(ply, score);
    return make("circle", { cx: percent(x), cy: percent(1 - y), r: 4, "data-exp": exponent });
  });
  part(panel, "marks").replaceChildren(...marks);

  // In a live game the rows are kept while they are right, so that none loses the focus.
  const [table, key] = [part(panel, "splits"), JSON.stringify(splits)];
  if (table.dataset.key === key) return;
  table.dataset.key = key;
  const rows = splits.map(({ ply, time, exponent }) => {
    const attributes = {
      type: "button",
      class: "chip number",
      "data-exp": exponent,
      title: t("goToMove", ply),
    };
    const tile = make("button", attributes, String(2 ** exponent));
    tile.addEventListener("click", () => seek(ply));
    return make(
      "tr",
      {},
      ...[tile, number(ply), time ? duration(time) : "–"].map((cell) => make("td", {}, cell)),
    );
  });
  table.replaceChildren(...rows.reverse());
  part(panel, "splitsCard").hidden = rows.length === 0;
}
