// Small questions about an editor's text.

import type { EditorState, Text } from "@codemirror/state";

export interface Span {
  from: number;
  to: number;
}

/** The match of `pattern`, which is global, that touches the offset `at`. */
export function wordAt(state: EditorState, at: number, pattern: RegExp): (Span & { text: string }) | null {
  const line = state.doc.lineAt(at);
  for (const { 0: text, index } of line.text.matchAll(pattern)) {
    const from = line.from + index;
    if (from <= at && at <= from + text.length) return { from, to: from + text.length, text };
  }
  return null;
}

/** The token at a diagnostic's position, or without a column the whole line. Columns count characters from 1. */
export function spanAt(doc: Text, lineNumber: number, column?: number): Span {
  const { from, to, text } = doc.line(Math.min(Math.max(lineNumber, 1), doc.lines));
  if (!column) return { from: to - text.trimStart().length, to };
  const start = [...text].slice(0, column - 1).join("").length;
  const token = /^(?:"[^"]*"|[%@^#!]?[\w$.-]+|.)/u.exec(text.slice(start))?.[0] ?? "";
  return { from: from + start, to: from + start + token.length };
}

/** The one change that turns `old` into `text` and spares what both start and end with. */
export function smallestChange(old: string, text: string): Span & { insert: string } {
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  while (from < shorter && old[from] === text[from]) from += 1;
  let kept = 0;
  while (kept < shorter - from && old.at(-1 - kept) === text.at(-1 - kept)) kept += 1;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}
