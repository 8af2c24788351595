#!/usr/bin/env bash
# Type-checks and lints the pages' JavaScript, then tries real reports and indexes in headless Chromium.
# Needs Node.js 20 or later, and `chromium` on the path or its location in $CHROMIUM.
set -euo pipefail

if [[ $# -ne 1 ]]; then
  echo "usage: $0 WHYDOWN_BINARY" >&2
  exit 2
fi
WHYDOWN=$(realpath "$1")
if ! CHROMIUM=$(command -v "${CHROMIUM:-chromium}"); then
  echo "$0: no Chromium found: install it, or set CHROMIUM" >&2
  exit 2
fi
export WHYDOWN CHROMIUM

cd "$(dirname "$0")"
npm ci --ignore-scripts --no-audit --no-fund
node_modules/.bin/tsc
# ESLint reads only files below its working folder, and the pages' scripts lie beside the Rust code.
(cd ../.. && tools/browser/node_modules/.bin/eslint --config tools/browser/eslint.config.js --max-warnings 0 \
  tools/browser host/src/render/html)
node --test --test-reporter=spec --test-concurrency=1 ./*.test.js
