// A recovery key: one more device of mine, which is only written down. It pairs a new device when the others are lost.

import { toast } from "../core/actions.js";
import { get, Problem, request, server } from "../core/api.js";
import { button, field } from "../core/dom.js";
import { nameOf } from "../core/key.js";
import { load } from "../core/load.js";
import { html, textButton } from "../core/markup.js";
import { me } from "../core/me.js";
import { go } from "../core/router.js";
import { randomHex, recall, remember } from "../core/storage.js";
import { t } from "../core/words.js";
import { RECOVERY_NAME } from "../parts/devices.js";
import { confirmed, copy, frame, labelled, openDialog } from "../parts/dialog.js";

const GROUPS = /\b[\da-f]{4}(?:[ -]?[\da-f]{4}){7}\b/i;

/** In groups of four, so that it can be written down. */
const newKey = () => randomHex(16).replace(/.{4}(?!$)/g, "$&-");

/** The key in a text, which may be the whole saved file. @param {string} text */
const keyIn = (text) =>
  text
    .match(GROUPS)?.[0]
    .toLowerCase()
    .replace(/[ -]/g, "")
    .replace(/.{4}(?!$)/g, "$&-");

/** Makes `guest` a device of `host`'s player. @param {string} host @param {string} guest @param {AbortSignal} signal @param {string} [name] */
async function pair(host, guest, signal, name) {
  const post = (/** @type {string} */ path, /** @type {string} */ key, body = {}) =>
    request(path, { method: "POST", key, signal, body: JSON.stringify(body) });
  /** @type {Api.Pairing} */
  const { code } = await (await post("me/pairings", host)).json();
  await post(`pairings/${code}`, guest, { name });
}

/** The key is shown only once the server has it. @param {AbortSignal} opening */
export async function openNew(opening) {
  const key = newKey();
  const { save } = await load(import("./saving.js"), opening);
  await pair(server.key, key, opening, RECOVERY_NAME);
  const body = html`
    <p>${t("recoveryAbout")}</p>
    <textarea class="recovery-key" name="key" readonly rows="2" aria-label="${t("recoveryKey")}">${key}</textarea>
    ${textButton("copy", "copy")}
    <small>${t("recoveryWarning")}</small>`;
  const { dialog } = openDialog(frame(t("recoveryKey"), body, "saveAsFile"), {
    copy: () => copy(field(dialog, "key"), button(dialog, "copy"), "copy"),
    submit() {
      const text = t("recoveryFile", key, me?.link_base ?? server.url);
      return save(new Blob([text], { type: "text/plain" }), "txt", "tilefold-recovery-key.txt");
    },
  });
  // The key works whether it is saved as a file or not.
  button(dialog, "close").textContent = t("close");
}

export function openUse() {
  const input = html`<input name="key" autocomplete="off" autocapitalize="off" spellcheck="false" required>`;
  const { values } = openDialog(
    frame(t("useRecovery"), labelled("recoveryKey", input), "continueHere"),
    { submit: (signal) => recover(values().key, signal) },
  );
}

/** @param {string} text @param {AbortSignal} signal */
async function recover(text, signal) {
  const key = keyIn(text);
  if (!key) throw new Problem("notARecoveryKey");
  /** @type {[Api.DeviceList, Api.DeviceList, GameList]} */
  const [{ devices }, mine, { total }] = await Promise.all([
    get("me/devices", signal, key),
    get("me/devices", signal),
    get("games?played=true&limit=1", signal, key),
  ]);
  // A key that is mistyped or was removed is a new player, with itself as its only device.
  if (!devices.some((device) => device.this && device.name === RECOVERY_NAME))
    throw new Problem("unknownRecoveryKey");
  if (mine.devices.some(({ id }) => id === devices[0].id)) throw new Problem("joinedAlready");
  if (!(await confirmed(t("recoverWhose", total), "joinLibrary"))) return false;
  await pair(key, server.key, signal);
  if (!recall("name")) remember("name", await nameOf(server.key, signal).catch(() => ""));
  await go("library");
  toast(t("recovered"));
}
