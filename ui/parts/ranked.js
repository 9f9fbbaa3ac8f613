// Starting a ranked game. Only the server can deal one.

import { send } from "../core/api.js";
import { go } from "../core/router.js";
import { recall, remember } from "../core/storage.js";

/** @param {Kind} kind @param {AbortSignal} signal */
export async function startRanked({ rules, size }, signal) {
  /** @type {Game} */
  const game = await send(
    "POST",
    "games",
    { rules, size, ranked: true, name: recall("name") },
    signal,
  );
  remember("kind", `${rules} ${size}`);
  go(`r/${game.race}`);
}
