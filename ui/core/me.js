// What the server knows of my key. The shell's signs and several dialogs show parts of it.

import { get } from "./api.js";

/** The last answer. @type {Me | undefined} */
export let me;

/** @param {AbortSignal} [signal] @returns {Promise<Me>} */
export async function refreshMe(signal) {
  /** @type {Me} */
  const answer = await get("me", signal);
  me = answer;
  dispatchEvent(new Event("tilefold-me"));
  return answer;
}
