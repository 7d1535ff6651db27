#!/usr/bin/env bash
# Runs a command with the pinned tools, in a network namespace that has only loopback.
#
#   offline.sh COMMAND...
set -euo pipefail
source "$(dirname "$0")/lib/settings.sh"

(($#)) || usage
export PATH=$TOOLS/bin:$PATH:/usr/sbin:/sbin
export RAPID_SEED=${RAPID_SEED:-1} RAPID_NOFAILFILE=true

namespaces=(--net)
((EUID == 0)) || namespaces+=(--map-root-user)
exec unshare "${namespaces[@]}" sh -ec 'ip link set lo up; exec "$@"' offline "$@"
