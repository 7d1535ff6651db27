# Versions, places and addresses that the scripts share. Sourced, never run.
# shellcheck shell=bash disable=SC2034

KUBERNETES_VERSION=1.34.3
ETCD_VERSION=3.7.5
CONTROLLER_GEN_VERSION=0.23.0
GOLANGCI_LINT_VERSION=2.16.0
ENGINES=(terraform=1.15.5 opentofu=1.11.5)
# The local registry also serves this release, which the image lacks.
OLDER_TERRAFORM=1.5.7
CONDA_PACKAGES=(
  "${ENGINES[@]}"
  "kubernetes-server=$KUBERNETES_VERSION" "kubernetes-client=$KUBERNETES_VERSION"
  kubernetes-helm=4.2.0 moto=5.1.22
  terraform-provider-aws=6.46.0 terraform-provider-archive=2.8.0 terraform-provider-local=2.9.0
  terraform-provider-null=3.3.0 terraform-provider-random=3.9.0
)
# For the fast path's tests. They lie apart, since the local registry zips every provider of the list above.
EXTRA_PACKAGES=(terraform-provider-kubernetes=3.1.0 terraform-provider-vault=5.9.0 vault=2.0.1)
DEBIAN_PACKAGES=(
  buildah busybox-static chromium containerd containernetworking-plugins curl dnsmasq-base gcc gettext-base git git-lfs
  iproute2 iptables jq libc6-dev mmdebstrap openssh-client openssl runc
)

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/loam
TOOLS=$CACHE/tools
PROVIDERS=$TOOLS/plugins

# config/demo repeats STATE, NODE_IP, AWS_PORT, REGISTRY_PORT, WEBHOOK_PORT and STATE_BUCKET.
STATE=/var/lib/loam-demo
NETNS=loam-demo
NODE_IP=10.250.0.1
HOST_IP=10.250.0.2
OTHER_IP=10.250.0.3
POD_CIDR=10.244.0.0/16
SERVICE_CIDR=10.96.0.0/16
API_PORT=6443
AWS_PORT=4566
CONTROL_PORT=4567
REGISTRY_PORT=4568
WEBHOOK_PORT=30090
GIT_HTTP_PORT=8080
GIT_HTTPS_PORT=8443
GIT_SSH_PORT=22
FORGE_PORT=8444
GIT_USER=demo
STATE_BUCKET=loam-demo-state

# What the rendered manifests name, until the user puts an image in its place.
PLACEHOLDER_IMAGE=loam:unset

export CGO_ENABLED=0 AWS_EC2_METADATA_DISABLED=true CHECKPOINT_DISABLE=1

say() { echo "==> $*" >&2; }

die() {
  echo "error: $*" >&2
  exit 1
}

# usage prints the comment at the top of the running script.
usage() {
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0" >&2
  exit 2
}
