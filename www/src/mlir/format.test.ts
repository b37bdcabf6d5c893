import assert from "node:assert/strict";
import { test } from "node:test";
import { format } from "./format";

const TIDY = `#map = affine_map<(i) -> (i)>
module {
  // A comment with a brace {
  func.func @f(%x: tensor<4xf32>,
      %n: index) -> tensor<4xf32> {
    %y = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"], doc = "}"}
        outs(%x : tensor<4xf32>) {
    ^bb0(%e: f32):
      linalg.yield %e : f32
    } -> tensor<4xf32>

    scf.if %c {
      vector.print str "a  b"
    } else {
      call @g() : () -> ()
    }
    return %y : tensor<4xf32>
  }
}
`;

void test("any indentation comes out the same, with comments and names kept", () => {
  for (const indent of ["", "\t", "       "]) {
    assert.equal(format(TIDY.replace(/^ *(.*)$/gm, `${indent}$1 `)), TIDY);
  }
  assert.equal(format(TIDY), TIDY);
});

void test("a broken program loses no text", () => {
  assert.equal(format('} ) "open\n  {{'), '} ) "open\n{{');
});
