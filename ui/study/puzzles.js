// Puzzles from my own mistakes: one position, one move to find.

import { Actions, report, retrying } from "../actions.js";
import { get, send } from "../api.js";
import { fill, part, reveal } from "../dom.js";
import { chances, percent } from "../game/chances.js";
import { DIRS, moveOf, onKey, onSwipe } from "../input.js";
import { build, draw, html, textButton } from "../markup.js";
import { go, reload } from "../router.js";
import { joined, kindOf, t } from "../words.js";
import { confirms, routeTo } from "./common.js";
import { nextPuzzleText, whenText } from "./schedule.js";
import { buildBench } from "./stage.js";

/**
 * @typedef {object} PuzzleState
 * @property {Api.Puzzle} puzzle
 * @property {number} due
 * @property {boolean} [blocked] The last key was for a move that moves nothing.
 * @property {{dir?: Dir}} [answer] It has no move if I gave up.
 * @property {Api.PuzzleAnswered} [saved]
 */

/** An answer is sent even if the screen is left meanwhile. */
const forever = new AbortController().signal;

/** The last answer, on its way to the server. @type {Promise<unknown>} */
let saving = Promise.resolve();

/** The position before the mistake. @param {Api.Puzzle} puzzle */
const gameRoute = ({ game, ply }) => `g/${game}/${ply - 1}`;

/** @param {Api.Puzzle} puzzle */
const panel = (puzzle) => html`
  <div class="row-of">
    <p class="verdict grow" role="status" data-part="status"></p>
    ${textButton("reveal", "showAnswer")}${textButton("next", "nextPuzzle", "primary")}
  </div>
  <div class="row-of" data-part="moves">${DIRS.map((dir) => textButton(dir, dir, "", dir))}</div>
  <div class="card" data-part="chances"></div>
  <p data-part="story"></p>
  <div class="row-of" data-part="onward">
    <a class="button" href="#/${gameRoute(puzzle)}">${t("openThere")}</a>
    <a class="button" href="#/${routeTo("drill", puzzle)}">${t("drillThis")}</a>
  </div>`;

/** @param {PuzzleState} state */
function story({ puzzle, saved }) {
  const fate =
    saved && (saved.again_at ? t("comesBack", whenText(saved.again_at)) : t("puzzleDone"));
  const played = t(
    puzzle.turned ? "inGameTurned" : "inGame",
    puzzle.ply,
    t(puzzle.played),
    percent(puzzle.cost),
  );
  return [played, fate].filter(Boolean).join(" ");
}

/** @param {ReturnType<typeof buildBench>} view @param {PuzzleState} state */
function render({ root, stage }, state) {
  const { puzzle, due, answer, blocked } = state;
  const isRight = answer?.dir === puzzle.best;
  const verdict = t(
    isRight ? "puzzleRight" : answer?.dir ? "puzzleWrong" : "puzzleShown",
    t(puzzle.best),
  );
  stage.show(puzzle, { best: answer && puzzle.best });
  fill(root, {
    title: t("puzzle"),
    subtitle: joined(kindOf(puzzle), t("puzzlesDue", due)),
    status: answer ? verdict : t(blocked ? "puzzleBlocked" : "findBest"),
    story: answer ? story(state) : "",
  });
  const kind = !answer ? "" : isRight ? "good" : "bad";
  part(root, "status").dataset.kind = kind;
  stage.node.dataset.kind = kind;
  draw(part(root, "chances"), answer && chances({ ...puzzle, played: answer.dir }));
  reveal(root, { moves: !answer, reveal: !answer, next: answer, onward: answer });
}

/** @param {Api.PuzzleQueue} queue */
const nothingDue = (queue) => html`
  <div class="screen stack message">
    <h1>${t("noPuzzlesDue")}</h1>
    <p>${nextPuzzleText(queue)}</p>
    <p class="line"><a class="button primary" href="#/library">${t("chooseGame")}</a><a class="button" href="#/study">${t("drills")}</a></p>
  </div>`;

/** @param {Visit} visit */
export async function open({ signal, show }) {
  await saving;
  /** @type {Api.PuzzleQueue} */
  const queue = await get("puzzles", signal);
  const puzzle = queue.next;
  if (!puzzle) return show(build(nothingDue(queue)), { tab: "study" });

  /** @type {PuzzleState} */
  const state = { puzzle, due: queue.due };
  const view = buildBench("swiped", panel(puzzle));
  const update = (/** @type {Partial<PuzzleState>} */ changes) =>
    render(view, Object.assign(state, changes));
  const answer = (/** @type {Dir | undefined} */ dir) => {
    if (state.answer) return;
    if (dir && !(dir in puzzle.chances)) return update({ blocked: true });
    update({ answer: { dir } });
    view.stage.focus();
    const save = () => send("POST", `puzzles/${puzzle.id}/answers`, { round: puzzle.round, dir });
    saving = retrying(forever, save).then((saved) => update({ saved }), report);
  };
  const actions = new Actions(view.root, signal, {
    ...Object.fromEntries(DIRS.map((dir) => [dir, () => answer(dir)])),
    reveal: () => answer(undefined),
    next: () => saving.then(() => signal.aborted || reload()),
  });
  update({});
  show(view.root, { tab: "study", actions });
  view.stage.focus();
  onSwipe(view.stage.node, signal, answer);
  onKey(signal, (code, event) => {
    const dir = moveOf(event);
    if (dir && !event.repeat) answer(dir);
    if (!state.answer || dir) return dir;
    if (code === "KeyP") return go(gameRoute(puzzle));
    return (code === "KeyN" || confirms(event)) && actions.run("next");
  });
}
