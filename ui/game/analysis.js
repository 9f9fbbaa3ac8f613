// The coach's grades for a replay: asking for them, and showing them.

import { chunks, request } from "../api.js";
import { button, fill, find, make, part } from "../dom.js";
import { t } from "../words.js";
import { percent } from "./timeline.js";

/** @type {Grade[]} */
const GRADES = ["best", "good", "inaccuracy", "mistake", "blunder"];

/** More marks than this would be one smear. */
const MOST_MARKS = 300;

export class Coach {
  /** @type {Analysis | undefined} */
  analysis;
  /** @type {Graded[]} */
  #mistakes = [];
  #cancel = new AbortController();
  #view;

  /** @param {import("./view.js").GameView} view */
  constructor(view) {
    this.#view = view;
  }

  /** @param {string} id */
  async analyse(id) {
    this.forget();
    const { panel } = this.#view;
    const { signal } = this.#cancel;
    const [working, bar] = [part(panel, "working"), find(panel, "progress")];
    bar.removeAttribute("value");
    working.hidden = false;
    try {
      const decoder = new TextDecoder();
      let text = "";
      for await (const chunk of chunks(
        await request(`games/${id}/analysis`, { method: "POST", signal }),
      )) {
        const lines = (text + decoder.decode(chunk, { stream: true })).split("\n");
        text = lines.pop() ?? "";
        for (const line of lines.map((line) => JSON.parse(line))) {
          if (line.moves) this.#present(line);
          else Object.assign(bar, { max: line.total, value: line.done });
        }
      }
    } finally {
      if (!signal.aborted) working.hidden = true;
    }
  }

  /** Stops any analysis, and takes its grades off the screen. */
  forget() {
    this.#cancel.abort();
    this.#cancel = new AbortController();
    this.analysis = undefined;
    this.#mistakes = [];
    for (const name of ["working", "analysis"]) part(this.#view.panel, name).hidden = true;
    this.mark(1);
    this.#view.board.point();
  }

  /** The position before the first mistake after `ply`, going round at the end. @param {number} ply */
  nextMistake(ply) {
    const mistake = this.#mistakes.find((move) => move.ply - 1 > ply) ?? this.#mistakes[0];
    return mistake ? mistake.ply - 1 : ply;
  }

  /** Judges the move that was played from this position. @param {number} ply */
  show(ply) {
    if (!this.analysis) return;
    const move = this.analysis.moves[ply];
    const poor = move && GRADES.indexOf(move.grade) > GRADES.indexOf("good");
    const words = move
      ? [t("verdict", move.ply, t(move.played), t(`grade_${move.grade}`))]
      : [t("noMoreMoves")];
    if (poor) words.push(t("better", t(move.best)));
    if (poor && move.lost !== undefined) words.push(t("lost", Math.round(move.lost)));
    fill(this.#view.panel, { verdict: words.join(" ") });
    part(this.#view.panel, "verdict").dataset.grade = move?.grade ?? "";
    this.#view.board.point(poor ? move.best : undefined);
  }

  /** Marks the mistakes on a timeline of `length` moves. @param {number} length */
  mark(length) {
    const stride = Math.ceil(this.#mistakes.length / MOST_MARKS);
    const lines = this.#mistakes
      .filter((_, i) => i % stride === 0)
      .map(({ ply, grade }) => {
        const x = percent((ply - 1) / length);
        return make("line", {
          class: grade,
          x1: x,
          x2: x,
          y1: 0,
          y2: grade === "blunder" ? "45%" : "25%",
        });
      });
    part(this.#view.panel, "mistakes").replaceChildren(...lines);
  }

  /** @param {Analysis} analysis */
  #present(analysis) {
    const { panel } = this.#view;
    const { moves, accuracy, counts, method, turning_point } = analysis;
    this.analysis = analysis;
    this.#mistakes = moves.filter(({ grade }) => grade === "mistake" || grade === "blunder");
    this.mark(moves.length);
    fill(panel, {
      accuracy: t("accuracy", accuracy.toFixed(1)),
      counts: GRADES.map((grade) => t("gradeCount", t(`grade_${grade}`), counts[grade] ?? 0)).join(
        " · ",
      ),
      method: method ? t("gradedBy", t(method)) : "",
    });
    button(panel, "mistake").hidden = this.#mistakes.length === 0;
    Object.assign(button(panel, "turn"), {
      hidden: !turning_point,
      textContent: t("turned", turning_point ?? 0),
    });
    part(panel, "analysis").hidden = false;
  }
}
