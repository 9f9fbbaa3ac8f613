// Keys, swipes and fields of the replay screen, and where the focus goes.

import { field, part } from "../../core/dom.js";
import { onEnter, pressKey } from "../../core/input.js";

/** @type {Keys} */
const KEYS = {
  Move: "move",
  "Shift+KeyM": "lastMistake",
  Escape: "drawer",
  Home: "first",
  End: "last",
  PageUp: "lastSplit",
  PageDown: "nextSplit",
  BracketLeft: "lastNote",
  BracketRight: "nextNote",
  Space: "toggle",
  Equal: "closer",
  NumpadAdd: "closer",
  Minus: "farther",
  NumpadSubtract: "farther",
  KeyB: "bookmark",
  KeyM: "mistake",
  KeyN: "note",
  KeyP: "resume",
  KeyT: "try",
};

/** In the game itself the arrows step, unless Shift is down. @type {Keys} */
const GAME_KEYS = {
  ...KEYS,
  "Shift+Move": "move",
  ArrowLeft: "back",
  ArrowRight: "next",
  ArrowUp: undefined,
  ArrowDown: undefined,
};

/** While a line is tried. @type {Keys} */
const LINE_KEYS = {
  ...KEYS,
  Escape: "leave",
  KeyT: "leave",
  Backspace: "takeBack",
  KeyU: "takeBack",
  Undo: "takeBack",
  Space: "bestMove",
};

/** @param {import("./screen.js").ReviewScreen} screen @returns {import("../../core/input.js").Input} */
export const inputOf = ({ root, state }) => ({
  keys: () => (state.line ? LINE_KEYS : GAME_KEYS),
  repeats: () => true,
  swipes: part(root, "stage"),
  swipeAction: "swipe",
});

/** @param {import("./screen.js").ReviewScreen} screen */
export function listen(screen) {
  const { root, state, playback, actions } = screen;
  const [ply, pace, note] = ["ply", "pace", "note"].map((name) => field(root, name));
  let byPointer = false;

  // A control that was pressed with a pointer would otherwise take the keys that follow.
  root.addEventListener("pointerdown", () => {
    byPointer = true;
  });
  root.addEventListener("keydown", () => {
    byPointer = false;
  });
  const onClick = (/** @type {MouseEvent} */ { target, detail }) => {
    const control = /** @type {Element} */ (target).closest("button");
    if (control && detail > 0) screen.focusBoard();
  };
  root.addEventListener("click", onClick, { capture: true });

  playback.pace = Number(pace.value);
  pace.onchange = () => {
    playback.pace = Number(pace.value);
    if (byPointer) screen.focusBoard();
  };
  // The list of speeds keeps only the keys that open it and choose from it. The others are the screen's.
  pace.onkeydown = (event) => {
    if (actions && event.code !== "Space") pressKey(event, actions, inputOf(screen));
  };

  const goToTyped = () => {
    const typed = ply.valueAsNumber;
    if (!Number.isNaN(typed)) screen.seek(Math.round(typed));
    screen.update({ typing: false });
  };
  ply.onfocus = () => {
    screen.hold();
    ply.select();
  };
  ply.oninput = () => screen.update({ typing: true });
  ply.onchange = goToTyped;
  ply.onblur = () => screen.update({ typing: false });
  onEnter(ply, () => {
    if (state.typing) goToTyped();
    screen.focusBoard();
  });

  note.onfocus = () => {
    screen.hold();
    // The game may go on in another tab, and the note stays with its position.
    screen.update({ following: false, writing: state.shown.ply });
  };
  note.oninput = () => state.notes.edit(Number(note.dataset.ply), { text: note.value });
  for (const control of [ply, note])
    control.onkeydown = ({ key, isComposing, keyCode }) => {
      // An input method has its own use for Esc.
      if (key !== "Escape" || isComposing || keyCode === 229) return;
      screen.update({ typing: false, writing: undefined });
      screen.focusBoard();
    };
}
