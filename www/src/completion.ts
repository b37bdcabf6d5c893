// Completion of names and brackets, in a module of its own so that it can be loaded late.

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

/** Accepting a name that is already typed in full would do nothing, so the key goes on to do its usual job. */
function closeIfTyped(view: EditorView): false {
  const { state } = view;
  const [label, { head }] = [selectedCompletion(state)?.label, state.selection.main];
  if (label && state.sliceDoc(Math.max(head - label.length, 0), head) === label) closeCompletion(view);
  return false;
}

export const completion = [
  Prec.highest(keymap.of([{ key: "Enter", run: closeIfTyped }])),
  closeBrackets(),
  autocompletion({ icons: false }),
  keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap]),
];
