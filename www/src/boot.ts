// Offers the editors and the drafts to the WebAssembly (see frontend/src/bindings.rs), then starts it.

import start from "wasm-glue";
import { deleteDraft, guardUnsavedDrafts, listDrafts, readDraft, renameDraft, writeDraft } from "./drafts";
import { Editor } from "./editor";
import { Listing } from "./listing";
import { adoptEditorStyles } from "./styles";
import { copy, download } from "./transfer";

adoptEditorStyles();
guardUnsavedDrafts();
const drafts = { deleteDraft, listDrafts, readDraft, renameDraft, writeDraft };
Object.assign(globalThis, { mlirplay: { Editor, Listing, copy, download, ...drafts } });

start({ module_or_path: MAIN_WASM }).catch((error: unknown) => {
  document.body.textContent = `mlirplay could not start. Reload the page to try again. (${String(error)})`;
  throw error;
});
