// The coach's grades for a replay: asking for them, and putting them in words.

import { chunks, Refused, request } from "../api.js";
import { html, textButton } from "../markup.js";
import { joined, t } from "../words.js";

/** @type {Grade[]} */
const GRADES = ["best", "good", "inaccuracy", "mistake", "blunder"];

/**
 * @param {string} id @param {AbortSignal} signal
 * @param {(progress: {done: number, total: number}) => void} onProgress
 * @returns {Promise<Analysis>}
 */
export async function analyse(id, signal, onProgress) {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of chunks(
    await request(`games/${id}/analysis`, { method: "POST", signal }),
  )) {
    const lines = (text + decoder.decode(chunk, { stream: true })).split("\n");
    text = lines.pop() ?? "";
    for (const line of lines.map((line) => JSON.parse(line))) {
      if (line.moves) return line;
      onProgress(line);
    }
  }
  throw new Refused({ code: "unreachable" });
}

/** @param {Analysis} analysis */
export const mistakesOf = ({ moves }) =>
  moves.filter(({ grade }) => grade === "mistake" || grade === "blunder");

/** @param {Graded | undefined} move */
export const isPoor = (move) => move && GRADES.indexOf(move.grade) > GRADES.indexOf("good");

/** @param {Graded | undefined} move The one that was played from the position that is shown. */
export function verdictOf(move) {
  if (!move) return t("noMoreMoves");
  const words = [t("verdict", move.ply, t(move.played), t(`grade_${move.grade}`))];
  if (isPoor(move)) words.push(t("better", t(move.best)));
  if (isPoor(move) && typeof move.lost === "number") words.push(t("lost", Math.round(move.lost)));
  return words.join(" ");
}

/** @param {Analysis} analysis @param {Graded[]} mistakes */
export const summaryOf = ({ accuracy, counts, method, turning_point }, mistakes) => html`
  <div class="line deeds">
    ${mistakes.length > 0 && textButton("mistake", "nextMistake", "primary")}
    ${Boolean(turning_point) && html`<button type="button" data-do="turn">${t("turned", turning_point ?? 0)}</button>`}
  </div>
  <h2 data-part="accuracy">${t("accuracy", accuracy.toFixed(1))}</h2>
  <p>${joined(...GRADES.map((grade) => t("gradeCount", t(`grade_${grade}`), counts[grade] ?? 0)))}</p>
  <small>${method && t("gradedBy", t(method))}</small>`;
