#!/usr/bin/env bash
# Packs what ./dev build left in target/release into a .deb in target/package.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

# shellcheck source=scripts/apt.sh
source scripts/apt.sh

built=$PWD/target/release
out=${1:-target/package}
version=$("$built/mlirplay" --version | cut -d' ' -f2)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/mlirplay

install -D --strip "$built/mlirplay" "$tree/usr/bin/mlirplay"
install -D --strip "$built/mlirplay-worker" "$tree/usr/lib/mlirplay/mlirplay-worker"

# Of IREE's wheel, the program, its library, and the record of its version and licence.
converter=$tree/usr/lib/mlirplay/converter
mkdir -p "$converter"
(cd "$built/converter" && cp -R --parents iree/compiler/_mlir_libs/{iree-opt,libIREECompiler.so} ./*.dist-info/METADATA "$converter")
chmod -R u=rwX,go=rX "$converter"

# completions SHELL FILE
completions() {
  "$built/mlirplay" completions "$1" | install -D -m 644 /dev/stdin "$tree/usr/share/$2"
}
completions bash bash-completion/completions/mlirplay
completions zsh zsh/vendor-completions/_mlirplay
completions fish fish/vendor_completions.d/mlirplay.fish

manual=$tree/usr/share/doc/mlirplay
mkdir -p "$manual" "$tree/DEBIAN" "$out"
cp -R --no-preserve=mode README.md CHANGELOG.md docs www/examples "$manual"

# dpkg-shlibdeps insists on a source package around it.
touch "$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O "$tree/usr/bin/mlirplay" "$tree/usr/lib/mlirplay/mlirplay-worker")

cat >"$tree/DEBIAN/control" <<END
Package: mlirplay
Version: $version
Architecture: amd64
Section: devel
Priority: optional
Maintainer: ${DEBFULLNAME:-mlirplay} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, ca-certificates$(guest_packages | sed 's/^/, /' | tr -d '\n')
Description: playground for MLIR, in the browser and on the command line
 Calls any MLIR function with the arguments you type, on x86-64, RISC-V,
 AArch64 and wasm32, and shows its results, its lowering and its calling
 convention.
 .
 It includes IREE's iree-opt, under the Apache License 2.0 with LLVM
 Exceptions, which converts exports from JAX, PyTorch and ONNX.
END

dpkg-deb --root-owner-group -Zzstd --build "$tree" "$out/mlirplay_${version}_amd64.deb"
