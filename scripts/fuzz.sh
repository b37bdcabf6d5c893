#!/usr/bin/env bash
# Fuzzes the named parsers, or all, and then whole programs. Each parser starts from the project's own files, and keeps
# its corpus in target/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."

SNIPPETS=(www/examples www/lessons tests/snippets)

# Writes each line of standard input to a file of its own in the folder $1.
one_file_a_line() { sort -u | split --lines=1 --suffix-length=4 - "$1/seed-"; }

header_values() { grep -rh --include='*.mlir' "^// $1: " "${SNIPPETS[@]}" | cut -d' ' -f3-; }

seed() {
  case $1 in
    arguments)
      { header_values arg; grep -rhoP '", "\K[^"]+' backend/values/tests/values/{forms,laws}.rs; } | one_file_a_line "$2" ;;
    frames)
      printf '\10{"Note":{"Diagnostic":{"severity":"error","message":"no","line":3}}}' >"$2/seed-note"
      { printf '\25'; head -c 128 /dev/zero; } >"$2/seed-reply" ;;
    npy) cp backend/values/tests/values/npy/* "$2" ;;
    pipelines) { header_values pipeline; grep -E 'mlir-opt|builtin.module' docs/lowering.md; } | one_file_a_line "$2" ;;
    printouts)
      printf 'Memref base@ = 0x10 rank = 2 offset = 0 sizes = [1, 2] strides = [2, 1] data = \n[[1, 2]]\n' >"$2/seed" ;;
    snippets) find "${SNIPPETS[@]}" -name '*.mlir' -exec cp --force -t "$2" {} \; ;;
    *) echo "fuzz: there is no parser named $1" >&2; exit 2 ;;
  esac
}

[[ $# -gt 0 ]] || set -- arguments frames npy pipelines printouts snippets programs contractions
for parser in "$@"; do
  if [[ $parser == programs || $parser == contractions ]]; then
    cargo run --locked --quiet -p mlirplay-tests --bin fuzz_programs "$parser"
    continue
  fi
  corpus=target/fuzz/$parser
  mkdir -p "$corpus"
  seed "$parser" "$corpus"
  # The parsers have no unsafe code, and a sanitizer would need a nightly Rust.
  PARSER=$parser cargo fuzz run --sanitizer none parsers "$corpus" -- -max_total_time="${FUZZ_SECONDS:-60}" \
    -max_len=1024 -timeout=10 -artifact_prefix="target/fuzz/$parser-" -verbosity=0 -print_final_stats=1
done
