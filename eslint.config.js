import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "dist/", ".tools/"] },
  js.configs.recommended,
  {
    files: ["web/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: { ...globals.browser, wasm_bindgen: "readonly" },
    },
  },
  // Tests and benchmarks run in Node and hand functions to the page.
  { files: ["tests/**/*.js", "bench/*.js", "docs/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
