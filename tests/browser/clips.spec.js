// The clip's dialog, copying pictures, and the formats that a game cannot have.

import { execFileSync } from "node:child_process";
import { button, choose, expect, part, test } from "./support.js";

function probe(file) {
  const args = ["-v", "error", "-show_streams", "-of", "json", file];
  return JSON.parse(execFileSync("ffprobe", args, { encoding: "utf8" })).streams[0];
}

test("a clip is picked on the timeline, previewed, cancelled, and saved as it was planned", async ({
  page,
  server,
  visit,
}) => {
  const { id } = await server.importLong(1000);
  await visit(`g/${id}/100`);
  await choose(page, "Clip");
  const plan = part(page, "plan");
  await expect(plan).toHaveText(/^Moves 60 to 100 · 0:10 · about \d+\sKB$/);
  await expect(page.getByRole("dialog")).toHaveCount(1);
  await expect(part(page, "counter")).toHaveText(/^[789]\d \/ 1,000$/);

  await button(page, "Whole game in 30 s").click();
  await expect(plan).toHaveText(
    /^Moves 0 to 1,000 · 0:30 · about [\d.]+\sMB · shows one move in 4$/,
  );
  await page.getByRole("dialog").getByLabel("Speed").selectOption("1");
  await expect(plan).toContainText("at most 600 seconds");
  await expect(button(page, "Save")).toBeDisabled();
  await page.getByRole("dialog").getByLabel("Speed").selectOption("2");
  await button(page, "Save").click();
  await expect.poll(() => page.locator("dialog progress").getAttribute("value")).toMatch(/^0\./);
  const cancelled = page.waitForEvent("requestfailed", (it) => it.url().includes("replay.mp4"));
  await button(page, "Cancel").click();
  await cancelled;

  await choose(page, "Clip");
  await button(page, "Biggest merge").click();
  const { ply } = (await server.api(`games/${id}/timeline`)).splits.at(-1);
  await expect(page.getByRole("slider", { name: "To move" })).toHaveValue(String(ply));
  await page.getByRole("slider", { name: "From move" }).fill(String(ply - 4));
  await page.keyboard.press("ArrowLeft");
  await page.getByLabel("Shape").selectOption("upright");
  await page.getByRole("checkbox", { name: "Name" }).check();
  await page.getByLabel("The name in the clip").fill("小明 <b>");
  await expect(part(page, "player")).toHaveText("小明 <b>");
  await expect(plan).toContainText(`Moves ${ply - 5} to ${ply} · 0:03`);
  const download = page.waitForEvent("download");
  await button(page, "Save").click();
  expect((await download).suggestedFilename()).toMatch(/^tilefold-\d+-\w+\.mp4$/);
  const stream = probe(await (await download).path());
  expect(stream).toMatchObject({ width: 720, height: 1280, nb_frames: "90" });
});

test("the position and a summary copy as pictures, and are saved where there is no clipboard", async ({
  page,
  context,
  play,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await play();
  await page.keyboard.press("p");
  await choose(page, "Export");
  for (const [name, size] of [
    ["Copy the position", [740, 800]],
    ["Copy a summary", [1200, 630]],
  ]) {
    await button(page, name).click();
    await expect(part(page, "copied")).toHaveText("The picture is on the clipboard.");
    const copied = await page.evaluate(async () => {
      const [item] = await navigator.clipboard.read();
      const { width, height } = await createImageBitmap(await item.getType("image/png"));
      return [width, height];
    });
    expect(copied).toEqual(size);
  }
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  const download = page.waitForEvent("download");
  await button(page, "Copy a summary").click();
  expect(probe(await (await download).path())).toMatchObject({ codec_name: "png", width: 1200 });
  await expect(part(page, "copied")).toContainText("saved as a file");
});

test("each format that would be refused is greyed out, with the reason", async ({
  page,
  server,
  visit,
}) => {
  for (const [game, format, reason] of [
    [await server.api("games", { rules: "double" }), "vrs", "cannot hold the Double rules"],
    [await server.api("games", { start: "5500000000000000" }), "vrs", "with a usual start"],
    [await server.importLong(250_004), "html", "at most 250,000 moves"],
  ]) {
    await page.goto("about:blank");
    await visit(`g/${game.id}/0`);
    await choose(page, "Export");
    await expect(part(page, format)).toContainText(reason);
    await expect(page.locator("dialog [type=radio]:disabled")).toHaveValue(format);
    await button(page, "Cancel").click();
  }

  const exports = await server.api(`games/${page.url().split("/").at(-2)}/exports`);
  const refused = { mp4: { code: "cannot_export", reason: "no_ffmpeg" } };
  await page.route("**/exports", (route) => route.fulfill({ json: { ...exports, refused } }));
  await choose(page, "Clip");
  await expect(page.getByRole("dialog", { name: "Make a clip" })).toContainText("program ffmpeg");
  await expect(page.getByRole("option", { name: "Video (needs ffmpeg)" })).toHaveAttribute(
    "disabled",
  );
  await expect(page.getByRole("combobox", { name: "Format" })).toHaveValue("gif");
});
