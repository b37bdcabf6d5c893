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
