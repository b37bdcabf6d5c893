// What scripts/generate.ts provides when it bundles boot.ts.

declare module "wasm-glue" {
  export default function start(options: { module_or_path: string }): Promise<unknown>;
}

/** The address of the main WebAssembly module. */
declare const MAIN_WASM: string;
