// What a first and a later visit fetch.

import { once } from "node:events";
import { createServer } from "node:http";
import { button, expect, part, press, savedMoves, test } from "./support.js";

/** Opens the page. What it asks for once the first screen is shown is left out. */
async function requestsOfFirstScreen(page, server) {
  const requests = [];
  page.on("request", (request) => requests.push(request));
  await page.addInitScript(() =>
    addEventListener("tilefold-screen", () => {
      window.before ??= performance.getEntriesByType("resource").map(({ name }) => name);
    }),
  );
  await page.goto(server.url);
  await page.getByRole("grid").waitFor();
  const before = await page.evaluate(() => window.before);
  return requests.filter((it) => it.isNavigationRequest() || before.includes(it.url()));
}

for (const locale of ["en", "zh-CN"]) {
  test.describe(locale, () => {
    test.use({ locale });

    test("the first game is at most 160 KB as it is sent, with one language and no other screen", async ({
      page,
      server,
    }) => {
      const requests = await requestsOfFirstScreen(page, server);
      await press(page, "LURD");
      await expect(part(page, "moves")).toHaveText(/^[2-4]/);
      const sizes = await Promise.all(requests.map((request) => request.sizes()));
      const sum = (field) => sizes.reduce((bytes, size) => bytes + size[field], 0);
      const [bodies, headers] = [sum("responseBodySize"), sum("responseHeadersSize")];
      console.log(`${requests.length} responses: ${bodies} bytes, and ${headers} of headers`);
      expect(bodies).toBeGreaterThan(10_000);
      expect(bodies).toBeLessThanOrEqual(160_000);
      const paths = requests.map((request) =>
        new URL(request.url()).pathname.replace(/^\/v\/\w+/, ""),
      );
      expect(
        paths
          .filter((path) => /^\/(strings|screens(?!\/play)|dialogs|desktop)\//.test(path))
          .sort(),
      ).toEqual(["common", "errors"].map((set) => `/strings/${locale.slice(0, 2)}/${set}.js`));
    });
  });
}

/** Until it has a saved move, a game may not yet be the one that its player comes back to. */
async function playAndLeave(page) {
  await press(page, "LURD");
  await expect(part(page, "moves")).toHaveText(/^[2-4]/);
  await expect(part(page, "saved")).toHaveText("Saved");
  // While the store says that moves are waiting, the next visit takes the game from the device.
  const isWaiting = async () => {
    const icon = document.querySelector("[rel=icon]").href;
    const { allRows } = await import(new URL("device/rows.js", icon));
    return (await allRows()).some((row) => row.isWaiting);
  };
  await expect.poll(() => page.evaluate(isWaiting)).toBe(false);
  const game = page.url();
  await page.goto("about:blank");
  return game;
}

test("the shell names exactly the files that the first screen needs", async ({ page, server }) => {
  const shell = await (await fetch(server.url)).text();
  const named = [...shell.matchAll(/(?:href|src)="\/v\/\w+(\S+\.(?:js|css))"/g)].map(
    ([, path]) => path,
  );
  // Without the links, the page fetches only what its modules import and add.
  const links =
    /<link rel="modulepreload".*?>|<link rel="stylesheet" href="\S+\/(parts|screens)\/.*?>/g;
  await page.route(`${server.url}/`, async (route) =>
    route.fulfill({ response: await route.fetch(), body: shell.replaceAll(links, "") }),
  );
  const requests = await requestsOfFirstScreen(page, server);
  const fetched = requests.map((request) => request.url().replace(/.*\/v\/\w+/, ""));
  expect(fetched.filter((path) => /\.(js|css)$/.test(path)).sort()).toEqual(named.sort());
});

test("a second visit asks only for the shell and the game", async ({ page, server }) => {
  const fetched = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .filter(({ transferSize }) => transferSize > 0)
        .map(({ name }) => new URL(name).pathname),
    );
  await page.goto(server.url);
  await expect(part(page, "saved")).toHaveText("Saved");
  const game = await playAndLeave(page);
  await page.goto(server.url);
  await expect(page).toHaveURL(game);
  const again = await fetched();
  expect(again).toContain("/api/me/game");
  expect(again.filter((path) => !/^\/($|api\/)/.test(path))).toEqual([]);
});

test("a second visit asks for its game once, before any module has come", async ({
  page,
  server,
}) => {
  await page.goto(server.url);
  await expect(part(page, "saved")).toHaveText("Saved");
  const game = await playAndLeave(page);

  const asked = [];
  page.on("request", (request) => request.url().endsWith("/api/me/game") && asked.push(request));
  const first = page.waitForRequest("**/api/me/game");
  await page.route("**/*.js", (route) => first.then(() => route.continue()));
  await page.goto(server.url);
  await expect(page).toHaveURL(game);
  expect(asked).toHaveLength(1);
});

test("a later visit does not wait for the shell, and after an upgrade it changes to the new one", async ({
  page,
  server,
}) => {
  // A proxy that can refuse the shell, and can pass it off as that of an older version.
  let [version, isDown, refusals] = ["older", false, 0];
  const pass = async (request, response) => {
    const isShell = request.url === "/";
    if (isShell && isDown) return void response.writeHead(502).end(String(++refusals));
    const reply = await fetch(server.url + request.url.replace(/^\/v\/older/, ""));
    const body = Buffer.from(await reply.arrayBuffer());
    for (const name of ["content-type", "cache-control"])
      response.setHeader(name, reply.headers.get(name) ?? "");
    response.end(isShell && version ? String(body).replaceAll(/\/v\/\w+/g, `/v/${version}`) : body);
  };
  const proxy = createServer((request, response) =>
    pass(request, response).catch(() => response.destroy()),
  ).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  const icon = page.locator("[rel=icon]");
  const visit = async () => {
    await page.goto("about:blank");
    await page.goto(`http://127.0.0.1:${proxy.address().port}/#/nowhere`);
    await expect(page.locator(".message")).toBeVisible();
  };
  try {
    await visit();
    [version, isDown] = [undefined, true];
    await visit();
    await expect.poll(() => refusals).toBeGreaterThan(0);
    // This stands for unsaved moves, which put the change off.
    await page.evaluate(() => {
      window.objections = 0;
      window.onbeforeunload = (event) => ++window.objections && event.preventDefault();
    });
    isDown = false;
    await expect.poll(() => page.evaluate(() => window.objections)).toBeGreaterThan(1);
    await expect(icon).toHaveAttribute("href", /older/);
    await page.evaluate(() => void Object.assign(window, { onbeforeunload: null }));
    await expect(icon).not.toHaveAttribute("href", /older/);

    isDown = true;
    await visit();
    await expect(icon).not.toHaveAttribute("href", /older/);
  } finally {
    proxy.closeAllConnections();
    proxy.close();
  }
});

test("a tab from before an upgrade gets no newer file, and reloads with the moves that are waiting", async ({
  page,
  server,
  play,
}) => {
  // Until the upgrade, the page is passed off as an older version, which the server still has.
  let isUpgraded = false;
  // Chromium takes a page that the test has supplied for one from the internet.
  await page.context().grantPermissions(["local-network-access"]);
  await page.route(`${server.url}/`, async (route) => {
    const response = await route.fetch();
    const shell = await response.text();
    const body = isUpgraded ? shell : shell.replaceAll(/\/v\/\w+/g, "/v/older");
    await route.fulfill({ response, body });
  });
  await page.route("**/v/older/**", async (route) => {
    // The upgrade comes with the press of Share, so that no other file is the first to be missed.
    isUpgraded ||= route.request().url().endsWith("/dialogs/share.js");
    const url = route
      .request()
      .url()
      .replace(isUpgraded ? "" : "/v/older", "");
    await route.fulfill({ response: await route.fetch({ url }) });
  });
  // No move reaches the server over a connection.
  await page.routeWebSocket(/live$/, (socket) => {
    const far = socket.connectToServer();
    socket.onMessage((text) => JSON.parse(text).t === "join" && far.send(text));
  });
  await play();
  await press(page, "LURD");
  await expect(part(page, "moves")).toHaveText("4 moves");
  await button(page, "Share").click();
  await expect(page.locator(".toast")).toContainText("Tilefold was updated");
  expect(await savedMoves(page, server, 4)).toBe("LURD");
  await button(page, "Share").click();
  await expect(page.getByRole("dialog", { name: "Share" })).toBeVisible();
});
