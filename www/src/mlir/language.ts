// Highlights MLIR, and indents it as it is typed.

import { StreamLanguage, type StringStream } from "@codemirror/language";

const TYPE = /^(?:[su]?i\d+|b?f\d+\w*|tf32|index|none|tensor|memref|vector|complex|tuple|ptr)\b/;
const BARE_OP = /^(?:module|return|call|call_indirect|func|yield)\b/;
const ATOM = /^(?:true|false|unit|dense|dense_resource|sparse|affine_map|affine_set|strided|array|loc)\b/;

/** The first pattern that matches decides. */
const TOKENS: [RegExp, string | null][] = [
  [/^\/\/.*/, "comment"],
  [/^"[a-z_]\w*\.[\w.]+"(?=\()/, "keyword"],
  [/^"(?:[^"\\]|\\.)*"?/, "string"],
  [/^%[\w$.-]*(?:#\d+)?/, "variableName"],
  [/^@(?:"(?:[^"\\]|\\.)*"|[\w$.-]*)/, "className"],
  [/^\^[\w$.-]+/, "labelName"],
  [/^#[\w$.]+/, "atom"],
  [/^![\w$.]+/, "typeName"],
  [/^0x[\da-f]+\b(?!>)/i, "number"],
  [/^(?:(?:\d+|\?|\*|\[\d+\])x)+/, "typeName"],
  [/^-?\d+(?:\.\d*)?(?:e[-+]?\d+)?/i, "number"],
  [/^[a-z_]\w*(?:\.[\w$]+)+/i, "keyword"],
  [TYPE, "typeName"],
  [BARE_OP, "keyword"],
  [ATOM, "atom"],
  [/^[\w$]+/, null],
];

function token(stream: StringStream, state: { depth: number }): string | null {
  if (stream.eatSpace()) return null;
  const known = TOKENS.find(([pattern]) => stream.match(pattern));
  if (known) return known[1];
  const character = stream.next();
  if (character === "{") state.depth += 1;
  if (character === "}") state.depth = Math.max(0, state.depth - 1);
  return "punctuation";
}

export const mlir = StreamLanguage.define({
  name: "mlir",
  startState: () => ({ depth: 0 }),
  token,
  indent: ({ depth }, after, { unit }) => Math.max(0, depth - Number(/^[}^]/.test(after))) * unit,
  languageData: {
    commentTokens: { line: "//" },
    indentOnInput: /^\s*[}^]$/,
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
  },
});
