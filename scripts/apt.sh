# shellcheck shell=bash
# Installs packages with apt, by the names that this release of Debian or Ubuntu has. Sourced by setup.sh and package.sh.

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

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }
is_offered() { [[ $(LC_ALL=C apt-cache policy "$1") == *"Candidate: "[0-9]* ]]; }

update_package_lists() {
  [[ -z ${lists_are_current:-} ]] || return 0
  # One broken repository fails the update, and the others may still have all that is needed.
  as_root apt-get update || true
  lists_are_current=yes
}

# GCC's libraries have its version in their names, which differs between releases. This is that of the package `gcc`.
gcc_version() { dpkg-query -W -f '${Depends}' gcc | grep -oP '\bgcc-\K[0-9]+' | sed -n 1p; }

# The headers that a caller can include, and the libraries that guests load. Clang finds a target's by way of its libgcc.
guest_packages() {
  local gcc
  gcc=$(gcc_version)
  printf '%s\n' qemu-user libclang-common-22-dev wasi-libc libc6-dev "libstdc++-$gcc-dev" \
    {libc6,libc6-dev,libgcc-s1,"libgcc-$gcc-dev"}-{riscv64,arm64}-cross
}

# A field of /etc/os-release.
release() { sed -n "s/^$1=//p" "${OS_RELEASE:-/etc/os-release}" | tr -d '"'; }

# Says where LLVM 22 comes from on this release.
llvm_repository() {
  local ubuntu
  ubuntu=$(release UBUNTU_CODENAME)
  if [[ -n $ubuntu ]]; then
    cat <<END
This Ubuntu gets it from LLVM's own repository, apt.llvm.org. Add that, then try again:

  sudo apt-get install ca-certificates wget
  wget -qO- https://apt.llvm.org/llvm-snapshot.gpg.key | sudo tee /etc/apt/trusted.gpg.d/llvm.asc
  echo 'deb https://apt.llvm.org/$ubuntu/ llvm-toolchain-$ubuntu-22 main' | sudo tee /etc/apt/sources.list.d/llvm-22.list
END
  else
    echo "Debian 12 has it in the suite bookworm-security, and Debian 13 in trixie. Add that to apt's sources, then try again."
  fi
}

install_packages() {
  have apt-get || give_up "only Debian and Ubuntu can be set up automatically. Elsewhere, use the container image" \
    "(docs/installing.md). This system would need the equivalents of: $*"
  local package missing=() unknown=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  update_package_lists
  for package in "${missing[@]}"; do is_offered "$package" || unknown+=("$package"); done
  if [[ " ${unknown[*]} " == *" libmlir-22-dev "* ]] && is_offered gcc; then
    give_up "apt does not offer LLVM 22. $(llvm_repository)"
  fi
  [[ ${#unknown[@]} -eq 0 ]] || give_up "apt does not offer: ${unknown[*]}"
  say "Installing with apt: ${missing[*]}"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends --no-remove "${missing[@]}" ||
    give_up "apt could not install: ${missing[*]}"
}
