// Settings. Each takes effect as it is changed.

import { attempt, toast } from "../core/actions.js";
import { Problem, send, server } from "../core/api.js";
import { desktop } from "../core/desktop.js";
import { button, field, find } from "../core/dom.js";
import { onEnter } from "../core/input.js";
import { changeKey, earlierKeys, identify } from "../core/key.js";
import { draw, html, options, runs, textButton } from "../core/markup.js";
import { refreshMe } from "../core/me.js";
import { recall, remember } from "../core/storage.js";
import { joined, t } from "../core/words.js";
import { confirmed, copy, frame, labelled, openDialog, tick } from "../parts/dialog.js";

/** @typedef {import("../core/key.js").Identity} Identity */

/** @param {Setting} name @param {Word} word @param {[string, string][]} entries */
const menu = (name, word, entries) =>
  labelled(word, html`<select name="${name}">${options(entries, recall(name))}</select>`);

/** @param {Identity} identity */
const describe = ({ key, name, games }) => joined(`…${key.slice(-4)}`, name, t("games", games));

/** The app's key is the data folder's, which the command line shares, so it cannot be changed here. */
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
      ${labelled("displayName", html`<input name="name" maxlength="40" autocomplete="nickname" value="${recall("name")}">`)}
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
      <details>
        <summary>${t("advanced")}</summary>
        <div class="stack">
          <div class="copy">
            <input name="key" autocomplete="off" type="password" readonly aria-label="${t("key")}" value="${server.key}">
            ${textButton("copyKey", "keyCopy")}<small>${t("keyAbout")}</small>
          </div>
          ${!desktop && otherKeys()}
        </div>
      </details>`,
  );

/** @param {HTMLInputElement} input */
function store({ name, type, checked, value }) {
  if (name === "splits") remember("hideSplits", checked ? "" : "on");
  else if (type === "checkbox") remember(/** @type {Setting} */ (name), checked ? "on" : "");
  else if (name !== "otherKey") remember(/** @type {Setting} */ (name), value.trim());
}

export function open() {
  const [oldName, oldKey] = [recall("name"), server.key];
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
  form.oninput = ({ target }) => store(/** @type {HTMLInputElement} */ (target));
  onEnter(form, ({ name }) =>
    name === "otherKey" ? actions.run("useKey") : name === "name" && close(),
  );
  const translate = () => {
    const focused = document.activeElement?.getAttribute("name");
    draw(form, markup());
    dialog.ariaLabel = t("settings");
    find(form, `[name="${focused ?? "language"}"]`).focus();
  };
  addEventListener("tilefold-language", translate, { signal });
  signal.addEventListener("abort", () => {
    if (recall("name") !== oldName && server.key === oldKey) attempt(renameCurrentGame);
  });
}

/** @param {AbortSignal} signal */
async function renameCurrentGame(signal) {
  const { current } = await refreshMe(signal);
  if (current) await send("PATCH", `games/${current}`, { name: recall("name") }, signal);
}
