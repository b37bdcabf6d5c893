# mlirplay with every target, the converter and callers. docs/installing.md says how to build and start it.

# Any image of Debian 13 for x86-64.
ARG BASE=debian:13-slim

FROM --platform=linux/amd64 $BASE AS build
# Debian 13's own Rust is too old. Its backports are on the same mirror.
RUN apt-get update \
 && mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: trixie' | head -n 1) \
 && echo "deb $mirror trixie-backports main" >/etc/apt/sources.list.d/backports.list \
 && apt-get update \
 && apt-get install -y --no-install-recommends -t trixie-backports \
      cargo libstd-rust-dev-wasm32 rust-clippy rust-llvm rustc rustfmt
WORKDIR /src
# The toolchain is a layer of its own, which a change of the source keeps.
COPY dev ./
COPY scripts scripts
COPY www/package.json www/package-lock.json www/
RUN ./dev exec true
COPY . .
RUN ./dev package

FROM --platform=linux/amd64 $BASE
# qemu-user has an emulator for each of some thirty machines, and two are used.
RUN --mount=type=bind,from=build,source=/src/target/package,target=/mnt \
    printf '%s\n' 'path-exclude=/usr/bin/qemu-*' 'path-include=/usr/bin/qemu-aarch64' 'path-include=/usr/bin/qemu-riscv64' \
      'path-include=/usr/share/doc/mlirplay/*' >/etc/dpkg/dpkg.cfg.d/zz-mlirplay \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /mnt/mlirplay_*.deb curl tini \
 && apt-get clean && rm -rf /var/lib/apt/lists/* \
 && groupadd --gid 10001 mlirplay \
 && useradd --uid 10001 --gid 10001 --home-dir /var/lib/mlirplay --shell /usr/sbin/nologin mlirplay \
 && install -d -o mlirplay -g mlirplay /var/lib/mlirplay
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV MLIRPLAY_LISTEN=0.0.0.0:8080 MLIRPLAY_STORE=/var/lib/mlirplay XDG_CACHE_HOME=/tmp
VOLUME /var/lib/mlirplay
WORKDIR /work
EXPOSE 8080
HEALTHCHECK --start-period=30s CMD curl --fail --silent --show-error --noproxy '*' "http://127.0.0.1:${MLIRPLAY_LISTEN##*:}/healthz"
# tini reaps the workers of a parent that has died, and passes signals on.
ENTRYPOINT ["tini", "--", "mlirplay"]
CMD ["serve"]
