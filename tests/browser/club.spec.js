// A club of four plays an evening, and every screen has to agree with a plain count of the logs.

import { agree, audit, join, phase } from "./racing.js";
import { button, expect, part, press, sharedLink, tab, test } from "./support.js";

const NAMES = ["Ada", "Mei", "<i>Sam", "Noor"];

const figure = (number) => number.toLocaleString("en");
const texts = (list, name) => list.locator(`[data-part=${name}]`);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** Each result with its rank, best first. */
const ranked = (results) =>
  results
    .map((one) => ({ ...one, rank: 1 + results.filter(({ score }) => score > one.score).length }))
    .sort((a, b) => a.rank - b.rank);

test("a club of four: a challenge, a series of three and ranked games", async ({
  browser,
  server,
}) => {
  test.slow();
  const club = [];
  for (const [i, name] of NAMES.entries()) {
    const key = `the-key-of-club-member-${i}`;
    const context = await browser.newContext({ reducedMotion: "reduce" });
    await context.addInitScript((key) => localStorage.setItem("tilefold.key", key), key);
    const page = await context.newPage();
    const get = async (path) =>
      (
        await page.request.get(`${server.url}/api/${path}`, {
          headers: { authorization: `Bearer ${key}` },
        })
      ).json();
    club.push({ name, page, get });
  }
  const [ada, ...guests] = club;
  const everyone = (deed, members = club) => Promise.all(members.map(deed));

  /** Adds up the points of each move in the log of a member's game. */
  const count = async ({ name, get }, game) => {
    const frames = await get(`games/${game}/frames?from=0&count=1024`);
    return { name, game, score: sum(frames.map(({ gained }) => gained ?? 0)) };
  };
  const countInRace = async (member) => {
    const race = member.page.url().match(/#\/r\/(\w+)/)[1];
    const { games } = await member.get("games");
    return count(member, games.find((game) => game.race === race).id);
  };
  const playAndGiveUp = async ({ page }, rounds) => {
    await expect(button(page, "Give up")).toBeVisible();
    await expect(part(page, "myStage")).toBeVisible();
    await press(page, "LURD".repeat(rounds));
    await expect(part(page, "score")).not.toHaveText("0");
    await agree(page, "Give up");
    await expect(button(page, "Give up")).toBeHidden();
  };
  const expectRows = async ({ name: viewer }, rows, results, points) => {
    const shown = ({ rank, name, score }) => [
      String(rank),
      name === viewer ? `${name} (you)` : name,
      figure(score),
    ];
    await expect(async () => {
      const columns = await Promise.all(
        ["rank", "name", points].map((name) => texts(rows, name).allTextContents()),
      );
      expect(columns[0].map((_, i) => columns.map((column) => column[i])).sort()).toEqual(
        results.map(shown).sort(),
      );
      expect(columns[0]).toEqual(results.map(({ rank }) => String(rank)));
    }).toPass({ timeout: 20_000 });
  };

  await test.step("the challenge", async () => {
    await ada.page.goto(server.url);
    await expect(ada.page.locator(".playing")).toBeVisible();
    await press(ada.page, "LURD".repeat(4));
    await expect(part(ada.page, "saved")).toHaveText("Saved");
    const link = await sharedLink(ada.page, "challenge", "Ada");
    const toBeat = await count(ada, (await ada.get("me")).current);
    await ada.page.goto(link);
    await everyone(async (guest, i) => {
      await join(guest.page, link, guest.name);
      await playAndGiveUp(guest, [2, 4, 7][i]);
    }, guests);
    const attempts = await everyone(countInRace, guests);
    const results = ranked([toBeat, ...attempts]);
    await everyone((member) =>
      expectRows(member, part(member.page, "standings"), results, "points"),
    );
    const verdict = (lead, other) =>
      lead > 0
        ? `You beat ${other} by ${lead}.`
        : lead < 0
          ? `${other} beat you by ${-lead}.`
          : `You tied with ${other}.`;
    for (const [i, { name, score }] of attempts.entries()) {
      await expect(part(guests[i].page, "news")).toHaveText(verdict(score - toBeat.score, "Ada"));
      await expect(part(ada.page, "news")).toContainText(verdict(toBeat.score - score, name));
    }
  });

  const series = [];
  await test.step("the series", async () => {
    await tab(ada.page, "Race").click();
    await button(ada.page, "New race").click();
    await ada.page.getByLabel("Title").fill("Friday");
    await ada.page.getByLabel("Public").check();
    await button(ada.page, "Create").click();
    await phase(ada.page, "waiting");
    await everyone(async ({ page }) => {
      await tab(page, "Race").click();
      await part(page, "onNow").getByRole("link", { name: "Friday" }).click();
      await button(page, "Join").click();
    });
    for (const [round, lengths] of [
      [2, 7, 3, 4],
      [7, 2, 3, 4],
      [3, 7, 2, 4],
    ].entries()) {
      if (round > 0) await button(ada.page, "Rematch").click();
      await everyone(({ page }) => phase(page, "waiting"));
      await expect(texts(part(ada.page, "standings"), "name")).toHaveCount(4);
      await button(ada.page, "Start the race").click();
      await everyone((member, i) => playAndGiveUp(member, lengths[i]));
      await everyone(({ page }) => phase(page, "finished"));
      series.push(ranked(await everyone(countInRace)));
      const winsOf = (name) =>
        series.flat().filter((one) => one.name === name && one.rank === 1).length;
      await everyone(async (member) => {
        await expectRows(member, part(member.page, "standings"), series[round], "points");
        for (const { name, rank, score } of series[round].filter(({ rank }) => rank <= 3)) {
          await expect(member.page.locator(`.podium [data-rank="${rank}"]`)).toContainText(name);
          await expect(member.page.locator(`.podium [data-rank="${rank}"] small`)).toHaveText(
            figure(score),
          );
        }
        for (const name of round > 0 ? NAMES : [])
          await expect(part(member.page, "series").locator("li", { hasText: name })).toHaveText(
            `${name} ${winsOf(name)}`,
          );
      });
    }
    await audit(ada.page);
    await tab(guests[0].page, "Watch").click();
    await expect(part(guests[0].page, "lastWinners").locator("li").first()).toContainText(
      series[2][0].name,
    );
  });

  await test.step("the ranked games", async () => {
    const bests = [];
    for (const [i, member] of club.entries()) {
      await tab(member.page, "Play").click();
      await button(member.page, "New game").click();
      await member.page.getByRole("checkbox", { name: "Ranked" }).check();
      await button(member.page, "Start").click();
      await playAndGiveUp(member, 2 + i);
      bests.push(await countInRace(member));
      const { rank } = ranked(bests).find(({ name }) => name === member.name);
      await expect(part(member.page, "news")).toContainText(`no. ${rank} of ${i + 1}`);
    }
    const before = ranked(bests).find(({ name }) => name === "Ada").rank;
    await button(ada.page, "Play again").click();
    await playAndGiveUp(ada, 12);
    bests[0] = await countInRace(ada);
    await expect(part(ada.page, "news")).toContainText(
      `You climbed from no. ${before} to no. 1 of 4.`,
    );
    await audit(ada.page);
    await everyone(async (member) => {
      await member.page.getByRole("link", { name: "Leaderboards" }).click();
      await expectRows(member, part(member.page, "rows"), ranked(bests), "score");
    });
    await audit(ada.page);

    const { page } = guests[2];
    await page.getByRole("link", { name: "Ada" }).click();
    await expect(texts(part(page, "rankedBests"), "result")).toHaveText(
      `${figure(bests[0].score)} · No. 1`,
    );
    const podiums = series
      .flat()
      .filter(({ name, rank }) => name === "Ada" && rank <= 3)
      .reverse();
    await expect(texts(part(page, "podiums"), "result")).toHaveText(
      podiums.map(({ rank, score }) => `No. ${rank} of 4 · ${figure(score)}`),
    );
    await audit(page);
    await page.getByRole("link", { name: "Replay" }).first().click();
    await expect(page).toHaveURL(new RegExp(bests[0].game));
    await expect(part(page, "score")).toHaveText(figure(bests[0].score));
  });
  await everyone(({ page }) => page.context().close());
});
