// What the lesson asks for: five chapters of short tasks, each a board with a goal and its slips.

import { topOf } from "../../core/cells.js";
import { exponentOf } from "../../parts/board.js";

export const CHAPTERS = /** @type {const} */ (["merge", "corner", "three", "row", "chain"]);

/** The lesson builds in the top left corner, as the drills do. */
const CORNER = 0;

/** @typedef {{cells: string, step?: Step}} Moment The board after a move, or a task's first board. */

/**
 * @typedef {object} Task
 * @property {"pair" | "grow" | "bring" | "keep" | "three" | "fill" | "feed" | "chain"} name Of its words.
 * @property {(typeof CHAPTERS)[number]} chapter
 * @property {string} cells
 * @property {(now: Required<Moment>) => boolean} isDone
 * @property {string} [guide] Moves that the board points out, for as long as they are followed.
 * @property {string} [seed] Deals the new tiles, where one at random could get in the guide's way.
 * @property {("down" | "corner" | "chain")[]} [slips] The moves that have to be taken back.
 */

/** @param {number} tile @returns {Task["isDone"]} */
const makes =
  (tile) =>
  ({ cells, step }) =>
    step.merges.some((cell) => 2 ** exponentOf(cells[cell]) >= tile);

/** @param {string} cells */
const holdsCorner = (cells) => exponentOf(cells[CORNER]) === topOf(cells);

/** @type {Task[]} */
export const TASKS = [
  { name: "pair", chapter: "merge", cells: "0000010100000000", isDone: makes(4), guide: "L" },
  { name: "grow", chapter: "merge", cells: "0000200120000010", isDone: makes(16) },
  {
    name: "bring",
    chapter: "corner",
    cells: "0002000000600001",
    isDone: ({ cells }) => holdsCorner(cells),
    guide: "UL",
    seed: "1",
  },
  {
    name: "keep",
    chapter: "corner",
    cells: "6320210010000000",
    isDone: makes(16),
    slips: ["corner"],
  },
  {
    name: "three",
    chapter: "three",
    cells: "9876101200100000",
    isDone: makes(32),
    slips: ["down", "corner"],
  },
  {
    name: "fill",
    chapter: "row",
    cells: "7650210200000000",
    isDone: ({ step }) => step.dir === "R",
    slips: ["down", "corner"],
  },
  {
    name: "feed",
    chapter: "row",
    cells: "8653102100100000",
    isDone: makes(32),
    slips: ["down", "corner"],
  },
  {
    name: "chain",
    chapter: "chain",
    cells: "a987345630000000",
    isDone: makes(2048),
    guide: "URRRULLL",
    slips: ["corner", "chain"],
  },
];

/** The move that the board points out after these. @param {Task} task @param {Moment[]} moments */
export function guideAfter({ guide }, moments) {
  const played = moments.map(({ step }) => step?.dir ?? "").join("");
  return /** @type {Dir | undefined} */ (
    guide?.startsWith(played) ? guide[played.length] : undefined
  );
}

/** What is wrong with a move, if anything. @param {Task} task @param {Moment[]} before @param {Required<Moment>} after */
export function slipOf(task, before, { cells, step }) {
  const isSlip = {
    down: step.dir === "D",
    corner: holdsCorner(before[before.length - 1].cells) && !holdsCorner(cells),
    chain: step.dir !== guideAfter(task, before),
  };
  return task.slips?.find((slip) => isSlip[slip]);
}
