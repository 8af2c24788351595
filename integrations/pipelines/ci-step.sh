#!/usr/bin/env bash
# A step for any CI system: analyzes what a job collected, leaves reports among its artifacts, and ends with
# whydown's exit status.
#
#     ci-step.sh [FLAG...] EVIDENCE...
#
# ARTIFACT_DIR is where the reports go (Prow sets it). WHYDOWN is the program, if it is not on the path.
set -euo pipefail

artifacts=${ARTIFACT_DIR:-artifacts}
mkdir -p -- "$artifacts" || exit 2

exec "${WHYDOWN:-whydown}" analyze --output="$artifacts/junit_whydown.xml" \
    --output="$artifacts/whydown."{json,md,html} "$@"
