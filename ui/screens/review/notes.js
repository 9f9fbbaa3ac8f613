// A game's notes and bookmarks. A change shows at once, and is sent until the server has it.

import { inBackground, report, retrying, toast } from "../../core/actions.js";
import { get, Refused, request } from "../../core/api.js";
import { sleep } from "../../core/dom.js";
import { draftOf, keepDraft } from "../../core/drafts.js";
import { t } from "../../core/words.js";
import { joinTexts } from "../../device/outbox.js";

/** Typing is sent at most this often. */
const TYPING_MS = 400;

/** The server's limit, which counts characters and not their UTF-16 units. */
export const MAX_NOTE_CHARS = 1000;

/** @param {string} text */
export const lengthOf = (text) => [...text.trim()].length;

/**
 * @typedef {object} Edit
 * @property {string} [text]
 * @property {boolean} [bookmark]
 * @property {string[]} [replaces] The stored texts that `text` may overwrite: the one that was shown
 *   when typing began, and those sent from here since.
 */

export class Notes {
  /** In order, with the changes that are not saved yet. It is a new list after each change. @type {Api.MoveNote[]} */
  list = [];
  /** No text can be typed until the stored notes are here. */
  isLoaded = false;
  /** The plies whose changes cannot be saved. The changes are kept as drafts, so no text is lost. @type {Set<number>} */
  refused = new Set();
  /** @type {Map<number, Api.MoveNote>} */
  #saved = new Map();
  /** @type {Map<number, Edit>} */
  #unsaved = new Map();
  #sending = false;
  /** How many changes the server has taken. A list that was asked for before a change may lack it. */
  #taken = 0;
  #id;
  #changed;

  /** @param {string} id @param {AbortSignal} signal @param {() => void} changed */
  constructor(id, signal, changed) {
    this.#id = id;
    this.#changed = () => signal.aborted || changed();
    this.fetch = inBackground(signal, async (own) => {
      const taken = this.#taken;
      /** @type {Api.NoteList} */
      const { notes } = await get(`games/${id}/notes`, own);
      if (taken !== this.#taken) return this.fetch();
      this.isLoaded = true;
      this.#saved = new Map(notes.map((note) => [note.ply, note]));
      this.#gather();
    });
    this.#unsaved = new Map(/** @type {[number, Edit][] | undefined} */ (draftOf(`notes ${id}`)));
    this.refused = new Set(this.#unsaved.keys());
    this.fetch();
  }

  /** @param {number} ply */
  at = (ply) => this.list.find((note) => note.ply === ply);

  /** @param {number} ply */
  isUnsaved = (ply) => this.#unsaved.has(ply);

  /** @param {number} ply @param {Edit} change */
  edit(ply, change) {
    const shown = change.text !== undefined && { replaces: [this.#saved.get(ply)?.text ?? ""] };
    this.#unsaved.set(ply, { ...shown, ...this.#unsaved.get(ply), ...change });
    if (lengthOf(this.#unsaved.get(ply)?.text ?? "") > MAX_NOTE_CHARS) this.refused.add(ply);
    else this.refused.delete(ply);
    this.#gather();
    if (!this.#sending) this.#sendAll(change.text === undefined ? 0 : TYPING_MS);
  }

  /** Drops the notes past the end of a game that has become shorter. @param {number} length */
  cut(length) {
    for (const notes of [this.#saved, this.#unsaved])
      for (const ply of notes.keys()) if (ply > length) notes.delete(ply);
    this.#gather();
  }

  #gather() {
    const all = new Map(this.#saved);
    for (const [ply, change] of this.#unsaved)
      all.set(ply, { ply, text: "", bookmark: false, version: 0, ...all.get(ply), ...change });
    this.list = [...all.values()].filter((note) => note.text || note.bookmark);
    this.list.sort((a, b) => a.ply - b.ply);
    const drafts = [...this.#unsaved].filter(([ply]) => this.refused.has(ply));
    keepDraft(`notes ${this.#id}`, drafts.length > 0 ? drafts : undefined);
    this.#changed();
  }

  /** Sends every change, even after the screen is left. @param {number} delay */
  async #sendAll(delay) {
    const sending = new AbortController();
    const { signal } = sending;
    const waiting = () => [...this.#unsaved.keys()].filter((ply) => !this.refused.has(ply));
    this.#sending = true;
    addEventListener("beforeunload", (event) => event.preventDefault(), { signal });
    addEventListener("pagehide", () => waiting().map((ply) => this.#send(ply)), { signal });
    while (waiting().length > 0) {
      await sleep(delay);
      for (const ply of waiting())
        await retrying(signal, () => this.#send(ply)).catch((error) => {
          this.refused.add(ply);
          report(error);
        });
      this.#gather();
    }
    this.#sending = false;
    sending.abort();
  }

  /** Leaves the change unsaved if it has to be sent again. @param {number} ply */
  async #send(ply) {
    const [change, stored] = [this.#unsaved.get(ply), this.#saved.get(ply)];
    if (!change) return;
    const { text, bookmark, replaces } = change;
    if (stored?.text && replaces && !replaces.includes(stored.text)) {
      // The note was written in another tab or on another device meanwhile.
      this.edit(ply, { text: joinTexts(stored.text, text ?? ""), replaces: [stored.text] });
      toast(t("notesJoined", ply));
      return;
    }
    replaces?.push(text?.trim() ?? "");
    // A bookmark alone overwrites no text, so it needs no version.
    const version = replaces && (stored?.version ?? 0);
    const options = {
      method: "PUT",
      body: JSON.stringify({ text, bookmark, version }),
      keepalive: true,
    };
    try {
      /** @type {Api.MoveNote} */
      const note = await (await request(`games/${this.#id}/notes/${ply}`, options)).json();
      this.#saved.set(ply, note);
      replaces?.splice(0, Infinity, note.text);
      if (this.#unsaved.get(ply) === change) this.#unsaved.delete(ply);
    } catch (error) {
      if (!(error instanceof Refused && error.note)) throw error;
      this.#saved.set(ply, error.note);
    }
    this.#taken++;
  }
}
