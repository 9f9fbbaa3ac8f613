// How I have done over time, with one rule set and size. The address says which.

import { Actions, inBackground } from "../actions.js";
import { get } from "../api.js";
import { field, sleep } from "../dom.js";
import { rename } from "../router.js";
import { recall, remember } from "../storage.js";
import { buildProgress, render } from "./view.js";

/** The pause between the requests that work through a large library's splits. */
const PAUSE_MS = 300;

/** @param {string} kind As a query, or empty for the commonest. @param {boolean} imported @param {AbortSignal} signal @returns {Promise<Api.PlayerProgress>} */
const fetchProgress = (kind, imported, signal) =>
  get(`progress?imported=${imported}&${kind}`, signal);

/** @param {Visit} visit */
export async function open({ signal, show, query }) {
  const asked = [...query].filter(([name]) => name === "rules" || name === "size");
  const wanted = {
    kind: `${new URLSearchParams(asked)}`,
    imported: Boolean(recall("countImported")),
  };
  let shown = { ...wanted };
  let progress = await fetchProgress(wanted.kind, wanted.imported, signal);
  const root = buildProgress();
  const [kinds, imported] = [field(root, "kind"), field(root, "imported")];

  const timeTheRest = inBackground(signal, async (signal) => {
    for (let before = Infinity; progress.untimed > 0 && progress.untimed < before; ) {
      const of = shown;
      before = progress.untimed;
      await sleep(PAUSE_MS);
      const more = await fetchProgress(of.kind, of.imported, signal);
      if (of !== shown) return;
      progress = more;
      render(root, progress);
    }
  });

  const actions = new Actions(root, signal, {
    async change(signal) {
      // The choices may change again while their figures are on the way.
      while (shown.kind !== wanted.kind || shown.imported !== wanted.imported) {
        const next = { ...wanted };
        progress = await fetchProgress(next.kind, next.imported, signal);
        shown = next;
        render(root, progress);
        if (shown.kind) rename(`progress?${shown.kind}`);
        timeTheRest();
      }
    },
  });
  kinds.onchange = () => {
    wanted.kind = kinds.value;
    actions.run("change");
  };
  imported.onchange = () => {
    wanted.imported = imported.checked;
    remember("countImported", imported.checked ? "on" : "");
    actions.run("change");
  };
  imported.checked = wanted.imported;
  render(root, progress);
  show(root, { tab: "library", actions });
  timeTheRest();
}
