// The page that a pairing link opens. It says whose library this device would join, and asks.

import { get, send, server } from "../../core/api.js";
import { fill } from "../../core/dom.js";
import { nameOf } from "../../core/key.js";
import { build, html, textButton } from "../../core/markup.js";
import { reload, rename } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { recall, remember } from "../../core/storage.js";
import { t } from "../../core/words.js";
import { deviceName, myDevices } from "../../parts/devices.js";

/** @typedef {{offer: Api.PairingOffer, ownGames: number}} PairState */

/** @param {Api.PairingOffer} offer */
const markup = ({ mine }) => html`
  <div class="screen stack message">
    <h1>${t("joinTitle")}</h1>
    <p data-part="whose"></p>
    <p class="muted" data-part="consequences"></p>
    <p class="line">${textButton("join", mine ? "continueHere" : "joinLibrary", "primary")}<a class="button" href="#/">${t("cancel")}</a></p>
  </div>`;

/** @param {{root: HTMLElement}} view @param {Readonly<PairState>} state */
function render({ root }, { offer, ownGames }) {
  if (offer.mine) return fill(root, { whose: t("joinedAlready") });
  fill(root, {
    whose: t("joinWhose", offer.games, deviceName(offer.device)),
    consequences: [ownGames > 0 && t("joinBrings", ownGames), t("joinWarning")]
      .filter(Boolean)
      .join(" "),
  });
}

/** @param {Visit} visit @param {string} code */
export async function open(visit, code) {
  const path = `pairings/${encodeURIComponent(code)}`;
  /** @type {[Api.PairingOffer, GameList, Api.DeviceInfo[]]} */
  const [offer, { total }, before] = await Promise.all([
    get(path, visit.signal),
    get("games?played=true&limit=1", visit.signal),
    myDevices(visit.signal),
  ]);
  /** @type {Action} */
  const join = async (signal) => {
    await send("POST", path, {}, signal).catch(async (error) => {
      // If only the reply was lost, the code is used up and this device has joined.
      if (!offer.mine && (await myDevices(signal)).length <= before.length) throw error;
    });
    // The device is paired even if the name cannot be fetched.
    if (!recall("name")) remember("name", await nameOf(server.key, signal).catch(() => ""));
    const game = visit.query.get("game");
    // The used code does not stay in the history.
    rename(game ? `g/${encodeURIComponent(game)}` : "");
    await reload();
  };
  new Screen(visit, { root: build(markup(offer)) }, { offer, ownGames: total }, render).show(
    {},
    { join },
  );
}
