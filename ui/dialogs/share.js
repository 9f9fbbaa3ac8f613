// Sharing: one choice of what to share, its link and QR code, and who can open it.

import { get, Problem, send, server } from "../core/api.js";
import { button, child, field, fill, part, reveal } from "../core/dom.js";
import { load } from "../core/load.js";
import { html, options, textButton } from "../core/markup.js";
import { refreshMe } from "../core/me.js";
import { recall, remember } from "../core/storage.js";
import { t } from "../core/words.js";
import { choice, confirmed, copy, frame, labelled, openDialog, tick } from "../parts/dialog.js";
import { codeDrawer, reachOf, showLink } from "../parts/link.js";
import { EXTRAS, Overlay } from "../parts/overlay.js";
import { switchSharing } from "./sharing.js";

/** @typedef {"game" | "move" | "follow" | "overlay" | "challenge"} Shared */
/** @typedef {{game: Game, hasNotes: boolean, me: Me, ply?: number, what: Shared, extras: string[], race?: string}} ShareState */

/** What there is to share. @param {ShareState} state @returns {[Shared, string][]} */
function choices({ game, ply }) {
  /** @type {[Shared, unknown][]} */
  const all = [
    ["game", true],
    ["move", ply !== undefined],
    ["follow", game.mine],
    ["overlay", game.mine],
    ["challenge", game.seed && !game.race],
  ];
  const word = (/** @type {Shared} */ what) =>
    what === "game" && (game.over || game.recorded)
      ? "share_replay"
      : /** @type {const} */ (`share_${what}`);
  return all.filter(([, offered]) => offered).map(([what]) => [what, t(word(what), ply ?? 0)]);
}

/** @param {ShareState} state */
function linkOf({ game, me, ply, what, extras, race }) {
  const { id, rules, size, seed, start, start_score } = game;
  const from = start && { start, start_score: String(start_score) };
  const looks = [...extras, ...(recall("theme") === "original" ? ["original"] : [])].join("&");
  // A link with no `#` reaches the server, which lets a chat show its board.
  const routes = {
    game: `g/${id}?watch`,
    move: `g/${id}/${ply}`,
    follow: `#/p/${me.channel}`,
    overlay: `#/p/${me.channel}/overlay${looks && `?${looks}`}`,
    challenge: race
      ? `r/${race}`
      : `#/new?${new URLSearchParams({ rules, size, seed: seed ?? "", ...from })}`,
  };
  return `${me.link_base ?? server.url}${routes[what]}`;
}

/** @param {ShareState} state */
const markup = (state) => html`
  ${choice("checkbox", "network", "on", t("lan"), t("lanAbout"))}
  <fieldset class="readers" data-part="readers">
    <legend>${t("shareNotes")}</legend>
    ${choice("radio", "notes", "private", t("notesPrivate"), t("notesPrivateAbout"))}
    ${choice("radio", "notes", "shared", t("notesShared"), t("notesSharedAbout"))}
  </fieldset>
  <div class="share">
    <div class="stack">
      ${labelled("shareWhat", html`<select name="what" autofocus>${options(choices(state), state.what)}</select>`)}
      <small data-part="about"></small>
      <p data-part="stake"></p>
      <div data-part="naming">${labelled("yourName", html`<input name="name" maxlength="40" autocomplete="nickname">`)}</div>
      ${textButton("challenge", "challenge", "primary")}
      <div class="copy" data-part="linkBox">
        <textarea name="link" readonly rows="2" aria-label="${t("link")}"></textarea>
        ${textButton("copy", "copy", "primary")}
      </div>
      <p class="reach" data-part="reach" role="status"></p>
      <div class="extras" data-part="extras">
        <div>${EXTRAS.map((extra) => tick(extra, `extra_${extra}`, state.extras.includes(extra)))}</div>
        <div class="preview" data-part="preview" role="img" aria-label="${t("preview")}"></div>
      </div>
    </div>
    <div class="stack code" data-part="code">
      <img alt="${t("qr")}" width="160" height="160">
      ${textButton("withdraw", "withdraw")}
    </div>
  </div>
  ${choice("checkbox", "public", "on", t("public"), t("publicAbout"))}
  ${textButton("phone", "continueOnPhone", "", "phone")}`;

/** The score that a challenge would ask a friend to beat, and why, if it is not the game's. @param {Game} game */
function stakeOf({ unaided, score, undos, hints }) {
  const isAided = undos + hints > 0;
  if (unaided === 0) return t(isAided ? "stakeNoneUnaided" : "stakeNone");
  return t(unaided === score ? "stake" : "stakeUnaided", unaided);
}

/** @param {HTMLElement} root @param {ShareState} state */
function render(root, state) {
  const { game, me, what } = state;
  const reach = reachOf(me);
  // A challenge from my own game is a race, which is only made when I ask for it.
  const races = what === "challenge" && game.mine;
  const linked = !races || state.race;
  const offers = !linked && game.unaided > 0;
  reveal(root, { challenge: offers, linkBox: linked, code: linked, reach: linked });
  reveal(root, { stake: races, naming: offers && !recall("name") && !game.name });
  fill(root, { stake: stakeOf(game) });
  fill(root, { about: t(races ? "about_race" : `about_${what}`), reach: t(reach) });
  part(root, "reach").dataset.reach = reach;
  field(root, "network").checked = Boolean(me.share?.on);
  field(root, "public").checked = game.public;
  field(part(root, game.share_notes ? "shared" : "private"), "notes").checked = true;
  const showsGame = what === "game" || what === "move" || what === "follow";
  reveal(root, {
    readers: game.rights.edit && showsGame && (state.hasNotes || game.title || game.share_notes),
    phone: game.rights.play && !game.over && what === "game",
    network: me.share && reach !== "reachAnyone",
    public: game.rights.edit && !game.recorded && !game.over && what === "game",
    extras: what === "overlay",
    withdraw: what === "follow" || what === "overlay",
  });
  showLink(root, linkOf(state));
}

/**
 * @param {AbortSignal} opening @param {string} id
 * @param {number} [ply] The move that is shown, if it is not simply the last.
 * @param {boolean} [atMove] Whether that move is chosen at first.
 */
export async function open(opening, id, ply, atMove = false) {
  /** @type {[Game, Api.NoteList, Me]} */
  const [game, { notes }, me] = await Promise.all([
    get(`games/${id}`, opening),
    get(`games/${id}/notes`, opening),
    refreshMe(opening),
  ]);
  /** @type {ShareState} */
  const state = {
    game,
    hasNotes: notes.length > 0,
    me,
    ply: ply ?? (game.ply || undefined),
    what: atMove ? "move" : "game",
    extras: recall("overlay").split(" ").filter(Boolean),
  };
  const { dialog, actions, values, close, signal } = openDialog(frame(t("share"), markup(state)), {
    copy: () => copy(field(dialog, "link"), button(dialog, "copy"), "copy"),
    network: (signal) => change("me", switchSharing(!state.me.share?.on, signal)),
    public: (signal) =>
      change("game", send("PATCH", `games/${id}`, { public: !state.game.public }, signal)),
    notes: (signal, readers) =>
      change("game", send("PATCH", `games/${id}`, { share_notes: readers === "shared" }, signal)),
    async phone(signal) {
      await (await load(import("./pair.js"), signal)).open(signal, id);
      close();
    },
    async challenge(signal) {
      const name = recall("name") || state.game.name || field(dialog, "name").value.trim();
      if (!name) {
        field(dialog, "name").focus();
        throw new Problem("nameNeeded");
      }
      remember("name", name);
      /** @type {Race} */
      const race = await send("POST", "races", { from: id, name }, signal);
      state.race = race.id;
      update();
      button(dialog, "copy").focus();
    },
    async withdraw(signal) {
      if (!(await confirmed(t("withdrawAbout"), "withdraw"))) return;
      await send("POST", "me/channel", {}, signal);
      await change("me", refreshMe(signal));
    },
  });
  dialog.classList.add("wide");

  const drawCode = codeDrawer(dialog, signal, () => linkOf(state));
  let previewing = child(signal);
  function update() {
    render(dialog, state);
    drawCode();
    previewing.abort();
    previewing = child(signal);
    if (state.what !== "overlay") return;
    const overlay = new Overlay(state.game, state.extras, "preview", previewing.signal);
    part(dialog, "preview").replaceChildren(overlay.root);
  }
  /** A switch flips back if the server refuses. @param {"me" | "game"} name @param {Promise<unknown>} coming */
  const change = (name, coming) =>
    coming.then((value) => Object.assign(state, { [name]: value })).finally(update);

  field(dialog, "name").onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) actions.run("challenge");
  };
  dialog.onchange = ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    if (actions.has(name)) return actions.run(name, value);
    const chosen = values();
    state.what = /** @type {Shared} */ (chosen.what);
    state.extras = EXTRAS.filter((extra) => chosen[extra]);
    remember("overlay", state.extras.join(" "), { quietly: true });
    update();
  };
  update();
}
