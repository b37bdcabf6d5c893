// Cuts the fonts down to the letters and weights that the page uses, which more than halves them.

import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";
import subsetFont from "subset-font";

const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, at) => 32 + at));
const CHARACTERS = `${ASCII}\u00a0µ×·…–—−‘’“”`;

export const subsetFonts: Plugin = {
  name: "subset-fonts",
  setup(build) {
    build.onLoad({ filter: /\.woff2$/ }, async ({ path }) => {
      // Without the closure, the glyphs that only ligatures and other features lead to are dropped.
      const options = { targetFormat: "woff2", noLayoutClosure: true } as const;
      const weights = path.includes("-wght-") ? { variationAxes: { wght: { min: 400, max: 600 } } } : {};
      return { contents: await subsetFont(await readFile(path), CHARACTERS, { ...options, ...weights }), loader: "file" };
    });
  },
};
