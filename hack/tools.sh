#!/usr/bin/env bash
# Installs the pinned tools that are missing.
#
#   tools.sh conda            Kubernetes, Helm, both engines, providers and moto
#   tools.sh extra            Vault, and the providers that only the fast path's tests use
#   tools.sh etcd             etcd, built from source
#   tools.sh controller-gen   controller-gen, built from source
#   tools.sh golangci-lint    golangci-lint, built from source
#   tools.sh engines ARCH     both engines for a Linux image
#   tools.sh older-terraform  the release that the local registry serves beside the image's
#   tools.sh prometheus       Prometheus and promtool, out of Debian 12's package
#   tools.sh system           the Debian packages of the local cluster and the race detector; needs root
set -euo pipefail
source "$(dirname "$0")/lib/settings.sh"

# conda_install PREFIX OPTIONS NAME=VERSION...
conda_install() {
  local prefix=$1 options=$2 missing=()
  shift 2
  for package; do
    compgen -G "$prefix/conda-meta/${package/=/-}-*.json" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  command -v micromamba >/dev/null || die "micromamba is needed to install ${missing[*]}; put it on PATH"
  say "Installing into $prefix: ${missing[*]}"
  mkdir -p "$prefix/conda-meta" && touch "$prefix/conda-meta/history"
  # shellcheck disable=SC2086
  micromamba install --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge $options "$@"
}

install_conda() {
  conda_install "$TOOLS" "" "${CONDA_PACKAGES[@]}"
  # OpenTofu looks for the same providers under its own registry's name.
  mkdir -p "$PROVIDERS/registry.opentofu.org"
  cp --archive --link --force "$PROVIDERS/registry.terraform.io/." "$PROVIDERS/registry.opentofu.org"
}

install_engines() {
  local platform
  case $1 in
    amd64) platform=linux-64 ;;
    arm64) platform=linux-aarch64 ;;
    *) die "no engines for the architecture $1; use amd64 or arm64" ;;
  esac
  conda_install "$CACHE/engines/$1" "--no-deps --platform $platform" "${ENGINES[@]}"
}

# go_install NAME PACKAGE VERSION builds in a module of its own, since `go install` refuses etcd's replace directives.
go_install() {
  local binary=$TOOLS/bin/$1 work
  [[ $(go version -m "$binary" 2>/dev/null) != *$'\t'"v$3"$'\t'* ]] || return 0
  say "Building $1 $3"
  work=$(mktemp -d)
  (cd "$work" && go mod init tool && go get -tool "$2@v$3" && go build -o "$binary" "$2") >"$work/log" 2>&1 ||
    die "building $1 failed: $(tail -n 20 "$work/log")"
  rm -rf "$work"
}

# conda-forge has no promtool. The package is only unpacked, since installing it would start a server.
install_prometheus() {
  local package='prometheus=2.42.0+*' work
  [[ ! -x $TOOLS/bin/prometheus || ! -x $TOOLS/bin/promtool ]] || return 0
  say "Unpacking $package"
  work=$(mktemp -d)
  (cd "$work" && apt-get download -qq "$package" && dpkg-deb --extract ./*.deb .) >"$work/log" 2>&1 ||
    die "getting $package failed: $(tail -n 5 "$work/log"). Run apt-get update, or put prometheus and promtool into $TOOLS/bin"
  install -D --target-directory "$TOOLS/bin" "$work"/usr/bin/{prometheus,promtool}
  rm -rf "$work"
}

install_system() {
  local missing=()
  command -v dpkg-query >/dev/null || die "the local cluster needs Debian or Ubuntu"
  for package in "${DEBIAN_PACKAGES[@]}"; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || die "run this as root, to install ${missing[*]}"
  say "Installing Debian packages: ${missing[*]}"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove "${missing[@]}" >/dev/null
}

case ${1:-} in
  conda) install_conda ;;
  extra) conda_install "$TOOLS/extra" --no-deps "${EXTRA_PACKAGES[@]}" ;;
  # The packaged etcd is 3.4, where watching a quiet resource fails with "Too large resource version".
  etcd) go_install etcd go.etcd.io/etcd/server/v3 "$ETCD_VERSION" ;;
  controller-gen) go_install controller-gen sigs.k8s.io/controller-tools/cmd/controller-gen "$CONTROLLER_GEN_VERSION" ;;
  # A linter that was built with an older Go than the code's cannot read it.
  golangci-lint) go_install golangci-lint github.com/golangci/golangci-lint/v2/cmd/golangci-lint "$GOLANGCI_LINT_VERSION" ;;
  engines) install_engines "${2:?give amd64 or arm64}" ;;
  older-terraform) conda_install "$CACHE/engines/older" --no-deps "terraform=$OLDER_TERRAFORM" ;;
  prometheus) install_prometheus ;;
  system) install_system ;;
  *) usage ;;
esac
