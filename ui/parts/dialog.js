// What all dialogs share.

import { Actions } from "../core/actions.js";
import { fill, find, focusBoardOrHeading, make } from "../core/dom.js";
import { addStyle } from "../core/load.js";
import { draw, html, textButton } from "../core/markup.js";
import { addDialogEntry } from "../core/router.js";
import { t } from "../core/words.js";

addStyle("parts/dialog.css");

const COPIED_MS = 1500;

/**
 * A dialog's heading, body and buttons.
 * @param {string} title @param {Markup} body @param {Word} [submit] The main button's label. Without one, there is only Close.
 */
export const frame = (title, body, submit) => html`
  <h2>${title}</h2>
  ${body}
  <p class="error" role="alert" data-part="error"></p>
  <div class="line end">
    ${textButton("close", submit ? "cancel" : "close")}
    ${submit && html`<button type="submit" class="primary" data-busy="submit">${t(submit)}</button>`}
  </div>`;

/**
 * Closing the dialog cancels its actions. It closes after `submit`, unless that fails or gives false.
 * @param {Markup} markup @param {Record<string, Action>} [others]
 */
export function openDialog(markup, { submit, ...others } = {}) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  const form = /** @type {HTMLFormElement} */ (
    dialog.appendChild(make("form", { class: "stack" }))
  );
  const closing = new AbortController();
  const close = () => {
    closing.abort();
    dialog.close();
  };
  const actions = new Actions(dialog, closing.signal, {
    ...others,
    close,
    submit: async (signal) => submit && (await submit(signal, "")) !== false && close(),
  });
  draw(form, markup);
  dialog.ariaLabel = find(form, "h2").textContent;
  // An error is about the last thing that was tried.
  for (const type of ["click", "input", "submit"])
    dialog.addEventListener(type, () => fill(form, { error: "" }), { capture: true });
  form.onsubmit = (event) => {
    event.preventDefault();
    actions.run("submit");
  };
  dialog.addEventListener("close", () => {
    closing.abort();
    dialog.remove();
    // The control that opened the dialog may be gone by now.
    if (document.activeElement === document.body) focusBoardOrHeading(find(document, "main"));
    dispatchEvent(new Event("tilefold-dialog"));
  });
  addDialogEntry();
  dialog.showModal();
  // The first control gets the focus, and may be at the far end of a long dialog.
  dialog.scrollTop = 0;
  dispatchEvent(new Event("tilefold-dialog"));
  const values = () =>
    /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
  return { dialog, form, actions, values, close, signal: closing.signal };
}

/** @param {string} question @param {Word} yes @returns {Promise<boolean>} */
export function confirmed(question, yes) {
  return new Promise((resolve) => {
    const markup = frame(t("sure"), html`<p>${question}</p>`, yes);
    const { signal } = openDialog(markup, { submit: () => resolve(true) });
    signal.addEventListener("abort", () => resolve(false));
  });
}

/** A dialog that only says something. @param {string} title @param {unknown[]} lines Lines that are not strings are left out. */
export const inform = (title, lines) => openDialog(frame(title, paragraphs(lines)));

/** @param {unknown[]} lines */
export const paragraphs = (lines) =>
  html`${lines.map((line) => html`${typeof line === "string" && line && html`<p>${line}</p>`}`)}`;

/** A radio button or a checkbox, as a card. @param {string} type @param {string} name @param {string} value @param {string} title @param {string} about */
export const choice = (type, name, value, title, about, checked = false) => html`
  <label class="choice" data-part="${type === "radio" ? value : name}">
    <input type="${type}" name="${name}" value="${value}" ${checked && "checked"}>
    <span><b>${title}</b><small>${about}</small></span>
  </label>`;

/** A plain checkbox. @param {string} name @param {Word} word @param {unknown} checked */
export const tick = (name, word, checked) =>
  html`<label class="tick"><input type="checkbox" name="${name}" ${Boolean(checked) && "checked"}>${t(word)}</label>`;

/** @param {Word} word @param {Markup} control */
export const labelled = (word, control) =>
  html`<label class="field"><span>${t(word)}</span>${control}</label>`;

/** Browsers allow copying only during a click. @param {HTMLInputElement} input @param {HTMLElement} button @param {Word} word The button's label. */
export async function copy(input, button, word) {
  try {
    await navigator.clipboard.writeText(input.value);
  } catch {
    // On plain HTTP or without permission there is only `execCommand`, which skips password fields.
    // If that fails too, the text stays selected for the user to copy.
    const { type } = input;
    input.type = "text";
    input.select();
    if (!document.execCommand("copy")) return;
    input.type = type;
    button.focus();
  }
  button.textContent = t("copied");
  setTimeout(() => button.replaceChildren(t(word)), COPIED_MS);
}
