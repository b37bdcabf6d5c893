// Completion of names and brackets, in a module of its own so that it can be loaded late.

import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { keymap } from "@codemirror/view";

export const completion = [
  closeBrackets(),
  autocompletion({ icons: false }),
  keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap]),
];
