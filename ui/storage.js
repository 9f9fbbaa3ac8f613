// What this browser remembers. If its storage is blocked, things last until the page closes.

/** @typedef {"key" | "name" | "language" | "theme" | "kind"} Setting */

/** @type {Map<Setting, string>} */
const memory = new Map();

/** Whether everything set so far will be there next time. */
export let remembers = true;

/** @param {Setting} name */
export function recall(name) {
  try {
    return memory.get(name) ?? localStorage.getItem(`tilefold.${name}`) ?? "";
  } catch {
    return "";
  }
}

/** @param {Setting} name @param {string} value */
export function remember(name, value) {
  try {
    localStorage.setItem(`tilefold.${name}`, value);
  } catch {
    memory.set(name, value);
    remembers = false;
  }
}

/** `crypto.randomUUID` is missing on plain HTTP. @param {number} bytes */
export function randomHex(bytes) {
  const hex = (/** @type {number} */ byte) => byte.toString(16).padStart(2, "0");
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), hex).join("");
}
