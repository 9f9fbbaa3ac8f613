// What the tests of races share.

import { AxeBuilder } from "@axe-core/playwright";
import { button, expect, part } from "./support.js";

export const phase = (page, name) =>
  expect(page.locator(".racing")).toHaveAttribute("data-phase", name);
export const names = (page) => part(page, "standings").locator("[data-part=name]");
export const raceId = (page) => page.url().match(/#\/r\/(\w+)/)[1];

export async function join(page, url, name) {
  await page.goto(url);
  await page.getByLabel("Your name").fill(name);
  await button(page, "Join").click();
  await expect(part(page, "entry")).toBeHidden();
}

/** Presses a button, and says yes to its question. */
export async function agree(page, name) {
  await button(page, name).click();
  await page.getByRole("dialog").locator("[type=submit]").click();
}

export const keyOfEntrant = (number) => `the-key-of-entrant-${number}`;

/** Enters a race with a key that no page has. */
export const enterAs = (server, race, number, name) =>
  fetch(`${server.url}/api/races/${race}/entries`, {
    method: "POST",
    headers: { authorization: `Bearer ${keyOfEntrant(number)}` },
    body: JSON.stringify({ name }),
  });

export async function audit(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
}
