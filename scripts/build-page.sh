#!/usr/bin/env bash
# Builds the page into www/dist, unless nothing has changed since the last time. Both ./dev and, for `cargo install`,
# the server's build script run this.
set -euo pipefail
cd "$(dirname "$0")/.."

stamp=www/generated/stamp
inputs=(Cargo.toml Cargo.lock backend/api backend/targets backend/values frontend www)
changed() { find "${inputs[@]}" \( -name node_modules -o -name generated -o -name dist \) -prune -o -newer $stamp -print -quit; }

# Trunk rewrites its output every time, and the server would then embed it again.
[[ ! -e $stamp || ! -e www/dist/index.html || -n $(changed) ]] || exit 0

[[ www/node_modules/.package-lock.json -nt www/package-lock.json ]] || npm --prefix www ci --no-audit --no-fund
mkdir -p www/generated www/dist
# Taken first, so that an edit during the build counts as a change.
touch $stamp.new
# --offline keeps trunk from downloading tools, but also cargo from downloading crates.
cargo fetch --locked
(cd www && trunk build --release --offline)
mv $stamp.new $stamp
