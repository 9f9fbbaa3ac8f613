// The part of Settings that fetches the coach before it is needed with no connection.

import { Refused } from "../core/api.js";
import { desktop } from "../core/desktop.js";
import { part } from "../core/dom.js";
import { addWords } from "../core/load.js";
import { draw, html, runs } from "../core/markup.js";
import { t } from "../core/words.js";
import { fetching, isCoachKept, keepCoach, WEIGHTS_BYTES } from "../device/heavy.js";

addWords("devices");

/** With the code that goes with the weights. */
const MEGABYTES = Math.ceil(WEIGHTS_BYTES / 1e6);

/** @typedef {"unknown" | "absent" | "fetching" | "kept" | "notKept"} State */

/** @param {State} state @param {number} share */
function markup(state, share) {
  if (state === "absent")
    return html`<button type="button" ${runs("fetchCoach")}>${t("fetchCoach", MEGABYTES)}</button>`;
  if (state === "fetching")
    return html`<small>${t("fetchingCoach")}</small><progress value="${share}" aria-label="${t("fetchingCoach")}"></progress>`;
  return (
    state !== "unknown" &&
    html`<small>${t(state === "kept" ? "coachKept" : "coachNotKept")}</small>`
  );
}

/** Fills the part `coach`, whose button runs the action `fetchCoach`. @param {HTMLElement} form @param {AbortSignal} signal */
export function coachControl(form, signal) {
  /** @type {State} */
  let state = "unknown";
  let share = 0;
  const show = (next = state) => {
    state = next;
    draw(part(form, "coach"), markup(state, share));
  };
  const advance = (/** @type {Event} */ event) => {
    const { loaded, total } = /** @type {ProgressEvent} */ (event);
    share = loaded / total;
    form.querySelector("[data-part=coach] progress")?.setAttribute("value", String(share));
  };
  fetching.addEventListener("progress", advance, { signal });
  // The app's window always has its server.
  if (!desktop) isCoachKept().then((isKept) => show(isKept ? "kept" : "absent"));
  return {
    show,
    /** It goes on if Settings is closed. */
    async fetch() {
      show("fetching");
      try {
        await keepCoach();
      } catch (error) {
        show("absent");
        throw error instanceof Refused ? new Refused({ code: "unreachable" }) : error;
      }
      show((await isCoachKept()) ? "kept" : "notKept");
    },
  };
}
