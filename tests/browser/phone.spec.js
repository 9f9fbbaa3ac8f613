// Playing on a small touch screen.

import { expect, savedMoves, test } from "./support.js";

test.use({ viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true });

test("swipes move, from beside the board too; taps and two fingers do not; nothing scrolls", async ({
  page,
  server,
  play,
}) => {
  await play({ size: "8x8", seed: "1" });
  const cdp = await page.context().newCDPSession(page);
  const swipe = async (fingers, dx, dy) => {
    const at = (share) =>
      fingers.map(([x, y], id) => ({ id, x: x + dx * share, y: y + dy * share }));
    await cdp.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
    for (const share of [0.2, 0.6, 1])
      await cdp.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(share) });
    await cdp.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await swipe([[160, 150]], 30, 250);
  await swipe([[160, 250]], 8, -5);
  await swipe(
    [
      [100, 300],
      [200, 300],
    ],
    0,
    -120,
  );
  await swipe([[200, 450]], -120, 40);
  await swipe([[290, 510]], 0, -100);
  await page.mouse.move(100, 200);
  await page.mouse.down();
  await page.mouse.move(200, 220);
  await page.mouse.up();
  for (const [type, y] of [
    ["mousePressed", 200],
    ["mouseMoved", 300],
    ["mouseReleased", 300],
  ]) {
    const pen = { pointerType: "pen", button: "left", buttons: 1 };
    await cdp.send("Input.dispatchMouseEvent", { type, x: 160, y, ...pen });
  }
  expect(await savedMoves(page, server, 5)).toBe("DLURD");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  expect(
    await page.evaluate(() => [
      scrollY,
      document.querySelector("main").scrollTop,
      performance.getEntriesByType("navigation")[0].type,
    ]),
  ).toEqual([0, 0, "navigate"]);
});

test("the list of keys opens at its top", async ({ page, play }) => {
  await play();
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog").getByRole("heading").first()).toBeInViewport();
});

test("no digit is clipped on 8x8", async ({ page, play }) => {
  await play({ size: "8x8", start: "123456789abcdefghijko".padEnd(64, "0") });
  await page.evaluate(() => document.fonts.ready);
  const shares = await page
    .locator(".face")
    .evaluateAll((faces) =>
      faces.map((face) => face.firstChild.getBoundingClientRect().width / face.offsetWidth),
    );
  expect(Math.max(...shares)).toBeLessThan(0.95);
  const colours = await page
    .locator(".face")
    .evaluateAll((faces) => faces.map((face) => getComputedStyle(face).backgroundColor));
  expect(new Set(colours).size).toBe(18);
});

test("a notice leaves the newest split in view, and Share its link", async ({ page, play }) => {
  await play({ start: "aa00000000000000" });
  await page.keyboard.press("ArrowLeft");
  await page.locator("[data-kind=won]").waitFor();
  for (const size of [
    { width: 320, height: 568 },
    { width: 568, height: 320 },
  ]) {
    await page.setViewportSize(size);
    await expect(page.locator('.times [data-exp="11"]')).toBeInViewport({ ratio: 0.9 });
    await page.locator("[data-do=share]").click();
    await page.getByLabel("What to share").selectOption("overlay");
    await expect(page.locator("[data-do=copy]")).toBeInViewport({ ratio: 1 });
    await page.keyboard.press("Escape");
  }
});
