#!/usr/bin/env bash
# Replaces the local cluster with a new one that runs a release of Loam, built and deployed by that release's own scripts.
#
#   install-release.sh COMMIT
set -euo pipefail
source "$(dirname "$0")/lib/settings.sh"

[[ ${1:-} ]] || usage
release=$CACHE/releases/$1

git -C "$ROOT" cat-file -e "$1^{commit}" || die "this clone lacks the commit $1; run git fetch --unshallow"
mkdir -p "$release"
git -C "$ROOT" archive "$1" | tar --extract --directory "$release"

"$ROOT/hack/cluster.sh" down
"$ROOT/hack/cluster.sh" up
# What a release has stored can depend on the Go that built it.
GOTOOLCHAIN=go$(sed -n 's/^go //p' "$release/go.mod") "$release/hack/demo.sh" deploy
