// Continue on my phone: a link and a QR code that make another device one of mine.

import { get, Refused, request, send, server } from "../core/api.js";
import { button, every, field, fill, reveal } from "../core/dom.js";
import { html, textButton } from "../core/markup.js";
import { refreshMe } from "../core/me.js";
import { t } from "../core/words.js";
import { deviceName, myDevices } from "../parts/devices.js";
import { choice, copy, frame, openDialog } from "../parts/dialog.js";
import { codeDrawer, reachOf, showLink } from "../parts/link.js";
import { switchSharing } from "./sharing.js";

const POLL_MS = 1500;

/** How long the server takes a code for. */
const CODE_MS = 10 * 60_000;

/**
 * @typedef {object} PairState
 * @property {Me} me
 * @property {string} [code] Unset once it has expired or been used.
 * @property {boolean} [byNumber] Whether the link has the computer's address, since a phone could not find its name.
 * @property {boolean} [isUsed] Whether it was used, also by a device that was mine already.
 * @property {Api.DeviceInfo} [joined] The device that has used the code.
 */

const markup = () => html`
  ${choice("checkbox", "network", "on", t("lan"), t("lanForPhone"))}
  ${choice("checkbox", "keep", "on", t("stayReachable"), t("stayReachableAbout"))}
  <p role="status" data-part="news"></p>
  <div class="share" data-part="offer">
    <div class="stack">
      <div class="copy">
        <textarea name="link" readonly rows="2" aria-label="${t("link")}"></textarea>${textButton("copy", "copy")}
      </div>
      <small>${t("pairWarning")}</small>
      <small data-part="unnamed">${t("pairUnnamed")}</small>
      ${textButton("byNumber", "pairByNumber")}
    </div>
    <div class="stack code"><img alt="${t("qr")}" width="160" height="160"></div>
  </div>
  ${textButton("renew", "newCode", "primary")}`;

/** What a browser stores belongs to one address, so a phone that is to come back gets the one that lasts. @param {Me} me */
const namedUrl = ({ share }) => (share?.keep && share.named_url) || undefined;

/** @param {HTMLElement} root @param {Readonly<PairState>} state @param {string} link */
function render(root, { me, code, byNumber, isUsed, joined }, link) {
  const reach = reachOf(me);
  const mustShare = reach === "reachLocal" && me.share;
  const how = mustShare ? "pairShareFirst" : reach === "reachLocal" ? "pairOnlyHere" : "pairScan";
  const whyNot = isUsed ? "codeUsed" : "codeExpired";
  fill(root, {
    news: joined ? t("paired", deviceName(joined.name)) : t(code ? how : whyNot),
  });
  field(root, "network").checked = Boolean(me.share?.on);
  field(root, "keep").checked = Boolean(me.share?.keep);
  reveal(root, {
    keep: !joined && me.share && reach !== "reachAnyone",
    unnamed: me.share?.keep && !me.share.named_url,
    byNumber: namedUrl(me) && !byNumber,
    network: !joined && me.share && reach !== "reachAnyone",
    offer: !joined && code && !mustShare,
    renew: !joined && !code,
  });
  showLink(root, link);
}

/** @param {AbortSignal} signal */
const newCode = async (signal) =>
  /** @type {Api.Pairing} */ (await send("POST", "me/pairings", {}, signal)).code;

/** @param {string} code @param {AbortSignal} signal */
const isGone = (code, signal) =>
  get(`pairings/${code}`, signal).then(
    () => false,
    (error) => error instanceof Refused && error.code === "not_found",
  );

/** @param {AbortSignal} opening @param {string} [game] The game to open on the phone, if not the one that I played last. */
export async function open(opening, game) {
  const [me, known, code] = await Promise.all([
    refreshMe(opening),
    myDevices(opening),
    newCode(opening),
  ]);
  /** @type {PairState} */
  const state = { me, code };
  const wanted = game ?? me.current;
  const base = () => (!state.byNumber && namedUrl(state.me)) || (state.me.link_base ?? server.url);
  const link = () => `${base()}#/pair/${state.code}${wanted ? `?game=${wanted}` : ""}`;
  let madeAt = Date.now();

  const { dialog, actions, signal } = openDialog(frame(t("continueOnPhone"), markup()), {
    copy: () => copy(field(dialog, "link"), button(dialog, "copy"), "copy"),
    network: (signal) => follow(switchSharing(!state.me.share?.on, signal)),
    keep: (signal) => follow(switchSharing(true, signal, !state.me.share?.keep)),
    byNumber() {
      state.byNumber = true;
      update();
    },
    async renew(signal) {
      state.code = await newCode(signal);
      madeAt = Date.now();
      update();
    },
  });
  dialog.classList.add("wide");
  const drawCode = codeDrawer(dialog, signal, link);
  function update() {
    render(dialog, state, link());
    if (state.code && !state.joined) drawCode();
  }
  /** A switch flips back if the server refuses. @param {Promise<Me>} coming */
  const follow = (coming) => coming.then((me) => Object.assign(state, { me })).finally(update);
  for (const name of ["network", "keep"]) field(dialog, name).onchange = () => actions.run(name);
  // If this fails, the code still ends by itself.
  const endCode = () =>
    state.code &&
    request(`pairings/${state.code}`, { method: "DELETE", keepalive: true }).catch(() => {});
  addEventListener("pagehide", endCode, { signal });
  signal.addEventListener("abort", endCode);
  every(POLL_MS, signal, async () => {
    if (!state.code || state.joined) return;
    const isNew = (/** @type {Api.DeviceInfo} */ device) =>
      !device.this && !known.some(({ id }) => id === device.id);
    // In this order, a new device that has used the code is always in the list.
    const asked = state.code;
    const wasGone = await isGone(asked, signal);
    state.joined = (await myDevices(signal)).find(isNew);
    const isExpired = Date.now() > madeAt + CODE_MS - POLL_MS;
    if (asked === state.code && (wasGone || isExpired))
      Object.assign(state, { code: undefined, isUsed: !isExpired });
    if (state.joined || !state.code) update();
  });
  update();
}
