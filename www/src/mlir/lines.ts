// What can be told about a line of MLIR without parsing it, so that it works on broken programs too.

const NAME = String.raw`[\w$.-]+`;
/** The values that a statement defines: `%a, %b:2 =`. */
export const RESULTS = new RegExp(String.raw`^\s*%${NAME}(?::\d+)?(?:\s*,\s*%${NAME}(?::\d+)?)*\s*=`);
const OP = /^\s*(?:[a-z_]\w*\.[a-z_][\w.]*(?![\w.]|\s*=)|"\s*"\s*\(|[#!][\w$.]+\s*=)/i;
const BARE_OP = /^\s*(?:module|func|return|call|call_indirect|yield|case|default|rewrite|replace|erase)\b/;

/** The line with its comment and the contents of its strings blanked, so that columns stay as they are. */
export function code(line: string): string {
  const blank = (text: string) => (text[0] === "/" ? "" : `"${" ".repeat(text.length - 2)}"`);
  return line.replace(/"(?:[^"\\]|\\.)*"|\/\/.*/g, blank);
}

/** Whether a line of `code` opens a statement, as opposed to continuing one. */
export function startsStatement(line: string): boolean {
  return RESULTS.test(line) || OP.test(line) || BARE_OP.test(line);
}

/** Enough for any op but one with a huge region, and it bounds the work of each move of the cursor. */
const MOST_LINES_BACK = 2000;
/** `%sum = %zero` in a list of `iter_args`. */
const BINDING = /^\s*%[\w$.-]+\s*=\s*%/;

/**
 * The line that has the name of the op which `line` is a part of, since that is where MLIR locates the op. A line
 * without code, or of no op, stands for itself. `textOf` gives each of the `count` lines, from 1.
 */
export function opLine(textOf: (line: number) => string, count: number, line: number): number {
  const own = code(textOf(line)).trim();
  // A block's label is a part of the op around it.
  let depth = own.startsWith("^") ? 1 : 0;
  for (let at = line; own && at > Math.max(line - MOST_LINES_BACK, 0); at -= 1) {
    const text = code(textOf(at));
    const starts = startsStatement(text) && !BINDING.test(text);
    for (const [bracket] of [...text.matchAll(/[{}]/g)].reverse()) {
      depth = Math.max(depth + (bracket === "}" ? 1 : -1), 0);
    }
    if (starts && (depth === 0 || at === line)) return /=\s*$/.test(text) && at < count ? at + 1 : at;
  }
  return line;
}
