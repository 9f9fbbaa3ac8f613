// Installing on a phone: the manifest, the service worker and the bar of tabs.

import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "./static-host.js";
import { button, expect, inSettings, press, savedMoves, tab } from "./support.js";

test.use({ serviceWorkers: "allow", viewport: { width: 320, height: 568 } });

const untilKept = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

test("it can be installed, and then opens in flight mode, in either language", async ({
  page,
  server,
  play,
}) => {
  await play();
  await press(page, "LU");
  await savedMoves(page, server, 2);
  await untilKept(page);
  const cdp = await page.context().newCDPSession(page);
  const { installabilityErrors } = await cdp.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  const { manifest } = await cdp.send("Page.getAppManifest");
  expect(manifest.startUrl).toBe(`${server.url}/`);

  await server.kill();
  await cdp.send("Network.clearBrowserCache");
  await page.goto("about:blank");
  await page.goto(manifest.startUrl);
  await tab(page, "Race").click();
  await expect(page.getByRole("heading")).toHaveText("This screen needs the server");
  await page.reload();
  await button(page, "Settings").click();
  await expect(page.getByRole("dialog")).toContainText("opens on this device without a connection");
  await page.getByLabel("Language").selectOption("zh");
  await expect(page.getByRole("dialog", { name: "设置" })).toContainText("没有网络时");
});

test("an upgrade fetches only what has changed, and leaves one version", async ({ page, host }) => {
  const edit = (name, change) => {
    const path = join(host.folder, name);
    writeFileSync(path, change(readFileSync(path, "utf8")));
  };
  const keptFiles = () =>
    page.evaluate(async () => {
      const cache = await caches.open((await caches.keys())[0]);
      return (await cache.keys()).map(({ url }) => url.split("/").pop());
    });
  const visit = async () => {
    await page.goto("about:blank");
    await page.goto(`${host.url}#/nowhere`);
  };
  await visit();
  await untilKept(page);
  const before = await keptFiles();

  const [old] = readdirSync(join(host.folder, "v"));
  renameSync(join(host.folder, "v", old), join(host.folder, "v/newer"));
  edit("v/newer/strings/en/common.js", (text) =>
    text.replace("There is no page", "Newer: no page"),
  );
  edit("index.html", (text) => text.replaceAll(old, "newer"));
  edit("service-worker.js", (text) =>
    text.replace(old, "newer").replace(/(en\/common.js","hash":")[^"]+/, "$1changed"),
  );
  host.asked.length = 0;
  await visit();
  await expect(page.locator(".message")).toContainText("Newer: no page");
  await expect.poll(keptFiles).not.toContain(`index.html?${old}`);
  expect(await keptFiles()).toHaveLength(before.length);
  expect(host.asked.filter((path) => path.includes("/dialogs/"))).toEqual([]);

  host.stop();
  await visit();
  await expect(page.locator(".message")).toContainText("Newer: no page");
});

test("on plain HTTP, Settings says what cannot be done there", async ({ page, play }) => {
  // Only a loopback address is within a test's reach, and a browser trusts those.
  await page.addInitScript(() => {
    Object.defineProperty(window, "isSecureContext", { value: false });
    for (const name of ["serviceWorker", "storage", "locks"]) delete Navigator.prototype[name];
  });
  await play();
  await inSettings(page, (dialog) => expect(dialog).toContainText("This address is plain HTTP"));
});

test("an upright phone has its tabs at the bottom, clear of the game, also with large text", async ({
  page,
  play,
}) => {
  await play();
  for (const size of ["100%", "150%"]) {
    await page.evaluate(
      (size) => document.documentElement.style.setProperty("font-size", size),
      size,
    );
    const main = await page.locator("main").boundingBox();
    for (const control of await page.locator("nav a, [data-do=settings]").all()) {
      await expect(control).toBeInViewport({ ratio: 1 });
      const { y, height } = await control.boundingBox();
      expect(y).toBeGreaterThanOrEqual(main.y + main.height);
      expect(height).toBeGreaterThanOrEqual(44);
    }
    for (const control of await page.locator(".tools button:visible, .board").all())
      await expect(control).toBeInViewport({ ratio: 1 });
    expect((await page.locator(".board").boundingBox()).width).toBeGreaterThan(200);
  }
});
