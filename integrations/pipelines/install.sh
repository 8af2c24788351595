#!/usr/bin/env bash
# Finds the GitHub Action's whydown, and sets the output `program`. It is the one that the workflow names, or else
# the released binary of the Action's own commit, or else a build of that commit.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/../.." && pwd)
tag=v$(sed -n 's/^version = "\(.*\)"$/\1/p' "$checkout/Cargo.toml")
archive=whydown-$(uname -s)-$(uname -m).tar.gz

# A workflow may pin the Action by the release's tag or by its commit.
is_release() {
    [[ -n $ACTION_REPOSITORY && -n $ACTION_REF ]] || return 1
    [[ $ACTION_REF == "$tag" || $ACTION_REF == "$(gh api "repos/$ACTION_REPOSITORY/commits/$tag" --jq .sha)" ]]
}

folder=$(mktemp -d "$RUNNER_TEMP/whydown.XXXXXX")
if [[ -n $INPUT_PROGRAM ]]; then
    program=$INPUT_PROGRAM
elif is_release && gh release download "$tag" --repo "$ACTION_REPOSITORY" --dir "$folder" \
    --pattern "$archive" --pattern SHA256SUMS && [[ -f $folder/$archive ]]; then
    (cd "$folder" && grep -F " $archive" SHA256SUMS | shasum --algorithm 256 --check && tar -xzf "$archive")
    program=$folder/whydown
else
    echo "No released binary fits this version of the Action, so it is built. That takes several minutes."
    # Away from the workspace, whose Rust toolchain and Cargo settings are another project's.
    (cd "$checkout" && env -u GH_TOKEN cargo build --locked --release --bin whydown --target-dir target)
    program=$checkout/target/release/whydown
fi

"$program" --version
echo "program=$program" >>"$GITHUB_OUTPUT"
