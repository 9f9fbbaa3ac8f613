// Which files of ui/ may import which.

import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, ROOT, test } from "./support.js";

const UI = join(ROOT, "ui");

/** A folder imports only from itself and from the layers before its own. Files at the top come last. */
const LAYERS = [
  ["strings", "engine"],
  ["core"],
  ["device"],
  ["parts"],
  ["dialogs", "desktop", "shell"],
  ["screens"],
  ["offline"],
];

/** Each module's code without its comments, which may name other files for their types. */
const code = new Map(
  readdirSync(UI, { recursive: true })
    .filter((file) => file.endsWith(".js"))
    .map((file) => [
      file.replaceAll("\\", "/"),
      readFileSync(join(UI, file), "utf8").replaceAll(/\/\*\*.*?\*\//gs, ""),
    ]),
);

/** What a module imports, at once or when it is needed. */
const importsOf = (file) =>
  [...code.get(file).matchAll(/(?:from |import |import\()"(\..*?)"/g)].map(([, path]) =>
    posix.join(posix.dirname(file), path),
  );

const imports = [...code.keys()].flatMap((from) => importsOf(from).map((to) => ({ from, to })));
const folderOf = (file) => file.split("/").slice(0, 2).join("/");
const layerOf = (file) =>
  file.includes("/")
    ? LAYERS.findIndex((layer) => layer.includes(file.split("/")[0]))
    : LAYERS.length;

test("every folder has a layer, and imports nothing from a later one", () => {
  expect(imports.length).toBeGreaterThan(code.size);
  expect([...code.keys()].filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(imports.filter(({ from, to }) => layerOf(to) > layerOf(from))).toEqual([]);
});

test("screens never import each other, or add each other's styles", () => {
  const styles = [...code].flatMap(([from, text]) =>
    [...text.matchAll(/addStyle\("(.*?)"/g)].map(([, to]) => ({ from, to })),
  );
  const outside = [...imports, ...styles].filter(({ from }) => from !== "routes.js");
  expect(
    outside.filter(({ from, to }) => to.startsWith("screens/") && folderOf(from) !== folderOf(to)),
  ).toEqual([]);
  const screens = imports.filter(({ to }) => to === "core/screen.js").map(({ from }) => from);
  expect(outside.filter(({ to }) => screens.includes(to))).toEqual([]);
});

test("every screen that has a route is a Screen", () => {
  const routed = importsOf("routes.js").filter((file) => file.startsWith("screens/"));
  expect(routed.length).toBeGreaterThan(0);
  expect(routed.filter((file) => !importsOf(file).includes("core/screen.js"))).toEqual([]);
});

test("no files import each other in a circle", () => {
  const cleared = new Set();
  const visit = (file, path) => {
    expect(path, `${[...path, file].join(" imports ")}`).not.toContain(file);
    if (cleared.has(file)) return;
    for (const next of importsOf(file)) visit(next, [...path, file]);
    cleared.add(file);
  };
  for (const file of code.keys()) visit(file, []);
});
