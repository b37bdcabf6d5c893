# shellcheck shell=bash
# Installs the toolchain and puts it on the PATH. Sourced by ./dev.
#
# What apt lacks comes ready-made from conda-forge if there is micromamba. Otherwise it comes from rustup, cargo, npm
# and pip, which takes longer.

# shellcheck source=scripts/apt.sh
source scripts/apt.sh

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/mlirplay
MIN_RUST=1.95
# What is installed where Rust is missing or incomplete. conda-forge has no wasm32 library for 1.95.
RUST=1.96.0
MIN_NODE=18.17
NODE=22
# Later ones need a Rust newer than MIN_RUST.
TRUNK=0.21.14
# Must equal the version of the crate in frontend/Cargo.toml.
WASM_BINDGEN=0.2.130
# Debian's is too old to read what Rust emits.
BINARYEN=121
CARGO_FUZZ=0.13.2
GECKODRIVER=0.37.1
MOTO=5.2.5
# Must equal IREE_VERSION in backend/protocol/src/convert.rs. The hash is that of the wheel for CPython 3.11.
IREE=3.14.0
IREE_SHA256=11baa09ea95f642803079e3e857dc270c6e3c56c752d9bb01dee93587dc6dc96
# The server looks here too, so that it serves a `cargo install`.
CONVERTER=$TOOLS/iree-$IREE

BUILD_PACKAGES=(
  build-essential ca-certificates pkg-config
  libmlir-22-dev mlir-22-tools llvm-22-dev lld-22 liblld-22-dev clang-22 libclang-22-dev libpolly-22-dev
  libclang-rt-22-dev-wasm32 libzstd-dev zlib1g-dev
)
TEST_PACKAGES=(chromium chromium-driver firefox-esr fonts-dejavu-core libopenblas0-serial nginx-light python3-numpy zsh)

is_at_least() { printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

# install_conda NAME PACKAGE... puts the packages into a prefix of their own.
install_conda() {
  local prefix=$TOOLS/$1
  shift
  say "Installing from conda-forge into $prefix: $*"
  micromamba create -y -p "$prefix" --override-channels -c conda-forge "$@"
  hash -r
}

# Unoptimised: these tools do little work, and optimising them would take minutes.
install_crate() {
  say "Installing with cargo into $TOOLS/tools: $1"
  cargo install --debug --config profile.dev.debug=false --root "$TOOLS/tools" "$@"
}

# install_wheels FOLDER PIP-ARGUMENT...
install_wheels() {
  local folder=$1
  shift
  python3 -m pip --version >/dev/null 2>&1 || install_packages python3-pip
  say "Installing with pip into $folder"
  rm -rf "$folder.partial"
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --no-compile --only-binary :all: --target "$folder.partial" "$@"
  mv "$folder.partial" "$folder"
}

rust_is_complete() {
  local version
  # rustup's stand-ins exist even where what they stand for does not.
  version=$(rustc --version 2>/dev/null | cut -d' ' -f2) && is_at_least "$version" $MIN_RUST &&
    [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]] &&
    cargo-clippy --version >/dev/null 2>&1 && rustfmt --version >/dev/null 2>&1
}

# Either way it ends up in $TOOLS/rust, and the user's own default stays as it is.
install_rust() {
  if have micromamba; then
    rust_is_complete && have trunk && return
    [[ ! -L $TOOLS/rust ]] || rm "$TOOLS/rust"
    install_conda rust "rust=$RUST" "rust-std-wasm32-unknown-unknown=$RUST" "trunk=$TRUNK" "binaryen=$BINARYEN"
  elif ! rust_is_complete; then
    say "Installing with rustup: Rust $RUST with the wasm32 target, clippy and rustfmt"
    rustup toolchain install $RUST --no-self-update --profile minimal --target wasm32-unknown-unknown --component clippy,rustfmt ||
      give_up "rustup could not install Rust $RUST. With micromamba on the PATH, it comes from conda-forge instead."
    mkdir -p "$TOOLS"
    ln -sfnT "$(rustup run $RUST rustc --print sysroot)" "$TOOLS/rust"
    hash -r
  fi
}

node_is_recent() { have npm && have node && is_at_least "$(node --print process.versions.node)" $MIN_NODE; }

install_node() {
  node_is_recent && return
  if have micromamba; then install_conda node "nodejs=$NODE"; else install_packages nodejs npm; fi
  node_is_recent || give_up "the page needs Node.js $MIN_NODE or later. Install that or micromamba, then try again."
}

install_wasm_opt() {
  have wasm-opt && [[ $(wasm-opt --version | cut -d' ' -f3) -ge $BINARYEN ]] && return
  say "Installing with npm into $TOOLS/binaryen: binaryen"
  npm install --prefix "$TOOLS/binaryen" --no-audit --no-fund "binaryen@$BINARYEN"
  hash -r
}

install_page_tools() {
  install_node
  have trunk || install_crate trunk --locked --version "$TRUNK" --no-default-features
  install_wasm_opt
  if [[ ! www/node_modules/.package-lock.json -nt www/package-lock.json ]]; then
    say "Installing with npm: the editor, its bundler and its linters"
    npm --prefix www ci --no-audit --no-fund
  fi
}

# Only the wheel's iree-opt is used, which needs no Python. So the same wheel serves every system.
install_converter() {
  [[ -d $CONVERTER ]] ||
    install_wheels "$CONVERTER" --no-deps --python-version 3.11 --platform manylinux_2_28_x86_64 --require-hashes \
      --requirement <(echo "iree-base-compiler==$IREE --hash=sha256:$IREE_SHA256")
}

configure_cargo() {
  local llvm wrapper=$PWD/scripts/rustc-relative-paths.sh
  llvm=$(llvm-config-22 --prefix)
  export MLIR_SYS_220_PREFIX=$llvm TABLEGEN_220_PREFIX=$llvm LLVM_SYS_221_PREFIX=$llvm LIBCLANG_PATH=$llvm/lib
  # The scripts and tests look there, and `cargo install` can then use what is already compiled.
  export CARGO_TARGET_DIR=$PWD/target
  # A wrapper of the user's, such as sccache, is called by ours.
  [[ ${RUSTC_WRAPPER:-} == */"${wrapper##*/}" ]] || export MLIRPLAY_RUSTC_WRAPPER=${RUSTC_WRAPPER:-}
  MLIRPLAY_RUST_SYSROOT=$(rustc --print sysroot)
  export RUSTC_WRAPPER=$wrapper MLIRPLAY_RUST_SYSROOT
}

set_up_build() {
  [[ $(uname -sm) == "Linux x86_64" ]] ||
    give_up "mlirplay needs Linux on x86-64, and this is $(uname -sm). docs/installing.md has the ways to use it from here."
  export PATH=$TOOLS/rust/bin:$TOOLS/tools/bin:$TOOLS/node/bin:$TOOLS/binaryen/node_modules/.bin:$PATH:$TOOLS/seaweedfs/bin:$TOOLS/geckodriver/bin:/usr/sbin
  # Before apt has spent minutes.
  have micromamba || have rustup || rust_is_complete ||
    give_up "Rust $MIN_RUST or later is missing. Put micromamba or rustup on the PATH, then try again."
  install_packages "${BUILD_PACKAGES[@]}"
  local guests
  mapfile -t guests < <(guest_packages)
  install_packages "${guests[@]}"
  install_rust
  install_page_tools
  install_converter
  configure_cargo
}

set_up_linting() {
  set_up_build
  install_packages shellcheck
}

# The tests take SeaweedFS as their S3 service, or else moto.
install_s3() {
  if have weed; then
    return
  elif have micromamba; then
    install_conda seaweedfs seaweedfs
  else
    export MLIRPLAY_TEST_MOTO=$TOOLS/moto-$MOTO
    [[ -d $MLIRPLAY_TEST_MOTO ]] || install_wheels "$MLIRPLAY_TEST_MOTO" "moto[s3]==$MOTO" flask flask-cors
  fi
}

install_geckodriver() {
  have geckodriver && return
  if have micromamba; then install_conda geckodriver geckodriver; else install_crate geckodriver --version $GECKODRIVER; fi
}

set_up_tests() {
  set_up_linting
  install_packages "${TEST_PACKAGES[@]}"
  install_s3
  install_geckodriver
  # Not --locked: its lock file names versions that a mirror of the registry may lack.
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $WASM_BINDGEN" ]] ||
    install_crate wasm-bindgen-cli --version "$WASM_BINDGEN" --no-default-features
}

set_up_fuzzing() {
  set_up_build
  have cargo-fuzz || install_crate cargo-fuzz --locked --version "$CARGO_FUZZ"
}
