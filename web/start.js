// Starts the program. The page and its worker run the same WebAssembly module, which is compiled
// once and handed to each new worker, so they are never of different builds and a worker can be
// restarted with the network off.
"use strict";

/** @param {string} name */
function setting(name) {
  return document.querySelector(`meta[name="residua-${name}"]`)?.getAttribute("content") ?? "";
}

async function compileProgram() {
  const response = await fetch(setting("program"));
  if (!response.ok) throw new Error(`its program could not be loaded (${response.status})`);
  // Streaming is faster, but browsers refuse it unless the host gives the right media type.
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** Runs in the worker, whose first message is the compiled module. */
function workerMain() {
  self.onmessage = (message) => {
    wasm_bindgen.initSync({ module: message.data });
    wasm_bindgen.startWorker();
  };
}

async function workerScriptUrl() {
  const bindings = /** @type {HTMLScriptElement} */ (document.querySelector("script[data-program]"));
  const text = bindings.src ? await (await fetch(bindings.src)).text() : bindings.text;
  return URL.createObjectURL(new Blob([text, `;(${workerMain})();`], { type: "text/javascript" }));
}

/**
 * Stores the site for use offline.
 * @param {(upgrade: () => void) => void} offer Called when a newer release is ready to take over.
 */
async function keepOffline(offer) {
  if (setting("edition") !== "hosted" || !("serviceWorker" in navigator)) return;
  const { serviceWorker } = navigator;
  // A private window may refuse; the page then works for as long as it is open.
  const registration = await serviceWorker.register("service-worker.js").catch(() => undefined);
  if (!registration) return;
  const upgrade = () => {
    // Another tab may have let the release take over already.
    if (!registration.waiting) return location.reload();
    serviceWorker.addEventListener("controllerchange", () => location.reload());
    registration.waiting.postMessage("take over");
  };
  const offerIfReady = () => {
    if (registration.waiting && registration.active) offer(upgrade);
  };
  const watch = () => registration.installing?.addEventListener("statechange", offerIfReady);
  registration.addEventListener("updatefound", watch);
  watch();
  offerIfReady();
}

async function start() {
  const [module, script] = await Promise.all([compileProgram(), workerScriptUrl()]);
  await wasm_bindgen({ module_or_path: module });
  wasm_bindgen.startPage({
    edition: setting("edition"),
    keepOffline,
    spawnWorker() {
      const worker = new Worker(script);
      worker.postMessage(module);
      return worker;
    },
  });
}

start().catch((/** @type {Error} */ error) => {
  const status = document.querySelector(".starting");
  if (!status) throw error;
  status.textContent = `Residua could not start: ${error.message}. It needs a browser from 2023 or later.`;
});
