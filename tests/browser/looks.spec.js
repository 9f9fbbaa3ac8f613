// Every screen: accessible, in both themes and languages, and fitting its window.

import { AxeBuilder } from "@axe-core/playwright";
import { expect, part, press, savedMoves, test } from "./support.js";

for (const [colorScheme, locale, width, theme] of [
  ["light", "en", 1000],
  ["dark", "zh-CN", 360],
  ["light", "en", 700, "original"],
]) {
  test.describe(`${theme ?? colorScheme}, ${locale}`, () => {
    test.use({ colorScheme, locale, viewport: { width, height: 680 }, reducedMotion: "reduce" });

    test("axe finds nothing on any screen", async ({ page, server, visit, play }) => {
      test.slow();
      if (theme) await page.addInitScript(() => localStorage.setItem("tilefold.theme", "original"));
      const audit = async (ready) => {
        await page.locator(ready).first().waitFor();
        const axe = new AxeBuilder({ page });
        // The original's tiles are as faint as they were. Each cell also has its number as text.
        const { violations } = await (theme ? axe.exclude(".face") : axe).analyze();
        expect(
          violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]),
          ready,
        ).toEqual([]);
      };
      const dialog = async (action, then) => {
        await page.locator(`[data-do=${action}]`).first().click();
        await then?.();
        await audit("dialog[open]");
        await page.keyboard.press("Escape");
      };
      for (const _ of [1, 2]) {
        await play({});
        await press(page, "LURDLURD");
        await expect(part(page, "moves")).toHaveText(/[4-8]/);
      }
      await audit(".tip");
      await dialog("choose");
      await page.keyboard.press("?");
      await audit("dialog[open]");
      await page.keyboard.press("Escape");
      await dialog("settings", () => page.locator("summary").click());
      await dialog("share", () => page.locator("[name=what]").selectOption("overlay"));
      await page.locator("[data-do=pause]").click();
      await audit(".paused");
      await visit(`p/${(await server.api("me")).channel}/overlay?name&clock&best&splits`);
      await audit(".overlay");
      await visit("watch");
      await audit("[data-part=empty]");
      await play({ size: "5x5", start: "aa123456789cdefghi0000000" });
      await press(page, "t");
      await audit(".notice");
      await play({ start: "aa00000000000000" });
      await press(page, "L");
      await audit("[data-kind=won]");
      await play({ size: "2x2", start: "1221" });
      await audit("[data-kind=over]");

      await visit(`g/${(await server.importLong(400)).id}/200`);
      await page.locator("[data-do=analyse]").click();
      await audit("[data-part=accuracy]");
      await page.locator("[data-do=drawer][data-arg=more]").click();
      await audit("[data-part=more]");
      await page.locator("[data-do=drawer][data-arg=out]").click();
      await dialog("export");
      await visit(`g/${(await server.api("bots", { pace: 1 })).id}`);
      await audit("[data-do=live][aria-pressed=true]");
      await visit("watch");
      await audit(".lobby .board");
      await visit("library");
      await audit(".history");
      await page.locator("[data-do=delete]").first().click();
      await page.locator("[data-do=showFilters]").click();
      await page.locator("[data-do=select]").click();
      await audit("[data-part=deletion]");
      await dialog("import", () => page.locator("[name=text]").fill("2048"));
      await visit("lesson");
      await audit(".lesson");
      await visit("board?cells=9853674242311213");
      await audit(".show-me");
      await visit("progress");
      await audit(".shares");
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
  await press(page, ["Shift+Tab", "Enter"]);
  await expect(page.getByRole("dialog")).toBeVisible();
  await press(page, ["Tab", "End"]);
  await expect(page.getByRole("dialog", { name: "设置" })).toBeVisible();
  await press(page, ["Tab", "End", "Escape"]);
  await expect(page.locator(".notice")).toContainText("无路可走了");
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(16, 18, 29)");
});

test("five-digit scores and the win cut and cover nothing on a small phone, either way up", async ({
  page,
  play,
}) => {
  await play({ rules: "double", start: "aa00000000000000", start_score: 88_888 });
  await press(page, "L");
  await expect(page.locator("[data-kind=won]")).toBeVisible();
  for (const [width, height] of [
    [320, 568],
    [568, 320],
    [667, 375],
  ]) {
    await page.setViewportSize({ width, height });
    const faults = await page
      .locator(".title > *, .score, .notice, .board, .tools, .facts")
      .evaluateAll((nodes) =>
        nodes.flatMap((node, i) => {
          const a = node.getBoundingClientRect();
          const over = nodes.slice(i + 1).filter((other) => {
            const b = other.getBoundingClientRect();
            return (
              a.left + 1 < b.right &&
              b.left + 1 < a.right &&
              a.top + 1 < b.bottom &&
              b.top + 1 < a.bottom
            );
          });
          const cut = node.scrollWidth > node.clientWidth + 1 ? ["its own text"] : [];
          return [...cut, ...over.map((other) => other.className)].map(
            (what) => `${node.outerHTML.slice(0, 30)} on ${what}`,
          );
        }),
      );
    expect(faults, `${width}x${height}`).toEqual([]);
  }
});

test("a browser without light-dark() has a board and solid dialogs", async ({ page, play }) => {
  await page.route("**/*.css", async (route) => {
    const response = await route.fetch();
    await route.fulfill({
      response,
      body: (await response.text()).replaceAll("light-dark(", "unknown("),
    });
  });
  await page.emulateMedia({ colorScheme: "dark" });
  await play();
  await page.keyboard.press("?");
  await expect(page.locator(".board")).toHaveCSS("background-color", "rgb(29, 33, 56)");
  await expect(page.getByRole("dialog")).toHaveCSS("background-color", "rgb(16, 18, 29)");
});

test("on a computer, a long toast covers no tab", async ({ page, server, play }) => {
  await play();
  await server.kill();
  const gap = (text) => {
    const [toast, tabs] = [".toast", "nav"].map((selector) => document.querySelector(selector));
    if (!toast.textContent.includes(text)) return;
    return tabs.getBoundingClientRect().left - toast.getBoundingClientRect().right;
  };
  for (const width of [800, 1000, 1400]) {
    await page.setViewportSize({ width, height: 680 });
    await page.locator("[data-do=settings]").click();
    await expect.poll(() => page.evaluate(gap, "cannot be reached")).toBeGreaterThan(0);
  }
});
