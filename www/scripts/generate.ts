// Fills generated/assets, which trunk copies into the page: scripts, styles, lessons and MLIR's reference.

import { cpSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { subsetFonts } from "./fonts";
import { writeLessons } from "./lessons";
import { referenceFolder } from "./reference";

const ASSETS = "generated/assets";

rmSync(ASSETS, { recursive: true, force: true });
await build({
  entryPoints: { boot: "src/boot.ts", page: "css/page.css" },
  outdir: ASSETS,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  loader: { ".svg": "dataurl" },
  plugins: [subsetFonts],
  logLevel: "warning",
});
cpSync(referenceFolder(), `${ASSETS}/reference`, { recursive: true });
writeLessons(`${ASSETS}/lessons`);
