#!/usr/bin/env bash
# A CI step: analyzes what a job collected, leaves JUnit and Markdown among its artifacts, and fails on an alarm.
#
#     ci-step.sh EVIDENCE...
#
# ARTIFACT_DIR is where the reports go (Prow sets it). WHYDOWN is the program, if it is not on the path.
set -euo pipefail

artifacts=${ARTIFACT_DIR:-artifacts}
mkdir -p "$artifacts"

status=0
"${WHYDOWN:-whydown}" analyze \
    -o "$artifacts/junit_whydown.xml" -o "$artifacts/whydown.md" -o "$artifacts/whydown.html" -- "$@" || status=$?

# Status 2 means that it could not run, so there is no report.
if [[ $status != 2 && -n ${GITHUB_STEP_SUMMARY:-} ]]; then
    cat "$artifacts/whydown.md" >>"$GITHUB_STEP_SUMMARY"
fi
# An inconclusive analysis (3) has not shown that the cluster is healthy, so it fails the job as an alarm (1) does.
exit "$status"
