TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/loam/tools/bin
CONTAINER_TOOL ?= docker
# As hack/stage-image.sh builds.
GO_BUILD := go build -tags grpcnotrace -ldflags '-s -w'

export CGO_ENABLED := 0

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help demo cluster-deploy demo-down tools generate verify-generated lint build \
	test test-unit test-fast-path test-e2e test-upgrade chaos bench bench-scale image deploy undeploy

help: ## List the targets
	@awk -F ':.*## ' '/^##@/ {print "\n" substr($$0, 5)} /^[a-z0-9-]+:.*## / {printf "  %-18s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

##@ Local cluster (Debian 12, as root)

demo: cluster-deploy ## Start a local cluster with Loam and the examples; a second call redeploys
	@hack/demo.sh examples

cluster-deploy: ## The same without the examples
	@hack/demo.sh deploy

demo-down: ## Remove the local cluster
	@hack/cluster.sh down

##@ Development

tools: ## Install the pinned tools that are missing
	@hack/tools.sh conda
	@hack/tools.sh extra
	@hack/tools.sh etcd
	@hack/tools.sh controller-gen
	@hack/tools.sh golangci-lint
	@hack/tools.sh prometheus

generate: ## Write the deep copies, the CRDs, the manager's roles, the chart's renderings and docs/api.md
	@hack/tools.sh conda
	@hack/tools.sh controller-gen
	$(TOOLS)/controller-gen object crd paths=./api/... output:crd:artifacts:config=config/chart/generated/crds
	$(TOOLS)/controller-gen rbac:roleName=loam-manager paths='{./controllers/...,./internal/...,./cmd/...}' output:rbac:artifacts:config=config/chart/generated
	cp config/monitoring/service.yaml config/monitoring/servicemonitor.yaml config/monitoring/rules.yaml config/chart/generated/monitoring
	hack/render.sh
	go run ./hack/apidocs

verify-generated: ## Fail if a generated file or go.mod is stale
	@hack/verify-generated.sh
	go mod tidy -diff

lint: ## Run go vet and golangci-lint
	@hack/tools.sh golangci-lint
	go vet -tags cluster,fastpath ./...
	$(TOOLS)/golangci-lint run

build: ## Build the manager, the runner and the CLI into bin/
	$(GO_BUILD) -o bin/ ./cmd/...

test: verify-generated lint test-unit test-e2e ## Run every check

test-unit: ## Run unit and envtest tests with the race detector, without a network; RUN=regexp picks some
	@hack/tools.sh conda
	@hack/tools.sh etcd
	@hack/tools.sh prometheus
	go mod download
	@# The longest package goes first, so that it does not run alone at the end. `make lint` vets.
	@hack/offline.sh env CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 \
		go test -race -vet=off -timeout 30m $(if $(RUN),-run '$(value RUN)') ./internal/runner ./...

test-fast-path: ## Compare runs with and without the fast path, on the AWS, Kubernetes and Vault providers too; RUN=regexp picks some
	@hack/tools.sh conda
	@hack/tools.sh extra
	@hack/tools.sh etcd
	go mod download
	@hack/offline.sh go test ./internal/runner -tags fastpath -count=1 -timeout 30m -run '$(or $(value RUN),FastPath)'

test-e2e: demo ## Run end-to-end tests on the local cluster; RUN=regexp picks some
	@hack/tools.sh prometheus
	eval "$$(hack/cluster.sh env)" && go test ./test/e2e -tags cluster -count=1 -parallel 4 -timeout 40m $(if $(RUN),-run '$(value RUN)')

RELEASE ?= 499bdae

test-upgrade: ## Replace the local cluster with one that runs RELEASE, and upgrade it to the working tree
	@hack/install-release.sh $(RELEASE)
	eval "$$(hack/cluster.sh env)" && go test ./test/upgrade -tags cluster -count=1 -timeout 30m -v \
		$(if $(SAMPLES),-upgrade.samples '$(abspath $(SAMPLES))')

SEED ?= 1
WORKSPACES ?= 20
FAULTS ?= 200

chaos: cluster-deploy ## Run the load tests and the soak on the local cluster, with SEED=1 WORKSPACES=20 FAULTS=200
	eval "$$(hack/cluster.sh env)" && go test ./test/soak -tags cluster -count=1 -timeout 0 -v $(if $(RUN),-run '$(value RUN)') \
		-soak.seed $(SEED) -soak.workspaces $(WORKSPACES) -soak.faults $(FAULTS)

bench: cluster-deploy ## Time Loam against the bare engine on the local cluster; RUN=regexp picks scenarios
	hack/cluster.sh exec go test ./test/bench -tags cluster -timeout 0 -v -bench 'Speed/$(value RUN)' -benchtime 1x

SIZES ?= 500 5000

bench-scale: ## Measure a manager as its fleet grows through SIZES="500 5000"
	@hack/tools.sh conda
	@hack/tools.sh etcd
	$(GO_BUILD) -o bin/ ./cmd/manager ./test/scale
	@hack/offline.sh bin/scale $(BENCH_FLAGS) $(SIZES)

##@ Any cluster

image: ## Build the image IMG with Docker
	$(if $(IMG),,$(error name the image: make image IMG=registry.example.com/loam:1))
	@hack/stage-image.sh
	$(CONTAINER_TOOL) build --platform linux/$(shell go env GOARCH) --tag '$(IMG)' .

deploy: ## Install Loam, with the image IMG, into the cluster that kubectl points at
	$(if $(IMG),,$(error name the image: make deploy IMG=registry.example.com/loam:1))
	@hack/deploy.sh '$(IMG)'

undeploy: ## Remove the manager and the node agent, unless a run is under way; keep the CRDs, the namespaces and all state
	@hack/undeploy.sh
