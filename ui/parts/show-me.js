// Show me: plays the line that goes wrong after a move, and then the line after the better move.

import { send } from "../core/api.js";
import { button, child, fill, part, sleep } from "../core/dom.js";
import { addStyle } from "../core/load.js";
import { html, iconButton, runs } from "../core/markup.js";
import { t } from "../core/words.js";
import { Board } from "./board.js";
import { frame, openDialog } from "./dialog.js";
import { sentences } from "./sentences.js";

addStyle("parts/show-me.css");

const MOVE_MS = 750;

/** The pause on a line's first board, on the tile that does the harm, and on its last board. */
const LOOK_MS = 1600;

const LINES = /** @type {const} */ (["wrong", "better"]);

/** @typedef {(typeof LINES)[number]} LineName */
/** @typedef {Api.ShownLine} ShownLine */

/** Where the tile that does the harm is after so many moves, once it has come. @param {ShownLine} line @param {number} at */
function killerAt({ killer, moves }, at) {
  if (!killer || at <= killer.index) return undefined;
  let { cell } = killer;
  for (const { step } of moves.slice(killer.index + 1, at)) {
    cell = step.paths.find(([from]) => from === cell)?.[1] ?? cell;
    if (step.merges.includes(cell)) return undefined;
  }
  return cell;
}

/** @param {ShownLine} line @param {number} at */
function story({ moves, killer, end }, at) {
  if (at === 0) return t("lineStarts", t(moves[0].step.dir));
  return sentences(
    t("lineMove", at, moves.length, t(moves[at - 1].step.dir)),
    killer?.index === at - 1 && t("lineKiller", `${killer.tile}`),
    at === moves.length && t(`lineEnd_${end}`),
  );
}

/** @param {import("./reasons.js").Slip} slip @param {AbortSignal} opening */
export async function open({ cells, size, rules, dir, best, reason }, opening) {
  /** @type {Api.ShownLines} */
  const lines = await send("POST", "advice/lines", { cells, size, rules, dir, best }, opening);
  const state = { name: /** @type {LineName} */ ("wrong"), at: 0 };
  const tab = (/** @type {LineName} */ name) =>
    html`<button type="button" ${runs(["line", name])}>${t(`line_${name}`, t(name === "wrong" ? dir : best))}</button>`;
  const body = html`
    <div class="showing">
      <div class="stage" data-part="stage"></div>
      <p class="why">${reason}</p>
      <div class="line">${LINES.map(tab)}</div>
      <div class="line steps">
        ${iconButton(["step", -1], "lineBack", "L")}<p role="status" data-part="story"></p>${iconButton(["step", 1], "lineOn", "R")}
      </div>
      <small>${t("linesAbout")}</small>
    </div>`;
  const { dialog, actions, signal } = openDialog(frame(t("showMe"), body), {
    line: (_, /** @type {LineName} */ name) => void play([name]),
    step(_, by) {
      playing.abort();
      show(state.name, state.at + Number(by));
    },
  });
  dialog.classList.add("with-lines");
  dialog.addEventListener("keydown", ({ key }) => {
    const by = { ArrowLeft: "-1", ArrowRight: "1" }[key];
    if (by) actions.run("step", by);
  });
  const board = new Board(part(dialog, "stage"), size, t("board"));
  let playing = child(signal);

  /** @param {LineName} name @param {number} at How many moves of that line are made. */
  function show(name, at) {
    const line = lines[name];
    if (at < 0 || at > line.moves.length) return;
    const by = name === state.name ? at - state.at : 0;
    const step = Math.abs(by) === 1 ? line.moves[Math.min(at, state.at)].step : undefined;
    Object.assign(state, { name, at });
    board.show(line.moves[at - 1]?.cells ?? cells, step, by < 0);
    board.point(at === 0 ? line.moves[0].step.dir : undefined);
    board.mark(killerAt(line, at));
    fill(dialog, { story: story(line, at) });
    part(dialog, "stage").dataset.line = name;
    for (const other of LINES) button(dialog, "line", other).ariaPressed = String(other === name);
    button(dialog, "step", -1).ariaDisabled = String(at === 0);
    button(dialog, "step", 1).ariaDisabled = String(at === line.moves.length);
  }

  /** @param {readonly LineName[]} names */
  async function play(names) {
    playing.abort();
    playing = child(signal);
    const own = playing.signal;
    for (const name of names) {
      const { moves, killer } = lines[name];
      for (let at = 0; at <= moves.length && !own.aborted; at++) {
        show(name, at);
        const lingers = at === 0 || at === moves.length || killer?.index === at - 1;
        await sleep(lingers ? LOOK_MS : MOVE_MS);
      }
    }
  }

  button(dialog, "line", "wrong").focus({ preventScroll: true });
  play(LINES);
}
