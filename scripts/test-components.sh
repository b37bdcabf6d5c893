#!/usr/bin/env bash
# Tests the editor's helpers in Node, and the page's components in headless Chromium.
# Arguments go to the component tests, such as a name to filter by.
set -euo pipefail
cd "$(dirname "$0")/.."

npm --prefix www run --silent test

flags='"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage"'
[[ $EUID -ne 0 ]] || flags+=', "--no-sandbox"'
settings=$(mktemp)
trap 'rm -f "$settings"' EXIT
echo "{\"goog:chromeOptions\": {\"args\": [$flags]}}" >"$settings"

CHROMEDRIVER=$(command -v chromedriver) \
  WASM_BINDGEN_TEST_WEBDRIVER_JSON=$settings \
  WASM_BINDGEN_TEST_TIMEOUT=180 \
  WASM_BINDGEN_TEST_DRIVER_TIMEOUT=60 \
  CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner \
  cargo test --locked -p mlirplay-frontend --target wasm32-unknown-unknown --test components -- "$@"
