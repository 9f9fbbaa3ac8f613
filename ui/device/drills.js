// Boards that belong to no game, and the results of drills, with no server.

import { quickly } from "./heavy.js";
import { sendLater } from "./outbox.js";
import { changeValue, readValue } from "./store.js";

/** The server's last list, with what has happened here since. */
const NAME = "drills";

/** @param {(drills: Api.DrillHistory[]) => Api.DrillHistory[]} change */
const changeDrills = (change) =>
  changeValue(NAME, (/** @type {Api.DrillList | undefined} */ list) => ({
    drills: change(list?.drills ?? []),
  }));

/** The server has counted an attempt. @param {Api.DrillHistory} history */
export const keepHistory = (history) =>
  changeDrills((drills) => [history, ...drills.filter(({ id }) => id !== history.id)]);

/** @param {string} id */
export const dropHistory = (id) => changeDrills((drills) => drills.filter((one) => one.id !== id));

/** By its name, an attempt counts once here and once on the server, however often it is sent. @param {Api.NewAttempt} attempt */
async function count(attempt) {
  const { drills } = await quickly(({ count_attempt }) =>
    changeDrills((drills) =>
      JSON.parse(count_attempt(JSON.stringify(drills), JSON.stringify(attempt))),
    ),
  );
  await sendLater("POST", "drills/attempts", { ...attempt });
  return drills[0];
}

/** @param {string} id */
async function forget(id) {
  await sendLater("DELETE", `drills/${id}`);
  await dropHistory(id);
  return new Response(null, { status: 204 });
}

/** @param {"play" | "play_drill" | "read_board"} name @param {object} body */
const ask = async (name, body) =>
  new Response(await quickly((module) => module[name](JSON.stringify(body))));

/** @type {DeviceRoute[]} */
export const ROUTES = [
  ["POST", /^boards$/, ({ body }) => ask("read_board", body)],
  ["POST", /^moves$/, ({ body }) => ask("play", body)],
  ["POST", /^drills\/moves$/, ({ body }) => ask("play_drill", body)],
  ["GET", /^drills$/, async () => (await readValue(NAME)) ?? { drills: [] }],
  ["POST", /^drills\/attempts$/, ({ body }) => count(body)],
  ["DELETE", /^drills\/(\w+)$/, ({ groups: [id] }) => forget(id)],
];
