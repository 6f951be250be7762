// Keeps one whole release of the site for use offline. A newer release is stored beside it and
// waits until the user accepts it, or until every tab of the old one is closed.
"use strict";

/** Filled in by `cargo xtask dist`. */
const RELEASE = { id: "", files: [""] };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
// Caches belong to the whole origin, which other copies of the site may share.
const CACHE_PREFIX = `residua ${scope} `;
const CACHE = CACHE_PREFIX + RELEASE.id;

async function store() {
  const cache = await caches.open(CACHE);
  await cache.addAll(RELEASE.files.map((file) => new Request(file, { cache: "no-cache" })));
  // A host in the middle of an update may still serve the page of another release.
  const page = (await (await cache.match("./"))?.text()) ?? "";
  if (!RELEASE.files.some((file) => file.endsWith(".wasm") && page.includes(file))) {
    throw new Error("The page belongs to another release.");
  }
}

async function dropOtherReleases() {
  const others = (await caches.keys()).filter((key) => key.startsWith(CACHE_PREFIX) && key !== CACHE);
  await Promise.all(others.map((key) => caches.delete(key)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/index\.html$/, "");
  return (await caches.match(address, { cacheName: CACHE })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));
worker.addEventListener("message", () => worker.skipWaiting());
worker.addEventListener("fetch", (event) => {
  if (event.request.url.startsWith(scope)) event.respondWith(answer(event.request));
});
