// A screenshot comes in by paste, drop or pick, and Set up shows its board.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, expectBoard, part, test } from "./support.js";

const CELLS = "9630752143002001";

/** The whole screen of an exported web page, in the original's colours. `blots` are cells whose left half is hidden. */
async function screenshotOf(stranger, server, folder, blots = []) {
  const { id } = await server.api("games", { start: CELLS });
  const page = await fetch(`${server.url}/api/games/${id}/replay.html?theme=original`);
  writeFileSync(join(folder, "game.html"), await page.text());
  await stranger.goto(`file://${join(folder, "game.html")}`);
  await expectBoard(stranger, CELLS);
  await stranger.evaluate(async (blots) => {
    await document.fonts.ready;
    for (const cell of blots) {
      const { x, y, width, height } = document
        .querySelectorAll("[role=gridcell]")
        [cell].getBoundingClientRect();
      const blot = document.body.appendChild(document.createElement("div"));
      blot.style.cssText = `position: fixed; z-index: 9; background: #25c; left: ${x + width * 0.1}px; top: ${y + height * 0.2}px; width: ${width * 0.4}px; height: ${height * 0.6}px`;
    }
  }, blots);
  return stranger.screenshot({ animations: "disabled" });
}

const drop = (page, buffer) =>
  page.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], "shot"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [...buffer],
  );

test("a pasted screenshot of the exported page gets its board and the coach's advice", async ({
  page,
  server,
  visit,
  stranger,
  folder,
}) => {
  const picture = await screenshotOf(stranger, server, folder);
  const requests = [];
  page.context().on("request", (request) => requests.push(request));
  await visit("library");
  await expect(part(page, "count")).toHaveText("1–1 of 1");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(
    (bytes) => {
      const file = new Blob([Uint8Array.from(bytes)], { type: "image/png" });
      return navigator.clipboard.write([new ClipboardItem({ "image/png": file })]);
    },
    [...picture],
  );
  await page.keyboard.press("Control+v");
  await expectBoard(page, CELLS);
  await expect(page.getByRole("img", { name: "The board in your screenshot" })).toBeVisible();
  await expect(page.locator(".chances [data-verdict=best]")).toBeVisible();
  await expect(page).toHaveURL(new RegExp(`#/board\\?cells=${CELLS}&size=4x4&rules=classic$`));
  // The picture has not left the device.
  expect(requests.filter((request) => request.postDataBuffer()?.includes("PNG"))).toEqual([]);
});

test("each doubtful cell takes one press, and the coach waits for the last", async ({
  page,
  server,
  visit,
  stranger,
  folder,
}) => {
  const buffer = await screenshotOf(stranger, server, folder, [1, 5]);
  await visit("board");
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Screenshot…").click();
  await (await chooser).setFiles({ name: "shot.png", mimeType: "image/png", buffer });
  await expect(part(page, "seen")).toContainText("2 cells are hard to read.");
  await expect(page.getByRole("gridcell", { name: /unsure/ })).toHaveCount(2);
  await button(page, "64").click();
  await expect(part(page, "trouble")).toContainText("once the marked cells are checked");

  // A reload loses the picture, and not the doubt.
  await expect(page).toHaveURL(/&unsure=5$/);
  await page.reload();
  await expect(part(page, "seen")).toContainText("1 cell is hard to read.");
  await button(page, "32").click();
  await expectBoard(page, CELLS);
  await expect(page.locator(".chances [data-verdict=best]")).toBeVisible();

  await drop(page, buffer);
  await button(page, "Looks right").click();
  await expect(page.getByRole("gridcell", { name: /unsure/ })).toHaveCount(0);
  await button(page, "Undo").click();
  await expect(page.getByRole("gridcell", { name: /unsure/ })).toHaveCount(2);
});

test("a picture with no board, or half a picture, is refused where I am", async ({
  page,
  visit,
}) => {
  await visit("library");
  await expect(part(page, "count")).toHaveText("No games here yet.");
  const picture = await page.screenshot();
  for (const [file, why] of [
    [picture, "No 2048 board was found in the picture."],
    [picture.subarray(0, picture.length / 2), "The picture is damaged or cut short."],
  ]) {
    await drop(page, file);
    await expect(page.getByRole("dialog")).toContainText(why);
    await button(page, "Close").click();
  }
  await expect(page).toHaveURL(/#\/library$/);
});
