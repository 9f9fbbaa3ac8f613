// How I have done over time, with one rule set and size. The address says which.

import { inBackground } from "../../core/actions.js";
import { get } from "../../core/api.js";
import { field, sleep } from "../../core/dom.js";
import { rename } from "../../core/router.js";
import { Screen } from "../../core/screen.js";
import { recall, remember } from "../../core/storage.js";
import { buildProgress, render } from "./view.js";

/** The pause between the requests that work through a large library's splits. */
const PAUSE_MS = 300;

/** @typedef {import("./view.js").ProgressState} ProgressState */
/** @typedef {ProgressState["shown"]} Choice */

/** @param {Choice} choice @param {AbortSignal} signal @returns {Promise<Api.PlayerProgress>} */
const fetchProgress = ({ kind, imported }, signal) =>
  get(`progress?imported=${imported}&${kind}`, signal);

/** @param {Visit} visit */
export async function open(visit) {
  const asked = [...visit.query].filter(([name]) => name === "rules" || name === "size");
  const shown = {
    kind: `${new URLSearchParams(asked)}`,
    imported: Boolean(recall("countImported")),
  };
  new ProgressScreen(visit, {
    shown,
    wanted: shown,
    progress: await fetchProgress(shown, visit.signal),
  });
}

/** @extends {Screen<ReturnType<typeof buildProgress>, ProgressState>} */
class ProgressScreen extends Screen {
  /** @param {Visit} visit @param {ProgressState} state */
  constructor(visit, state) {
    super(visit, buildProgress(), state, render);
    this.timeTheRest = inBackground(this.signal, (own) => this.#fetchUntilTimed(own));
    this.show({ tab: "library" }, { change: (signal) => this.#fetchWanted(signal) });
    const [kind, imported] = [field(this.root, "kind"), field(this.root, "imported")];
    kind.onchange = () => this.#choose({ kind: kind.value });
    imported.onchange = () => {
      remember("countImported", imported.checked ? "on" : "");
      this.#choose({ imported: imported.checked });
    };
    this.timeTheRest();
  }

  /** @param {Partial<Choice>} changes */
  #choose(changes) {
    this.state.wanted = { ...this.state.wanted, ...changes };
    this.run("change");
  }

  /** @param {AbortSignal} signal */
  async #fetchWanted(signal) {
    // The player may choose again while figures are on the way.
    while (this.state.shown !== this.state.wanted) {
      const { wanted } = this.state;
      this.update({ progress: await fetchProgress(wanted, signal), shown: wanted });
      if (wanted.kind) rename(`progress?${wanted.kind}`);
      this.timeTheRest();
    }
  }

  /** Each request makes the server read the splits of more games. @param {AbortSignal} signal */
  async #fetchUntilTimed(signal) {
    const { state } = this;
    for (let before = Infinity; state.progress.untimed > 0 && state.progress.untimed < before; ) {
      const { shown } = state;
      before = state.progress.untimed;
      await sleep(PAUSE_MS);
      const progress = await fetchProgress(shown, signal);
      if (shown !== state.shown) return;
      this.update({ progress });
    }
  }
}
