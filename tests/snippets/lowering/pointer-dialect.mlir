// mlirplay 1
// targets: all
// arg: [7, 8]
// expect result: 7

func.func @first(%m: memref<2xi32, #ptr.generic_space>) -> i32 {
  %p = ptr.to_ptr %m : memref<2xi32, #ptr.generic_space> -> !ptr.ptr<#ptr.generic_space>
  %q = builtin.unrealized_conversion_cast %p : !ptr.ptr<#ptr.generic_space> to !llvm.ptr
  %v = llvm.load %q : !llvm.ptr -> i32
  return %v : i32
}
