// Markup as template literals. Every value is escaped, so text only ever goes in as text.

import { t } from "./words.js";

const ICONS = {
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  redo: "m15 14 5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
  hint: "M9 18h6M10 22h4M9 14a6.5 6.5 0 1 1 6 0",
  replay: "M3 12a9 9 0 1 0 3-6.7L3 8M3 3v5h5M12 8v4l3 2",
  again: "M21 12a9 9 0 1 1-3-6.7L21 8M21 3v5h-5",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6 6 18",
  settings:
    "M4 7h9M19 7h1M4 17h1M11 17h9M13 7a3 3 0 1 0 6 0 3 3 0 1 0-6 0M5 17a3 3 0 1 0 6 0 3 3 0 1 0-6 0",
  help: "M8.5 8.5a3.5 3.5 0 1 1 5 3.2c-1 .5-1.5 1.2-1.5 2.8M12 19v.01",
  network: "M3 9a13 13 0 0 1 18 0M7 13.5a7.5 7.5 0 0 1 10 0M12 18v.01",
  first: "M6 5v14M18 6l-6 6 6 6",
  last: "M18 5v14M6 6l6 6-6 6",
  L: "m15 6-6 6 6 6",
  U: "m6 15 6-6 6 6",
  R: "m9 6 6 6-6 6",
  D: "m6 9 6 6 6-6",
  // Beside a number, a bare chevron would read as "less than" or "more than".
  arrowL: "M20 12H4m6-6-6 6 6 6",
  arrowU: "M12 20V4m-6 6 6-6 6 6",
  arrowR: "M4 12h16m-6-6 6 6-6 6",
  arrowD: "M12 4v16m-6-6 6 6 6-6",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  phone: "M8 3h8a1 1 0 0 1 1 1v16a1 1 0 0 1-1 1H8a1 1 0 0 1-1-1V4a1 1 0 0 1 1-1M11 18h2",
  tiles: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M9.5 12a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0",
  cap: "m2 9 10-5 10 5-10 5zM6 11.5V17c4 3 8 3 12 0v-5.5",
  books: "M4 4v16M9 4v16M14 5l6 15",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

/** @typedef {keyof typeof ICONS} Icon */
/** @typedef {Markup | Markup[] | string | number | false | null | undefined} Value */

export class Markup {
  /** @param {string} source */
  constructor(source) {
    this.source = source;
  }
}

/** @param {Value} value @returns {string} */
function sourceOf(value) {
  if (value instanceof Markup) return value.source;
  if (Array.isArray(value)) return value.map(sourceOf).join("");
  const text = value || value === 0 ? String(value) : "";
  return text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** @param {TemplateStringsArray} strings @param {Value[]} values */
export const html = (strings, ...values) =>
  new Markup(String.raw({ raw: strings }, ...values.map(sourceOf)));

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/** Puts markup in an element. If the markup is unchanged, nothing is touched or loses the focus. @param {Element} node @param {Value} markup */
export function draw(node, markup) {
  const source = sourceOf(markup);
  if (drawn.get(node) !== source) node.innerHTML = source;
  drawn.set(node, source);
}

/** The element that the markup describes. @param {Markup} markup */
export function build(markup) {
  const holder = document.createElement("div");
  draw(holder, markup);
  return /** @type {HTMLElement} */ (holder.firstElementChild);
}

/** @param {Icon} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;

/** @typedef {string | [name: string, argument: string | number]} Call An action, and what it acts on. */

/** The attributes that make a control run an action. @param {Call} action */
export const runs = (action) =>
  typeof action === "string"
    ? html`data-do="${action}"`
    : html`data-do="${action[0]}" data-arg="${action[1]}"`;

/** A button that runs an action. @param {Call} action @param {Word} word @param {string} [look] @param {Icon} [picture] */
export const textButton = (action, word, look = "", picture = undefined) =>
  html`<button type="button" class="${look}" ${runs(action)}>${picture && icon(picture)}${t(word)}</button>`;

/** @param {Call} action @param {Word} word @param {Icon} picture */
export const iconButton = (action, word, picture, look = "") =>
  html`<button type="button" class="${look}" ${runs(action)} aria-label="${t(word)}" title="${t(word)}">${icon(picture)}</button>`;

/** A tile, small enough for a line of text. @param {number} exponent */
export const chip = (exponent) =>
  html`<span class="chip number" data-exp="${exponent}">${2 ** exponent}</span>`;

/** @param {[value: string | number, text: string][]} entries @param {string | number} [chosen] */
export const options = (entries, chosen) =>
  entries.map(
    ([value, text]) =>
      html`<option value="${value}" ${value === chosen && "selected"}>${text}</option>`,
  );
