// Keys and swipes, and the one place where they become actions.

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

const TYPED = /^([-+= \d]|Enter|Backspace|Delete)$/;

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
const moveOf = (event) => (modified(event) ? undefined : MOVES[event.code]);

/**
 * Which action each key runs. A key is named by its `code` or its character, and with `Shift+` in
 * front if that matters. "Move" stands for the arrows, WASD and HJKL, and "Undo" and "Redo" for the
 * system's shortcuts. An action gets the direction of a "Move", and the character of a "Typed" key:
 * a digit, a sign, Enter, Space, Backspace or Delete.
 * @typedef {Partial<Record<string, string>>} Keys
 */

/**
 * @typedef {object} Input
 * @property {() => Keys} [keys] Asked at each press, since keys may depend on a screen's state.
 * @property {(action: string) => boolean} [repeats] Whether a held key repeats an action. None does by default.
 * @property {HTMLElement} [swipes] A swipe here runs an action, with its direction.
 * @property {string} [swipeAction] That action, if it is not `move`.
 */

/** The names that a key press may have in `Keys`, best first. @param {KeyboardEvent} event */
function namesOf(event) {
  const { code, key = "", shiftKey, altKey, target } = event;
  if (modified(event)) {
    const letter = altKey ? "" : key.toLowerCase();
    if (letter === "z") return [shiftKey ? "Redo" : "Undo"];
    return letter === "y" ? ["Redo"] : [];
  }
  // Enter and Space belong to the control that has the focus.
  const pressed = { Enter: "a, button", " ": "button" }[key];
  if (pressed && target instanceof Element && target.closest(pressed)) return [];
  const names = moveOf(event) ? [code, "Move"] : [code, key, ...(TYPED.test(key) ? ["Typed"] : [])];
  return shiftKey ? [...names.map((name) => `Shift+${name}`), ...names] : names;
}

/** Runs the action of a key, if it has one. @param {KeyboardEvent} event @param {import("./actions.js").Actions} actions @param {Input} input */
export function pressKey(event, actions, { keys, repeats }) {
  const bound = keys?.() ?? {};
  const name = namesOf(event).find((name) => name in bound) ?? "";
  const action = bound[name];
  if (!action) return;
  event.preventDefault();
  const argument = name.endsWith("Move") ? moveOf(event) : name === "Typed" ? event.key : "";
  if (!event.repeat || repeats?.(action)) actions.run(action, argument);
}

/** @param {import("./actions.js").Actions} actions @param {AbortSignal | undefined} signal @param {Input} input */
export function bindInput(actions, signal, input) {
  const listener = (/** @type {KeyboardEvent} */ event) =>
    isElsewhere(event) || event.defaultPrevented || pressKey(event, actions, input);
  addEventListener("keydown", listener, { signal });
  if (input.swipes)
    onSwipe(input.swipes, signal, (dir) => actions.run(input.swipeAction ?? "move", dir));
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

addEventListener("keydown", (event) => {
  const dir = !isElsewhere(event) && moveOf(event);
  if (dir && keepIfEarly(dir)) event.preventDefault();
});

/**
 * A swipe counts as soon as it is long enough, and once.
 * @param {HTMLElement} area @param {AbortSignal | undefined} signal @param {(dir: Dir) => void} handler
 */
function onSwipe(area, signal, handler) {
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
