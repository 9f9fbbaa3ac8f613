// The player's language, and how numbers and times are put in it.

import { recall } from "./storage.js";

/** @typedef {"common" | "app" | "chances" | "devices" | "export" | "lesson" | "library" | "races" | "reasons" | "review" | "study"} StringSet A file in each folder of strings/. */

/** @type {Partial<Record<string, Phrase>>} */
const strings = {};
/** The sets that the page has needed so far. @type {Set<StringSet>} */
const sets = new Set(["common"]);
const numbers = new Intl.NumberFormat("en");
let language = "en";
let plurals = new Intl.PluralRules(language);

/** A screen's modules may arrive before the first language has. */
const languageIsKnown = new Promise((known) => addEventListener("tilefold-language", known));

/** @param {string} language @param {StringSet} set */
const fetchSet = async (language, set) =>
  (await import(`../strings/${language}/${set}.js`)).strings;

/** Changes to the language that the player has chosen, once all its sets have arrived. */
export async function loadLanguage() {
  const chosen = (recall("language") || navigator.language).startsWith("zh") ? "zh" : "en";
  Object.assign(strings, ...(await Promise.all([...sets].map((set) => fetchSet(chosen, set)))));
  language = chosen;
  plurals = new Intl.PluralRules(language);
  document.documentElement.lang = language === "zh" ? "zh-Hans" : language;
  dispatchEvent(new Event("tilefold-language"));
}

/** Fetches one more set, now and after every change of language. @param {StringSet} set */
export async function loadStrings(set) {
  await languageIsKnown;
  sets.add(set);
  Object.assign(strings, await fetchSet(language, set));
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

/** Joins labels with a dot, leaving out the empty ones. @param {unknown[]} labels */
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
