// Starting a bot, and watching it.

import { send } from "../core/api.js";
import { go } from "../core/router.js";

/** Moves a second. "Watch another" keeps the pace that was chosen last. */
export const bot = { pace: 5 };

/** @param {AbortSignal} signal */
export async function watchBot(signal) {
  /** @type {Game} */
  const game = await send("POST", "bots", bot, signal);
  go(`g/${game.id}`);
}
