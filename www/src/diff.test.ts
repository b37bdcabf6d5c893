import assert from "node:assert/strict";
import { test } from "node:test";
import { lineDiff } from "./diff";

/** Each change as the text removed and the text added. */
function edits(before: string, text: string): string[][] {
  const { original, changes } = lineDiff(before, text);
  return changes.map(({ fromA, toA, fromB, toB }) => [original.slice(fromA, toA), text.slice(fromB, toB)]);
}

void test("lines that were only renumbered are no change", () => {
  const before = "%0 = dead\n%9 = add %arg0\n%cst_1 = one\nbr ^bb2\nold %9\n";
  const after = "%10 = add %arg1\n%cst_0 = one\nbr ^bb1\nnew %10\n";
  assert.deepEqual(edits(before, after), [
    ["%0 = dead\n", ""],
    ["old %9\n", "new %10\n"],
  ]);
});

void test("a pass that changes nothing but an operand still shows", () => {
  assert.deepEqual(edits("f {\nreturn %1\n}\n", "f {\nreturn %0\n}\n"), [["return %1\n", "return %0\n"]]);
});
