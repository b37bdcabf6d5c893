# shellcheck shell=bash
# Installs the toolchain and puts it on the PATH. Sourced by ./dev.

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/mlirplay
MIN_RUST=1.95
# conda-forge has no wasm32 library for 1.95.
CONDA_RUST=1.96.0
# Later ones need a Rust newer than MIN_RUST.
TRUNK=0.21.14
# Must equal the version of the crate in frontend/Cargo.toml.
WASM_BINDGEN=0.2.130
# Debian's is too old to read what Rust emits.
BINARYEN=121
CARGO_FUZZ=0.13.2
# Must equal IREE_VERSION in backend/protocol/src/convert.rs. The hash is that of the wheel for CPython 3.11.
IREE=3.14.0
IREE_SHA256=11baa09ea95f642803079e3e857dc270c6e3c56c752d9bb01dee93587dc6dc96
CONVERTER=$TOOLS/iree-$IREE

BUILD_PACKAGES=(
  build-essential cmake pkg-config
  libmlir-22-dev mlir-22-tools llvm-22-dev lld-22 liblld-22-dev clang-22 libclang-22-dev libpolly-22-dev
  libzstd-dev zlib1g-dev
  qemu-user libc6-dev-riscv64-cross libgcc-12-dev-riscv64-cross libc6-dev-arm64-cross libgcc-12-dev-arm64-cross
  wasi-libc libclang-rt-22-dev-wasm32
)
TEST_PACKAGES=(chromium chromium-driver firefox-esr fonts-dejavu-core libopenblas0-serial nginx-light python3-numpy zsh)

say() { printf '\033[1m==> %s\033[0m\n' "$*"; }
have() { command -v "$1" >/dev/null; }

give_up() {
  printf 'dev: %s\n' "$*" >&2
  exit 1
}

as_root() {
  if [[ $EUID -eq 0 ]]; then
    "$@"
  else
    have sudo || give_up "sudo is missing. Run this as root, then try again: $*"
    sudo "$@"
  fi
}

install_packages() {
  have apt-get || give_up "only Debian can be set up automatically. This system needs the equivalents of: $*"
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  say "Installing with apt: ${missing[*]}"
  as_root apt-get update
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}" ||
    give_up "apt could not install: ${missing[*]}"
}

# install_conda NAME PACKAGE... puts the packages into a prefix of their own.
install_conda() {
  local prefix=$TOOLS/$1
  shift
  have micromamba || give_up "micromamba is missing. Install it, or put these on the PATH yourself: $*"
  say "Installing from conda-forge into $prefix: $*"
  micromamba create -y -p "$prefix" -c conda-forge "$@"
}

rust_is_recent() {
  have rustc && printf '%s\n' "$MIN_RUST" "$(rustc --version | cut -d' ' -f2)" | sort --version-sort --check=quiet
}

rust_is_complete() {
  rust_is_recent && [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]]
}

# conda-forge comes first: it has trunk ready-made, and leaves the user's own Rust as it is.
install_rust() {
  rust_is_complete && have trunk && return
  if have micromamba; then
    install_conda rust "rust=$CONDA_RUST" "rust-std-wasm32-unknown-unknown=$CONDA_RUST" \
      "trunk=$TRUNK" "binaryen=$BINARYEN"
    hash -r
  elif have rustup && rust_is_recent; then
    say "Installing with rustup: the wasm32 target, clippy and rustfmt"
    rustup target add wasm32-unknown-unknown
    rustup component add clippy rustfmt
  elif ! rust_is_complete; then
    give_up "Rust $MIN_RUST or later with the wasm32-unknown-unknown target is missing." \
      "Install micromamba, or rustup with a recent Rust, then try again."
  fi
}

install_wasm_opt() {
  have wasm-opt && [[ $(wasm-opt --version | cut -d' ' -f3) -ge $BINARYEN ]] && return
  say "Installing with npm into $TOOLS/binaryen: binaryen"
  npm install --prefix "$TOOLS/binaryen" --no-audit --no-fund "binaryen@$BINARYEN"
  hash -r
}

install_crate() {
  say "Installing with cargo into $TOOLS/tools: $1"
  cargo install --root "$TOOLS/tools" "$@"
}

install_page_tools() {
  have npm || install_packages nodejs npm
  have trunk || install_crate trunk --locked --version "$TRUNK"
  install_wasm_opt
  # Not --locked: its lock file names versions that a mirror of the registry may lack.
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $WASM_BINDGEN" ]] ||
    install_crate wasm-bindgen-cli --version "$WASM_BINDGEN" --no-default-features
  if [[ ! www/node_modules/.package-lock.json -nt www/package-lock.json ]]; then
    say "Installing with npm: the editor, its bundler and its linters"
    npm --prefix www ci --no-audit --no-fund
  fi
}

# Only the wheel's iree-opt is used, which needs no Python. So the same wheel serves every system.
install_converter() {
  [[ ! -d $CONVERTER ]] || return 0
  python3 -m pip --version >/dev/null 2>&1 || install_packages python3-pip
  say "Installing with pip into $CONVERTER: IREE's converter"
  rm -rf "$CONVERTER.partial"
  python3 -m pip install --quiet --no-deps --no-compile --target "$CONVERTER.partial" --only-binary :all: \
    --python-version 3.11 --platform manylinux_2_28_x86_64 --require-hashes \
    --requirement <(echo "iree-base-compiler==$IREE --hash=sha256:$IREE_SHA256")
  mv "$CONVERTER.partial" "$CONVERTER"
}

set_up_build() {
  [[ $(uname -sm) == "Linux x86_64" ]] || give_up "mlirplay needs Linux on x86-64, and this is $(uname -sm)."
  export PATH=$TOOLS/rust/bin:$TOOLS/tools/bin:$TOOLS/binaryen/node_modules/.bin:$PATH:$TOOLS/seaweedfs/bin:$TOOLS/geckodriver/bin:/usr/sbin
  install_packages "${BUILD_PACKAGES[@]}"
  install_rust
  install_page_tools
  install_converter
  local llvm
  llvm=$(llvm-config-22 --prefix)
  export MLIR_SYS_220_PREFIX=$llvm TABLEGEN_220_PREFIX=$llvm LLVM_SYS_221_PREFIX=$llvm LIBCLANG_PATH=$llvm/lib
}

set_up_linting() {
  set_up_build
  install_packages shellcheck
}

set_up_tests() {
  set_up_linting
  install_packages "${TEST_PACKAGES[@]}"
  have weed || install_conda seaweedfs seaweedfs
  have geckodriver || install_conda geckodriver geckodriver
}

set_up_fuzzing() {
  set_up_build
  have cargo-fuzz || install_crate cargo-fuzz --locked --version "$CARGO_FUZZ"
}
