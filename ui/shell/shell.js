// What is around every screen: the top bar, its signs, the theme, and files that come in.

import { Actions, attempt, report } from "../core/actions.js";
import { isAway, Problem, server } from "../core/api.js";
import { every, find, reveal } from "../core/dom.js";
import { bindInput, isElsewhere } from "../core/input.js";
import { fileUrl, load } from "../core/load.js";
import { draw, html, icon, iconButton } from "../core/markup.js";
import { me, refreshMe } from "../core/me.js";
import { isSite } from "../core/site.js";
import { onSetting, recall } from "../core/storage.js";
import { t } from "../core/words.js";
import { motion } from "../parts/board.js";

/** How often the page asks whether sharing or read-only, which have signs, still hold. */
const SIGNS_MS = 5000;

/** @type {Record<string, number>} What the usual length of an animation is multiplied by. */
const MOTIONS = { slow: 2, fast: 0.5, none: 0 };

/** The first screen and the first moves have the network to themselves. */
const FETCH_AHEAD_MS = 2000;

const KEYS = { "?": "help", "？": "help" };

const root = document.documentElement;
const header = find(document, "header");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const onStream = () => root.classList.contains("on-stream");
const imports = () => load(import("../dialogs/import/dialog.js"));

/** @type {string | undefined} */
let tab;

export const shellActions = new Actions(header, undefined, {
  help: async (signal) => (await load(import("../dialogs/help.js"), signal)).open(),
  settings: async (signal) => (await load(import("../dialogs/settings.js"), signal)).open(),
  sharing: async (signal) => (await load(import("../dialogs/sharing.js"), signal)).open(),
  saveAll: async (signal) =>
    (await load(import("../dialogs/this-device.js"), signal)).saveAll(signal),
  repair: async (signal) => (await load(import("../dialogs/repair.js"), signal)).open(),
});

/** @param {string} route @param {Word} name @param {import("../core/markup.js").Icon} picture */
const tabLink = (route, name, picture) =>
  html`<a href="#/${route}" data-part="${name}">${icon(picture)}${t(name)}</a>`;

const markup = () => html`
  <div class="top">
    <a class="brand number" href="#/" aria-label="Tilefold"><img src="${fileUrl("icon.svg")}" alt="" width="28" height="28"><span>Tilefold</span></a>
    <button type="button" class="sign" data-do="sharing" aria-label="${t("sharingOn")}" title="${t("sharingOn")}">${icon("network")}<span>${t("sharingOn")}</span></button>
    <nav>
      ${tabLink("", "play", "tiles")}
      ${!isSite && [tabLink("races", "race", "flag"), tabLink("watch", "watch", "eye")]}
      ${tabLink("study", "study", "cap")}${tabLink("library", "library", "books")}
    </nav>
    ${iconButton("help", "keys", "help", "quiet")}
    ${iconButton("settings", "settings", "settings", "quiet")}
  </div>
  <p class="warning" data-part="onlyCopy">${t("onlyCopy")} <button type="button" data-do="saveAll">${t("saveAllGames")}</button></p>
  <p class="warning" data-part="readOnly">${t("readOnly")}</p>
  <p class="warning" data-part="repaired">${t("repaired")} <button type="button" data-do="repair">${t("details")}</button></p>`;

function render() {
  draw(header, markup());
  reveal(header, { sharing: me?.share?.on, readOnly: me?.read_only, repaired: me?.repair });
  reveal(header, { onlyCopy: isSite && tab === "library" });
  for (const link of header.querySelectorAll("nav a"))
    link.ariaCurrent = link.getAttribute("data-part") === tab ? "page" : null;
  document.body.dataset.drop = t("dropHere");
}

function applyLooks() {
  root.dataset.theme = recall("theme") || (prefersDark.matches ? "dark" : "light");
  const { backgroundColor } = getComputedStyle(document.body);
  find(document, "[name=theme-color]").setAttribute("content", backgroundColor);
  motion.scale = MOTIONS[recall("motion")] ?? 1;
  root.style.setProperty("--motion", String(motion.scale));
}

function acceptFiles() {
  addEventListener("paste", (event) => {
    const isTaken = document.querySelector("dialog[open], :focus:read-write");
    if (onStream() || isTaken || event.defaultPrevented || !event.clipboardData) return;
    const [files, text] = [[...event.clipboardData.files], event.clipboardData.getData("text")];
    attempt(async (signal) => (await imports()).importPasted(files, text, signal));
  });
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (onStream()) return;
      document.body.classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      // The files and entries cannot be read once the event has ended.
      const files = [...event.dataTransfer.files];
      const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
      attempt(async (signal) => (await imports()).importDropped([files, entries], signal));
    });
  }
}

/** A browser cuts text to a field's `maxlength` without a word. @param {Event} event */
function showLimit({ target }) {
  const { value, maxLength } = /** @type {HTMLInputElement} */ (target);
  if (maxLength > 0 && value.length >= maxLength) report(new Problem("limitReached", maxLength));
}

/** On plain HTTP no service worker keeps the files, so these are fetched before the server may go. */
const fetchDialogs = () =>
  Promise.allSettled([import("../dialogs/new-game.js"), import("../dialogs/settings.js")]);

export function startShell() {
  if (!isSecureContext) setTimeout(() => onStream() || isAway || fetchDialogs(), FETCH_AHEAD_MS);
  applyLooks();
  render();
  acceptFiles();
  prefersDark.addEventListener("change", applyLooks);
  onSetting(applyLooks);
  addEventListener("tilefold-me", render);
  addEventListener("tilefold-screen", (event) => {
    tab = /** @type {CustomEvent} */ (event).detail;
    render();
    // The signs can wait for the next screen if this fails.
    if (server.key && !onStream()) refreshMe().catch(() => {});
  });
  every(
    SIGNS_MS,
    new AbortController().signal,
    () => (me?.read_only || me?.share?.on) && refreshMe(),
  );
  bindInput(shellActions, undefined, { keys: () => (onStream() ? {} : KEYS) });
  // The board has the focus from the start, but a ring around it is only of use after Tab.
  addEventListener("keydown", (event) => {
    if (event.code === "Tab" && !isElsewhere(event)) document.body.classList.add("by-keyboard");
  });
  addEventListener("input", showLimit);
}
