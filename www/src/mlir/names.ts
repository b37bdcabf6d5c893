// Finds where values, symbols, blocks and aliases are defined.

import { RESULTS, code, startsStatement } from "./lines";

/** A name with its sigil, and the offset of its definition. */
export type Definitions = Map<string, number>;

export const NAME = /@"(?:[^"\\]|\\.)*"|[%@^#!][\w$.-]+/g;
const DEFINES_SYMBOL = /^\s*(?:module|[\w.]*(?:func|global|named_sequence|pattern))\b[^@]*(?=@)/;

interface Scope {
  /** Results and block arguments. */
  values: Definitions;
  /** What the current statement binds for its own regions: arguments and loop variables. */
  bound: Definitions;
}

const emptyScope = (): Scope => ({ values: new Map(), bound: new Map() });

function* lines(source: string): Generator<[string, number]> {
  let start = 0;
  for (const line of source.split("\n")) {
    yield [line, start];
    start += line.length + 1;
  }
}

/** The values in scope at `offset`. */
export function values(source: string, offset: number): Definitions {
  let scope = emptyScope();
  const outer: Scope[] = [];
  for (const [text, start] of lines(source)) {
    if (start > offset) break;
    const line = code(text);
    const isLabel = /^\s*\^/.test(line);
    const opens = startsStatement(line);
    if (opens) scope.bound.clear();
    const definesUpTo = isLabel ? line.length : (RESULTS.exec(line)?.[0].length ?? 0);
    for (const { 0: token, index } of line.matchAll(/%[\w$.-]+|[{}]/g)) {
      if (start + index > offset) break;
      if (token === "{") {
        outer.push(scope);
        scope = emptyScope();
      } else if (token === "}") {
        scope = outer.pop() ?? scope;
      } else if (index < definesUpTo) {
        scope.values.set(token, start + index);
      } else if (![scope, ...outer].some(({ values, bound }) => values.has(token) || bound.has(token))) {
        scope.bound.set(token, start + index);
      }
    }
  }
  return new Map([...outer, scope].flatMap(({ values, bound }) => [...values, ...bound]));
}

/** The symbols and aliases of the file, and the blocks of the function around `offset`. */
export function labels(source: string, offset: number): Definitions {
  const found: Definitions = new Map();
  let blocks: Definitions = new Map();
  let inFunction = true;
  for (const [line, start] of lines(source)) {
    const symbolAt = DEFINES_SYMBOL.exec(line)?.[0].length;
    if (symbolAt !== undefined) {
      inFunction = start <= offset;
      if (inFunction) blocks = new Map();
    }
    const column = symbolAt ?? /^\s*(?=\^|[#!][\w$.]+\s*=)/.exec(line)?.[0].length;
    const name = column === undefined ? undefined : line.slice(column).match(NAME)?.[0];
    if (column === undefined || !name) continue;
    if (!name.startsWith("^")) found.set(name, start + column);
    else if (inFunction && (start <= offset || !blocks.has(name))) blocks.set(name, start + column);
  }
  return new Map([...found, ...blocks]);
}

/** The range that defines the name at `offset`. */
export function definition(source: string, offset: number): { from: number; to: number } | null {
  const start = offset === 0 ? 0 : source.lastIndexOf("\n", offset - 1) + 1;
  const [line = ""] = source.slice(start).split("\n", 1);
  const column = offset - start;
  const use = [...line.matchAll(NAME)].find(({ 0: name, index }) => index <= column && column <= index + name.length);
  if (!use) return null;
  const from = (use[0].startsWith("%") ? values : labels)(source, start + use.index).get(use[0]);
  return from === undefined ? null : { from, to: from + use[0].length };
}
