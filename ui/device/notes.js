// A game's notes, with no server.

import { Refused } from "../core/api.js";
import { sendLater } from "./outbox.js";
import { rowOf } from "./rows.js";
import { changeValue, readValue } from "./store.js";

/** As `Replay::MAX_NOTES`: a game with more could not be exported. */
const MAX_NOTES = 1000;

/** @param {string} id @returns {Promise<Api.MoveNote[]>} */
async function storedNotes(id) {
  /** @type {Api.NoteList | undefined} */
  const list = await readValue(`games/${id}/notes`);
  return list?.notes ?? [];
}

/** The notes on the game as it stands. @param {string} id */
export async function notesOf(id) {
  const length = (await rowOf(id))?.game.ply ?? 0;
  return (await storedNotes(id)).filter(({ ply }) => ply <= length);
}

/** @param {string} id @param {Api.MoveNote} note */
export const keepNote = (id, note) =>
  changeValue(`games/${id}/notes`, (/** @type {Api.NoteList | undefined} */ list) => {
    const others = list?.notes.filter(({ ply }) => ply !== note.ply) ?? [];
    const notes = note.text || note.bookmark ? [...others, note] : others;
    return { notes: notes.sort((a, b) => a.ply - b.ply) };
  });

/**
 * A new text raises the version here, so another tab finds out about a clash. The request that waits
 * has the version that the server gave, so the server does too.
 * @param {string} id @param {number} ply @param {Api.NoteEdit} edit
 */
export async function writeNote(id, ply, { text, bookmark, version }) {
  const notes = await storedNotes(id);
  const stored = notes.find((note) => note.ply === ply);
  if (!stored && notes.length >= MAX_NOTES)
    throw new Refused({
      code: "too_large",
      reason: "too_many_notes",
      params: { limit: MAX_NOTES },
    });
  const old = stored ?? { ply, text: "", bookmark: false, version: 0 };
  if ((version ?? old.version) !== old.version) throw new Refused({ code: "conflict", note: old });
  const written = typeof text === "string" && { text: text.trim(), version: old.version };
  const change = { ...written, ...(typeof bookmark === "boolean" && { bookmark }) };
  await sendLater("PUT", `games/${id}/notes/${ply}`, change, written ? [old.text] : []);
  const note = { ...old, ...change, version: old.version + (written ? 1 : 0) };
  await keepNote(id, note);
  return note;
}

/** @type {DeviceRoute[]} */
export const ROUTES = [
  [
    "GET",
    /^games\/(\w+)\/notes$/,
    async ({ groups: [id] }) => (await rowOf(id)) && { notes: await notesOf(id) },
  ],
  [
    "PUT",
    /^games\/(\w+)\/notes\/(\d+)$/,
    async ({ groups: [id, ply], body }) => (await rowOf(id)) && writeNote(id, Number(ply), body),
  ],
];
