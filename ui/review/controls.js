// Keys, swipes and fields of the replay screen, and where the focus goes.

import { field, part } from "../dom.js";
import { moveOf, onEnter, onKey, onSwipe } from "../input.js";

/** @type {Record<string, string>} */
const KEYS = {
  ArrowLeft: "back",
  ArrowRight: "next",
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

/** While a line is tried. @type {Record<string, string>} */
const LINE_KEYS = {
  Escape: "leave",
  KeyT: "leave",
  Backspace: "takeBack",
  KeyU: "takeBack",
  Undo: "takeBack",
  Space: "bestMove",
};

/** The arrows step through the game, unless Shift is down or a line is being tried. @param {string} code @param {KeyboardEvent} event @param {boolean} inLine */
function actionOf(code, event, inLine) {
  const dir = moveOf(event);
  if (dir && (inLine || event.shiftKey || !code.startsWith("Arrow"))) return dir;
  if (code === "KeyM" && event.shiftKey) return "lastMistake";
  return (inLine && LINE_KEYS[code]) || KEYS[code];
}

/** @param {import("./screen.js").ReviewScreen} screen */
export function listen(screen) {
  const { root, signal, state, playback, actions } = screen;
  const [ply, pace, note] = ["ply", "pace", "note"].map((name) => field(root, name));
  let byPointer = false;

  /** @param {string} code @param {KeyboardEvent} event */
  const press = (code, event) => {
    const action = actionOf(code, event, Boolean(state.line));
    return action && actions.run(action);
  };
  onKey(signal, (code, event) => {
    if (code === "Space" && event.target instanceof HTMLButtonElement) return false;
    return press(code, event);
  });
  onSwipe(part(root, "stage"), signal, (dir) => actions.run(dir));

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
    if (control?.dataset.ply) screen.seek(Number(control.dataset.ply));
    if (control?.dataset.list)
      screen.update({ list: /** @type {ReviewList} */ (control.dataset.list) });
  };
  root.addEventListener("click", onClick, { capture: true });

  pace.onchange = () => {
    playback.pace = Number(pace.value);
    if (byPointer) screen.focusBoard();
  };
  // The list keeps only the keys that open it and choose from it.
  pace.onkeydown = (event) => {
    const isShortcut = event.ctrlKey || event.altKey || event.metaKey;
    if (!isShortcut && event.code !== "Space" && press(event.code, event)) event.preventDefault();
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
    screen.update({ following: false });
  };
  note.oninput = () => state.notes.edit(Number(note.dataset.ply), { text: note.value });
  for (const control of [ply, note])
    control.onkeydown = ({ key, isComposing, keyCode }) => {
      // An input method has its own use for Esc.
      if (key !== "Escape" || isComposing || keyCode === 229) return;
      screen.update({ typing: false });
      screen.focusBoard();
    };
}
