// The static site, on a host that knows nothing of Tilefold.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test as base, ROOT } from "./support.js";

/** A shared link's path starts like this on a server, and must mean nothing here. */
const PREFIX = "/g/my games/";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

class StaticHost {
  /** The paths that were asked for, and those of them that are no file. */
  asked = [];
  missing = [];
  port = 0;

  constructor(folder) {
    this.folder = join(folder, "site");
    execFileSync(join(ROOT, "scripts/site"), [this.folder]);
  }

  async start() {
    this.listener = createServer(async (request, response) => {
      const path = decodeURI(new URL(request.url, this.url).pathname);
      const name = path.startsWith(PREFIX) && (path.slice(PREFIX.length) || "index.html");
      const content = name && (await readFile(join(this.folder, name)).catch(() => {}));
      this.asked.push(path);
      if (!content) this.missing.push(path);
      const type = TYPES[extname(name || "")] ?? "application/octet-stream";
      response.writeHead(content ? 200 : 404, { "content-type": type }).end(content || "");
    }).listen(this.port, "127.0.0.1");
    await once(this.listener, "listening");
    this.port = this.listener.address().port;
    this.url = encodeURI(`http://127.0.0.1:${this.port}${PREFIX}`);
    return this;
  }

  stop() {
    this.listener.close();
    this.listener.closeAllConnections();
  }
}

export const test = base.extend({
  async host({ folder }, use) {
    const host = await new StaticHost(folder).start();
    await use(host);
    host.stop();
  },
});
