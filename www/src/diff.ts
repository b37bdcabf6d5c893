// Compares two versions of IR line by line. Listings load this on demand.

import { Change, diff, uncollapseUnchanged, unifiedMergeView } from "@codemirror/merge";
import type { EditorView } from "@codemirror/view";

const LIMITS = { scanLimit: 20_000, timeout: 300 };
/** Below the surrogates, so that the diff treats every code as one character. */
const CODES = 0xd800;

const linesOf = (text: string) => text.split(/(?<=\n)/);

/** The printer numbers values and blocks afresh after each pass, which is no change of the program. */
const unnumbered = (line: string) => line.replace(/(%(?:arg)?|%[\w-]+?_|\^bb)\d+\b/g, "$1");

/** The ranges of lines that differ. Each distinct line stands in as one character. */
function changedLines(before: string[], after: string[]): readonly Change[] {
  const codes = new Map([...new Set([...before, ...after])].map((line, code) => [line, code]));
  if (codes.size > CODES) return [new Change(0, before.length, 0, after.length)];
  const encode = (lines: string[]) => lines.map((line) => String.fromCharCode(codes.get(line) ?? 0)).join("");
  return diff(encode(before), encode(after), LIMITS);
}

/** `original` with the lines that were only renumbered as they are in `text`, and the changes that remain. */
export function lineDiff(original: string, text: string): { original: string; changes: Change[] } {
  const [before, after] = [linesOf(original), linesOf(text)];
  const real = changedLines(before.map(unnumbered), after.map(unnumbered));
  const changes: Change[] = [];
  let [renumbered, offset, line] = ["", 0, 0];
  for (const { fromA, toA, fromB, toB } of real.length > 0 ? real : changedLines(before, after)) {
    const kept = after.slice(line, fromB).join("");
    const [removed, added] = [before.slice(fromA, toA).join(""), after.slice(fromB, toB).join("")];
    const [startA, startB] = [renumbered.length + kept.length, offset + kept.length];
    changes.push(new Change(startA, startA + removed.length, startB, startB + added.length));
    [renumbered, offset, line] = [renumbered + kept + removed, startB + added.length, toB];
  }
  return { original: renumbered + text.slice(offset), changes };
}

export function diffView(before: string, text: string) {
  const { original, changes } = lineDiff(before, text);
  return unifiedMergeView({
    original,
    mergeControls: false,
    highlightChanges: false,
    collapseUnchanged: { margin: 3, minSize: 8 },
    diffConfig: { override: () => changes },
  });
}

/** Opens the folds of unchanged lines that hide any of these lines, counted from 1. */
export function unfold(view: EditorView, lines: Iterable<number>): void {
  const { doc } = view.state;
  const blocks = [...lines].filter((line) => line <= doc.lines).map((line) => view.lineBlockAt(doc.line(line).from));
  const folds = new Set(blocks.filter(({ from, to }) => doc.lineAt(from).to < to).map(({ from }) => from));
  view.dispatch({ effects: [...folds].map((from) => uncollapseUnchanged.of(from)) });
}
