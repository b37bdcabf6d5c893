// mlirplay 1
// targets: wasm32
// expect status: unsupported
// expect mentions: has no OpenMP
// expect line: omp.parallel

func.func @nothing() {
  omp.parallel {
    omp.terminator
  }
  return
}
