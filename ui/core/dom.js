// Small helpers for changing the page, and for timers that end with a screen.

/** @param {ParentNode} root @param {string} selector */
export function find(root, selector) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return /** @type {HTMLElement} */ (found);
}

/** @param {ParentNode} root @param {string} name */
export const part = (root, name) => find(root, `[data-part="${name}"]`);

/** @param {ParentNode} root @param {string} name @param {string | number} [argument] */
export const button = (root, name, argument) =>
  find(root, `[data-do="${name}"]${argument === undefined ? "" : `[data-arg="${argument}"]`}`);

/** @param {ParentNode} root @param {string} name */
export const field = (root, name) =>
  /** @type {HTMLInputElement} */ (find(root, `[name="${name}"]`));

/** Sets the text of parts, leaving alone those that already have it. @param {ParentNode} root @param {Record<string, string>} texts */
export function fill(root, texts) {
  for (const [name, text] of Object.entries(texts)) {
    const node = part(root, name);
    if (node.textContent !== text) node.textContent = text;
  }
}

/** Shows or hides parts and buttons by name. @param {ParentNode} root @param {Record<string, unknown>} shown */
export function reveal(root, shown) {
  for (const [name, on] of Object.entries(shown))
    find(root, `[data-part="${name}"], [data-do="${name}"]`).toggleAttribute("hidden", !on);
}

/** Has the keyboard and a screen reader go on from a screen's heading. @param {ParentNode} root */
export function focusHeading(root) {
  const heading = root.querySelector("h1");
  if (!heading) return;
  heading.tabIndex = -1;
  heading.style.outline = "none";
  heading.focus({ preventScroll: true });
}

/** For when the control that had the focus has gone. @param {ParentNode} root */
export function focusBoardOrHeading(root) {
  const grid = root.querySelector("[role=grid][tabindex]:not([hidden] *)");
  if (grid instanceof HTMLElement) grid.focus({ preventScroll: true });
  else focusHeading(root);
}

/** @param {string} tag @param {Record<string, string | number>} [attributes] @param {(Node | string)[]} children */
export function make(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Runs `action` every `ms` until `signal` aborts. A failure waits for the next run. @param {number} ms @param {AbortSignal} signal @param {() => unknown} action */
export async function every(ms, signal, action) {
  for (await sleep(ms); !signal.aborted; await sleep(ms))
    await (async () => action())().catch(() => {});
}

/** A controller that also aborts when `parent` does. @param {AbortSignal} parent */
export function child(parent) {
  const controller = new AbortController();
  if (parent.aborted) controller.abort();
  parent.addEventListener("abort", () => controller.abort(), { signal: controller.signal });
  return controller;
}
