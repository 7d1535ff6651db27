# The cluster's components as background processes in its network namespace.
# shellcheck shell=bash

inside() { nsenter --net="/run/netns/$NETNS" -- "$@"; }

# launch NAME COMMAND... closes the caller's spare descriptors, or the component would keep a lock of flock(1) for good.
launch() {
  local name=$1
  shift
  setsid nsenter --net="/run/netns/$NETNS" --wd="$STATE" -- "$@" </dev/null >>"$STATE/logs/$name.log" 2>&1 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&- &
  echo $! >"$STATE/pids/$name"
  disown
}

# The id in a stale file may be another process's by now, so the namespace has to match too.
running() {
  [[ -s $STATE/pids/$1 && $(ip netns identify "$(<"$STATE/pids/$1")" 2>/dev/null) == "$NETNS" ]]
}

stopped() { ! running "$1"; }

# await NAME COMMAND... repeats COMMAND until it succeeds, or the component NAME dies.
await() {
  local name=$1 deadline=$((SECONDS + 180))
  shift
  until "$@" >/dev/null 2>&1; do
    sleep 0.2
    if stopped "$name" || ((SECONDS > deadline)); then
      tail -n 20 "$STATE/logs/$name.log" >&2
      die "$name did not come up; its log is $STATE/logs/$name.log"
    fi
  done
}

start() { running "$1" || "start_${1//-/_}"; }

stop() {
  running "$1" || return 0
  local pid
  pid=$(<"$STATE/pids/$1")
  kill -KILL -- "-$pid"
  # A dying process leaves its namespace before its last thread has given up its ports.
  while grep -qsE '^State:\s+[A-WY] ' /proc/"$pid"/task/*/status; do sleep 0.05; done
}
