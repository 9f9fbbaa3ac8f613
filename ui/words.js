// The player's language, and how numbers, times and errors are put in it.

import { Refusal } from "./api.js";
import { recall } from "./storage.js";
import { en } from "./strings/en.js";
import { zh } from "./strings/zh.js";

/** @typedef {keyof typeof en} Word */

let strings = en;

export function applyLanguage() {
  strings = (recall("language") || navigator.language).startsWith("zh") ? zh : en;
  document.documentElement.lang = strings === zh ? "zh-Hans" : "en";
}

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/**
 * `{0}` stands for the first value, and `{0|s}` for an "s" unless it is 1.
 * @param {Word} word @param {(string | number)[]} values
 */
export function t(word, ...values) {
  return strings[word].replace(/\{(\d)(?:\|(\w+))?\}/g, (_, index, plural) => {
    const value = values[index];
    if (plural) return value === 1 ? "" : plural;
    return typeof value === "number" ? number(value) : value;
  });
}

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.floor(ms / 1000);
  const two = (/** @type {number} */ value) => String(Math.floor(value) % 60).padStart(2, "0");
  return `${seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`}:${two(seconds)}`;
}

/** @param {string} time */
export const date = (time) =>
  new Date(time).toLocaleString(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });

/** @param {Kind} kind */
export const kindOf = ({ rules, size }) => `${t(rules)} ${size.replace("x", "×")}`;

/** @param {Game} game @param {string} [name] */
export const playerOf = (game, name = game.name) =>
  game.origin === "bot"
    ? t("bot")
    : name || t(game.origin === "imported" ? "replay" : game.mine ? "you" : "anonymous");

/** The server's messages are in English, so a line in the player's language goes first. @param {unknown} error */
export function explain(error) {
  const message = error instanceof Error ? error.message : String(error);
  const word = /** @type {Word} */ (error instanceof Refusal ? `error_${error.code}` : "");
  return [t(word in strings ? word : "error"), message].filter(Boolean).join(t("colon"));
}
