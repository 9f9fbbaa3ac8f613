// The project's rules, as WebAssembly. `load` waits until they are ready.

import init from "../engine/engine.js";
import { addNeed } from "./load.js";

export { GameCopy, idOfBranch, Rejoiner, Streamer } from "../engine/engine.js";

// A refused file fails to compile, and is then treated like any other module that did not come.
addNeed(init().catch((cause) => Promise.reject(new TypeError("no engine", { cause }))));

/** The longest game whose log the page fetches. The log of a longer one stays on the server. */
export const MAX_HELD_MOVES = 200_000;

/** A command as the engine takes it. @param {Command} command */
export function actionOf(command) {
  if (command.t === "move") return JSON.stringify({ Move: [command.dir, command.ms] });
  return command.t === "undo" ? '"Undo"' : '"Redo"';
}

export const randomSeed = () => String(crypto.getRandomValues(new BigUint64Array(1))[0]);
