#!/usr/bin/env bash
# Puts what the Dockerfile copies into a folder: Loam's programs and both engines, for Linux on GOARCH.
#
#   stage-image.sh [FOLDER]     from the project's root; default: bin/image
set -euo pipefail
source "$(dirname "$0")/lib/settings.sh"

arch=$(go env GOARCH)
stage=$ROOT/${1:-bin/image}
mkdir -p "$stage"

"$ROOT/hack/tools.sh" engines "$arch"
for engine in terraform tofu; do
  cmp -s "$CACHE/engines/$arch/bin/$engine" "$stage/$engine" || cp "$CACHE/engines/$arch/bin/$engine" "$stage"
done

say "Building the manager and the runner"
# gRPC's debug pages call methods by name, which stops the linker from dropping any: a third of the manager.
GOOS=linux go -C "$ROOT" build -tags grpcnotrace -ldflags '-s -w' -o "$stage/" ./cmd/manager ./cmd/runner
