// Keys and swipes.

/** @type {Dir[]} */
export const DIRS = ["L", "U", "D", "R"];

/** By position, so that they work on any layout. @type {Record<string, Dir>} */
const MOVES = {
  ArrowLeft: "L",
  KeyA: "L",
  KeyH: "L",
  ArrowUp: "U",
  KeyW: "U",
  KeyK: "U",
  ArrowRight: "R",
  KeyD: "R",
  KeyL: "R",
  ArrowDown: "D",
  KeyS: "D",
  KeyJ: "D",
};

/** Shorter than this is a tap. */
const SWIPE_PIXELS = 24;

/** @type {Dir[] | undefined} Moves pressed while a game to play is on its way to the screen. */
let early;

/** @param {KeyboardEvent} event */
const modified = (event) => event.ctrlKey || event.altKey || event.metaKey;

/** Whether an event belongs to a dialog, or to a field that is being typed in. @param {Event} event */
export function isElsewhere({ target }) {
  const fields = "dialog, select, textarea, input:not([type=range])";
  return Boolean(
    document.querySelector("dialog[open]") || (target instanceof Element && target.closest(fields)),
  );
}

/** @param {KeyboardEvent} event @returns {Dir | undefined} */
export const moveOf = (event) => (modified(event) ? undefined : MOVES[event.code]);

/**
 * Gives `handler` each key's code, and "Undo" or "Redo" for the system's shortcuts.
 * @param {AbortSignal | undefined} signal
 * @param {(code: string, event: KeyboardEvent) => unknown} handler Returns whether it took the key.
 */
export function onKey(signal, handler) {
  const listener = (/** @type {KeyboardEvent} */ event) => {
    if (isElsewhere(event) || event.defaultPrevented) return;
    const letter = event.altKey ? "" : event.key?.toLowerCase();
    const shortcut =
      letter === "y" || (letter === "z" && event.shiftKey) ? "Redo" : letter === "z" && "Undo";
    const code = modified(event) ? shortcut : event.code;
    if (code && handler(code, event)) event.preventDefault();
  };
  addEventListener("keydown", listener, { signal });
}

/** Enter in a field, unless it only confirms what an input method composed. @param {HTMLElement} form @param {(input: HTMLInputElement) => void} handler */
export function onEnter(form, handler) {
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    // WebKit ends the composition before it sends the key, and then only `keyCode` tells.
    if (event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    handler(event.target);
  });
}

/** Keeps moves from now until `takeEarlyMoves`. */
export function keepEarlyMoves() {
  early ??= [];
}

/** Says whether the move was kept for the game that is on its way. @param {Dir} dir */
export const keepIfEarly = (dir) => Boolean(early?.push(dir));

export function takeEarlyMoves() {
  const moves = early ?? [];
  early = undefined;
  return moves;
}

onKey(undefined, (_, event) => {
  const dir = moveOf(event);
  return dir && keepIfEarly(dir);
});

/**
 * A swipe counts as soon as it is long enough, and once.
 * @param {HTMLElement} area @param {AbortSignal} signal @param {(dir: Dir) => void} handler
 */
export function onSwipe(area, signal, handler) {
  /** @type {PointerEvent | undefined} */
  let start;
  let swiped = false;
  const begin = (/** @type {PointerEvent} */ event) => {
    // A second finger is not the primary pointer, so it cancels the swipe.
    const counts =
      event.isPrimary && event.button === 0 && area.contains(/** @type {Node} */ (event.target));
    start = counts ? event : undefined;
    swiped = false;
  };
  const follow = (/** @type {PointerEvent} */ event) => {
    if (start?.pointerId !== event.pointerId) return;
    const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
    swiped = Math.max(Math.abs(x), Math.abs(y)) >= SWIPE_PIXELS;
    if (swiped || event.type === "pointerup") start = undefined;
    if (swiped) handler(Math.abs(x) > Math.abs(y) ? (x < 0 ? "L" : "R") : y < 0 ? "U" : "D");
  };
  // A swipe that began on a button does not press it too.
  const swallow = (/** @type {MouseEvent} */ event) =>
    swiped && event.detail > 0 && event.stopPropagation();
  addEventListener("pointerdown", begin, { signal });
  addEventListener("pointermove", follow, { signal });
  addEventListener("pointerup", follow, { signal });
  area.addEventListener("click", swallow, { signal, capture: true });
}
