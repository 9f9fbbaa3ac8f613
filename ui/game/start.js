// Starting games, and the way back to the one before.

import { get, send } from "../api.js";
import { keepEarlyMoves, takeEarlyMoves } from "../input.js";
import { go } from "../router.js";
import { recall, remember } from "../storage.js";

/** @type {Map<string, string>} For each game started on this page, the one that it followed. */
export const previousGames = new Map();

/** @param {Game} game */
export const isPlayable = (game) => game.mine && !game.recorded && game.origin !== "bot";

/** A board of fewer than ten cells cannot hold the tiles that 2048 takes. @param {Kind} kind */
export const canWin = ({ size }) => Number(size[0]) * Number(size[2]) >= 10;

export function lastKind() {
  const [rules, size] = (recall("kind") || "classic 4x4").split(" ");
  return { rules, size };
}

/** @param {object} options @returns {Promise<Game>} */
export const createGame = (options) => send("POST", "games", { ...options, name: recall("name") });

/** Moves pressed from now on go to the new game. @param {Game} from @param {Kind & {seed?: string}} kind */
export async function startGame(from, kind) {
  keepEarlyMoves();
  try {
    // Someone who plays in public stays in the lobby from one game to the next.
    /** @type {Partial<Game>} */
    const left = await get(`games/${from.id}`).catch(() => ({}));
    const game = await createGame({ ...kind, public: left.public });
    remember("kind", `${kind.rules} ${kind.size}`);
    // Pressing New game twice still leads back to the game that had moves.
    const previous = left.ply ? from.id : previousGames.get(from.id);
    if (previous) previousGames.set(game.id, previous);
    go(`g/${game.id}`);
  } catch (error) {
    takeEarlyMoves();
    throw error;
  }
}
