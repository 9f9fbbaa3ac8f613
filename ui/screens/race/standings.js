// The standings, as a card for each entrant with their board.

import { button, fill, find, part, reveal } from "../../core/dom.js";
import { addStyle } from "../../core/load.js";
import { build, html, icon, runs } from "../../core/markup.js";
import { number, splitTime, t } from "../../core/words.js";
import { Board } from "../../parts/board.js";
import { labelOf, nameOf } from "../../parts/race-labels.js";

addStyle("screens/race/style.css");

/** Up to this many boards share the room that there is. More are small, and scroll. */
const FEW = 16;
/** By the number of boards, the columns that fill the panel best. More boards get four. */
const COLUMNS = [2, 2, 2, 3, 2, 3, 3];

/** @param {Race} race @param {RaceRow} row */
function noteOf(race, row) {
  if (row.reached) return splitTime(row.time);
  if (row.challenger) return t("challenger");
  if (row.idle && row.done) return t("hasLeft");
  return row.done && race.state !== "finished" ? t("done") : "";
}

/** Before anyone has a rank: me, then the people by name, then the bots. @param {RaceRow[]} rows */
function inWaitingOrder(rows) {
  const { compare } = new Intl.Collator(document.documentElement.lang, { numeric: true });
  return rows.toSorted(
    (a, b) => +b.mine - +a.mine || +!b.bot - +!a.bot || compare(nameOf(a), nameOf(b)),
  );
}

/** @param {RaceRow} row @param {boolean} pressable */
function buildCard(row, pressable) {
  const face = html`
    <span class="stage" data-part="small"></span>
    <span class="who"><span class="number" data-part="rank"></span> <b data-part="name"></b></span>
    <span class="points"><span class="number" data-part="points"></span><small data-part="note"></small></span>`;
  return build(html`
    <li data-entrant="${row.entrant}" class="${row.mine && "mine"}">
      ${pressable ? html`<button type="button" class="entrant" ${runs(["pick", row.entrant])}>${face}</button>` : html`<div class="entrant">${face}</div>`}
      <button type="button" class="quiet" ${runs(["remove", row.entrant])}>${icon("close")}</button>
    </li>`);
}

export class Standings {
  /** @type {Map<string, {node: HTMLElement, board?: Board, drawn?: string}>} */
  #cards = new Map();
  #list;
  #pressable;

  /** @param {HTMLElement} list @param {boolean} pressable */
  constructor(list, pressable) {
    this.#list = list;
    this.#pressable = pressable;
  }

  /** @param {Race} race @param {RaceRow[]} rows @param {{large?: string, removable?: boolean, plain?: boolean}} [looks] */
  render(race, rows, { large, removable, plain } = {}) {
    for (const [entrant, { node }] of this.#cards) {
      if (!rows.some((row) => row.entrant === entrant) && this.#cards.delete(entrant))
        node.remove();
    }
    const focused = document.activeElement;
    const started = race.state !== "waiting" || rows.some((row) => row.ply > 0);
    const hasBoards = started && !plain;
    const across = COLUMNS[rows.length] ?? 4;
    this.#list.classList.toggle(
      "few",
      rows.length > 0 && rows.length <= FEW && hasBoards && rows.every((row) => row.cells),
    );
    this.#list.style.setProperty("--columns", String(across));
    this.#list.style.setProperty("--rows", String(Math.ceil(rows.length / across)));
    (started ? rows : inWaitingOrder(rows)).forEach((row, i) => {
      const label = labelOf(row, rows);
      const card = this.#cards.get(row.entrant) ?? { node: buildCard(row, this.#pressable) };
      const { node } = card;
      this.#cards.set(row.entrant, card);
      if (this.#list.children[i] !== node)
        this.#list.insertBefore(node, this.#list.children[i] ?? null);
      // With a hundred entrants, most cards are the same from one message to the next.
      const drawn = JSON.stringify([
        row,
        label,
        race.state,
        started,
        hasBoards,
        removable,
        large === row.entrant,
      ]);
      if (card.drawn === drawn) return;
      card.drawn = drawn;
      if (row.cells) card.board ??= new Board(part(node, "small"), race.size);
      if (row.cells) card.board?.show(row.cells);
      const isMe = row.mine && this.#pressable;
      fill(node, {
        rank: started ? String(row.rank) : "",
        name: isMe ? (row.name ? t("me", label) : t("justMe")) : label,
        points: started ? number(row.score) : "",
        note: noteOf(race, row),
      });
      const remove = button(node, "remove");
      remove.ariaLabel = remove.title = t("removeOne", label);
      reveal(node, {
        small: row.cells && hasBoards,
        remove: removable && !row.mine && !row.challenger,
      });
      if (this.#pressable) find(node, ".entrant").ariaPressed = String(large === row.entrant);
    });
    // A card that changes its place loses the focus.
    if (focused instanceof HTMLElement && focused !== document.activeElement)
      focused.focus({ preventScroll: true });
  }
}
