// Fills generated/assets, which trunk copies: WebAssembly, scripts, styles, lessons and MLIR's reference.

import { cpSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { subsetFonts } from "./fonts";
import { writeLessons } from "./lessons";
import { referenceFolder } from "./reference";
import { buildWasm } from "./wasm";

const ASSETS = "generated/assets";

rmSync(ASSETS, { recursive: true, force: true });
const wasm = buildWasm(ASSETS);
const main = `/assets/${wasm.main}`;
writeFileSync("generated/preload.html", `<link rel="preload" href="${main}" as="fetch" crossorigin />`);
await build({
  entryPoints: { boot: "src/boot.ts", page: "css/page.css" },
  outdir: ASSETS,
  bundle: true,
  alias: { "wasm-glue": wasm.glue },
  define: { MAIN_WASM: JSON.stringify(main) },
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".svg": "dataurl" },
  plugins: [subsetFonts],
  logLevel: "warning",
  // wasm-bindgen imports the loader once for each part.
  logOverride: { "duplicate-object-key": "silent" },
});
cpSync(referenceFolder(), `${ASSETS}/reference`, { recursive: true });
writeLessons(`${ASSETS}/lessons`);
