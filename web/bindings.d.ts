// What wasm-bindgen generates for src/lib.rs and worker/src/main.rs.

interface Host {
  edition: string;
  keepOffline(offer: (upgrade: () => void) => void): Promise<void>;
  loadFullWorker(): Promise<void>;
  spawnWorker(isFull: boolean): Worker;
}

declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): unknown;
  startPage(host: Host): void;
  startWorker?(): void;
};
