// A board to set up: placing tiles, holding them, and following a game that is played elsewhere.

import { Actions, inBackground } from "../actions.js";
import { explain, Refused, send } from "../api.js";
import { exponentOf } from "../board.js";
import { field, sleep } from "../dom.js";
import { advise } from "../game/chances.js";
import { createGame } from "../game/start.js";
import { DIRS, isElsewhere, moveOf, onKey, onSwipe } from "../input.js";
import { go, rename } from "../router.js";
import { buildEditor, heldOf, MODES, PALETTE, render } from "./board-view.js";
import { addressed, confirms, inOrder, readBoards, routeTo } from "./common.js";
import * as edits from "./edits.js";
import { chooseReading, typeBoard } from "./typing.js";

/** @typedef {import("./board-view.js").Edited} Edited */
/** @typedef {import("./board-view.js").BoardState} BoardState */

/** The coach is asked, and the address changed, once the edits have rested this long. */
const REST_MS = 120;

/** Digits that are further apart than this start a new number. */
const TYPING_MS = 1500;

/** Pasted text that is longer than this, or is a link or an object, is left to be imported. */
const MAX_PASTED = 4000;

/** @type {Record<string, string>} */
const KEYS = { KeyU: "undo", Undo: "undo", KeyR: "redo", Redo: "redo", KeyT: "turn", KeyF: "flip" };

/** @param {Visit} visit */
export async function open(visit) {
  const readings = await addressed(visit);
  if (readings.length === 1) new BoardScreen(visit, readings[0]);
  else chooseReading(readings, new BoardScreen(visit, edits.cleared(readings[1])).take);
}

class BoardScreen {
  view = buildEditor();
  /** The number that is being typed, and the board that its last digit gave. */
  typed = { digits: "", at: 0, cell: 0, setup: {} };
  pasted = "";

  /** @param {Visit} visit @param {Edited} setup */
  constructor({ signal, show, query }, setup) {
    /** @type {BoardState} */
    this.state = {
      setup,
      past: [],
      future: [],
      cursor: 0,
      mode: MODES.find((mode) => query.has(mode)) ?? "place",
    };
    this.signal = signal;
    this.inOrder = inOrder(signal, this.view.stage.node);
    this.consult = inBackground(signal, (own) => this.ask(own));
    const actions = new Actions(this.view.root, signal, this.actions());
    this.update({});
    show(this.view.root, { tab: "study", actions });
    this.view.stage.focus();
    this.listen(actions);
    this.consult();
  }

  /** @param {Partial<BoardState>} changes @param {Step} [step] */
  update(changes, step) {
    const isNew = changes.setup && { advice: undefined, trouble: undefined, over: false };
    render(this.view, Object.assign(this.state, changes, isNew), step);
    if (isNew) this.consult();
  }

  /** A change that Undo takes back. @param {Edited} setup @param {Step} [step] */
  edit(setup, step) {
    const { past, setup: before } = this.state;
    if (routeTo("board", setup) === routeTo("board", before)) return;
    const cursor = Math.min(this.state.cursor, setup.cells.length - 1);
    this.update({ setup, cursor, past: [...past, before], future: [] }, step);
  }

  /** An edit after which no tile counts as new. @param {(setup: Edited) => Edited} change */
  rework(change) {
    this.edit({ ...change(this.state.setup), owed: 0, placed: [] });
  }

  /** @param {"past" | "future"} from @param {"past" | "future"} to */
  travel(from, to) {
    const { state } = this;
    const setup = state[from].pop();
    if (!setup) return;
    state[to].push(state.setup);
    this.update({ setup, cursor: Math.min(state.cursor, setup.cells.length - 1) });
  }

  take = (/** @type {Api.Reading} */ reading) => {
    this.rework(({ rules }) => ({ ...reading, rules }));
    this.view.stage.focus();
  };

  keepAddress() {
    rename(routeTo("board", this.state.setup) + (this.state.mode === "follow" ? "&follow" : ""));
  }

  /** @param {AbortSignal} signal */
  async ask(signal) {
    await sleep(REST_MS);
    signal.throwIfAborted();
    this.keepAddress();
    const { setup, mode } = this.state;
    if (/^0+$/.test(setup.cells) || (setup.owed && mode === "follow")) return;
    try {
      await advise(setup, signal, (advice) => this.update({ advice, trouble: undefined }));
    } catch (error) {
      const over = error instanceof Refused && error.code === "over";
      if (!signal.aborted) this.update({ over, trouble: explain(error) });
      throw error;
    }
  }

  /** @param {Actions} actions */
  listen(actions) {
    const { signal, view } = this;
    view.stage.onPress((cell) => this.inOrder(() => this.press(cell)));
    onSwipe(view.stage.node, signal, (dir) => this.inOrder(() => this.slide(dir)));
    onKey(signal, (code, event) => {
      const [dir, action, { key }] = [moveOf(event), KEYS[code], event];
      const isEdit = /^([-+=\d]|Backspace|Delete)$/.test(key) || confirms(event);
      if (dir) this.inOrder(() => this.arrow(dir));
      else if (action) this.inOrder(() => actions.run(action));
      else if (isEdit) this.inOrder(() => this.key(key));
      return dir || action || isEdit;
    });
    view.root.addEventListener("change", () => {
      const value = (/** @type {string} */ name) => field(view.root, name).value;
      const rules = /** @type {Kind["rules"]} */ (value("rules"));
      this.rework((setup) => ({
        ...edits.resized(setup, `${value("rows")}x${value("cols")}`),
        rules,
      }));
    });
    // A link may be followed before the edits have rested, and Back must find them.
    view.root.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLAnchorElement) this.keepAddress();
    });
    const paste = (/** @type {ClipboardEvent} */ event) => {
      const text = event.clipboardData?.getData("text") ?? "";
      const isReplay = text.length > MAX_PASTED || /^\s*(\{|https?:|$)/.test(text);
      if (isElsewhere(event) || isReplay) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      this.pasted = text;
      actions.run("paste");
    };
    addEventListener("paste", paste, { signal, capture: true });
  }

  /** @param {Dir} dir */
  arrow(dir) {
    const { mode, setup, cursor } = this.state;
    if (mode === "follow" && !setup.owed) return this.slide(dir);
    this.update({ cursor: edits.beside(setup.size, cursor, dir) });
  }

  /** @param {number} cell */
  press(cell) {
    const { mode, setup } = this.state;
    this.update({ cursor: cell });
    if (mode === "hold")
      this.edit(edits.withHeldSwitched({ ...setup, held: heldOf(this.state) }, cell));
    if (mode === "follow") this.spawn(setup.cells[cell] === "1" ? 2 : 1);
  }

  /** @param {string} key */
  key(key) {
    const { mode, setup, cursor } = this.state;
    const [isConfirm, exponent] = [key === "Enter" || key === " ", exponentOf(setup.cells[cursor])];
    if (mode !== "place" && isConfirm) this.press(cursor);
    else if (mode === "follow" && (key === "2" || key === "4")) this.spawn(Number(key) / 2);
    if (mode !== "place") return;
    if (isConfirm) this.advance();
    else if (/\d/.test(key)) this.digit(key);
    else this.place({ "+": exponent + 1, "=": exponent + 1, "-": exponent - 1 }[key] ?? 0);
  }

  /** @param {number} exponent */
  place(exponent) {
    this.rework((setup) => edits.withTile(setup, this.state.cursor, exponent));
  }

  advance() {
    this.update({ cursor: (this.state.cursor + 1) % this.state.setup.cells.length });
  }

  /** The first digits of a number are enough, and the whole number is one edit. @param {string} digit */
  digit(digit) {
    const { state, typed } = this;
    const isSame = typed.setup === state.setup && typed.cell === state.cursor;
    const longer = isSame && performance.now() < typed.at + TYPING_MS && typed.digits + digit;
    const digits = longer && edits.tileStarting(longer) !== undefined ? longer : digit;
    const exponent = edits.tileStarting(digits);
    if (exponent === undefined) return;
    const setup = edits.withTile(state.setup, state.cursor, exponent);
    if (digits === longer && state.past.length > 0) this.update({ setup });
    else this.place(exponent);
    this.typed = { digits, at: performance.now(), cell: state.cursor, setup: state.setup };
  }

  /** @param {Dir} dir */
  async slide(dir) {
    const { mode, setup } = this.state;
    const { cells, size, rules, held } = setup;
    if (mode !== "follow" || setup.owed || /^0+$/.test(cells)) return;
    /** @type {Api.MoveResult} */
    const after = await send(
      "POST",
      "moves",
      { cells, size, rules, dir, spawn: false },
      this.signal,
    );
    if (!after.step || this.state.setup !== setup) return;
    // Once a held tile has moved or merged, the coach chooses again.
    const kept = held?.every((cell) => after.cells[cell] === cells[cell]) ? held : undefined;
    this.state.cursor = after.cells.indexOf("0");
    this.edit(
      { cells: after.cells, size, rules, held: kept, owed: after.owed, placed: [] },
      after.step,
    );
  }

  /** Puts a new tile under the cursor, or changes the one that was just put there. @param {number} exponent */
  spawn(exponent) {
    const { setup, cursor } = this.state;
    const { owed = 0, placed = [] } = setup;
    const changed = edits.withTile(setup, cursor, exponent);
    if (placed.includes(cursor)) this.update({ setup: changed });
    else if (owed && setup.cells[cursor] === "0")
      this.edit({ ...changed, owed: owed - 1, placed: [...placed, cursor] });
  }

  /** @returns {Record<string, import("../actions.js").Action>} */
  actions() {
    const { state } = this;
    const enter = (/** @type {BoardState["mode"]} */ mode) => () => {
      this.update({ mode });
      this.consult();
      this.view.stage.focus();
    };
    const pick = (/** @type {number} */ exponent) => () => {
      this.place(exponent);
      this.advance();
    };
    return {
      ...Object.fromEntries(MODES.map((mode) => [mode, enter(mode)])),
      ...Object.fromEntries(PALETTE.map((exponent) => [`tile${exponent}`, pick(exponent)])),
      ...Object.fromEntries(DIRS.map((dir) => [dir, () => this.inOrder(() => this.slide(dir))])),
      undo: () => this.travel("past", "future"),
      redo: () => this.travel("future", "past"),
      turn: () => this.rework(edits.turned),
      flip: () => this.rework(edits.flipped),
      clear: () => {
        state.cursor = 0;
        this.rework(edits.cleared);
      },
      release: () => {
        this.edit({ ...state.setup, held: undefined });
        this.view.stage.focus();
      },
      type: () => typeBoard(state.setup, this.take),
      paste: async (signal) =>
        chooseReading(await readBoards(this.pasted, state.setup.size, signal), this.take),
      start: async (signal) => {
        const { cells, size, rules } = state.setup;
        this.keepAddress();
        go(`g/${(await createGame({ start: cells, size, rules }, signal)).id}`);
      },
    };
  }
}
