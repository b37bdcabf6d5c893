// Highlights LLVM IR, and the assembly of every target.

import { StreamLanguage } from "@codemirror/language";

type Rule = [pattern: RegExp, style: string | null];

const STRING: Rule = [/^"(?:[^"\\]|\\.)*"/, "string"];
const NUMBER: Rule = [/^[$#]?-?(?:0x[\da-f]+|\d+(?:\.\d+)?(?:e[-+]?\d+)?)\b/i, "number"];

/** Both open a line with a label or an instruction, which in LLVM IR may also follow `=`. */
function language(rules: Rule[]) {
  return StreamLanguage.define({
    token(stream) {
      if (stream.eatSpace()) return null;
      if (stream.sol() && stream.match(/^[\w$.]+:/)) return "labelName";
      const opens = /^\s*$|^\s+%\S+ = $/.test(stream.string.slice(0, stream.pos));
      if (opens && stream.match(/^[a-z][\w.]*/)) return "keyword";
      const rule = rules.find(([pattern]) => stream.match(pattern));
      if (!rule) stream.next();
      return rule ? rule[1] : "punctuation";
    },
  });
}

export const llvm = language([
  [/^;.*/, "comment"],
  STRING,
  [/^%[\w$.-]+/, "variableName"],
  [/^@(?:"[^"]*"|[\w$.-]+)/, "className"],
  [/^[!#][\w.]*/, "meta"],
  [/^(?:i\d+|half|bfloat|float|double|ptr|void|label)\b/, "typeName"],
  NUMBER,
  [/^\w+/, null],
]);

export const assembly = language([
  // On AArch64, `#` without a space marks an immediate.
  [/^(?:#\s|#$|#(?:NO_)?APP|\/\/).*/, "comment"],
  STRING,
  [/^\.L[\w$.]+/, "labelName"],
  [/^\.[\w.]+/, "meta"],
  [/^(?:%\w+|(?:f?[ast]|[bdfhpqrvwxz]|za|[xyz]mm)\d+[dwb]?|[re](?:[a-d]x|[sd]i|[sbi]p)|ra|sp|zero|[wx]zr)\b/, "variableName"],
  NUMBER,
  [/^[\w$.@]+/, null],
]);
