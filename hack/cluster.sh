#!/usr/bin/env bash
# The local cluster: one real Kubernetes node, a git server, a registry and an AWS emulator, in a network
# namespace with no way out. Needs root. See docs/development.md.
#
#   cluster.sh up | down              start what is not running, or remove everything
#   cluster.sh env                    print exports: eval "$(hack/cluster.sh env)"
#   cluster.sh exec COMMAND...        run a command inside the namespace, with those exports
#   cluster.sh image                  build Loam's image, load it and print its name
#   cluster.sh stop | start NAME      kill or start one component, such as apiserver
#   cluster.sh kill-container NAMESPACE POD [CONTAINER]     SIGKILL a container; default: runner
set -euo pipefail
shopt -s inherit_errexit
for library in settings process network credentials kubernetes testbed images; do
  # shellcheck source=/dev/null
  source "$(dirname "$0")/lib/$library.sh"
done

# In the order of their start.
COMPONENTS=(etcd moto containerd dns testbed apiserver controller-manager scheduler proxy service-names kubelet)

CALLER_PATH=$PATH
export PATH=$TOOLS/bin:$PATH:/usr/sbin:/sbin KUBECONFIG=$STATE/kubeconfig

is_up() { [[ -e $STATE/complete ]] && running etcd && running containerd; }

create() {
  install -d -m 0700 "$STATE"
  # containerd has to see the volumes that the kubelet mounts from its own mount namespace.
  mount --bind "$STATE" "$STATE"
  mount --make-rshared "$STATE"
  mkdir "$STATE"/{bin,git,logs,pids,pki}
  ln -s "$TOOLS"/bin/{helm,kubectl,terraform,tofu} "$STATE/bin"
  ln -s loam "$STATE/bin/kubectl-loam"
  create_network
  create_cluster_credentials
  create_git_credentials
}

up() {
  if is_up; then
    start_all
    return
  fi
  for group in system conda etcd; do "$ROOT/hack/tools.sh" "$group"; done
  say "Starting the local cluster in $STATE"
  down
  create
  start containerd
  load_busybox loam.test/pause:1 pause
  load_busybox loam.test/custom:1 custom
  start_all
  await kubelet kubectl wait --for condition=Ready node/node --timeout 1s
  await controller-manager kubectl get serviceaccount default
  touch "$STATE/complete"
}

start_all() {
  for component in "${COMPONENTS[@]}"; do start "$component"; done
  await moto create_state_bucket
}

down() {
  stop kubelet # first, or it would restart the containers
  remove_containers
  remove_network
  while mountpoint -q "$STATE"; do umount --lazy "$STATE"; done
  rm -rf --one-file-system "$STATE"
}

print_env() {
  # shellcheck disable=SC2016
  printf 'export PATH=%q:"$PATH"\n' "$STATE/bin"
  printf 'export %s=%q\n' \
    KUBECONFIG "$KUBECONFIG" \
    DEMO_PROVIDERS "$PROVIDERS" \
    DEMO_REGISTRY_URL "http://$NODE_IP:$REGISTRY_PORT" \
    DEMO_OLDER_TERRAFORM "$OLDER_TERRAFORM" \
    DEMO_AWS_URL "http://$NODE_IP:$AWS_PORT" \
    DEMO_CONTROL_URL "http://$NODE_IP:$CONTROL_PORT" \
    DEMO_WEBHOOK_URL "http://$NODE_IP:$WEBHOOK_PORT/hooks/generic" \
    DEMO_WEBHOOK_TOKEN "$(webhook_token)" \
    DEMO_FORGE_URL "https://$NODE_IP:$FORGE_PORT" \
    DEMO_GIT_DIR "$STATE/git" \
    DEMO_GIT_URL "http://$NODE_IP:$GIT_HTTP_PORT" \
    DEMO_GIT_HTTPS_URL "https://$NODE_IP:$GIT_HTTPS_PORT" \
    DEMO_GIT_OTHER_URL "https://$OTHER_IP:$GIT_HTTPS_PORT" \
    DEMO_GIT_USER "$GIT_USER" \
    DEMO_GIT_PASSWORD "$(<"$PKI/git-password")" \
    DEMO_GIT_CA_FILE "$PKI/git-ca.crt" \
    DEMO_GIT_SSH_URL "ssh://git@$NODE_IP" \
    DEMO_GIT_SSH_KEY_FILE "$PKI/ssh-user" \
    DEMO_GIT_KNOWN_HOSTS_FILE "$PKI/known_hosts"
}

command=${1:-}
case $command in
  up | down | env | exec | image | start | stop | kill-container) shift ;;
  *) usage ;;
esac
((EUID == 0)) || die "the local cluster needs root"
[[ $command == up || $command == down || -e $STATE/complete ]] || die "there is no local cluster; run make demo"

case $command in
  up | down) "$command" ;;
  env) print_env ;;
  exec)
    (($#)) || usage
    PATH=$CALLER_PATH
    eval "$(print_env)"
    inside "$@"
    ;;
  image) load_loam ;;
  start | stop)
    [[ $# == 1 && " ${COMPONENTS[*]} " == *" $1 "* ]] || die "name one of: ${COMPONENTS[*]}"
    "$command" "$1"
    ;;
  kill-container)
    (($# >= 2)) || usage
    kill_container "$@"
    ;;
esac
