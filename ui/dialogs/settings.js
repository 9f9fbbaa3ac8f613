// Settings. Each takes effect as it is changed.

import { attempt, inBackground, toast } from "../core/actions.js";
import { locate, Problem, request, send, server } from "../core/api.js";
import { desktop } from "../core/desktop.js";
import { button, field, find, part } from "../core/dom.js";
import { onEnter } from "../core/input.js";
import { install, serviceWorkers } from "../core/install.js";
import { changeKey, earlierKeys, identify } from "../core/key.js";
import { load } from "../core/load.js";
import { draw, html, options, runs, textButton } from "../core/markup.js";
import { refreshMe } from "../core/me.js";
import { reload } from "../core/router.js";
import { isSite } from "../core/site.js";
import { recall, remember } from "../core/storage.js";
import { date, joined, t } from "../core/words.js";
import { deviceName, myDevices } from "../parts/devices.js";
import { confirmed, copy, frame, labelled, openDialog, tick } from "../parts/dialog.js";
import { coachControl } from "./keep-coach.js";
import { saveAll, thisDevice } from "./this-device.js";

/** @typedef {import("../core/key.js").Identity} Identity */

/** @param {Setting} name @param {Word} word @param {[string, string][]} entries */
const menu = (name, word, entries) =>
  labelled(word, html`<select name="${name}">${options(entries, recall(name))}</select>`);

/** @param {Identity} identity */
const describe = ({ key, name, games }) => joined(`…${key.slice(-4)}`, name, t("games", games));

/** Only in a browser. The app's key is the data folder's, which can be replaced but not chosen. */
const otherKeys = () => html`
  <div class="copy">
    <input name="otherKey" autocomplete="off" aria-label="${t("otherKey")}" placeholder="${t("otherKey")}">
    ${textButton("useKey", "useKey")}
  </div>
  ${earlierKeys().map(
    (identity) =>
      html`<button type="button" ${runs(["earlier", identity.key])}>${t("backToKey", describe(identity))}</button>`,
  )}`;

const markup = () =>
  frame(
    t("settings"),
    html`
      ${labelled("yourName", html`<input name="name" maxlength="40" autocomplete="nickname" value="${recall("name")}">`)}
      <div class="line">
        ${menu("language", "language", [
          ["", t("system")],
          ["en", "English"],
          ["zh", "简体中文"],
        ])}
        ${menu("theme", "theme", [
          ["", t("system")],
          ["light", t("light")],
          ["original", t("original")],
          ["dark", t("dark")],
        ])}
      </div>
      ${menu("motion", "motion", [
        ["slow", t("slow")],
        ["", t("normal")],
        ["fast", t("fast")],
        ["none", t("none")],
      ])}
      <div>
        ${tick("splits", "showSplits", !recall("hideSplits"))}${tick("sounds", "sounds", recall("sounds"))}
        ${tick("arrows", "arrows", recall("arrows"))}${tick("confirmNew", "confirmNew", recall("confirmNew"))}
      </div>
      <div data-part="devices"></div>
      ${textButton("phone", "continueOnPhone", "needs-server", "phone")}
      <div class="line halves needs-server">
        ${textButton("newRecovery", "newRecovery")}${textButton("useRecovery", "useRecovery")}
      </div>
      <div class="stack" data-part="thisDevice"></div>
      <div class="stack" data-part="coach"></div>
      <details class="needs-server">
        <summary>${t("advanced")}</summary>
        <div class="stack">
          <div class="copy">
            <input name="key" autocomplete="off" type="password" readonly aria-label="${t("key")}" value="${server.key}">
            ${textButton("copyKey", "keyCopy")}<small>${t("keyAbout")}</small>
          </div>
          ${desktop ? textButton("replaceKey", "replaceKey") : otherKeys()}
        </div>
      </details>`,
  );

/** @param {Api.DeviceInfo} device */
const deviceRow = (device) => html`
  <li>
    <span><bdi>${deviceName(device.name)}</bdi><small>${device.this ? t("thisDevice") : t("lastSeen", date(device.last_seen))}</small></span>
    ${!device.this && !device.local && textButton(["removeDevice", device.id], "removeDevice")}
  </li>`;

/** A player with one device needs no list. @param {Api.DeviceInfo[]} devices */
const deviceList = (devices) =>
  devices.length > 1 &&
  html`<b>${t("myDevices")}</b><ul class="devices">${devices.map(deviceRow)}</ul>`;

/** @param {HTMLInputElement} input */
function store({ name, type, checked, value }) {
  if (name === "splits") remember("hideSplits", checked ? "" : "on");
  else if (type === "checkbox") remember(/** @type {Setting} */ (name), checked ? "on" : "");
  else if (name !== "otherKey") remember(/** @type {Setting} */ (name), value.trim());
}

export function open() {
  const [oldName, oldKey] = [recall("name"), server.key];
  /** @type {Api.DeviceInfo[]} */
  let devices = [];
  /** @param {Identity} identity @param {AbortSignal} signal */
  const switchTo = async (identity, signal) => {
    await changeKey(identity, signal);
    close();
    toast(t("keyChanged", describe(identity)));
  };
  const { dialog, form, actions, close, signal } = openDialog(markup(), {
    earlier(signal, key) {
      const identity = earlierKeys().find((earlier) => earlier.key === key);
      return identity && switchTo(identity, signal);
    },
    async phone(signal) {
      await (await load(import("./pair.js"), signal)).open(signal);
      close();
    },
    async newRecovery(signal) {
      await (await load(import("./recovery.js"), signal)).openNew(signal);
      fetchDevices();
    },
    useRecovery: async (signal) => (await load(import("./recovery.js"), signal)).openUse(),
    install: () => install().finally(drawDevices),
    saveAll: (signal) => saveAll(signal).then(close),
    async removeDevice(signal, id) {
      const device = devices.find((device) => device.id === id);
      if (
        !device ||
        !(await confirmed(t("removeDeviceAbout", deviceName(device.name)), "removeDevice"))
      )
        return;
      await request(`me/devices/${id}`, { method: "DELETE", signal }).finally(fetchDevices);
    },
    fetchCoach: () => coach.fetch(),
    async replaceKey() {
      if (!(await confirmed(t("replaceKeyAbout"), "replaceKey"))) return;
      await desktop?.ask("replace_key");
      await locate();
      close();
      await reload();
      toast(t("appKeyIsNew"));
    },
    copyKey: () => copy(field(form, "key"), button(form, "copyKey"), "keyCopy"),
    async useKey(signal) {
      const key = field(form, "otherKey").value.trim();
      if (/^https?:/i.test(key)) throw new Problem("linkAsKey");
      if (!/^[ -~]{16,128}$/.test(key)) throw new Problem("badKey");
      if (key === server.key) throw new Problem("sameKey");
      const identity = await identify(key, signal);
      const owns = identity.games ? t("keyOwns", identity.games) : t("keyOwnsNothing");
      if (await confirmed(`${owns} ${t("keyStays")}`, "switchKey"))
        await switchTo(identity, signal);
    },
  });
  const drawDevices = () => {
    draw(part(form, "devices"), deviceList(devices));
    draw(part(form, "thisDevice"), thisDevice());
  };
  const fetchDevices = inBackground(signal, async (own) => {
    devices = await myDevices(own);
    drawDevices();
  });
  const coach = coachControl(form, signal);
  drawDevices();
  // With the focus on the name, a phone would put its keyboard over the other settings.
  if (matchMedia("(pointer: coarse)").matches) button(form, "close").focus({ preventScroll: true });
  if (!isSite) fetchDevices();
  serviceWorkers?.addEventListener("controllerchange", drawDevices, { signal });
  form.addEventListener(
    "toggle",
    () => find(form, "details").scrollIntoView({ block: "nearest" }),
    { capture: true },
  );
  form.oninput = ({ target }) => store(/** @type {HTMLInputElement} */ (target));
  onEnter(form, ({ name }) =>
    name === "otherKey" ? actions.run("useKey") : name === "name" && close(),
  );
  const translate = () => {
    const focused = document.activeElement?.getAttribute("name");
    draw(form, markup());
    drawDevices();
    coach.show();
    dialog.ariaLabel = t("settings");
    find(form, `[name="${focused ?? "language"}"]`).focus();
  };
  addEventListener("tilefold-language", translate, { signal });
  signal.addEventListener("abort", () => {
    if (recall("name") !== oldName && server.key === oldKey) attempt(saveName);
  });
}

/** @param {AbortSignal} signal */
async function saveName(signal) {
  // With no server, the name goes up with the next race or ranked game.
  await send("PUT", "me/name", { name: recall("name") }, signal).catch(() => {});
  const { current } = await refreshMe(signal);
  if (current) await send("PATCH", `games/${current}`, { name: recall("name") }, signal);
}
