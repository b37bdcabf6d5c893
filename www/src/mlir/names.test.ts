import assert from "node:assert/strict";
import { test } from "node:test";
import { definition, values } from "./names";

const SOURCE = `#map = affine_map<(i) -> (i)>
func.func @first(%x: f32) {
  %only_here = arith.negf %x : f32
  cf.br ^end
^end:
  return
}
func.func @"second one"(%x: f32, %n: index) {
  %pair:2 = call @later(%x) {map = #map} : (f32) -> (f32, f32)
  scf.for %i = %n to %n step %n {
    vector.print %i : index // uses %x
  }
  cf.br ^end(%pair#1 : f32)
^end(%last: f32):
  call @"second one"(%last, %n) : (f32, index) -> ()
}
func.func private @later(f32) -> (f32, f32)`;

/** The line that defines `name`, as it is used on line `from`. */
function definedOn(name: string, from: number): number | null {
  const start = SOURCE.split("\n", from - 1).join("\n").length;
  const found = definition(SOURCE, SOURCE.indexOf(name, start) + 1);
  return found && SOURCE.slice(0, found.from).split("\n").length;
}

void test("a name leads to the definition that is in scope", () => {
  const uses: [string, number, number][] = [
    ["%x", 3, 2],
    ["%x", 9, 8],
    ["%i", 11, 10],
    ["%pair", 13, 9],
    ["%last", 15, 14],
    ["^end", 4, 5],
    ["^end", 13, 14],
    ["@later", 9, 17],
    ['@"second one"', 15, 8],
    ["#map", 9, 1],
  ];
  for (const [name, from, line] of uses) assert.equal(definedOn(name, from), line, `${name} on line ${from}`);
});

void test("only values in scope are offered", () => {
  const offered = values(SOURCE, SOURCE.indexOf("cf.br ^end(")).keys();
  assert.deepEqual([...offered].sort(), ["%n", "%pair", "%x"]);
});
