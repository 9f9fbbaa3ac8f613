// The player's language, and how numbers and times are put in it.

import { recall } from "./storage.js";

/** @type {Partial<Record<string, Phrase>>} */
let strings;
/** Each gives more strings, which only some screens need. @type {((chinese: boolean) => Promise<object>)[]} */
const extras = [];
const numbers = new Intl.NumberFormat("en");
let plurals = new Intl.PluralRules("en");

/** Fetches the one language that is in use. */
export async function loadLanguage() {
  const chinese = (recall("language") || navigator.language).startsWith("zh");
  const common = chinese
    ? (await import("./strings/zh.js")).zh
    : (await import("./strings/en.js")).en;
  strings = Object.assign({}, common, ...(await Promise.all(extras.map((more) => more(chinese)))));
  document.documentElement.lang = chinese ? "zh-Hans" : "en";
  plurals = new Intl.PluralRules(document.documentElement.lang);
  dispatchEvent(new Event("tilefold-language"));
}

/** @param {(typeof extras)[number]} more */
export async function addStrings(more) {
  extras.push(more);
  Object.assign(strings, await more(document.documentElement.lang !== "en"));
}

/** @param {number} value */
export const number = (value) => numbers.format(value);

/**
 * The string of this name, if there is one, with each `{name}` or `{0}` filled in. Where a string
 * has plural forms, the first number among the values picks one.
 * @param {string} word @param {object} [values]
 */
export function say(word, values = {}) {
  const phrase = strings[word];
  const count = () => Object.values(values).find((value) => typeof value === "number") ?? 0;
  const text =
    typeof phrase === "object" ? (phrase[plurals.select(count())] ?? phrase.other) : phrase;
  return text?.replace(/\{(\w+)\}/g, (_, name) => {
    const value = Reflect.get(values, name) ?? "";
    return typeof value === "number" ? number(value) : value;
  });
}

/** @param {Word} word @param {(string | number)[]} values */
export const t = (word, ...values) => say(word, values) ?? word;

/** Joins those of the labels that there are. @param {unknown[]} labels */
export const joined = (...labels) => labels.filter(Boolean).join(" · ");

/** @param {number} ms */
export function duration(ms) {
  const seconds = Math.floor(ms / 1000);
  const two = (/** @type {number} */ value) => String(Math.floor(value) % 60).padStart(2, "0");
  return `${seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`}:${two(seconds)}`;
}

/** To a tenth of a second. @param {number} ms */
export const splitTime = (ms) => `${duration(ms)}.${Math.floor(ms / 100) % 10}`;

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
