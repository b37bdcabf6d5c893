// Offers the editors to the WebAssembly (see frontend/src/bindings.rs), then starts it.

import { Editor } from "./editor";
import { Listing } from "./listing";
import { adoptEditorStyles } from "./styles";
import { copy, download } from "./transfer";

interface Glue {
  default(options: { module_or_path: string }): Promise<unknown>;
}

adoptEditorStyles();
Object.assign(globalThis, { mlirplay: { Editor, Listing, copy, download } });

const { js = "", wasm = "" } = document.querySelector<HTMLElement>("script[data-wasm]")?.dataset ?? {};
import(js)
  .then((glue: Glue) => glue.default({ module_or_path: wasm }))
  .catch((error: unknown) => {
    document.body.textContent = `mlirplay could not start. Reload the page to try again. (${String(error)})`;
    throw error;
  });
