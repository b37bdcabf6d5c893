// What editors and listings share: colours, search, and lines that are marked from outside.

import { syntaxHighlighting } from "@codemirror/language";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, highlightSpecialChars } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { onceFocused } from "./deferred";

const setMarks = StateEffect.define<DecorationSet>();
const marked = Decoration.line({ class: "cm-marked" });

const marks = StateField.define({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.findLast((effect) => effect.is(setMarks))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Marks these lines, counted from 1 and ascending, and scrolls to the first unless one is in sight. */
export function markLines(view: EditorView, numbers: Iterable<number>): void {
  const { doc } = view.state;
  const starts = [...numbers].filter((line) => line >= 1 && line <= doc.lines).map((line) => doc.line(line).from);
  const effects: StateEffect<unknown>[] = [setMarks.of(Decoration.set(starts.map((at) => marked.range(at))))];
  const { scrollTop, clientHeight } = view.scrollDOM;
  const inSight = (at: number) => {
    const { top, bottom } = view.lineBlockAt(at);
    return top >= scrollTop && bottom <= scrollTop + clientHeight;
  };
  if (starts[0] !== undefined && !starts.some(inSight)) {
    effects.push(EditorView.scrollIntoView(starts[0], { y: "nearest", yMargin: clientHeight / 3 }));
  }
  view.dispatch({ effects });
}

export function common(label: string, onLine: (line: number) => void) {
  return [
    marks,
    highlightSpecialChars(),
    syntaxHighlighting(classHighlighter),
    onceFocused(async () => (await import("./search")).searching),
    EditorView.contentAttributes.of({ "aria-label": label }),
    EditorView.updateListener.of(({ selectionSet, state }) => {
      if (selectionSet) onLine(state.doc.lineAt(state.selection.main.head).number);
    }),
  ];
}
