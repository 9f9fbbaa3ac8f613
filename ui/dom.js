// Small helpers for building the page. Text only ever goes in as text.

import { explain, t } from "./words.js";

/** @typedef {import("./words.js").Word} Word */

const TOAST_MS = 5000;
let toastTimer = 0;

/** @param {ParentNode} root @param {string} selector */
export function find(root, selector) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return /** @type {HTMLElement} */ (found);
}

/** @param {ParentNode} root @param {string} name */
export const part = (root, name) => find(root, `[data-part="${name}"]`);

/** @param {ParentNode} root @param {string} name */
export const button = (root, name) => find(root, `[data-do="${name}"]`);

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

/** @param {string} tag @param {Record<string, string | number>} [attributes] @param {(Node | string)[]} children */
export function make(tag, attributes = {}, ...children) {
  const drawn = tag === "circle" || tag === "line";
  const node = drawn
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** Puts the words that `data-t`, `data-label` and `data-placeholder` name into the language. @param {ParentNode} root */
export function translate(root) {
  for (const node of root.querySelectorAll("[data-t], [data-label]")) {
    const {
      t: text,
      label,
      placeholder,
    } = /** @type {Record<string, Word>} */ (/** @type {HTMLElement} */ (node).dataset);
    if (text) node.textContent = t(text);
    if (label) node.setAttribute(node.matches("img") ? "alt" : "aria-label", t(label));
    if (label && node.matches("button")) node.setAttribute("title", t(label));
    if (placeholder) node.setAttribute("placeholder", t(placeholder));
  }
}

/** A translated copy of one of index.html's templates. @param {string} id */
export function build(id) {
  const copy = document.importNode(
    /** @type {HTMLTemplateElement} */ (find(document, `#${id}`)).content,
    true,
  );
  translate(copy);
  return find(copy, "*");
}

/** @param {string} text */
export function toast(text) {
  const node = find(document, ".toast");
  node.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => node.replaceChildren(), TOAST_MS);
}

/** Tells the player of an error, unless it only means that they moved on. @param {unknown} error */
export function report(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const inDialog = [...document.querySelectorAll("dialog[open] [data-part=error]")].pop();
  if (inDialog) inDialog.textContent = explain(error);
  else toast(explain(error));
}

/** Runs an action, and reports its failure. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    report(error);
  }
}

/** Runs the action that a clicked `data-do` names. @param {HTMLElement} root @param {Record<string, () => unknown>} actions */
export function onClick(root, actions) {
  root.addEventListener("click", ({ target }) => {
    const action =
      actions[/** @type {Element} */ (target).closest("[data-do]")?.getAttribute("data-do") ?? ""];
    if (action) attempt(action);
  });
}

/** Runs `action` every `ms` until `signal` aborts. A failure waits for the next turn. @param {number} ms @param {AbortSignal} signal @param {() => unknown} action */
export async function every(ms, signal, action) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, ms));
    if (signal.aborted) return;
    await (async () => action())().catch(() => {});
  }
}

/** An SVG path through points in a unit square, with y upwards. @param {number[][]} points */
export const curve = (points) =>
  `M${points.map(([x, y]) => `${x.toFixed(4)} ${(1 - y).toFixed(4)}`).join("L")}`;
