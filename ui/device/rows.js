// What the browser's store says of its games, without their logs or the engine.

import { server } from "../core/api.js";
import { readAll, resultOf, transact } from "./store.js";

/**
 * @typedef {object} Row
 * @property {Game} game With every command played.
 * @property {string} branch Names this copy to the server.
 * @property {string} stamp New with each write, so that a tab notices another's.
 * @property {number} saved How many of the stored commands the server has.
 * @property {boolean} isWaiting Whether the server lacks anything of the game.
 * @property {boolean} isNew Whether the server lacks the game itself.
 * @property {number} touched When it was last played, or came here.
 * @property {number} peak
 * @property {boolean} everWon
 * @property {Api.BestSplit[]} splits
 * @property {number} [deletedAt]
 */

/** The games that are waiting and are not in the store, because it is full or forbidden. @type {Map<string, {key: string, row: Row}>} */
export const unstored = new Map();

addEventListener("beforeunload", (event) => unstored.size > 0 && event.preventDefault());

/** The game that was touched last comes first. @returns {Promise<Row[]>} */
export async function allRows() {
  const inMemory = [...unstored.values()].filter(({ key }) => key === server.key);
  /** @type {Row[]} */
  const rows = [...(await readAll("games")), ...inMemory.map(({ row }) => row)];
  const latest = new Map(rows.map((row) => [row.game.id, row]));
  return [...latest.values()].sort((a, b) => b.touched - a.touched);
}

/** @param {string} id @returns {Promise<Row | undefined>} */
export async function rowOf(id) {
  const inMemory = unstored.get(id);
  if (inMemory?.key === server.key) return inMemory.row;
  return transact("readonly", ({ games }) => resultOf(games.get(id))).catch(() => undefined);
}

/** The keys of a game's commands. @param {string} id */
export const commandsOf = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);

/** Takes a game off this device. @param {string} id @param {(row: Row) => boolean} [may] Asked as the row stands then. */
export function forget(id, may = () => true) {
  const inMemory = unstored.get(id);
  if (inMemory && may(inMemory.row)) unstored.delete(id);
  return transact("readwrite", async ({ games, logs, commands, values }) => {
    const row = await resultOf(games.get(id));
    if (row && !may(row)) return;
    for (const table of [games, logs]) table.delete(id);
    commands.delete(commandsOf(id));
    for (const name of ["notes", "analysis"]) values.delete(`games/${id}/${name}`);
  }).catch(() => {});
}
