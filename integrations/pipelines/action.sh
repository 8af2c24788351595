#!/usr/bin/env bash
# The GitHub Action's analysis: ci-step.sh, and then the job summary, the outputs and an annotation.
# action.yml passes its inputs as variables. This runs on the bash 3.2 of macOS too.
set -euo pipefail

readonly COULD_NOT_RUN=2
readonly MAX_SUMMARY_BYTES=1000000

# Prints the lines of a list that are not blank, without the space around them.
items() {
    sed -e 's/^[[:space:]]*//' -e 's/[[:space:]]*$//' -e '/^$/d' <<<"$1"
}

# A pattern that matches nothing stays as it is, so that whydown names it as missing.
expand() {
    if [[ -e $1 ]] || ! compgen -G "$1"; then
        printf '%s\n' "$1"
    fi
}

arguments=(--fail-on="$INPUT_FAIL_ON")
while IFS= read -r argument; do
    arguments+=("$argument")
done < <(items "$INPUT_ARGS")
arguments+=(--)
while IFS= read -r path; do
    arguments+=("$path")
done < <(items "$INPUT_PATH" | while IFS= read -r pattern; do expand "$pattern"; done)

# The runner obeys commands such as `##[error]` in a step's output, and the report quotes logs.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
status=0
ARTIFACT_DIR=$INPUT_REPORT_DIR "$(dirname "$0")/ci-step.sh" "${arguments[@]}" 2>&1 </dev/null || status=$?
echo "::$resume::"

case $status in
0 | 1 | 3) ;;
*)
    echo "::error title=whydown::The analysis could not run. The step's log says why."
    exit $COULD_NOT_RUN
    ;;
esac

report=$INPUT_REPORT_DIR/whydown
if (($(wc -c <"$report.md") <= MAX_SUMMARY_BYTES)); then
    cat <"$report.md"
else
    echo "whydown's report is too long for a job summary. It is among the report files."
fi >>"$GITHUB_STEP_SUMMARY"

# field FILTER: a value from the report, as one line. `$cause` is the first root cause of a fault.
field() {
    jq --raw-output '
        .root_causes[0] as $id
        | (first(select(.verdict == "fault") | .findings[] | select(.id == $id)) // {}) as $cause
        | '"$1"' // "" | gsub("[\r\n]"; " ")' <"$report.json"
}
verdict=$(field .verdict)
rule=$(field "\$cause.rule")
title=$(field "\$cause.title")
printf '%s\n' "verdict=$verdict" "rule=$rule" "title=$title" "report-dir=$INPUT_REPORT_DIR" >>"$GITHUB_OUTPUT"

# whydown itself still gives 3 for evidence that it could not read.
[[ $INPUT_FAIL_ON != never ]] || status=0
if [[ $verdict != clear ]]; then
    level=error
    ((status != 0)) || level=warning
    message=${title:-No alarm, but the evidence does not show that the cluster is healthy}
    echo "::$level title=whydown%3A $verdict::${message//\%/%25}"
fi
exit "$status"
