// Unfinished work that the server does not hold: tried moves, a drill's attempt, an unsent note.
// A draft lasts as long as its tab, so it is still there after another screen or a reload.

const PREFIX = "tilefold.draft.";

/** The drafts for which the browser's storage was blocked or too small. @type {Map<string, string>} */
const memory = new Map();

/** @param {string} name @returns {unknown} What was kept under this name, if anything. */
export function draftOf(name) {
  try {
    return JSON.parse(memory.get(name) ?? sessionStorage.getItem(PREFIX + name) ?? "");
  } catch {
    return undefined;
  }
}

/** @param {string} name @param {unknown} draft `undefined` drops the draft. */
export function keepDraft(name, draft) {
  const text = JSON.stringify(draft);
  memory.delete(name);
  try {
    sessionStorage.removeItem(PREFIX + name);
    if (text) sessionStorage.setItem(PREFIX + name, text);
  } catch {
    if (text) memory.set(name, text);
  }
}
