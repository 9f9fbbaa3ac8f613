// What the device keeps of the server's replies, to answer as well as it can later.

import { dropHistory, keepHistory } from "./drills.js";
import { HeldGame } from "./held.js";
import { keepNote } from "./notes.js";
import { rowOf } from "./rows.js";
import { writeValue } from "./store.js";

/** @typedef {(reply: Response, about: {path: string, id: string}) => Promise<unknown>} Keeper */

/** `front.js` says which is for which route. @satisfies {Record<string, Keeper>} */
export const REPLIES = {
  whole: async (reply, { path }) => writeValue(path, await reply.json()),
  async notes(reply, { path }) {
    const list = await reply.json();
    await writeValue(path, list.notes.length > 0 ? list : undefined);
  },
  note: async (reply, { id }) => keepNote(id, await reply.json()),
  async standing(reply, { id }) {
    const { game } = (await rowOf(id)) ?? {};
    if (game) await writeValue(`standing ${game.rules} ${game.size}`, await reply.json());
  },
  edit: async (reply, { id }) => (await HeldGame.find(id))?.store({ game: await reply.json() }),
  deletion: async (_, { id }) => (await HeldGame.find(id))?.drop(),
  attempt: async (reply) => keepHistory(await reply.json()),
  drillDeletion: (_, { path }) => dropHistory(path.split("/")[1]),
};

/** The server has no such game, so a copy with nothing new goes too. @param {string} id */
export async function noticeGone(id) {
  const held = await HeldGame.find(id);
  if (held && !held.row.isWaiting) await held.drop();
}
