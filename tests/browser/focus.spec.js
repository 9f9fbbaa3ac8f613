// The keyboard keeps its place when what had the focus goes.

import { button, expect, press, savedMoves, test } from "./support.js";

test("the board has the focus after its control goes, and a new screen's heading after a link", async ({
  page,
  server,
  play,
  player,
}) => {
  const game = await play();
  await press(page, "L");
  await savedMoves(page, server, 1);
  await (await player(game)).play("U");
  await button(page, "Play here").press("Enter");
  await expect(page.getByRole("grid")).toBeFocused();
  await page.evaluate(() => void Object.assign(location, { hash: "#/study" }));
  await expect(page.getByRole("heading", { name: "Study", level: 1 })).toBeFocused();
});
