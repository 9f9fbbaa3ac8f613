// Starting games, and the way back to the game before.

import { send } from "../core/api.js";
import { keepEarlyMoves, takeEarlyMoves } from "../core/input.js";
import { go } from "../core/router.js";
import { recall, remember } from "../core/storage.js";

export const RULES = /** @type {const} */ (["classic", "sprint", "double"]);
export const SIDES = ["2", "3", "4", "5", "6", "7", "8"];

/** @type {Map<string, string>} For each game started on this page, the game that was left for it. */
export const previousGames = new Map();

/** A board of fewer than ten cells cannot hold the tiles that 2048 takes. @param {Kind} kind */
export const canWin = ({ size }) => Number(size[0]) * Number(size[2]) >= 10;

export function lastKind() {
  const [rules, size] = (recall("kind") || "classic 4x4").split(" ");
  return /** @type {Kind} */ ({ rules, size });
}

/** @param {object} options @param {AbortSignal} signal @returns {Promise<Game>} */
export const createGame = (options, signal) =>
  send("POST", "games", { ...options, name: recall("name") }, signal);

/**
 * Moves pressed from now on go to the new game, unless it fails or is cancelled.
 * @param {Kind & {seed?: string}} kind @param {Game | undefined} left The game on the screen. @param {AbortSignal} signal
 */
export async function startGame(kind, left, signal) {
  keepEarlyMoves();
  // Someone who plays in public stays in the lobby from one game to the next.
  const game = await createGame({ ...kind, public: left?.public }, signal).catch((error) => {
    takeEarlyMoves();
    throw error;
  });
  remember("kind", `${kind.rules} ${kind.size}`);
  // Pressing New game twice still leads back to the game that had moves.
  const previous = left && (left.ply ? left.id : previousGames.get(left.id));
  if (previous) previousGames.set(game.id, previous);
  go(`g/${game.id}`);
}
