// What the server knows of my key. The shell's signs and several dialogs show parts of it.

import { get } from "./api.js";
import { recall, remember } from "./storage.js";

/** The last answer. @type {Me | undefined} */
export let me;

/** @param {AbortSignal} [signal] @returns {Promise<Me>} */
export async function refreshMe(signal) {
  /** @type {Me} */
  const answer = await get("me", signal);
  me = answer;
  // A player has one name, so one that was given on another device is taken over.
  if (answer.name && answer.name !== recall("serverName")) {
    remember("serverName", answer.name, { quietly: true });
    remember("name", answer.name, { quietly: true });
  }
  dispatchEvent(new Event("tilefold-me"));
  return answer;
}
