#!/bin/sh
# Cargo's RUSTC_WRAPPER. A panic's message names its source file, which would put this machine's folders into the
# executables and the page. With these flags it is named from its package, as in `serde-1.0.228/src/lib.rs`.
set -eu
if [ -n "${CARGO_MANIFEST_DIR:-}" ]; then
  package=$CARGO_PKG_NAME-$CARGO_PKG_VERSION
  # Where several match, the last counts. The first is for a toolchain that has the standard library's source.
  set -- "$@" "--remap-path-prefix=$MLIRPLAY_RUST_SYSROOT/lib/rustlib/src/rust=rust" \
    "--remap-path-prefix=$CARGO_MANIFEST_DIR=$package" ${OUT_DIR:+"--remap-path-prefix=$OUT_DIR=$package/out"}
fi
exec ${MLIRPLAY_RUSTC_WRAPPER:+"$MLIRPLAY_RUSTC_WRAPPER"} "$@"
