// mlirplay 1
// arg: 255
// arg: -128
// arg: [18446744073709551615, 1]
// targets: all
// expect result: 255
// expect result: -128
// expect result: [18446744073709551615, 1]

// The sign in a type decides only how its bits are written down.
func.func @same(%a: ui8, %b: si8, %c: tensor<2xui64>) -> (ui8, si8, tensor<2xui64>) {
  return %a, %b, %c : ui8, si8, tensor<2xui64>
}
