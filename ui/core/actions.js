// The one place that runs what a player asks for. It shows that an action is busy, ignores a second
// press, offers Cancel, and reports a failure or tries again.

import { explain, isTemporary, untilReachable } from "./api.js";
import { child, find, make, sleep } from "./dom.js";
import { t } from "./words.js";

/** An action that takes this long offers Cancel. */
const SLOW_MS = 1000;
const RETRY_MS = 1000;
const TOAST_MS = 6000;

let toastTimer = 0;

/**
 * An action is busy until its promise, if any, settles. `argument` names what it acts on, such as a
 * game's id, and Retry passes the same one. As a method's type, it lets an action take only a `Dir`.
 * @typedef {{run(signal: AbortSignal, argument: string): unknown}["run"]} Action
 */

export class Actions {
  /** By name and argument. @type {Map<string, AbortController>} */
  #busy = new Map();
  #root;
  #signal;
  #byName;

  /**
   * @param {HTMLElement} root A click on a `data-do` inside runs that action, with its `data-arg`.
   * @param {AbortSignal | undefined} signal Cancels every action.
   * @param {Record<string, Action>} byName
   */
  constructor(root, signal, byName) {
    this.#root = root;
    this.#signal = signal;
    this.#byName = byName;
    root.addEventListener("click", ({ target }) => {
      const control = /** @type {Element} */ (target).closest("[data-do]");
      if (!control || control.ariaDisabled === "true") return;
      this.run(control.getAttribute("data-do"), control.getAttribute("data-arg") ?? "");
    });
  }

  /** @param {string} name */
  has = (name) => name in this.#byName;

  /** Cancels an action that takes no argument. @param {string} name */
  cancel = (name) => this.#busy.get(`${name} `)?.abort();

  /** @param {string | null} name */
  async run(name, argument = "") {
    if (!name || !this.has(name) || this.#signal?.aborted) return;
    if (this.#busy.has(`${name} ${argument}`)) return;
    const cancel = new AbortController();
    try {
      const work = this.#byName[name](cancel.signal, argument);
      if (work instanceof Promise) await this.#waitFor(name, argument, work, cancel);
    } catch (error) {
      if (!cancel.signal.aborted) report(error, () => this.run(name, argument));
    }
  }

  /** @param {string} name @param {string} argument @param {Promise<unknown>} work @param {AbortController} cancel */
  async #waitFor(name, argument, work, cancel) {
    const controls = [
      ...this.#root.querySelectorAll(`[data-do="${name}"], [data-busy="${name}"]`),
    ].filter((control) => (control.getAttribute("data-arg") ?? argument) === argument);
    const abort = () => cancel.abort();
    let dismiss = () => {};
    const slow = setInterval(() => {
      // A dialog, the page's or the system's, has its own Cancel. So has an action with a progress bar.
      const inDialog = document.querySelector("dialog[open]") || !document.hasFocus();
      if (inDialog || controls[0]?.hasAttribute("data-progress")) return;
      clearInterval(slow);
      dismiss = toast(t("working"), { label: t("cancel"), press: abort, stays: true });
    }, SLOW_MS);
    this.#busy.set(`${name} ${argument}`, cancel);
    this.#signal?.addEventListener("abort", abort);
    for (const control of controls) control.ariaBusy = "true";
    try {
      await Promise.race([
        work,
        new Promise((end) => cancel.signal.addEventListener("abort", end)),
      ]);
    } finally {
      clearInterval(slow);
      dismiss();
      this.#busy.delete(`${name} ${argument}`);
      this.#signal?.removeEventListener("abort", abort);
      for (const control of controls) control.ariaBusy = null;
    }
  }
}

/** Runs an action that has no control of its own. @param {Action} action */
export const attempt = (action) => new Actions(make("div"), undefined, { action }).run("action");

/**
 * Tries `work` until it succeeds, or fails in a way that waiting cannot mend.
 * @template T @param {AbortSignal} signal @param {() => Promise<T>} work @returns {Promise<T>}
 */
export async function retrying(signal, work) {
  for (;;) {
    signal.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      if (!isTemporary(error)) throw error;
    }
    await sleep(RETRY_MS);
    await untilReachable();
  }
}

/**
 * Makes a function that runs `work` until it succeeds, cancelling its previous run. It is for data
 * that a screen can do without, so a failure is not reported.
 * @param {AbortSignal} signal @param {(signal: AbortSignal) => Promise<unknown>} work
 */
export function inBackground(signal, work) {
  let latest = new AbortController();
  return () => {
    latest.abort();
    latest = child(signal);
    const own = latest.signal;
    retrying(own, () => work(own)).catch(() => {});
  };
}

/** Tells the player of an error, unless it is only a cancellation. @param {unknown} error @param {() => void} [retry] */
export function report(error, retry) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const inDialog = [...document.querySelectorAll("dialog[open] [data-part=error]")].pop();
  if (!inDialog) {
    toast(
      explain(error),
      retry && isTemporary(error) ? { label: t("retry"), press: retry } : undefined,
    );
    return;
  }
  inDialog.textContent = explain(error);
  inDialog.scrollIntoView({ block: "nearest" });
}

/**
 * Returns a function that takes this toast away, unless another has replaced it.
 * @param {string} text @param {{label: string, press: () => void, stays?: boolean}} [offer]
 */
export function toast(text, offer) {
  const [node, words] = [find(document, ".toast"), make("span", {}, text)];
  const dismiss = () => void (words.isConnected && node.replaceChildren());
  node.replaceChildren(...(text ? [words] : []));
  if (offer) {
    node.appendChild(make("button", { type: "button" }, offer.label)).onclick = () => {
      dismiss();
      offer.press();
    };
  }
  clearTimeout(toastTimer);
  if (!offer?.stays) toastTimer = setTimeout(dismiss, TOAST_MS);
  return dismiss;
}

/** What the first click of a double click was on. @type {Element | undefined} */
let firstClicked;

// The first click may put a dialog or another screen under the pointer. The second click is
// then ignored.
for (const type of /** @type {const} */ (["mousedown", "click"])) {
  const listener = (/** @type {MouseEvent} */ event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.detail === 1) firstClicked = target.closest("button, a") ?? undefined;
    if (event.detail < 2 || !firstClicked) return;
    if (firstClicked.isConnected && firstClicked.closest("dialog") === target.closest("dialog"))
      return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener(type, listener, { capture: true });
}
