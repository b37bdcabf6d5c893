import assert from "node:assert/strict";
import { test } from "node:test";
import { opLine } from "./lines";

/** Each line ends in the number of the line that it is traced as. */
const PROGRAM = `func.func @f(%a: tensor<4xf32>, // 1
             %b: f32) -> f32 { // 1
  %r = linalg.generic {indexing_maps = [#map, #map], // 3
                       iterator_types = ["parallel"]} // 3
      ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) { // 3
  ^bb0(%x: f32, %y: f32): // 3
    linalg.yield %x : f32 // 7
  } -> tensor<4xf32> // 3
  // 9
  %s, %t = // 11
    scf.for %i = %lo to %hi step %one iter_args( // 11
        %u = %b, %v = %b) -> (f32, f32) { // 11
    scf.if %c { // 13
      vector.print str "}" // 14
    } else { // 13
    } // 13
    scf.yield %u, // 17
              %v : f32, f32 // 17
  } // 11
  return %s : f32 // 20
} // 1`.split("\n");

void test("every line of an op is traced as the line with the op's name", () => {
  const traced = PROGRAM.map((_, at) => opLine((line) => PROGRAM[line - 1] ?? "", PROGRAM.length, at + 1));
  assert.deepEqual(
    traced,
    PROGRAM.map((line) => Number(line.split("// ")[1])),
  );
});
