// A race's link and QR code, with who can open it. It is shown in the waiting room, and in Share.

import { Actions } from "../../core/actions.js";
import { server } from "../../core/api.js";
import { button, field, fill, part, reveal } from "../../core/dom.js";
import { build, html, options, textButton } from "../../core/markup.js";
import { me } from "../../core/me.js";
import { t } from "../../core/words.js";
import { switchSharing } from "../../dialogs/sharing.js";
import { choice, copy, labelled } from "../../parts/dialog.js";
import { codeDrawer, reachOf, showLink } from "../../parts/link.js";

/** @param {boolean} choose */
const markup = (choose) => html`
  <div class="stack invite">
    ${choice("checkbox", "network", "on", t("lan"), t("lanAbout"))}
    ${
      choose &&
      labelled(
        "shareWhat",
        html`<select name="what">${options([
          ["", t("shareRace")],
          ["/overlay", t("share_overlay")],
        ])}</select>`,
      )
    }
    <div class="share">
      <div class="stack code" data-part="code"><img alt="${t("qr")}" width="160" height="160"></div>
      <div class="stack">
        ${!choose && html`<h2 data-part="invite">${t("invite")}</h2>`}
        <div class="copy">
          <textarea name="link" readonly rows="2" aria-label="${t("link")}"></textarea>${textButton("copy", "copy")}
        </div>
        <p class="reach" data-part="reach" role="status"></p>
      </div>
    </div>
  </div>`;

/** @param {HTMLElement} parent Must be on the page already. @param {string} id @param {boolean} choose Offers the overlay too. @param {AbortSignal} signal */
export function showInvite(parent, id, choose, signal) {
  const root = parent.appendChild(build(markup(choose)));
  const link = () => {
    const overlay = choose && field(root, "what").value;
    return (me?.link_base ?? server.url) + (overlay ? `#/r/${id}${overlay}` : `r/${id}`);
  };
  const drawCode = codeDrawer(root, signal, link);
  const render = () => {
    if (!me) return;
    const reach = reachOf(me);
    reveal(root, { network: me.share && reach !== "reachAnyone" });
    field(root, "network").checked = Boolean(me.share?.on);
    part(root, "reach").dataset.reach = reach;
    fill(root, { reach: t(reach) });
    // No phone could open the link yet.
    const mustShare = me.share && reach === "reachLocal";
    reveal(root, { code: !mustShare });
    if (!choose) reveal(root, { invite: !mustShare });
  };
  const update = () => {
    render();
    if (!me || field(root, "link").value === link()) return;
    showLink(root, link());
    drawCode();
  };
  const actions = new Actions(root, signal, {
    copy: () => copy(field(root, "link"), button(root, "copy"), "copy"),
    network: (signal) => switchSharing(!me?.share?.on, signal).finally(update),
  });
  root.onchange = ({ target }) =>
    target === field(root, "network") ? actions.run("network") : update();
  addEventListener("tilefold-me", update, { signal });
  update();
}
