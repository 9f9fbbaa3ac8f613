// Making a clip: its stretch on the timeline, its looks, and a preview with its length and size.

import { inBackground, toast } from "../core/actions.js";
import { explain, get, isTemporary, Refused } from "../core/api.js";
import { button, field, fill, find, part, reveal, sleep } from "../core/dom.js";
import { html, options, textButton } from "../core/markup.js";
import { recall, remember } from "../core/storage.js";
import { duration, joined, t } from "../core/words.js";
import { frame, labelled, openDialog, tick } from "../parts/dialog.js";
import { Timeline as Handles } from "../parts/timeline.js";
import { Preview, previewMarkup } from "./clip-preview.js";
import { nameOf, receiveClip, requestFile, save } from "./saving.js";

const PICKS = /** @type {const} */ (["merge", "ending", "whole"]);

/** Moves a second. */
const SPEEDS = [1, 2, 3, 5, 8, 10, 15, 20, 30, 100];

/** What each choice of format asks for. @type {Record<string, [Word, Record<string, string>]>} */
const FORMATS = {
  mp4: ["mp4", {}],
  gif: ["gif", { slide: "true", width: "480" }],
  largeGif: ["gif", { slide: "true", width: "720" }],
};

/** At first the timeline shows at most this many times the length of the clip's stretch. */
const ROOM = 10;

/** A clip that starts with the coach's word shows this many moves, unless more are chosen. */
const COACHED_MOVES = 12;

/** The clip's plan is asked for once the handles and the name have rested this long. */
const SETTLE_MS = 250;

/** @typedef {{from: number, to: number, plan?: Api.ClipPlan, refusal?: unknown, making?: number}} ClipState */

/** @param {Api.Exports} exports @param {string} name @param {Coaching} [coaching] */
function markup(exports, name, coaching) {
  const [format = "mp4", shape, named] = recall("clip").split(" ").filter(Boolean);
  const lacking = exports.refused.mp4;
  const select = (/** @type {string} */ name, /** @type {Markup[]} */ entries) =>
    html`<select name="${name}">${entries}</select>`;
  const formats = [
    html`<option value="mp4" ${lacking && "disabled"}>${t(lacking ? "clip_noMp4" : "clip_mp4")}</option>`,
    ...options(
      [
        ["gif", t("clip_gif")],
        ["largeGif", t("clip_largeGif")],
      ],
      lacking && format === "mp4" ? "gif" : format,
    ),
  ];
  const shapes = options(
    [
      ["square", t("square")],
      ["upright", t("upright")],
    ],
    shape,
  );
  const speeds = [
    ...options([["", t("autoSpeed")]]),
    ...options(SPEEDS.map((speed) => [speed, t("movesPerSecond", speed)])),
  ];
  return html`
    <div class="clip">
      ${previewMarkup()}
      <fieldset class="stack stretch" name="stretch">
        <div class="picks" role="group" aria-label="${t("picks")}">
          ${PICKS.filter((pick) => exports[pick]).map((pick) => textButton(pick, `pick_${pick}`))}
        </div>
        <div data-part="handles"></div>
        ${coaching && tick("coached", "startCoached", false)}
      </fieldset>
      <fieldset class="looks" name="looks">
        ${labelled("format", select("format", formats))}
        ${labelled("shape", select("shape", shapes))}
        ${labelled("clipSpeed", select("speed", speeds))}
        <div class="field">
          ${tick("named", "showName", named)}
          <input name="name" value="${name}" maxlength="40" aria-label="${t("nameInClip")}">
        </div>
      </fieldset>
    </div>
    ${lacking && html`<small>${explain(new Refused(lacking))}</small>`}
    <p role="status" data-part="plan"></p>
    <div class="line" data-part="working">
      <progress class="grow" aria-label="${t("makingClip")}"></progress>
    </div>`;
}

/** @param {number} bytes */
const sizeOf = (bytes) =>
  bytes < 1e6
    ? t("aboutKb", Number((bytes / 1e3).toPrecision(1)))
    : t("aboutMb", Number((bytes / 1e6).toPrecision(2)));

/** @param {ClipState} state */
function planOf({ from, to, plan, refusal }) {
  if (refusal) return explain(refusal);
  return joined(
    t("clipMoves", from, to),
    plan && duration(Math.round(plan.seconds) * 1000),
    plan && sizeOf(plan.bytes),
    plan && plan.stride > 1 && t("clipThinned", plan.stride),
    plan?.whole_name === false && t("nameLacksFont"),
  );
}

/**
 * @param {AbortSignal} opening @param {string} id
 * @param {number} ply The position that is shown. Unless there is a `range`, the clip leads up to it.
 * @param {number[]} [range]
 * @param {Coaching} [coaching] Of that position. The clip can start with it.
 */
export async function open(opening, id, ply, range, coaching) {
  /** @type {[Game, Api.Exports, Timeline]} */
  const [game, exports, timeline] = await Promise.all([
    get(`games/${id}`, opening),
    get(`games/${id}/exports`, opening),
    get(`games/${id}/timeline`, opening),
  ]);
  const moves = exports.ending.to - exports.ending.from;
  const [from, to] = range ?? [Math.max(0, ply - moves), Math.max(ply, moves)];
  /** @type {ClipState} */
  const state = { from: Math.min(from, game.ply), to: Math.min(to, game.ply) };

  const choose = (/** @type {Api.Stretch} */ { from, to }) => {
    field(dialog, "speed").value = "";
    change({ from, to });
    zoomToFit();
  };
  const body = markup(
    exports,
    game.name || (game.mine ? recall("clipName") || recall("name") : ""),
    coaching,
  );
  const { dialog, signal } = openDialog(frame(t("makeClip"), body, "save"), {
    merge: () => exports.merge && choose(exports.merge),
    ending: () => choose(exports.ending),
    whole: () => choose(exports.whole),
    preview: () => preview.toggle(),
    submit: make,
  });
  dialog.classList.add("wide");
  const preview = new Preview(dialog, game, signal);
  const handles = new Handles(part(dialog, "handles"), signal, {
    game: id,
    rangeLabels: [t("fromMove"), t("toMove")],
    onRange(from, to, moved) {
      preview.stand(moved);
      change({ from, to });
    },
  });

  /** In a long game, the handles of a short stretch would lie on each other. */
  function zoomToFit() {
    const widest = ROOM * Math.max(state.to - state.from, moves, 10);
    while (handles.isZoomed) handles.zoom(-1);
    while (handles.stretch[1] - handles.stretch[0] > widest) handles.zoom(1);
  }

  /** The clip's extension, and its query. */
  function order() {
    const value = (/** @type {string} */ name) => field(dialog, name).value;
    const [extension, own] = FORMATS[value("format")];
    /** @type {Record<string, string>} */
    const query = { ...own, from: String(state.from), to: String(state.to) };
    if (value("speed")) query.speed = value("speed");
    if (value("shape") === "upright") query.upright = "true";
    if (field(dialog, "named").checked) query.name = value("name");
    if (coaching && field(dialog, "coached").checked) Object.assign(query, coaching);
    return { extension, query };
  }

  function render() {
    const [{ from, to, refusal, making }, { query }] = [state, order()];
    handles.show({ ...timeline, length: game.ply, range: [from, to] });
    for (const pick of PICKS.filter((pick) => exports[pick])) {
      const chosen = exports[pick]?.from === from && exports[pick]?.to === to && !query.speed;
      button(dialog, pick).ariaPressed = String(chosen);
    }
    part(dialog, "picture").classList.toggle("upright", "upright" in query);
    preview.coach("arrow" in query ? coaching : undefined, ply);
    field(dialog, "name").disabled = !("name" in query);
    fill(dialog, { player: query.name ?? "", plan: planOf(state) });
    part(dialog, "plan").classList.toggle("error", Boolean(refusal));
    find(dialog, "[type=submit]").toggleAttribute("disabled", Boolean(refusal));
    for (const name of ["stretch", "looks"]) field(dialog, name).inert = making !== undefined;
    reveal(dialog, { working: making !== undefined });
    find(dialog, "progress").setAttribute("value", String(making ?? 0));
  }

  const replan = inBackground(signal, async (own) => {
    await sleep(SETTLE_MS);
    const { extension, query } = order();
    try {
      /** @type {Api.ClipPlan} */
      const plan = await get(`games/${id}/plan.${extension}?${new URLSearchParams(query)}`, own);
      Object.assign(state, { plan, refusal: undefined });
      preview.play({ ...plan, from: state.from, to: state.to });
    } catch (refusal) {
      if (own.aborted) return;
      state.refusal = refusal;
      if (isTemporary(refusal)) throw refusal;
    } finally {
      render();
    }
  });

  /** @param {Partial<ClipState>} [changes] */
  function change(changes) {
    Object.assign(state, { plan: undefined, refusal: undefined }, changes);
    // The arrow and the sentence are true of one position only.
    if (coaching && state.from !== ply) field(dialog, "coached").checked = false;
    render();
    replan();
  }

  /** @param {AbortSignal} signal */
  async function make(signal) {
    const { extension, query } = order();
    const progress = (/** @type {number | undefined} */ share) => {
      state.making = share;
      render();
    };
    progress(0);
    part(dialog, "working").scrollIntoView({ block: "nearest" });
    try {
      const path = `games/${id}/replay.${extension}`;
      const response = await requestFile(path, { ...query, progress: "true" }, signal);
      const file = await receiveClip(response, progress);
      if (!(await save(file, extension, nameOf(response)))) return false;
      toast(t("clipSaved"));
    } finally {
      progress(undefined);
    }
  }

  field(dialog, "looks").oninput = () => {
    const [format, shape, named] = ["format", "shape", "named"].map((name) => field(dialog, name));
    const looks = [format.value, shape.value, named.checked ? "named" : ""];
    remember("clip", looks.join(" "), { quietly: true });
    if (game.mine && !game.name)
      remember("clipName", field(dialog, "name").value, { quietly: true });
    change();
  };
  if (coaching)
    field(dialog, "coached").oninput = () => {
      const { checked } = field(dialog, "coached");
      if (checked) preview.stand(ply);
      change(checked ? { from: ply, to: Math.min(ply + COACHED_MOVES, game.ply) } : {});
    };
  preview.stand(state.from);
  change();
  zoomToFit();
}
