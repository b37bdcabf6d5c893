  // Gives the last tile of each loop code of its own, so that the others are
  // full. It fails, harmlessly, if that one is too.
  transform.named_sequence @peel(%loops: !transform.op<"scf.for"> {transform.consumed}) {
    transform.foreach %loops : !transform.op<"scf.for"> {
    ^bb0(%each: !transform.op<"scf.for">):
      transform.sequence %each : !transform.op<"scf.for"> failures(suppress) {
      ^bb0(%loop: !transform.op<"scf.for">):
        transform.loop.peel %loop : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
      }
    }
    transform.yield
  }

  // Drops the padding that adds nothing. Each other copy gets a buffer that
  // starts on a cache line, and is freed after use.
  transform.named_sequence @allocate(%function: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %function {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    %pads = transform.structured.match ops{["tensor.pad"]} in %function : (!transform.any_op) -> !transform.any_op
    %buffers, %new = transform.structured.bufferize_to_allocation %pads {emit_dealloc, memcpy_op = "linalg.copy"}
      : !transform.any_op
    %allocations = transform.select "memref.alloc" in %new : (!transform.any_op) -> !transform.any_op
    %line = transform.param.constant 64 : i64 -> !transform.any_param
    transform.annotate %allocations "alignment" = %line : !transform.any_op, !transform.any_param
    transform.yield
  }

  transform.named_sequence @vectorize(%function: !transform.any_op {transform.consumed}) {
    // Without its loops of one round, a step is arithmetic on one vector.
    transform.apply_patterns to %function {
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    %steps = transform.structured.match ops{["linalg.generic"]} in %function : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %steps : !transform.any_op
    transform.apply_patterns to %function {
      transform.apply_patterns.vector.transfer_permutation_patterns
      transform.apply_patterns.tensor.fold_tensor_subset_ops
      transform.apply_patterns.canonicalization
    } {apply_cse} : !transform.any_op

    // A row's accumulators are read before its sums, and written after them.
    %sums = transform.structured.match attributes {sums} in %function : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %sums : !transform.any_op
    transform.loop.hoist_loop_invariant_subsets %sums : !transform.any_op
    %bufferized = transform.bufferization.one_shot_bufferize %function {memcpy_op = "linalg.copy"}
      : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %bufferized {
      transform.apply_patterns.canonicalization
    } {apply_cse} : !transform.any_op

    // All rows of a tile then advance together, and share what they load. Rows
    // of a dynamic number stay a loop.
    %rows = transform.structured.match attributes {rows} in %bufferized : (!transform.any_op) -> !transform.any_op
    transform.foreach %rows : !transform.any_op {
    ^bb0(%each: !transform.any_op):
      transform.sequence %each : !transform.any_op failures(suppress) {
      ^bb0(%loop: !transform.any_op):
        transform.loop.unroll_and_jam %loop {factor = 64} : !transform.any_op
      }
    }

    // A number that all lanes get is loaded as a scalar, which every target can
    // multiply with a vector.
    transform.apply_patterns to %bufferized {
      transform.apply_patterns.vector.lower_transfer max_transfer_rank = 1
      transform.apply_patterns.vector.lower_broadcast
      transform.apply_patterns.vector.sink_mem_ops
      transform.apply_patterns.canonicalization
    } {apply_cse} : !transform.any_op
    transform.yield
  }
