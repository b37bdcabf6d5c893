// Re-indents MLIR. Printing the parsed module instead would lose comments and the names of values.

import { code, startsStatement } from "./lines";

const STEP = 2;
const CONTINUATION = 4;

interface Bracket {
  /** The indentation of the statement that opened it. */
  base: number;
  brace: boolean;
  holdsStatements: boolean;
}

function indentation(line: string, open: Bracket, continued: boolean): number {
  if (/^[})\]]/.test(line)) return open.base;
  if (!open.brace) return open.base + CONTINUATION;
  if (line.startsWith("^") && !continued) return open.base;
  const continues = open.holdsStatements && line !== "" && (continued || !startsStatement(line));
  return open.base + STEP + (continues ? CONTINUATION : 0);
}

export function format(source: string): string {
  const file: Bracket = { base: -STEP, brace: true, holdsStatements: false };
  const brackets: Bracket[] = [];
  let continued = false;
  const lines = source.split("\n").map((original) => {
    const text = original.trim();
    const line = code(text).trimEnd();
    const open = brackets.at(-1) ?? file;
    const indent = Math.max(0, indentation(line, open, continued));
    open.holdsStatements ||= startsStatement(line);
    for (const character of line) {
      if ("{([".includes(character)) {
        const base = (brackets.findLast(({ brace }) => brace) ?? file).base + STEP;
        brackets.push({ base, brace: character === "{", holdsStatements: false });
      } else if ("})]".includes(character)) {
        brackets.pop();
      }
    }
    if (line) continued = /[=,]$/.test(line);
    return text && " ".repeat(indent) + text;
  });
  return lines.join("\n");
}
