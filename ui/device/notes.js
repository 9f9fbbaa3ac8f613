// A game's notes, with no server.

import { Refused } from "../core/api.js";
import { lastAnswer, sendLater } from "./outbox.js";
import { rowOf } from "./rows.js";
import { writeValue } from "./store.js";

/** As `Replay::MAX_NOTES`: a game with more could not be exported. */
const MAX_NOTES = 1000;

/** @param {string} id @returns {Promise<Api.MoveNote[]>} */
async function storedNotes(id) {
  /** @type {Api.NoteList | undefined} */
  const list = await lastAnswer(`games/${id}/notes`);
  return list?.notes ?? [];
}

/** The notes on the game as it stands. @param {string} id */
export async function notesOf(id) {
  const length = (await rowOf(id))?.game.ply ?? 0;
  return (await storedNotes(id)).filter(({ ply }) => ply <= length);
}

/** @param {string} id @param {Api.MoveNote} note */
export async function keepNote(id, note) {
  const others = (await storedNotes(id)).filter(({ ply }) => ply !== note.ply);
  const notes = note.text || note.bookmark ? [...others, note] : others;
  await writeValue(`games/${id}/notes`, { notes: notes.sort((a, b) => a.ply - b.ply) });
}

/** The note keeps the version that the server gave it, so the server finds out about a clash. @param {string} id @param {number} ply @param {Api.NoteEdit} edit */
export async function writeNote(id, ply, { text, bookmark }) {
  const notes = await storedNotes(id);
  const stored = notes.find((note) => note.ply === ply);
  if (!stored && notes.length >= MAX_NOTES)
    throw new Refused({
      code: "too_large",
      reason: "too_many_notes",
      params: { limit: MAX_NOTES },
    });
  const old = stored ?? { ply, text: "", bookmark: false, version: 0 };
  const note = { ...old, text: text?.trim() ?? old.text, bookmark: bookmark ?? old.bookmark };
  const written = typeof text === "string" && { text, version: old.version };
  await sendLater("PUT", `games/${id}/notes/${ply}`, { ...written, bookmark: note.bookmark });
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
