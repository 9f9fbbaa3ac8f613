// The player's guide, against the screens' own words.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, ROOT, test } from "./support.js";

for (const [language, page] of Object.entries({ en: "guide.md", zh: "guide.zh.md" })) {
  test(`${page} has its pictures, and each bold word of it is on a screen`, async () => {
    const folder = join(ROOT, "ui/strings", language);
    const sets = await Promise.all(readdirSync(folder).map((file) => import(join(folder, file))));
    // A figure in brackets, such as a size, is no part of the words.
    const words = sets
      .flatMap(({ strings = {} }) => Object.values(strings))
      .map((phrase) => String(phrase).replace(/ ?[(（]\{.*/, ""));
    const text = readFileSync(join(ROOT, "docs", page), "utf8");
    const bold = [...text.matchAll(/\*\*(.+?)\*\*/g)].map(([, word]) => word);
    expect(bold.length).toBeGreaterThan(20);
    expect(bold.filter((word) => !words.includes(word))).toEqual([]);
    const pictures = [...text.matchAll(/src="(.+?)"/g)].map(([, path]) => join(ROOT, "docs", path));
    expect(pictures.filter((path) => !existsSync(path))).toEqual([]);
  });
}
