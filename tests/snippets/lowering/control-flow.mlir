// mlirplay 1
// targets: all
// arg: 2
// expect result: 20
// expect result: 6
// expect result: -1

func.func @branches(%n: index) -> (i32, index, index) {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %c4 = index.constant 4
  %chosen = scf.index_switch %n -> i32
  case 2 {
    %twenty = arith.constant 20 : i32
    scf.yield %twenty : i32
  }
  default {
    %poison = ub.poison : i32
    scf.yield %poison : i32
  }
  %sum = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%c0) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %both = index.add %a, %b
      scf.reduce.return %both : index
    }
  }
  %negative = index.sub %c0, %n
  %floor = arith.floordivsi %negative, %c4 : index
  return %chosen, %sum, %floor : i32, index, index
}
