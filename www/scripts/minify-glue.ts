// Minifies the script that wasm-bindgen generates, which trunk's own minifier cannot parse.

import { build } from "esbuild";

const outdir = process.env.TRUNK_STAGING_DIR ?? "dist";

await build({ entryPoints: [`${outdir}/*.js`], outdir, allowOverwrite: true, minify: true, logLevel: "warning" });
