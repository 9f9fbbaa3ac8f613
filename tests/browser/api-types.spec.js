// ui/protocol.d.ts is made from the server's /api/openapi.json, and so from the Rust types.
// After a change to those, `cargo build && TILEFOLD_UPDATE=1 npx playwright test api-types` remakes it.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "json-schema-to-typescript";
import { expect, ROOT, test } from "./support.js";

const FILE = join(ROOT, "ui/protocol.d.ts");
const HEAD = `// Made from the Rust types by tests/browser/api-types.spec.js. Do not edit it.

export as namespace Api;`;

test("the page's types are those of the server", async ({ server }) => {
  const { components } = await server.api("openapi.json");
  // The compiler names only the types under `$defs`, and knows tuples by their older keyword.
  const text = JSON.stringify(components.schemas)
    .replaceAll("#/components/schemas/", "#/$$defs/")
    .replaceAll('"prefixItems":', '"items":');
  const $defs = JSON.parse(text);
  const anyOf = Object.keys($defs).map((name) => ({ $ref: `#/$defs/${name}` }));
  const types = await compile({ anyOf, $defs }, "AnyBody", {
    bannerComment: HEAD,
    additionalProperties: false,
    style: { printWidth: 100, bracketSpacing: true },
  });
  if (process.env.TILEFOLD_UPDATE) writeFileSync(FILE, types);
  expect(readFileSync(FILE, "utf8")).toBe(types);
});
