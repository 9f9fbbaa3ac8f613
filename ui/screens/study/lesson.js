// The first lesson. Its moves are real ones with new tiles at random, and it needs no coach.

import { send } from "../../core/api.js";
import { button, fill, part, reveal } from "../../core/dom.js";
import { draftOf, keepDraft } from "../../core/drafts.js";
import { DIRS } from "../../core/input.js";
import { addWords } from "../../core/load.js";
import { html, iconButton, runs, textButton } from "../../core/markup.js";
import { goBack } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { recall, remember } from "../../core/storage.js";
import { t } from "../../core/words.js";
import { inOrder } from "./common.js";
import { CHAPTERS, guideAfter, slipOf, TASKS } from "./lesson-tasks.js";
import { buildBench } from "./stage.js";

addWords("lesson");

/** @typedef {import("./lesson-tasks.js").Moment} Moment */

/**
 * @typedef {object} LessonState
 * @property {number} task Its place in `TASKS`.
 * @property {Moment[]} moments The task's board, and then one for each move.
 * @property {"done" | "down" | "corner" | "chain" | "stuck" | "forced" | "blocked"} [news] Of the last move.
 */

/** @type {Kind} */
const KIND = { rules: "classic", size: "4x4" };

/** @type {Keys} */
const KEYS = {
  Move: "move",
  KeyU: "undo",
  Undo: "undo",
  Backspace: "undo",
  Enter: "on",
  Space: "on",
};

const touches = matchMedia("(pointer: coarse)");

/** Whether the last move has to be taken back. @param {LessonState} state */
const hasSlipped = ({ news }) =>
  Boolean(news) && !["done", "forced", "blocked"].includes(news ?? "");

/** @param {number} task @returns {LessonState} */
const startOf = (task) => ({ task, moments: [{ cells: TASKS[task].cells }], news: undefined });

/** @param {string} chapter */
const firstTaskOf = (chapter) => TASKS.findIndex((task) => task.chapter === chapter);

const panel = () => html`
  <div class="chapters" role="group" aria-label="${t("chapters")}">${CHAPTERS.map(
    (name, i) =>
      html`<button type="button" class="quiet" ${runs(["chapter", name])} aria-label="${i + 1}. ${t(`chapter_${name}`)}" title="${t(`chapter_${name}`)}">${i + 1}</button>`,
  )}</div>
  <div class="card teaching" aria-live="polite">
    <p data-part="idea"></p>
    <p class="verdict" data-part="status"></p>
  </div>
  <div class="row-of" data-part="arrows">${DIRS.map((dir) => iconButton(["move", dir], dir, dir))}</div>
  <div class="row-of">
    ${textButton("undo", "undo", "", "undo")}${textButton("again", "tryAgain", "", "again")}${textButton("next", "nextTask", "primary")}
    <a class="button" href="#/study" data-part="drills">${t("drills")}</a>
    <a class="button primary" href="#/" data-part="play">${t("playAGame")}</a>
  </div>`;

/** @param {LessonState} state */
function status({ task, moments, news }) {
  const { name } = TASKS[task];
  if (news === "done") return t(`done_${name}`);
  if (news) return t(`news_${news}`);
  const isFirstMove = task === 0 && moments.length === 1;
  return t(isFirstMove ? (touches.matches ? "firstSwipe" : "firstPress") : `task_${name}`);
}

/** @param {ReturnType<typeof buildBench>} view @param {Readonly<LessonState>} state @param {Step} [step] */
function render({ root, stage }, state, step) {
  const { moments, news } = state;
  const task = TASKS[state.task];
  const [isDone, slipped] = [news === "done", hasSlipped(state)];
  const isFinished = isDone && state.task === TASKS.length - 1;
  const best = isDone || slipped ? undefined : guideAfter(task, moments);
  stage.show({ ...KIND, cells: moments[moments.length - 1].cells }, { step, best });
  fill(root, {
    title: t(`chapter_${task.chapter}`),
    subtitle: t("lessonShort"),
    idea: t(isFinished ? "lessonSum" : `idea_${task.name}`),
    status: status(state),
  });
  stage.node.dataset.kind = part(root, "status").dataset.kind = isDone
    ? "good"
    : slipped
      ? "bad"
      : "";
  for (const name of CHAPTERS)
    button(root, "chapter", name).ariaCurrent = name === task.chapter ? "step" : null;
  button(root, "undo").classList.toggle("primary", slipped);
  for (const name of ["undo", "again"])
    button(root, name).ariaDisabled = String(moments.length === 1);
  reveal(root, {
    arrows: recall("arrows"),
    undo: !isDone,
    again: !isDone,
    next: isDone && !isFinished,
    drills: isFinished,
    play: isFinished,
  });
}

/** @param {Visit} visit */
export function open(visit) {
  remember("lessonOffered", "taken", { quietly: true });
  const chosen = firstTaskOf(visit.query.get("chapter") ?? "");
  const left = /** @type {LessonState | undefined} */ (draftOf("lesson"));
  const reached = TASKS.findIndex(({ name }) => name === recall("lesson"));
  const resumes =
    left?.task === reached && (chosen < 0 || TASKS[chosen].chapter === TASKS[reached].chapter);
  new LessonScreen(visit, resumes ? left : startOf(chosen < 0 ? Math.max(0, reached) : chosen));
}

/** @extends {Screen<ReturnType<typeof buildBench>, LessonState>} */
class LessonScreen extends Screen {
  /** @param {Visit} visit @param {LessonState} state */
  constructor(visit, state) {
    super(visit, buildBench("swiped lesson", panel()), state, render);
    const { stage } = this.view;
    const queue = inOrder(this.signal, stage.node);
    const next = () => state.news === "done" && this.start(state.task + 1);
    this.show(
      { tab: "study", title: t("lesson"), keys: () => KEYS, swipes: stage.node },
      {
        move: (_, /** @type {Dir} */ dir) => queue(() => this.move(dir)),
        undo: () => queue(() => this.undo()),
        again: () => queue(() => this.start(state.task)),
        next: () => queue(next),
        on: () => queue(() => (hasSlipped(state) ? this.undo() : next())),
        chapter: (_, name) => queue(() => this.start(firstTaskOf(name))),
        back: () => goBack("study"),
      },
    );
    stage.focus();
  }

  /** The task is remembered for good, and its moves while the tab lasts. A finished lesson starts anew. */
  react() {
    const { task, news } = this.state;
    const isFinished = news === "done" && task === TASKS.length - 1;
    remember("lesson", isFinished ? "finished" : TASKS[task].name, { quietly: true });
    keepDraft("lesson", isFinished ? undefined : this.state);
  }

  /** @param {number} task */
  start(task) {
    if (task < TASKS.length) this.update(startOf(task));
    this.view.stage.focus();
  }

  undo() {
    const { moments, news } = this.state;
    if (moments.length > 1 && news !== "done")
      this.update({ moments: moments.slice(0, -1), news: undefined });
    this.view.stage.focus();
  }

  /** @param {Dir} dir @returns {Promise<Api.MoveResult>} */
  #tryMove(dir) {
    const { cells } = this.state.moments[this.state.moments.length - 1];
    return send(
      "POST",
      "moves",
      { ...KIND, cells, dir, seed: TASKS[this.state.task].seed },
      this.signal,
    );
  }

  /** Whether every move that can be made here is a slip. */
  async #isForced() {
    const { task, moments } = this.state;
    const outcomes = await Promise.all(DIRS.map((dir) => this.#tryMove(dir)));
    return outcomes.every(
      ({ cells, step }) => !step || slipOf(TASKS[task], moments, { cells, step }),
    );
  }

  /** @param {Dir} dir */
  async move(dir) {
    const { state } = this;
    if (state.news === "done" || hasSlipped(state)) return;
    const { cells, step, over } = await this.#tryMove(dir);
    if (!step) return this.update({ news: "blocked" });
    const [task, after] = [TASKS[state.task], { cells, step }];
    /** @type {LessonState["news"]} */
    let news = slipOf(task, state.moments, after);
    if (news && (await this.#isForced())) news = "forced";
    if ((!news || news === "forced") && task.isDone(after)) news = "done";
    else if (over) news = "stuck";
    this.update({ moments: [...state.moments, after], news }, step);
  }
}
