#!/usr/bin/env bash
# Packs a binary for a release, under the name that install.sh looks for.
#
#     archive.sh target/release/whydown dist
set -euo pipefail

whydown=${1:?usage: archive.sh WHYDOWN FOLDER}
out=${2:?usage: archive.sh WHYDOWN FOLDER}
contents=$(mktemp -d)
trap 'rm -rf "$contents"' EXIT

cp "$whydown" "$contents/whydown"
ln -s whydown "$contents/kubectl-whydown"
cp "$(dirname "$0")"/../../LICENSE-{APACHE,MIT} "$contents"
mkdir -p "$out"
tar -C "$contents" -czf - whydown kubectl-whydown LICENSE-{APACHE,MIT} >"$out/whydown-$(uname -s)-$(uname -m).tar.gz"
