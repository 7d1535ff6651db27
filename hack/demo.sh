#!/usr/bin/env bash
# Loam on the local cluster.
#
#   demo.sh deploy      start the cluster, then build, load and deploy Loam with the demo's environments
#   demo.sh examples    push and apply examples/, and wait until they are Ready
set -euo pipefail
shopt -s inherit_errexit
source "$(dirname "$0")/lib/settings.sh"

cluster=$ROOT/hack/cluster.sh
WORKSPACES=(tfws/{orders,feature-flags,release-name,network-dev,database-dev,app-dev})

use_cluster() {
  local exports
  exports=$("$cluster" env)
  eval "$exports"
}

# The manager cannot start without the key that signs the testbed's engines.
trust_release_key() {
  kubectl get namespace loam-system >/dev/null 2>&1 || kubectl apply --kustomize "$ROOT/config/namespaces"
  kubectl create configmap release-key --namespace loam-system --from-file "key.asc=$STATE/pki/registry.asc" --dry-run=client --output yaml |
    kubectl apply --filename - | sed '/ unchanged$/d'
}

deploy() {
  local image cli
  "$cluster" up
  use_cluster
  go -C "$ROOT" build -ldflags '-s -w' -o "$STATE/bin/loam" ./cmd/loam &
  cli=$!
  image=$("$cluster" image)
  trust_release_key
  "$ROOT/hack/deploy.sh" "$image" demo
  kubectl rollout status --namespace loam-node-cache daemonset/loam-node-cache --timeout 3m
  kubectl apply --filename "$ROOT/config/demo/environments.yaml" | sed '/ unchanged$/d'
  printf %s "$DEMO_WEBHOOK_TOKEN" |
    kubectl create secret generic loam-webhook --namespace loam-system --from-file token=/dev/stdin --dry-run=client --output yaml |
    kubectl apply --filename - | sed '/ unchanged$/d'
  wait "$cli"
}

# The examples go on top of whatever was pushed since, so that clones can still pull.
push_examples() {
  export GIT_DIR=$DEMO_GIT_DIR/infra.git GIT_CONFIG_GLOBAL=/dev/null
  [[ -d $GIT_DIR ]] || git init --quiet --bare --initial-branch main
  cd "$ROOT/examples/infra"
  git --work-tree . add --all
  git --work-tree . diff --cached --quiet ||
    git --work-tree . -c user.name='Loam demo' -c user.email=demo@example.com commit --quiet --message 'Update the examples'
}

# Prod is at its gate, unless its plan was approved after an earlier call.
await_prod() {
  local prod=(--namespace demo tfws/network-prod)
  [[ $(kubectl get "${prod[@]}" --output 'jsonpath={.status.lastApplied}') ]] ||
    kubectl wait "${prod[@]}" --for 'jsonpath={.status.pendingPlan.id}' --timeout 5m >/dev/null
}

examples() {
  use_cluster
  local before commit
  before=$(git -C "$DEMO_GIT_DIR/infra.git" rev-parse --short HEAD 2>/dev/null || true)
  (push_examples)
  kubectl apply --filename "$ROOT/examples/workspaces.yaml" --filename "$ROOT/examples/chain.yaml"
  # A new commit is fetched now, or the workspaces would pass for Ready until their next poll.
  commit=$(git -C "$DEMO_GIT_DIR/infra.git" rev-parse --short HEAD)
  if [[ $before && $before != "$commit" ]]; then
    kubectl annotate --namespace demo "${WORKSPACES[@]}" --overwrite "loam.dev/reconcile=$commit" >/dev/null
    kubectl wait --namespace demo "${WORKSPACES[@]}" --for "jsonpath={.status.lastHandledReconcile}=$commit" --timeout 5m >/dev/null
  fi
  say "Waiting for the workspaces; watch with: kubectl get tfrun --namespace demo --watch"
  if ! kubectl wait --namespace demo "${WORKSPACES[@]}" --for condition=Ready --timeout 5m || ! await_prod; then
    kubectl get tfws,tfrun --namespace demo >&2
    die "the examples did not become Ready"
  fi
  echo
  kubectl get tfws --namespace demo
  echo
  kubectl get tfws --namespace demo --output json | jq '.items | map({(.metadata.name): (.status.outputs // empty)}) | add'
  cat <<'END'

Try a change:
  eval "$(hack/cluster.sh env)"
  git clone "$DEMO_GIT_URL/infra.git" /tmp/infra
  sed -i 's/"25"/"50"/' /tmp/infra/orders/modules/base/main.tf
  git -C /tmp/infra commit -am 'Allow larger baskets' && git -C /tmp/infra push
  kubectl get tfws --namespace demo --watch

Remove it all with: make demo-down

Each plan in prod waits for approval. Approve network-prod, and then database-prod and app-prod as their plans come:
  eval "$(hack/cluster.sh env)"
  loam approve network-prod --namespace demo
END
}

case ${1:-} in
  deploy | examples) "$1" ;;
  *) usage ;;
esac
