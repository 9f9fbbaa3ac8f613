// A game that this device holds. Each change is written to the browser's store, which tabs share.

import { server } from "../core/api.js";
import { topOf } from "../core/cells.js";
import { actionOf, GameCopy, idOfBranch } from "../core/engine.js";
import { randomHex } from "../core/storage.js";
import { commandsOf, forget, unstored } from "./rows.js";
import { resultOf, transact } from "./store.js";

/** @typedef {import("./rows.js").Row} Row */

/** After so many commands, the next write replaces them with a log. */
const COMMANDS_A_LOG = 1000;

/** @type {Map<string, WeakRef<HeldGame>>} */
const inMemory = new Map();
/** The games that only this page has. @type {Set<HeldGame>} */
const pinned = new Set();
/** The old ids of games that are moving, whose rows are about to leave the store. @type {Map<string, Promise<unknown>>} */
const leaving = new Map();

const otherTabs = new BroadcastChannel("tilefold games");
/** The games that other tabs have written. A tab that is out of view reads them later. @type {Set<string>} */
const changedElsewhere = new Set();

function rereadChanged() {
  if (document.hidden) return;
  for (const id of changedElsewhere) inMemory.get(id)?.deref()?.refresh();
  changedElsewhere.clear();
}
otherTabs.onmessage = ({ data: id }) => changedElsewhere.add(id) && rereadChanged();
document.addEventListener("visibilitychange", rereadChanged);

export const newBranch = () => randomHex(16);

/** @param {string} id @param {string} key */
async function readStored(id, key) {
  /** @param {import("./store.js").Tables} tables */
  const read = ({ games, logs, commands }) =>
    Promise.all([games.get(id), logs.get(id), commands.getAll(commandsOf(id))].map(resultOf));
  const [row, text, batches] = await transact("readonly", read, key);
  if (!row) return undefined;
  const stored = JSON.parse(text);
  const commands = [...stored.commands, ...batches.flat()];
  const copy = new GameCopy(JSON.stringify({ ...stored, commands }));
  copy.markSaved(row.saved);
  return { row: /** @type {Row} */ (row), copy };
}

/**
 * Its events are `replaced`, when it has become another state of the game, `hint`, and `written`,
 * when its writes have ended. When it has become another game, the window gets `tilefold-moved`.
 */
export class HeldGame extends EventTarget {
  key = server.key;
  /** Whether a connection is passing its commands on. */
  isStreaming = false;
  /** Whether the last write to the store failed. */
  isUnstorable = false;
  /** The commands that are not written yet. @type {unknown[]} */
  #unwritten = [];
  /** The commands that the store has, or will have, after its log. Unset if it needs a new log. @type {number | undefined} */
  #count;
  #countAtLog = 0;
  #isChanged = false;
  #isDropped = false;
  #willReread = false;
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();

  /** @param {Partial<Row> & Pick<Row, "game" | "branch">} row @param {GameCopy} copy */
  constructor(row, copy) {
    super();
    const blank = { stamp: "", saved: 0, isWaiting: false, isNew: false, peak: 0, everWon: false };
    /** @type {Row} */
    this.row = { ...blank, touched: Date.now(), splits: [], ...row };
    this.copy = copy;
    inMemory.set(this.id, new WeakRef(this));
  }

  /** @param {string} id @returns {Promise<HeldGame | undefined>} */
  static async find(id) {
    const known = () => {
      const held = inMemory.get(id)?.deref();
      return held?.key === server.key ? held : undefined;
    };
    await known()?.refresh();
    await leaving.get(id);
    const stored = known() ? undefined : await readStored(id, server.key).catch(() => undefined);
    return known() ?? (stored && new HeldGame(stored.row, stored.copy));
  }

  get id() {
    return this.row.game.id;
  }

  /** Whether it has moves that neither the server nor the store has. */
  get isOnlyInMemory() {
    return pinned.has(this);
  }

  /** What play changes of the game. @returns {Position & Pick<Now, "time" | "redo" | "undos" | "hints" | "unaided">} */
  get state() {
    const { position, time, redo, undos, hints, unaided } = JSON.parse(this.copy.summary());
    return { ...position, time, redo, undos, hints, unaided };
  }

  /** Nothing if the command is blocked. @param {Command} command @returns {Frame | undefined} */
  apply(command) {
    const applied = this.copy.apply(actionOf(command));
    if (!applied) return undefined;
    const [frame, action] = JSON.parse(applied);
    this.#unwritten.push(action);
    // A game that is still played is kept, whoever has dropped it.
    if (this.#isDropped) inMemory.set(this.id, new WeakRef(this));
    this.#isDropped = false;
    this.store({ touched: Date.now() });
    return frame;
  }

  takeHint() {
    this.copy.takeHint();
    this.dispatchEvent(new Event("hint"));
    return this.storeWhole();
  }

  /** @param {GameCopy} copy @param {Partial<Row>} changes */
  replace(copy, changes) {
    this.copy = copy;
    const stored = this.storeWhole({ ...changes, branch: newBranch() });
    this.dispatchEvent(new Event("replaced"));
    return stored;
  }

  /** Goes on as the game that the server made of this one, which leaves the device. @param {Game} game */
  async moveTo(game) {
    const [{ id }, { stamp }] = [this, this.row];
    const stored = this.#become(game, newBranch());
    leaving.set(
      id,
      stored.then(() => forget(id, (row) => row.stamp === stamp)),
    );
    await leaving.get(id);
    leaving.delete(id);
  }

  /** Takes the game off this device, unless another tab has stored moves that this one has not seen. */
  async drop() {
    this.#letGo();
    const may = (/** @type {Row} */ row) => !row.isWaiting || row.stamp === this.row.stamp;
    await this.#inTurn(() => forget(this.id, may));
    otherTabs.postMessage(this.id);
  }

  /** For a change to the copy other than a command or a save. @param {Partial<Row>} [changes] */
  storeWhole(changes) {
    this.#count = undefined;
    return this.store(changes);
  }

  /** Brings the row up to date with the copy, and writes both. It never fails. @param {Partial<Row>} [changes] */
  store(changes) {
    const { position, peak, ever_won, redo, ...counts } = JSON.parse(this.copy.summary());
    const row = { ...this.row, ...changes };
    const hasNewTile = topOf(position.cells) !== topOf(row.game.cells);
    const rights = { ...row.game.rights, hint: !position.over };
    rights.analysis_is_hint = !position.over && !row.game.recorded;
    this.row = {
      ...row,
      game: { ...row.game, ...position, ...counts, rights },
      isWaiting: this.copy.isWaiting(),
      peak: Math.max(row.peak, peak),
      everWon: row.everWon || ever_won,
      splits: hasNewTile || this.#count === undefined ? this.#withSplits(row.splits) : row.splits,
    };
    if (this.#isDropped) return this.#turn;
    this.#isChanged = true;
    this.#note();
    return this.#inTurn(() => this.#write());
  }

  /** Takes in what another tab has stored, if anything. */
  refresh() {
    if (!changedElsewhere.delete(this.id)) return undefined;
    if (this.#willReread) return this.#turn;
    this.#willReread = true;
    return this.#inTurn(() => {
      this.#willReread = false;
      return this.#reconcile(false).catch(() => {});
    });
  }

  /** Goes on as another game, and leaves what the store has of this one. @param {Game} game @param {string} branch */
  #become(game, branch) {
    const from = this.row;
    inMemory.delete(this.id);
    unstored.delete(this.id);
    inMemory.set(game.id, new WeakRef(this));
    const stored = this.storeWhole({ game, branch, stamp: "" });
    dispatchEvent(new CustomEvent("tilefold-moved", { detail: { from, to: game } }));
    return stored;
  }

  #letGo() {
    [this.#isDropped, this.#isChanged] = [true, false];
    inMemory.delete(this.id);
    this.#note(true);
  }

  /** An undo takes back no split. @param {Api.BestSplit[]} earlier */
  #withSplits(earlier) {
    /** @type {Timeline} */
    const { splits } = JSON.parse(this.copy.timeline());
    const isNew = (/** @type {Api.Split} */ { exponent }) =>
      !earlier.some((split) => split.exponent === exponent);
    return [...earlier, ...splits.filter(isNew).map(({ exponent, time }) => ({ exponent, time }))];
  }

  /** Keeps the game in memory, and the page open, while nothing else has its moves. */
  #note(isStored = false) {
    if (isStored || !this.row.isWaiting) {
      unstored.delete(this.id);
      pinned.delete(this);
    } else {
      unstored.set(this.id, { key: this.key, row: this.row });
      pinned.add(this);
    }
  }

  /** @param {() => Promise<unknown>} work */
  #inTurn(work) {
    this.#turn = this.#turn.then(work);
    return this.#turn;
  }

  async #write() {
    while (this.#isChanged) {
      try {
        if (!(await this.#writeUnlessChanged())) await this.#reconcile(true);
        this.isUnstorable = false;
      } catch {
        [this.#count, this.#isChanged, this.isUnstorable] = [undefined, false, true];
        break;
      }
      if (!this.#isChanged) this.#note(true);
    }
    this.dispatchEvent(new Event("written"));
  }

  /** Says whether the store had the game as this tab left it. */
  async #writeUnlessChanged() {
    const [{ id }, batch, expected] = [this, this.#unwritten.splice(0), this.row.stamp];
    const first = this.#count;
    const isWhole = first === undefined || first > this.#countAtLog + COMMANDS_A_LOG;
    const log = isWhole && this.copy.stored();
    this.#count = isWhole ? this.copy.unsaved() : first + batch.length;
    if (isWhole) this.#countAtLog = this.#count;
    const row = { ...this.row, stamp: randomHex(8), saved: this.#count - this.copy.unsaved() };
    this.#isChanged = false;
    /** @param {import("./store.js").Tables} tables */
    const write = async ({ games, logs, commands }) => {
      if (((await resultOf(games.get(id)))?.stamp ?? "") !== expected) return false;
      games.put(row, id);
      if (log) {
        logs.put(log, id);
        commands.delete(commandsOf(id));
      } else if (batch.length > 0) commands.put(batch, [id, first ?? 0]);
      return true;
    };
    if (!(await transact("readwrite", write, this.key))) return false;
    if (id === this.id) this.row.stamp = row.stamp;
    otherTabs.postMessage(id);
    return true;
  }

  /** Follows the rule for two copies, between this tab's and the stored one. @param {boolean} hasChanges */
  async #reconcile(hasChanges) {
    const stored = await readStored(this.id, this.key);
    if ((stored?.row.stamp ?? "") === this.row.stamp) return;
    [this.#count, this.row.stamp] = [undefined, stored?.row.stamp ?? ""];
    // Only what this tab alone has can overrule the store.
    const hasOwn = this.isOnlyInMemory;
    if (!stored && !hasOwn && !this.isStreaming) return this.#letGo();
    if (!stored) return void (hasOwn && this.store());
    const meeting = this.copy.meet(stored.copy);
    if (meeting === "same" && (this.isStreaming || this.state.hints > stored.row.game.hints))
      return void (hasChanges && this.store());
    if (hasOwn && meeting === "diverges" && stored.row.isWaiting) return this.#fork();
    if (hasOwn && meeting === "diverges") return void this.store({ branch: newBranch() });
    if (hasOwn && meeting === "extends") return void this.store();
    [this.row, this.copy, this.#isChanged] = [stored.row, stored.copy, false];
    this.#note(true);
    if (meeting !== "same") this.dispatchEvent(new Event("replaced"));
  }

  /** Two tabs went different ways at the same moment, so this one's becomes a game of its own. */
  #fork() {
    const [branch, { game }] = [newBranch(), this.row];
    const stored = { ...JSON.parse(this.copy.stored()), told_hints: null };
    this.copy = new GameCopy(JSON.stringify(stored));
    this.row.isNew = true;
    const [id, rights] = [idOfBranch(branch) ?? "", { ...game.rights, counts: false }];
    this.#become({ ...game, id, rights, origin: "fork", title: "" }, branch);
  }
}
