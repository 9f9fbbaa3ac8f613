// A board to set up: placing tiles, holding them, and following a game that is played elsewhere.

import { inBackground } from "../../core/actions.js";
import { explain, Refused, send } from "../../core/api.js";
import { field, sleep } from "../../core/dom.js";
import { isElsewhere } from "../../core/input.js";
import { go, goBack, rename } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { t } from "../../core/words.js";
import { exponentOf } from "../../parts/board.js";
import { advise } from "../../parts/chances.js";
import { showMe, temptingSlip } from "../../parts/reasons.js";
import { showScreenshot, takeScreenshots, waitingScreenshot } from "../../parts/screenshot.js";
import { createGame, RULES } from "../../parts/start.js";
import { buildEditor, heldOf, MODES, OPENING_TILES, owedOf, render } from "./board-view.js";
import { addressed, inOrder, readBoards, routeTo } from "./common.js";
import * as edits from "./edits.js";
import { unsureIn } from "./screenshot.js";
import { chooseReading, typeBoard } from "./typing.js";

/** @typedef {import("./board-view.js").Edited} Edited */
/** @typedef {import("./board-view.js").BoardState} BoardState */

/** The coach is asked, and the address changed, once the edits have rested this long. */
const REST_MS = 120;

/** Digits that are further apart than this start a new number. */
const TYPING_MS = 1500;

/** Pasted text that is longer than this, or is an object or a link to no position, is left to be imported. */
const MAX_PASTED = 4000;

/** @type {Keys} */
const KEYS = {
  Move: "arrow",
  Typed: "key",
  KeyU: "undo",
  Undo: "undo",
  KeyR: "redo",
  Redo: "redo",
  KeyT: "turn",
  KeyF: "flip",
};

/** The new tiles that are owed, and those that were just placed, as `keepAddress` writes them. @param {URLSearchParams} query */
function followedIn(query) {
  const numbers = (/** @type {string} */ name) => query.get(name)?.match(/\d+/g)?.map(Number) ?? [];
  return { owed: Math.min(numbers("owed")[0] ?? 0, OPENING_TILES), placed: numbers("placed") };
}

/** @param {Visit} visit */
export async function open(visit) {
  const seen = waitingScreenshot()?.map((board) => ({ ...board, rules: RULES[0] }));
  const readings = seen ?? (await addressed(visit));
  const unsure = unsureIn(visit.query, readings[0]);
  if (readings.length === 1)
    new BoardScreen(visit, { unsure, ...readings[0], ...followedIn(visit.query) });
  else chooseReading(readings, new BoardScreen(visit, edits.cleared(readings[1])).take);
}

/** @extends {Screen<ReturnType<typeof buildEditor>, BoardState>} */
class BoardScreen extends Screen {
  /** The number that is being typed, the board that its last digit gave, and the steps of Undo before it. */
  typed = { digits: "", at: 0, cell: 0, setup: {}, steps: 0 };

  /** @param {Visit} visit @param {Edited} setup */
  constructor(visit, setup) {
    const mode = MODES.find((mode) => visit.query.has(mode)) ?? "place";
    super(
      visit,
      buildEditor(),
      { setup, past: [], future: [], cursor: setup.unsure?.[0] ?? 0, mode },
      render,
    );
    const { stage } = this.view;
    this.inOrder = inOrder(this.signal, stage.node);
    this.consult = inBackground(this.signal, (own) => this.ask(own));
    this.show(
      { tab: "study", keys: () => KEYS, repeats: () => true, swipes: stage.node },
      this.#actions(),
    );
    stage.focus();
    this.listen();
    this.consult();
  }

  /** A new board drops the advice on the old one. @param {Partial<BoardState>} [changes] @param {Step} [step] */
  update(changes, step) {
    const isNew = changes?.setup && {
      advice: undefined,
      trouble: undefined,
      over: false,
      stopped: false,
    };
    super.update({ ...changes, ...isNew }, step);
    if (isNew) this.consult();
  }

  /** A change that Undo takes back. @param {Edited} setup @param {Step} [step] */
  edit(setup, step) {
    const { past, setup: before } = this.state;
    if (routeTo("board", setup) === routeTo("board", before)) return;
    const cursor = Math.min(this.state.cursor, setup.cells.length - 1);
    this.update({ setup, cursor, past: [...past, before], future: [] }, step);
  }

  /** An edit after which no new tile is owed, or can be changed by a second press. @param {(setup: Edited) => Edited} change */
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

  take = (/** @type {import("../../parts/screenshot.js").Seen} */ reading) => {
    this.rework(({ rules }) => ({ ...reading, rules }));
    // The same board may come with a new picture.
    this.state.setup.picture = reading.picture;
    this.update(reading.unsure?.length ? { mode: "place", cursor: reading.unsure[0] } : {});
    this.view.stage.focus();
  };

  keepAddress() {
    const { setup, mode } = this.state;
    const { owed, placed } = setup;
    const following = ["follow", owed && `owed=${owed}`, placed?.length && `placed=${placed}`];
    rename(
      [routeTo("board", setup), ...(mode === "follow" ? following : [])].filter(Boolean).join("&"),
    );
  }

  /** @param {AbortSignal} signal */
  async ask(signal) {
    await sleep(REST_MS);
    signal.throwIfAborted();
    this.keepAddress();
    const { setup, mode, stopped } = this.state;
    if (stopped || setup.unsure?.length) return;
    if (/^0+$/.test(setup.cells) || (setup.owed && mode === "follow")) return;
    try {
      await advise(setup, signal, (advice) => this.update({ advice, trouble: undefined }));
    } catch (error) {
      const over = error instanceof Refused && error.code === "over";
      // On the way to an endgame, too few tiles are held. That calls for the next step, and is no error.
      const holdsFew = error instanceof Refused && error.reason === "too_large_to_solve";
      if (!signal.aborted)
        this.update({ over, trouble: holdsFew ? t("holdMore") : explain(error) });
      throw error;
    }
  }

  /** @param {boolean} on */
  keepSolving(on) {
    this.update({ stopped: !on });
    this.consult();
    this.view.stage.focus();
  }

  listen() {
    const { signal, view } = this;
    view.stage.onPress((cell) => this.inOrder(() => this.press(cell)));
    takeScreenshots((boards) => chooseReading(boards, this.take), signal);
    view.root.addEventListener("change", ({ target }) => {
      if (target === field(view.root, "screenshot")) return this.run("readPicked");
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
      const isReplay =
        text.length > MAX_PASTED || /^\s*(\{|https?:(?!.*2048verse\.com\/p\/)|$)/.test(text);
      if (isElsewhere(event) || isReplay || event.clipboardData?.files.length) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      this.run("paste", text);
    };
    addEventListener("paste", paste, { signal, capture: true });
  }

  /** @param {Dir} dir */
  arrow(dir) {
    const { mode, setup, cursor } = this.state;
    if (mode === "follow" && !owedOf(setup)) return this.slide(dir);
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
    if (isConfirm && setup.unsure?.includes(cursor)) this.place(exponent);
    if (isConfirm) this.advance();
    else if (/\d/.test(key)) this.digit(key);
    else this.place({ "+": exponent + 1, "=": exponent + 1, "-": exponent - 1 }[key] ?? 0);
  }

  /** @param {number} exponent */
  place(exponent) {
    this.rework((setup) => edits.withTile(setup, this.state.cursor, exponent));
  }

  /** To the next cell, or to the next that is unsure. */
  advance() {
    const { cursor, setup } = this.state;
    const next = setup.unsure?.find((cell) => cell > cursor) ?? setup.unsure?.[0];
    this.update({ cursor: next ?? (cursor + 1) % setup.cells.length });
  }

  /** Typing a tile's first digits is enough, and all its digits are one step for Undo. @param {string} digit */
  digit(digit) {
    const { state, typed } = this;
    const isSame = typed.setup === state.setup && typed.cell === state.cursor;
    const longer = isSame && performance.now() < typed.at + TYPING_MS && typed.digits + digit;
    const digits = longer && edits.tileStarting(longer) !== undefined ? longer : digit;
    const exponent = edits.tileStarting(digits);
    if (exponent === undefined) return;
    const setup = edits.withTile(state.setup, state.cursor, exponent);
    const steps = digits === longer ? typed.steps : state.past.length;
    if (state.past.length > steps) this.update({ setup });
    else this.place(exponent);
    this.typed = { digits, at: performance.now(), cell: state.cursor, setup: state.setup, steps };
  }

  /** @param {Dir} dir */
  async slide(dir) {
    const { mode, setup } = this.state;
    const { cells, size, rules, held } = setup;
    if (mode !== "follow" || setup.owed || setup.unsure?.length || /^0+$/.test(cells)) return;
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

  /** Puts a new tile under the cursor, changes the one that was just put there, or moves the last one there. @param {number} exponent */
  spawn(exponent) {
    const { setup, cursor } = this.state;
    const [owed, { placed = [] }] = [owedOf(setup), setup];
    const changed = edits.withTile(setup, cursor, exponent);
    if (placed.includes(cursor)) this.update({ setup: changed });
    else if (setup.cells[cursor] !== "0") return;
    else if (owed) this.edit({ ...changed, owed: owed - 1, placed: [...placed, cursor] });
    else if (placed.length > 0)
      this.update({ setup: edits.withLastTileAt(setup, cursor, exponent) });
  }

  /** @returns {Record<string, Action>} */
  #actions() {
    const { state } = this;
    return {
      mode: (_, /** @type {BoardState["mode"]} */ mode) => {
        this.update({ mode });
        this.consult();
        this.view.stage.focus();
      },
      tile: (_, exponent) => {
        this.place(Number(exponent));
        this.advance();
      },
      move: (_, /** @type {Dir} */ dir) => this.inOrder(() => this.slide(dir)),
      arrow: (_, /** @type {Dir} */ dir) => this.inOrder(() => this.arrow(dir)),
      key: (_, key) => this.inOrder(() => this.key(key)),
      undo: () => this.inOrder(() => this.travel("past", "future")),
      redo: () => this.inOrder(() => this.travel("future", "past")),
      turn: () => this.inOrder(() => this.rework(edits.turned)),
      flip: () => this.inOrder(() => this.rework(edits.flipped)),
      clear: () => {
        state.cursor = 0;
        this.rework(edits.cleared);
      },
      release: () => {
        this.edit({ ...state.setup, held: undefined });
        this.view.stage.focus();
      },
      showMe: (signal) => showMe(temptingSlip(state.setup, state.advice), signal),
      // The coach drops an endgame that nobody asks about.
      stopSolving: () => this.keepSolving(false),
      solve: () => this.keepSolving(true),
      back: () => goBack("study"),
      trust: () => {
        this.edit({ ...state.setup, unsure: undefined });
        this.view.stage.focus();
      },
      hidePicture: () => {
        state.setup.picture = undefined;
        this.update();
        this.view.stage.focus();
      },
      pick: () => field(this.root, "screenshot").click(),
      readPicked: async (signal) => {
        const input = field(this.root, "screenshot");
        const file = input.files?.[0];
        // Otherwise picking the same file again would be no change.
        input.value = "";
        if (file) await showScreenshot(await file.arrayBuffer(), signal);
      },
      type: () => typeBoard(state.setup, this.take),
      paste: async (signal, text) =>
        chooseReading(await readBoards(text, state.setup.size, signal), this.take),
      start: async (signal) => {
        const { cells, size, rules } = state.setup;
        this.keepAddress();
        go(`g/${(await createGame({ start: cells, size, rules }, signal)).id}`);
      },
    };
  }
}
