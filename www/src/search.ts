// Find and replace, in a module of its own so that it can be loaded late.

import { highlightSelectionMatches, openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { StateEffect } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

export const searching = [search({ top: true }), keymap.of(searchKeymap)];
export const selectionMatches = highlightSelectionMatches();

/** The view may never have had the focus, and so lack the extension. */
export function openSearch(view: EditorView): void {
  view.dispatch({ effects: StateEffect.appendConfig.of(searching) });
  openSearchPanel(view);
}
