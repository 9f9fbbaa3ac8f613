// Writes the solo game as a folder that any static host can serve, under any path.
// `scripts/site` runs it.

import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = resolve(dirname(fileURLToPath(import.meta.url)), "..");
const UI = join(ROOT, "ui");
const COACH = join(ROOT, "crates/coach");
const SERVICE_WORKER = "service-worker.js";
const LEFT_OUT = /^(desktop\/|(index\.html|early\.js|service-worker\.js)$)|\.d\.ts$/;

const hash = (content, encoding) => createHash("sha256").update(content).digest(encoding);
// A browser drops carriage returns before it compares a script's hash.
const text = (path) => readFileSync(join(UI, path), "utf8").replaceAll("\r", "");

/** `index.html` with addresses that are relative to it. A static host sets no policy, so it has its own. */
function shell(version) {
  const early = text("early.js");
  const policy = [
    "default-src 'self'",
    `script-src 'self' 'wasm-unsafe-eval' 'sha256-${hash(early, "base64")}'`,
    "img-src 'self' data: blob:",
    "object-src 'none'; base-uri 'none'; form-action 'none'",
  ].join("; ");
  return text("index.html")
    .replace("<html ", "<html data-site ")
    .replaceAll('="/', `="v/${version}/`)
    .replace(
      "<title>",
      `<meta http-equiv="Content-Security-Policy" content="${policy}">\n    <title>`,
    )
    .replace("<!-- early script -->", () => `<script>${early}</script>`);
}

const [folder = join(ROOT, "dist/site"), ...others] = process.argv.slice(2);
const isEarlierSite = existsSync(join(folder, SERVICE_WORKER)) && existsSync(join(folder, "v"));
if (others.length > 0 || folder.startsWith("-")) {
  console.error("usage: scripts/site [FOLDER]");
  process.exit(2);
}
if (
  existsSync(folder) &&
  !isEarlierSite &&
  readdirSync(folder).some((name) => !name.startsWith("."))
) {
  console.error(`tilefold: ${folder} holds other files: name a new or empty folder`);
  process.exit(1);
}

const contents = new Map(
  readdirSync(UI, { recursive: true })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => statSync(join(UI, path)).isFile() && !LEFT_OUT.test(path))
    .sort()
    .map((path) => [path, readFileSync(join(UI, path))]),
);
for (const name of readdirSync(COACH).filter((name) => /^weights.*\.bin$/.test(name)))
  contents.set(`engine/${name}`, readFileSync(join(COACH, name)));
const files = [...contents].map(([path, content]) => ({
  path,
  hash: hash(content, "base64url").slice(0, 16),
}));
const version = hash(JSON.stringify(files) + shell("") + text(SERVICE_WORKER), "hex").slice(0, 16);

function write(path, content) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
}

rmSync(join(folder, "v"), { recursive: true, force: true });
for (const [path, content] of contents) write(`v/${version}/${path}`, content);
for (const licence of ["LICENSE", "LICENSE-FONT"])
  write(`${licence}.txt`, readFileSync(join(ROOT, licence)));
write("index.html", shell(version));
write(
  SERVICE_WORKER,
  `const RELEASE = ${JSON.stringify({ version, files })};\n${text(SERVICE_WORKER)}`,
);
console.log(folder);
