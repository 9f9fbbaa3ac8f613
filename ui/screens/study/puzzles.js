// Puzzles from my own mistakes: one position, one move to find.

import { report, retrying } from "../../core/actions.js";
import { get, send } from "../../core/api.js";
import { fill, part, reveal } from "../../core/dom.js";
import { DIRS } from "../../core/input.js";
import { build, draw, html, textButton } from "../../core/markup.js";
import { go, goBack, reload } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { joined, kindOf, t } from "../../core/words.js";
import { chances } from "../../parts/chances.js";
import { reasonOf, showMe, withShowMe } from "../../parts/reasons.js";
import { sentences } from "../../parts/sentences.js";
import { routeTo } from "./common.js";
import { isSameBoard } from "./edits.js";
import { nextPuzzleText, whenText } from "./schedule.js";
import { buildBench } from "./stage.js";

/**
 * @typedef {object} PuzzleState
 * @property {Api.Puzzle} puzzle
 * @property {number} due
 * @property {boolean} [blocked] The last key was for a move that moves nothing.
 * @property {{dir?: Dir}} [answer] It has no move if I gave up.
 * @property {boolean} [isUndone] The game no longer has this position.
 * @property {Api.PuzzleAnswered} [saved]
 */

/** @type {Keys} */
const KEYS = { Move: "move" };
const ANSWERED_KEYS = { ...KEYS, KeyP: "game", KeyN: "next", Enter: "next", Space: "next" };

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
  <div class="row-of" data-part="moves">${DIRS.map((dir) => textButton(["move", dir], dir, "", `arrow${dir}`))}</div>
  <div class="card answer" data-part="answer">
    <p class="reason" data-part="reason"></p>
    <div data-part="chances"></div>
  </div>
  <p class="advice" data-part="story"></p>
  <div class="row-of" data-part="onward">
    <a class="button" href="#/${gameRoute(puzzle)}" data-part="inGame">${t("openThere")}</a>
    <a class="button" href="#/${routeTo("board", puzzle)}" data-part="onBoard">${t("onBoard")}</a>
    <a class="button" href="#/${routeTo("drill", puzzle, puzzle.goal === "tile" ? { tile: puzzle.tile } : undefined)}">${t("drillThis")}</a>
  </div>`;

/** The move of the game. @param {Api.Puzzle} puzzle @returns {import("../../parts/reasons.js").Slip} */
const slipOf = (puzzle) => ({
  ...puzzle,
  dir: puzzle.played,
  reason: reasonOf(puzzle, puzzle.size, puzzle.played),
});

/** @param {PuzzleState} state */
function story({ puzzle, saved, isUndone }) {
  const fate =
    saved && (saved.again_at ? t("comesBack", whenText(saved.again_at)) : t("puzzleDone"));
  const played = t(puzzle.turned ? "inGameTurned" : "inGame", puzzle.ply, t(puzzle.played));
  return sentences(played, isUndone && t("gameChanged"), fate);
}

/** @param {ReturnType<typeof buildBench>} view @param {Readonly<PuzzleState>} state */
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
  const kind = !answer?.dir ? "" : isRight ? "good" : "bad";
  part(root, "status").dataset.kind = kind;
  stage.node.dataset.kind = kind;
  draw(part(root, "reason"), answer && withShowMe(slipOf(puzzle).reason, true));
  draw(part(root, "chances"), answer && chances(puzzle, { answer: answer.dir }));
  reveal(root, {
    moves: !answer,
    reveal: !answer,
    answer,
    next: answer,
    onward: answer,
    inGame: !state.isUndone,
    onBoard: state.isUndone,
  });
}

/** @param {Api.PuzzleQueue} queue */
const nothingDue = (queue) => html`
  <div class="screen stack message">
    <h1>${t("noPuzzlesDue")}</h1>
    <p>${nextPuzzleText(queue)}</p>
    <p class="line"><a class="button primary" href="#/library">${t("chooseGame")}</a><a class="button" href="#/study">${t("drills")}</a></p>
  </div>`;

/** Whether the puzzle's game still has its board, however turned. An undo may have taken it away. @param {Api.Puzzle} puzzle @param {AbortSignal} signal */
async function isInGame(puzzle, signal) {
  /** @type {Game} */
  const game = await get(`games/${puzzle.game}`, signal);
  if (game.ply < puzzle.ply - 1) return false;
  /** @type {ReplayFrame[]} */
  const [{ cells }] = await get(`games/${game.id}/frames?from=${puzzle.ply - 1}&count=1`, signal);
  return isSameBoard({ ...game, cells }, puzzle);
}

/** @param {Visit} visit */
export async function open(visit) {
  await saving;
  /** @type {Api.PuzzleQueue} */
  const queue = await get("puzzles", visit.signal);
  const { next: puzzle, due } = queue;
  if (!puzzle) return visit.show(build(nothingDue(queue)), { tab: "study" });
  new PuzzleScreen(visit, { puzzle, due, isUndone: !(await isInGame(puzzle, visit.signal)) });
}

/** @extends {Screen<ReturnType<typeof buildBench>, PuzzleState>} */
class PuzzleScreen extends Screen {
  /** @param {Visit} visit @param {PuzzleState} state */
  constructor(visit, state) {
    super(visit, buildBench("swiped", panel(state.puzzle)), state, render);
    const { stage } = this.view;
    this.show(
      { tab: "study", keys: () => (state.answer ? ANSWERED_KEYS : KEYS), swipes: stage.node },
      {
        move: (_, /** @type {Dir} */ dir) => this.answer(dir),
        reveal: () => this.answer(undefined),
        next: () => saving.then(() => this.signal.aborted || reload()),
        showMe: (signal) => showMe(slipOf(state.puzzle), signal),
        back: () => goBack("study"),
        game: () => state.isUndone || go(gameRoute(state.puzzle)),
      },
    );
    stage.focus();
  }

  /** @param {Dir | undefined} dir Without a move, I give up. */
  answer(dir) {
    const { puzzle, answer } = this.state;
    if (answer) return;
    if (dir && !(dir in puzzle.chances)) return this.update({ blocked: true });
    this.update({ answer: { dir } });
    this.view.stage.focus();
    const save = () => send("POST", `puzzles/${puzzle.id}/answers`, { round: puzzle.round, dir });
    saving = retrying(forever, save).then((saved) => this.update({ saved }), report);
  }
}
