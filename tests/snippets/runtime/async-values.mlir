// mlirplay 1
// targets: all
// expect output: 36

// A task waits for another's value, and a group for both.
func.func @main() {
  %c2 = arith.constant 2 : index
  %first, %six = async.execute -> !async.value<i32> {
    %0 = arith.constant 6 : i32
    async.yield %0 : i32
  }
  %second, %square = async.execute [%first] (%six as %x: !async.value<i32>) -> !async.value<i32> {
    %0 = arith.muli %x, %x : i32
    async.yield %0 : i32
  }
  %group = async.create_group %c2 : !async.group
  %0 = async.add_to_group %first, %group : !async.token
  %1 = async.add_to_group %second, %group : !async.token
  async.await_all %group
  %result = async.await %square : !async.value<i32>
  vector.print %result : i32
  return
}
