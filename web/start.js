// Starts the program. The page's module holds a first, small worker; the full worker is a second
// module. Each is compiled once and handed to every new worker, so a worker can be restarted with
// the network off.
"use strict";

/** @param {string} name */
function setting(name) {
  return document.querySelector(`meta[name="residua-${name}"]`)?.getAttribute("content") ?? "";
}

/** @param {"program" | "worker"} part */
async function compile(part) {
  const response = await fetch(setting(part));
  if (!response.ok) throw new Error(`its ${part} could not be loaded (${response.status})`);
  // Streaming is faster, but browsers refuse it unless the host gives the right media type.
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** Runs in a worker, whose first message is its module. The full worker's `main` starts by itself. */
function workerMain() {
  self.onmessage = ({ data: module }) => {
    wasm_bindgen.initSync({ module });
    wasm_bindgen.startWorker?.();
  };
}

/** @param {"program" | "worker"} part */
async function workerScriptUrl(part) {
  const script = /** @type {HTMLScriptElement} */ (document.querySelector(`script[data-${part}]`));
  const bindings = script.src ? await (await fetch(script.src)).text() : script.text;
  return URL.createObjectURL(new Blob([bindings, `;(${workerMain})();`], { type: "text/javascript" }));
}

/**
 * Loads a part, and gives the function that starts a worker from it.
 * @param {"program" | "worker"} part
 */
async function load(part) {
  const address = workerScriptUrl(part);
  // The first worker warms up while its module is compiled.
  const warming = address.then((script) => new Worker(script));
  const [module, script, first] = await Promise.all([compile(part), address, warming]).catch(async (error) => {
    (await warming).terminate();
    throw error;
  });
  const spare = [first];
  const spawn = () => {
    const worker = spare.pop() ?? new Worker(script);
    worker.postMessage(module);
    return worker;
  };
  return { module, spawn };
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
  const program = await load("program");
  let full = program;
  /** @type {ReturnType<typeof load> | undefined} */
  let loading;
  await wasm_bindgen({ module_or_path: program.module });
  wasm_bindgen.startPage({
    edition: setting("edition"),
    keepOffline,
    async loadFullWorker() {
      loading ??= load("worker");
      full = await loading.catch((error) => {
        loading = undefined;
        throw error;
      });
    },
    spawnWorker: (isFull) => (isFull ? full : program).spawn(),
  });
}

start().catch((/** @type {Error} */ error) => {
  const status = document.querySelector(".starting");
  if (!status) throw error;
  status.textContent = `Residua could not start: ${error.message}. It needs a browser from 2023 or later.`;
});
