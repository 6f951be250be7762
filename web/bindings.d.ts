// What wasm-bindgen generates for src/lib.rs.

interface Host {
  edition: string;
  keepOffline(offer: (upgrade: () => void) => void): Promise<void>;
  decodeText(bytes: Uint8Array): Promise<string>;
  spawnWorker(): Worker;
}

declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): unknown;
  startPage(host: Host): void;
  startWorker(): void;
};

// And for readers/src/lib.rs.

interface Readers {
  initSync(options: { module: ArrayBuffer }): unknown;
  decode(bytes: Uint8Array): string;
  read(name: string, bytes: Uint8Array, options: Uint8Array): Uint8Array;
}
