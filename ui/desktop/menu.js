// The app's native menu. An item runs the action of that name: the app's, the shell's or the screen's.

import { Actions } from "../core/actions.js";
import { make } from "../core/dom.js";
import { load } from "../core/load.js";
import { screenActions } from "../core/router.js";
import { recall, remember } from "../core/storage.js";
import { t } from "../core/words.js";
import { lastKind } from "../parts/start.js";
import { shellActions } from "../shell/shell.js";
import { backUp, restore } from "./backups.js";
import { openFiles } from "./files.js";
import { tauri } from "./tauri.js";

const MAC = navigator.platform.startsWith("Mac");
const WINDOWS = navigator.platform.startsWith("Win");
const ZOOMS = [0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];

/** These work on the window, so a dialog does not stand in their way. */
const ALWAYS = ["zoomIn", "zoomOut", "zoomReset", "fullScreen", "quit"];

const appWindow = tauri.window.getCurrentWindow();

/** @param {number} zoom */
function setZoom(zoom) {
  remember("zoom", String(zoom));
  return tauri.webview.getCurrentWebview().setZoom(zoom);
}
const zoom = () => Number(recall("zoom")) || 1;
export const restoreZoom = async () => zoom() !== 1 && setZoom(zoom());

const appActions = new Actions(make("div"), undefined, {
  choose: async (signal) => (await load(import("../dialogs/new-game.js"), signal)).open(lastKind()),
  open: openFiles,
  backUp,
  restore,
  quit: () => appWindow.close(),
  zoomIn: () => setZoom(ZOOMS.find((step) => step > zoom()) ?? zoom()),
  zoomOut: () => setZoom(ZOOMS.findLast((step) => step < zoom()) ?? zoom()),
  zoomReset: () => setZoom(1),
  fullScreen: async () => appWindow.setFullscreen(!(await appWindow.isFullscreen())),
  async about(signal) {
    const version = t("version", await tauri.app.getVersion());
    (await load(import("../parts/dialog.js"), signal)).inform(t("about"), [
      t("aboutText"),
      version,
    ]);
  },
});

/** @param {string} name */
const ownerOf = (name) =>
  [screenActions, shellActions, appActions].find((actions) => actions?.has(name));

const isTyping = () => document.activeElement?.matches("input:not([type=range]), textarea");

/** @param {string} name */
function run(name) {
  if ((name === "undo" || name === "redo") && isTyping()) document.execCommand(name);
  else if (ALWAYS.includes(name) || !document.querySelector("dialog[open]"))
    ownerOf(name)?.run(name);
}

/** @typedef {{id: string, text: string, accelerator?: string}} Item */

/** @param {string} id @param {string} text @param {string} [accelerator] @returns {Item} */
const item = (id, text, accelerator) => ({ id, text, accelerator });

/** An item that the system provides. @param {"Separator" | "Cut" | "Copy" | "Paste" | "SelectAll" | "Hide"} kind @param {Word} [word] */
const system = (kind, word) => ({ item: kind, text: word && t(word) });

function layout() {
  const line = system("Separator");
  const settings = item("settings", `${t("settings")}…`, "CmdOrCtrl+Comma");
  const about = item("about", t("about"));
  const quit = item("quit", t("quit"), WINDOWS ? undefined : "CmdOrCtrl+Q");
  const file = [
    item("choose", `${t("newGame")}…`, "CmdOrCtrl+N"),
    item("open", t("openFile"), "CmdOrCtrl+O"),
    item("export", `${t("export")}…`, "CmdOrCtrl+E"),
    line,
    item("backUp", `${t("backUp")}…`, "CmdOrCtrl+B"),
    item("restore", `${t("restore")}…`),
    ...(MAC ? [] : [line, settings, line, quit]),
  ];
  // On macOS the clipboard's keys work only through these items.
  const clipboard = [system("Cut", "cut"), system("Copy", "copy"), system("Paste", "paste")];
  const edit = [
    item("undo", t("undo"), "CmdOrCtrl+Z"),
    item("redo", t("redo"), WINDOWS ? "Ctrl+Y" : "CmdOrCtrl+Shift+Z"),
    ...(MAC ? [line, ...clipboard, system("SelectAll", "selectAll")] : []),
  ];
  const view = [
    item("zoomIn", t("zoomIn"), "CmdOrCtrl+Equal"),
    item("zoomOut", t("zoomOut"), "CmdOrCtrl+Minus"),
    item("zoomReset", t("zoomReset"), "CmdOrCtrl+Digit0"),
    line,
    item("fullScreen", t("fullScreen"), MAC ? "Ctrl+Cmd+F" : "F11"),
  ];
  const help = [item("help", t("keys"), MAC ? "Cmd+Shift+Slash" : "F1"), ...(MAC ? [] : [about])];
  const own = [about, line, settings, line, system("Hide", "hide"), line, quit];
  return [
    ...(MAC ? [{ text: "Tilefold", items: own }] : []),
    { text: t("menuFile"), items: file },
    { text: t("menuEdit"), items: edit },
    { text: t("menuView"), items: view },
    { text: t("menuHelp"), items: help },
  ];
}

/** @type {Map<string, NativeItem>} */
const shown = new Map();

/** Greys out what the screen cannot do. Undo and Redo also serve a dialog's fields. */
function enable() {
  const inDialog = Boolean(document.querySelector("dialog[open]"));
  for (const [name, native] of shown) {
    const edits = name === "undo" || name === "redo";
    native.setEnabled(inDialog ? edits || ALWAYS.includes(name) : Boolean(ownerOf(name)));
  }
}

/** Shows the menu in the present language. */
export async function showMenu() {
  const { Menu, MenuItem, PredefinedMenuItem, Submenu } = tauri.menu;
  /** @param {Item | ReturnType<typeof system>} entry */
  const native = async (entry) => {
    if ("item" in entry) return PredefinedMenuItem.new(entry);
    const { id, ...looks } = entry;
    const made = await MenuItem.new({ ...looks, action: () => run(id) });
    shown.set(id, made);
    return made;
  };
  const submenus = layout().map(async ({ text, items }) =>
    Submenu.new({ text, items: await Promise.all(items.map(native)) }),
  );
  const menu = await Menu.new({ items: await Promise.all(submenus) });
  // Elsewhere the app's menu would also go on the windows that show other servers.
  await (MAC ? menu.setAsAppMenu() : menu.setAsWindowMenu());
  enable();
  document.documentElement.dataset.menu = document.documentElement.lang;
}

/** Whether a key press is a shortcut such as "CmdOrCtrl+N". @param {KeyboardEvent} event @param {string} accelerator */
function isShortcut({ code, key = "", ctrlKey, shiftKey, altKey }, accelerator) {
  // A letter goes by the layout, and by its position on a layout that has no Latin letters.
  const name = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace(/^Key/, "");
  const pressed = [ctrlKey && "CmdOrCtrl", altKey && "Alt", shiftKey && "Shift", name];
  return pressed.filter(Boolean).join("+") === accelerator;
}

/**
 * On Windows a menu's shortcuts do not fire while the webview has the focus, so the page runs them.
 * On Linux the menu takes each of its shortcuts first, and the page never sees the key.
 * @param {KeyboardEvent} event
 */
function runShortcut(event) {
  for (const entry of layout().flatMap(({ items }) => items)) {
    // Screens and text fields have Undo and Redo already.
    if ("item" in entry || entry.id === "undo" || entry.id === "redo") continue;
    if (!entry.accelerator || !isShortcut(event, entry.accelerator)) continue;
    event.preventDefault();
    if (!event.repeat) run(entry.id);
  }
}

if (!MAC) addEventListener("keydown", runShortcut);
for (const type of ["tilefold-screen", "tilefold-dialog"]) addEventListener(type, enable);
