// What this browser remembers. If its storage is blocked, things last until the page closes.

const PREFIX = "tilefold.";

/** @type {Map<Setting, string>} */
const memory = new Map();

/** Whether everything set so far will be there next time. */
export let remembers = true;

/** A switch that is off, and a choice that was never made, are "". @param {Setting} name */
export function recall(name) {
  try {
    return memory.get(name) ?? localStorage.getItem(PREFIX + name) ?? "";
  } catch {
    return "";
  }
}

/** @param {Setting} name @param {string} value */
export function remember(name, value, { quietly = false } = {}) {
  const changed = value !== recall(name);
  try {
    localStorage.setItem(PREFIX + name, value);
  } catch {
    memory.set(name, value);
    remembers = false;
  }
  if (changed && !quietly) dispatchEvent(new StorageEvent("storage", { key: PREFIX + name }));
}

/** Hears of a change in this tab or another. @param {(name: string) => void} listener @param {AbortSignal} [signal] */
export function onSetting(listener, signal) {
  addEventListener("storage", ({ key }) => key && listener(key.slice(PREFIX.length)), { signal });
}

/** `crypto.randomUUID` is missing on plain HTTP. @param {number} bytes */
export function randomHex(bytes) {
  const hex = (/** @type {number} */ byte) => byte.toString(16).padStart(2, "0");
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), hex).join("");
}
