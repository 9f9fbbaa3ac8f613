// A game's links, whether it is public, and sharing on the local network.

import { get, send, server } from "../api.js";
import { attempt, field, find, part } from "../dom.js";
import { openDialog } from "./dialog.js";

/** @param {string} id @param {number} [ply] The position to link to, instead of the live game. */
export async function openShare(id, ply) {
  /** @type {[Game, Me]} */
  const [game, me] = await Promise.all([get(`games/${id}`), get("me")]);
  const dialog = openDialog("share");
  const { rules, size, seed = "", start, start_score } = game;
  const challenge = new URLSearchParams({
    rules,
    size,
    seed,
    ...(start && { start, start_score: String(start_score) }),
  });

  const show = (/** @type {Me} */ { link_base, channel, share }) => {
    const routes = {
      watchLink: ply === undefined ? `g/${id}?watch` : `g/${id}/${ply}`,
      challengeLink: seed && `new?${challenge}`,
      followLink: game.mine && `p/${channel}`,
      overlayLink: game.mine && `p/${channel}/overlay`,
    };
    for (const [name, route] of Object.entries(routes)) {
      part(dialog, name).hidden = !route;
      field(dialog, name).value = `${link_base ?? server.url}#/${route}`;
    }
    part(dialog, "network").hidden = !share;
    field(dialog, "network").checked = Boolean(share?.on);
    part(dialog, "qr").hidden = !share?.qr;
    if (share?.qr)
      find(dialog, "img").setAttribute("src", `data:image/svg+xml,${encodeURIComponent(share.qr)}`);
  };
  show(me);

  /** A switch flips back if the server refuses. @param {string} name @param {(on: boolean) => Promise<unknown>} change */
  const onSwitch = (name, change) => {
    const box = field(dialog, name);
    const flipBack = (/** @type {unknown} */ error) => {
      box.checked = !box.checked;
      throw error;
    };
    box.onchange = () => attempt(() => change(box.checked).catch(flipBack));
  };
  part(dialog, "public").hidden = !game.mine || game.recorded;
  field(dialog, "public").checked = game.public;
  onSwitch("public", (on) => send("PATCH", `games/${id}`, { public: on }));
  onSwitch("network", async (on) => {
    await send("PUT", "share", { on });
    show(await get("me"));
    dialog.scrollTo(0, dialog.scrollHeight);
  });
}
