// Hints and analyses, with no server.

import { Refused } from "../core/api.js";
import { inWorker } from "./background.js";
import { countHint, gameOf, replayOf } from "./games.js";
import { fetchCoach, quickly } from "./heavy.js";
import { addPuzzles } from "./puzzles.js";
import { hintFor } from "./solver.js";
import { readValue, writeValue } from "./store.js";

/** @param {string} id @param {"hint" | "analyse"} right */
async function gameWith(id, right) {
  const game = await gameOf(id);
  if (game.rights[right]) return game;
  throw new Refused({ code: game.race ? "in_race" : "not_yours" });
}

/** A hint that could not be given does not count. @param {string} id @param {AbortSignal} signal */
async function hint(id, signal) {
  const { cells, size, rules } = await gameWith(id, "hint");
  const advice = await hintFor("advice", { cells, size, rules }, signal);
  signal.throwIfAborted();
  await countHint(id);
  return advice;
}

/** @param {string} id */
const nameOf = (id) => `games/${id}/analysis`;

/** @param {string} replay */
const tagOf = (replay) => quickly(({ analysis_tag }) => analysis_tag(replay));

/** The last analysis, as a line of JSON, if it is of the game as it stands. @param {string} id */
async function keptAnalysis(id) {
  /** @type {{tag: string, json: string} | undefined} */
  const kept = await readValue(nameOf(id));
  const isCurrent = kept && kept.tag === (await tagOf(await replayOf(id)));
  return isCurrent ? new Response(`${kept.json}\n`) : undefined;
}

/** @param {string} id @param {string | null} from The ply in view. @param {AbortSignal} signal */
async function analyse(id, from, signal) {
  const game = await gameWith(id, "analyse");
  const kept = await keptAnalysis(id);
  if (kept) return kept;
  const replay = await replayOf(id);
  const [tag] = await Promise.all([tagOf(replay), fetchCoach()]);
  signal.throwIfAborted();
  if (game.rights.analysis_is_hint) await countHint(id);
  /** @type {ReadableStream<string>} */
  const lines = new ReadableStream({
    async start(stream) {
      const listener = (/** @type {string} */ line) => stream.enqueue(`${line}\n`);
      const args = [replay, from ? Number(from) : undefined];
      const json = await inWorker("analysis", args, { signal, needsCoach: true, listener });
      await addPuzzles(id, replay, json);
      // Even a provisional one is kept: this device will never have more memory for it.
      await writeValue(nameOf(id), { tag, json });
      listener(json);
      stream.close();
    },
  });
  return new Response(lines.pipeThrough(new TextEncoderStream()));
}

/** @param {import("./background.js").Name} name @param {object} body @param {AbortSignal} signal */
const ask = async (name, body, signal) =>
  new Response(await inWorker(name, [JSON.stringify(body)], { signal, needsCoach: true }));

/** @param {string} id @param {AbortSignal} signal */
async function habit(id, signal) {
  await gameWith(id, "analyse");
  return new Response(await inWorker("habit", [await replayOf(id)], { signal }));
}

/** @type {DeviceRoute[]} */
export const ROUTES = [
  ["POST", /^advice$/, ({ body, signal }) => hintFor("advice", body, signal)],
  ["POST", /^games\/(\w+)\/hint$/, ({ groups: [id], signal }) => hint(id, signal)],
  ["POST", /^advice\/lines$/, ({ body, signal }) => ask("lines", body, signal)],
  ["POST", /^drills\/advice$/, ({ body, signal }) => hintFor("drill_advice", body, signal)],
  ["GET", /^games\/(\w+)\/habit$/, ({ groups: [id], signal }) => habit(id, signal)],
  ["POST", /^drills\/coach$/, ({ body, signal }) => ask("coach_rate", body, signal)],
  [
    "POST",
    /^games\/(\w+)\/analysis$/,
    ({ groups: [id], query, signal }) => analyse(id, query.get("from"), signal),
  ],
  [
    "GET",
    /^games\/(\w+)\/analysis\/stored$/,
    async ({ groups: [id] }) =>
      (await keptAnalysis(id)) ?? Promise.reject(new Refused({ code: "not_found" })),
  ],
];
