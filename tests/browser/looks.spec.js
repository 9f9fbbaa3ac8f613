// Every screen: accessible, in both themes and languages, fitting its window, and small.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, part, press, ROOT, savedMoves, test } from "./support.js";

for (const [colorScheme, locale, width] of [
  ["light", "en", 1000],
  ["dark", "zh-CN", 360],
]) {
  test.describe(`${colorScheme}, ${locale}`, () => {
    test.use({ colorScheme, locale, viewport: { width, height: 680 }, reducedMotion: "reduce" });

    test("axe finds nothing on any screen", async ({ page, server, visit, play }) => {
      test.slow();
      const audit = async (ready) => {
        await page.locator(ready).first().waitFor();
        const { violations } = await new AxeBuilder({ page }).analyze();
        expect(
          violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]),
          ready,
        ).toEqual([]);
      };
      const dialog = async (action) => {
        await page.locator(`[data-do=${action}]`).first().click();
        await audit("dialog[open]");
        await page.keyboard.press("Escape");
      };
      for (const _ of [1, 2]) {
        await play({});
        await press(page, "LURDLURD");
        await expect(part(page, "moves")).toHaveText(/[4-8]/);
      }
      await audit(".tip");
      for (const action of ["choose", "share", "settings", "help"]) await dialog(action);
      await play({ size: "5x5", start: "aa123456789cdefghi0000000" });
      await press(page, "t");
      await audit(".notice");
      await play({ start: "aa00000000000000" });
      await press(page, "L");
      await audit("[data-kind=won]");
      await play({ size: "2x2", start: "1221" });
      await audit("[data-kind=over]");

      const bot = await server.api("bots", { pace: 1 });
      await visit(`g/${(await server.importLong(400)).id}/200`);
      await page.locator("[data-do=analyse]").click();
      await audit("[data-part=accuracy]");
      await dialog("export");
      await visit(`g/${bot.id}`);
      await audit("[data-do=live][aria-pressed=true]");
      await visit("watch");
      await audit(".lobby .board");
      await visit("library");
      await audit(".history");
      await dialog("delete");
      await visit("g/nothing");
      await audit(".message");
    });
  });
}

test("play never scrolls, from a small phone either way up to a large window", async ({
  page,
  play,
}) => {
  for (const game of [
    { size: "2x2", start: "1221", start_score: 3_932_100 },
    { size: "8x2" },
    { size: "2x8" },
  ]) {
    await play(game);
    for (const [width, height] of [
      [320, 480],
      [320, 568],
      [568, 320],
      [480, 320],
      [768, 1024],
      [700, 700],
      [2560, 1440],
    ]) {
      await page.setViewportSize({ width, height });
      const outside = await page
        .locator(".board, .score, .game button, .facts, .top > *")
        .evaluateAll((nodes) =>
          nodes
            .filter((node) => {
              const box = node.getBoundingClientRect();
              return (
                box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight
              );
            })
            .map((node) => node.outerHTML.slice(0, 60)),
        );
      const overflow = await page
        .locator("main")
        .evaluate(
          (main) => main.scrollHeight - main.clientHeight + main.scrollWidth - main.clientWidth,
        );
      expect({ outside, overflow }, `${game.size} at ${width}x${height}`).toEqual({
        outside: [],
        overflow: 0,
      });
    }
  }
});

test("language and theme can be switched by keyboard alone, and are remembered", async ({
  page,
  server,
  play,
}) => {
  await play({ size: "2x2", seed: "7" });
  await press(page, "LDUD");
  await savedMoves(page, server, 4);
  await press(page, ["Shift+Tab", "Enter", "Tab", "End", "Tab", "End", "Escape"]);
  await expect(page.locator(".notice")).toHaveText("走投无路，游戏结束返回上一步回放开始新游戏");
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(16, 18, 29)");
});

test("the page is at most 60 KB gzipped, file by file", () => {
  const files = readdirSync(join(ROOT, "ui"), { recursive: true }).filter(
    (name) => /\.(html|css|js|svg|ttf)$/.test(name) && !name.startsWith("offline"),
  );
  const bytes = files.reduce(
    (sum, name) => sum + gzipSync(readFileSync(join(ROOT, "ui", name))).length,
    0,
  );
  console.log(`${files.length} files, ${bytes} bytes gzipped`);
  expect(bytes).toBeGreaterThan(10_000);
  expect(bytes).toBeLessThanOrEqual(60_000);
});
