// Keeps one version of the page, so that it opens with no connection. The server, or `scripts/site`,
// puts `RELEASE` before this. A file is kept under its hash, so an upgrade fetches only what changed.

/** The coach's weights are megabytes, so they are kept only once the page has asked for them. */
const ON_DEMAND = /\/engine\/weights[^/]*$/;
/** Leaves some of the browser's six connections to the page. */
const AT_ONCE = 3;
/** How long a reload waits for a server that may be gone. */
const PATIENCE_MS = 3000;
const NOT_FOR_A_BROWSER = /^(desktop\/|(index\.html|early\.js|service-worker\.js)$)|\.d\.ts$/;

const worker = /** @type {ServiceWorkerScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const folder = `${scope}v/${RELEASE.version}/`;
const shellKey = `${scope}index.html?${RELEASE.version}`;

/** The key that each file is kept under, by the address at which the page asks for it. */
const files = new Map(
  RELEASE.files
    .filter(({ path }) => !NOT_FOR_A_BROWSER.test(path))
    .map(({ path, hash }) => [folder + path, `${scope}${path}?${hash}`]),
);

/** One host may have several sites. */
const openCache = () => caches.open(`tilefold ${scope}`);

/** A store that has failed has nothing. @param {string} key */
const kept = (key) =>
  openCache()
    .then((cache) => cache.match(key, { ignoreVary: true }))
    .catch(() => undefined);

/** Some static hosts answer for a missing file with their front page. @param {string} url @param {Response} reply */
const isFile = (url, reply) =>
  reply.status === 200 &&
  (/(\/|\.html)$/.test(url) || !reply.headers.get("content-type")?.startsWith("text/html"));

/** @param {string} url @param {RequestInit} options */
async function fetchWhole(url, options) {
  const reply = await fetch(url, options);
  if (!isFile(url, reply)) throw new Error(`${url} is missing (${reply.status})`);
  return reply;
}

/** If this fails, the version before stays whole, and the browser tries again at the next visit. */
async function install() {
  const cache = await openCache();
  const waiting = [...files];
  const keepFiles = async () => {
    for (let file = waiting.pop(); file; file = waiting.pop()) {
      const [url, key] = file;
      if (await kept(key)) continue;
      const hadOlder = await cache.match(key, { ignoreSearch: true, ignoreVary: true });
      if (!ON_DEMAND.test(url) || hadOlder) {
        await cache.put(key, await fetchWhole(url, { priority: "low" }));
      } else {
        // The page may have fetched it before there was a service worker.
        const earlier = fetchWhole(url, { cache: "only-if-cached", mode: "same-origin" });
        await earlier.then((reply) => cache.put(key, reply)).catch(() => {});
      }
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, keepFiles));
  const shell = await fetchWhole(scope, { cache: "no-cache" });
  if (!(await shell.clone().text()).includes(`v/${RELEASE.version}/`))
    throw new Error("the server has changed its version meanwhile");
  await cache.put(shellKey, shell);
  await worker.skipWaiting();
}

async function activate() {
  const cache = await openCache();
  const wanted = new Set([shellKey, ...files.values()]);
  const old = (await cache.keys()).filter(({ url }) => !wanted.has(url));
  await Promise.all(old.map((request) => cache.delete(request)));
  await worker.clients.claim();
}

/** A visit does not wait for the network: `early.js` reloads if there is a newer shell. @param {Request} request */
async function shellFor(request) {
  const shell = await kept(shellKey);
  if (!shell) return fetch(request);
  if (request.cache !== "no-cache" && request.cache !== "reload") return shell;
  const today = fetch(request).then((reply) => (reply.status < 500 ? reply : shell));
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, shell));
  return Promise.race([today.catch(() => shell), late]);
}

/** @param {FetchEvent} event @param {string} key */
async function fileFor(event, key) {
  const found = await kept(key);
  // A module's imports are resolved against the reply's own address, which may be an older version's.
  if (found) return new Response(found.body, { headers: found.headers });
  const reply = await fetch(event.request);
  if (isFile(event.request.url, reply)) {
    const copy = reply.clone();
    event.waitUntil(openCache().then((cache) => cache.put(key, copy)));
  }
  return reply;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const [url] = request.url.split(/[?#]/);
  if (request.method !== "GET" || !url.startsWith(scope)) return;
  const [path, key] = [url.slice(scope.length), files.get(url)];
  if (request.mode === "navigate") {
    if (/^(index\.html)?$|^[gr]\//.test(path)) event.respondWith(shellFor(request));
  } else if (key) {
    // With `no-store`, the page asks whether the server still has this version.
    if (request.cache !== "no-store") event.respondWith(fileFor(event, key));
  } else if (path.startsWith("v/")) {
    // A page of another version is refused as the server would refuse it, and then reloads.
    event.respondWith(fetch(request).catch(() => new Response(null, { status: 404 })));
  }
});
