// What all dialogs share.

import { attempt, build, field, fill, find, onClick } from "../dom.js";
import { t } from "../words.js";

/**
 * @param {string} name Its template is `#NAME-dialog`.
 * @param {(form: FormData) => unknown} [submit] The dialog closes after this, unless it fails or returns false.
 */
export function openDialog(name, submit) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  const form = /** @type {HTMLFormElement} */ (dialog.appendChild(build(`${name}-dialog`)));
  let busy = false;
  dialog.ariaLabel = find(form, "h2").textContent;
  dialog.addEventListener("close", () => dialog.remove());
  onClick(dialog, { close: () => dialog.close() });
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    fill(dialog, { error: "" });
    await attempt(async () => (await submit?.(new FormData(form))) === false || dialog.close());
    busy = false;
  };
  for (const button of dialog.querySelectorAll("button")) {
    const source = button.dataset.copy;
    if (source) button.onclick = () => attempt(() => copy(field(dialog, source), button));
  }
  dialog.showModal();
  // The first control gets the focus, and may be at the far end of a long dialog.
  dialog.scrollTop = 0;
  return dialog;
}

/** @param {string} question @returns {Promise<boolean>} */
export function confirmed(question) {
  return new Promise((resolve) => {
    const dialog = openDialog("confirm", () => resolve(true));
    fill(dialog, { question });
    dialog.addEventListener("close", () => resolve(false));
  });
}

/** It must run within the click. @param {HTMLInputElement} input @param {HTMLElement} button */
async function copy(input, button) {
  try {
    await navigator.clipboard.writeText(input.value);
  } catch {
    // On plain HTTP or without permission there is only the old way, which skips password fields.
    // If that fails too, the text stays selected for the user to copy.
    const { type } = input;
    input.type = "text";
    input.select();
    if (!document.execCommand("copy")) return;
    input.type = type;
  }
  button.textContent = t("copied");
  setTimeout(
    () => button.replaceChildren(t(/** @type {import("../words.js").Word} */ (button.dataset.t))),
    1500,
  );
}
