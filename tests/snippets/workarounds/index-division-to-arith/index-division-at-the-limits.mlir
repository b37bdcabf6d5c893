// mlirplay 1
// targets: x86_64, riscv64
// arg: 9223372036854775807
// arg: -9223372036854775808
// arg: -1
// arg: 7
// expect result: -9223372036854775807
// expect result: -9223372036854775807
// expect result: -1317624576693539401
// expect result: -1317624576693539402

func.func @divide(%largest: index, %smallest: index, %minus_one: index, %seven: index) -> (index, index, index, index) {
  %a = index.ceildivs %largest, %minus_one
  %b = index.floordivs %largest, %minus_one
  %c = index.ceildivs %smallest, %seven
  %d = index.floordivs %smallest, %seven
  return %a, %b, %c, %d : index, index, index, index
}
