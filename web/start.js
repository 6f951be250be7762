// Starts the program. The page and its worker run the same WebAssembly module, which is compiled
// once and handed to each new worker, so they are never of different builds and a worker can be
// restarted with the network off.
"use strict";

/** @param {string} name */
function setting(name) {
  return document.querySelector(`meta[name="residua-${name}"]`)?.getAttribute("content") ?? "";
}

/** @param {"program" | "readers"} part */
async function load(part) {
  const response = await fetch(setting(part));
  if (!response.ok) throw new Error(`its ${part} could not be loaded (${response.status})`);
  return response;
}

async function compileProgram() {
  const response = await load("program");
  // Streaming is faster, but browsers refuse it unless the host gives the right media type.
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/**
 * Runs in the worker, whose first message is the compiled module and a port to ask for the readers on.
 * @param {() => Readers} newReaders
 */
function workerMain(newReaders) {
  self.onmessage = ({ data: module, ports: [port] }) => {
    /** @type {ArrayBuffer | string | undefined} The readers, or why they did not load. */
    let loaded;
    /** @type {unknown} */
    let question;
    self.addEventListener("message", ({ data }) => (question = data), { capture: true });
    port.onmessage = ({ data }) => {
      loaded = data;
      self.dispatchEvent(new MessageEvent("message", { data: question }));
    };
    const readAnyFormat = (/** @type {Parameters<Readers["read"]>} */ ...file) => {
      if (loaded instanceof ArrayBuffer) {
        // A new instance for each file, since WebAssembly never gives memory back.
        const readers = newReaders();
        readers.initSync({ module: loaded });
        return readers.read(...file);
      }
      const failure = loaded;
      loaded = undefined;
      if (failure) throw new Error(failure);
      return void port.postMessage("load the readers");
    };
    Object.assign(self, { readAnyFormat });
    wasm_bindgen.initSync({ module });
    wasm_bindgen.startWorker();
  };
}

/** @param {"program" | "readers"} part */
async function bindingsOf(part) {
  const script = /** @type {HTMLScriptElement} */ (document.querySelector(`script[data-${part}]`));
  return script.src ? (await fetch(script.src)).text() : script.text;
}

async function workerScriptUrl() {
  const [program, readers] = await Promise.all([bindingsOf("program"), bindingsOf("readers")]);
  const parts = [program, `;(${workerMain})(() => {${readers}; return wasm_bindgen; });`];
  return URL.createObjectURL(new Blob(parts, { type: "text/javascript" }));
}

/** A port on which a worker can ask for the readers of the less common formats. */
function readersPort() {
  const { port1, port2 } = new MessageChannel();
  // As bytes: under file:// a compiled module sent through a port never arrives.
  const bytes = async () => (await load("readers")).arrayBuffer();
  port1.onmessage = async () => port1.postMessage(await bytes().catch((error) => error.message));
  return port2;
}

/**
 * Has the readers decode text of any encoding, in a worker of their own.
 * @param {Uint8Array} bytes
 * @returns {Promise<string>}
 */
async function decodeText(bytes) {
  const main = (/** @type {Readers} */ readers) => {
    self.onmessage = ({ data: [module, bytes] }) => {
      readers.initSync({ module });
      self.postMessage(readers.decode(bytes));
    };
  };
  const module = await (await load("readers")).arrayBuffer();
  const parts = [await bindingsOf("readers"), `;(${main})(wasm_bindgen);`];
  const worker = new Worker(URL.createObjectURL(new Blob(parts, { type: "text/javascript" })));
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
    worker.postMessage([module, bytes]);
  }).finally(() => worker.terminate());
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
    decodeText,
    spawnWorker() {
      const worker = new Worker(script);
      worker.postMessage(module, [readersPort()]);
      return worker;
    },
  });
}

start().catch((/** @type {Error} */ error) => {
  const status = document.querySelector(".starting");
  if (!status) throw error;
  status.textContent = `Residua could not start: ${error.message}. It needs a browser from 2023 or later.`;
});
