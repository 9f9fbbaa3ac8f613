// The one place that runs what a player asks for. It shows that an action is busy, ignores a second
// press, lets it be cancelled, and reports a failure or tries again.

import { explain, isTemporary, untilReachable } from "./api.js";
import { child, find, make, sleep } from "./dom.js";
import { t } from "./words.js";

/** An action that takes this long offers Cancel. */
const SLOW_MS = 1000;
const RETRY_MS = 1000;
const TOAST_MS = 6000;

let toastTimer = 0;

/** @typedef {(signal: AbortSignal) => unknown} Action It is busy until its promise, if any, settles. */

export class Actions {
  /** @type {Map<string, AbortController>} */
  #busy = new Map();
  #root;
  #signal;
  #table;

  /**
   * @param {HTMLElement} root A click on a `data-do` in it runs the action of that name.
   * @param {AbortSignal | undefined} signal Cancels them all.
   * @param {Record<string, Action>} table
   */
  constructor(root, signal, table) {
    this.#root = root;
    this.#signal = signal;
    this.#table = table;
    root.addEventListener("click", ({ target }) => {
      const control = /** @type {Element} */ (target).closest("[data-do]");
      if (control && control.ariaDisabled !== "true") this.run(control.getAttribute("data-do"));
    });
  }

  /** @param {string} name */
  has = (name) => name in this.#table;

  /** @param {string} name */
  cancel = (name) => this.#busy.get(name)?.abort();

  /** @param {string | null} name */
  async run(name) {
    if (!name || !this.has(name) || this.#busy.has(name) || this.#signal?.aborted) return;
    const cancel = new AbortController();
    try {
      const work = this.#table[name](cancel.signal);
      if (work instanceof Promise) await this.#waitFor(name, work, cancel);
    } catch (error) {
      if (!cancel.signal.aborted) report(error, () => this.run(name));
    }
  }

  /** @param {string} name @param {Promise<unknown>} work @param {AbortController} cancel */
  async #waitFor(name, work, cancel) {
    const controls = [...this.#root.querySelectorAll(`[data-do="${name}"], [data-busy="${name}"]`)];
    const abort = () => cancel.abort();
    let dismiss = () => {};
    const slow = setInterval(() => {
      // A dialog, the page's or the system's, has its own Cancel. So has an action with a progress bar.
      const inDialog = document.querySelector("dialog[open]") || !document.hasFocus();
      if (inDialog || controls[0]?.hasAttribute("data-progress")) return;
      clearInterval(slow);
      dismiss = toast(t("working"), { label: t("cancel"), press: abort, stays: true });
    }, SLOW_MS);
    this.#busy.set(name, cancel);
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
      this.#busy.delete(name);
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
 * Makes a function that runs `work` until it succeeds, cancelling its previous run. It is for what
 * a screen can do without, so nobody is told of a failure.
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

/** Tells the player of an error, unless it only means that they moved on. @param {unknown} error @param {() => void} [retry] */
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

// The first click may put a dialog or another screen under the pointer. The second is not for that.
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
