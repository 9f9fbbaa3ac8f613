// The static site's puzzles. Where there is a server, it has the only queue.

import { isSite } from "../core/site.js";
import { quickly } from "./heavy.js";
import { allRows, rowOf } from "./rows.js";
import { changeValue, readValue, writeValue } from "./store.js";

/** The rest of each is `tilefold_study::Queued`. @typedef {{id: string, game: string}[]} Puzzles */

const NAME = "own puzzles";
/** The game that was analysed last, if it gave no puzzle, and why. */
const NO_PUZZLE = "no puzzle";

/** Leaves out the puzzles of deleted games. Those stay stored, since a game can come back. */
async function inUse() {
  const games = new Set(
    (await allRows()).filter((row) => !row.deletedAt).map((row) => row.game.id),
  );
  return (/** @type {Puzzles} */ puzzles = []) =>
    JSON.stringify(puzzles.filter(({ game }) => games.has(game)));
}

/** @param {string} id @param {string} replay @param {string} analysis */
export async function addPuzzles(id, replay, analysis) {
  if (!isSite) return;
  const why = JSON.parse(analysis).no_puzzle;
  await writeValue(NO_PUZZLE, why && { game: id, why });
  const games = new Set((await allRows()).map((row) => row.game.id));
  await quickly(({ add_puzzles }) =>
    changeValue(NAME, (/** @type {Puzzles} */ puzzles = []) => {
      const known = JSON.stringify(puzzles.filter(({ game }) => games.has(game)));
      return JSON.parse(add_puzzles(known, id, replay, analysis));
    }),
  );
}

async function readQueue() {
  const puzzles = (await inUse())(await readValue(NAME));
  const queue = JSON.parse(await quickly(({ puzzle_queue }) => puzzle_queue(puzzles)));
  /** @type {{game: string} | undefined} */
  const last = await readValue(NO_PUZZLE);
  const row = last && (await rowOf(last.game));
  return { ...queue, no_puzzle: row && !row.deletedAt ? last : undefined };
}

/** @param {string} id @param {Api.PuzzleAnswer} body */
async function answer(id, body) {
  const usable = await inUse();
  let reply;
  await quickly(({ answer_puzzle }) =>
    changeValue(NAME, (/** @type {Puzzles} */ puzzles = []) => {
      const answered = JSON.parse(answer_puzzle(usable(puzzles), id, JSON.stringify(body)));
      reply = answered.reply;
      return puzzles.map((puzzle) => (puzzle.id === id ? answered.puzzle : puzzle));
    }),
  );
  return reply;
}

/** @type {DeviceRoute[]} */
export const ROUTES = isSite
  ? [
      ["GET", /^puzzles$/, readQueue],
      ["POST", /^puzzles\/(\w+)\/answers$/, ({ groups: [id], body }) => answer(id, body)],
    ]
  : [];
