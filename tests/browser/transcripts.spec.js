// The page's rules of rejoining, held to the transcripts that the Rust client is held to.
// tests/e2e/transcripts.rs says what a step means.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Rejoiner } from "../../ui/core/live/rejoiner.js";
import { expect, ROOT, test } from "./support.js";

const FOLDER = join(ROOT, "tests/transcripts");

for (const name of readdirSync(FOLDER)) {
  test(`the page does what ${name} says`, () => {
    const { plays, steps } = JSON.parse(readFileSync(join(FOLDER, name), "utf8"));
    const client = new Rejoiner(plays);
    for (const [i, step] of steps.entries()) {
      const check = (value) => expect(value, `step ${i + 1}`);
      if (step.joins) {
        const joined = client.connect();
        check({ plays: Boolean(joined), resume: false, ...joined }).toEqual({
          resume: false,
          ...step.joins,
        });
      } else if (step.hear) check(client.hear(step.hear)).toBe(step.next ?? "stay");
      else if (step.press) check(client.push(step.press)).toBe(step.taken);
      else check(step.lose).toBe(true);
      check(client.toSend()).toEqual(step.sends ?? []);
      if ("unsaved" in step) check(client.unsaved).toHaveLength(step.unsaved);
    }
  });
}
