// Highlighting, completion and hover for a pass pipeline.

import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import { EditorView, hoverTooltip } from "@codemirror/view";
import { passCard, passes } from "./reference";
import { wordAt } from "./text";

const pipeline = StreamLanguage.define({
  name: "pipeline",
  startState: () => ({ depth: 0 }),
  token(stream, state) {
    if (stream.match(/^[\w.]+(?=\()/)) return "typeName";
    if (stream.match(/^[\w-]+/)) return state.depth > 0 ? null : "keyword";
    const character = stream.next();
    state.depth += Number(character === "{") - Number(character === "}");
    return "punctuation";
  },
});

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const typed = context.matchBefore(/[a-z][\w-]*/);
  if (!typed && !context.explicit) return null;
  const from = typed?.from ?? context.pos;
  const before = context.state.sliceDoc(0, from);
  const inOptionsOf = /([a-z][\w-]*)(?:\{[^{}]*|="[^"]*|='[^']*)$/.exec(before)?.[1];
  const known = await passes();
  const owner = known.find(({ name }) => name === inOptionsOf);
  if (owner && before.endsWith("=")) return null;
  const options = owner
    ? owner.options.map(({ name, summary }) => ({ label: name, detail: summary }))
    : known.map((pass) => ({ label: pass.name, detail: pass.summary, info: () => passCard(pass) }));
  return { from, options, validFor: /^[\w-]*$/ };
}

const hoverPass = hoverTooltip(async (view, at) => {
  const word = wordAt(view.state, at, /[a-z][\w-]*/g);
  const pass = (await passes()).find(({ name }) => name === word?.text);
  return word && pass ? { pos: word.from, end: word.to, create: () => ({ dom: passCard(pass) }) } : null;
});

export const pipelineSupport = [
  pipeline,
  pipeline.data.of({ autocomplete: complete }),
  hoverPass,
  EditorView.lineWrapping,
];
