// mlirplay 1
// targets: all
// arg: [5, 7, -9, 99]
// arg: [true, true, false, false]
// expect result: 5
// expect result: 7
// expect result: 5

func.func @extrema(%x: vector<4xindex>, %mask: vector<4xi1>) -> (index, index, i128) {
  %least = vector.mask %mask { vector.reduction <minsi>, %x : vector<4xindex> into index } : vector<4xi1> -> index
  %most = vector.mask %mask { vector.reduction <maxsi>, %x : vector<4xindex> into index } : vector<4xi1> -> index
  %wide = arith.index_cast %x : vector<4xindex> to vector<4xi128>
  %lowest = vector.mask %mask { vector.reduction <minui>, %wide : vector<4xi128> into i128 } : vector<4xi1> -> i128
  return %least, %most, %lowest : index, index, i128
}
