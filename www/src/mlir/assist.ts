// Completion, hover, go to definition and format for MLIR source.

import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { opCard, opSummaries } from "../reference";
import { wordAt } from "../text";
import { format } from "./format";
import { mlir } from "./language";
import { code } from "./lines";
import { definition, labels, values } from "./names";

function completeName(context: CompletionContext): CompletionResult | null {
  const typed = context.matchBefore(/[%@^#!][\w$.-]*/);
  if (!typed) return null;
  const source = context.state.doc.toString();
  const known = (typed.text.startsWith("%") ? values : labels)(source, typed.from);
  const others = [...known].filter(([name, at]) => name[0] === typed.text[0] && at !== typed.from);
  return { from: typed.from, options: others.map(([label]) => ({ label })), validFor: /^.[\w$.-]*$/ };
}

async function completeOp(context: CompletionContext): Promise<CompletionResult | null> {
  const line = context.state.doc.lineAt(context.pos);
  const before = line.text.slice(0, context.pos - line.from);
  const typed = /^\s*(?:%[^=]*=\s*)?([a-z_][\w.]*|)$/.exec(code(before) === before ? before : "//")?.[1];
  if (typed === undefined || (!typed && !context.explicit)) return null;
  const options = Object.entries(await opSummaries()).map(([label, detail]) => ({
    label,
    detail,
    info: () => opCard(label),
  }));
  const bare = ["return", "call", "module"].map((label) => ({ label, boost: 1 }));
  return { from: context.pos - typed.length, options: [...bare, ...options], validFor: /^[\w.]*$/ };
}

const hoverOp = hoverTooltip(async (view, at) => {
  const word = wordAt(view.state, at, /[%@#!]?[\w.]+/g);
  const dom = word && (await opCard(/^(?:return|call)$/.test(word.text) ? `func.${word.text}` : word.text));
  return dom && { pos: word.from, end: word.to, create: () => ({ dom }) };
});

function goToDefinition(view: EditorView, at: number | null): boolean {
  const range = at === null ? null : definition(view.state.doc.toString(), at);
  if (range) view.dispatch({ selection: { anchor: range.from, head: range.to }, scrollIntoView: true });
  return range !== null;
}

/** Changes only the blanks at the ends of lines, so that the cursor stays with its text. */
export function formatDocument(view: EditorView): boolean {
  const { doc } = view.state;
  const formatted = format(doc.toString()).split("\n");
  const changes = formatted.flatMap((text, index) => {
    const { from, to, text: old } = doc.line(index + 1);
    if (old === text) return [];
    const [start, indent] = [old, text].map((line) => line.length - line.trimStart().length) as [number, number];
    const end = from + start + text.length - indent;
    return [{ from, to: from + start, insert: text.slice(0, indent) }, { from: end, to }];
  });
  view.dispatch({ changes, userEvent: "format" });
  return true;
}

export const mlirSupport = [
  mlir,
  mlir.data.of({ autocomplete: completeName }),
  mlir.data.of({ autocomplete: completeOp }),
  hoverOp,
  keymap.of([
    { key: "F12", run: (view) => goToDefinition(view, view.state.selection.main.head) },
    { key: "Shift-Alt-f", run: formatDocument },
  ]),
  EditorView.domEventHandlers({
    mousedown: (event, view) => (event.ctrlKey || event.metaKey) && goToDefinition(view, view.posAtCoords(event)),
  }),
];
