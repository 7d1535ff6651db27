version: "2"

run:
  allow-serial-runners: true
  build-tags: [cluster, fastpath]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - lll
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      # Imports run one way: cmd, then controllers, manager, runner, cli and dashboard, then the subjects, then api.
      rules:
        pod:
          files:
            - "**/internal/runner/**"
            - "**/internal/protocol/**"
            - "!$test"
          deny:
            - {pkg: k8s.io/client-go, desc: a run's pod has no access to the API server}
            - {pkg: sigs.k8s.io/controller-runtime, desc: a run's pod has no access to the API server}
            - {pkg: github.com/loam-operator/loam/internal/kube, desc: a run's pod has no access to the API server}
            - {pkg: github.com/loam-operator/loam/internal/client, desc: a run's pod has no access to the API server}
            - {pkg: github.com/loam-operator/loam/internal/manager, desc: the runner reaches the manager only through the protocol}
            - {pkg: github.com/loam-operator/loam/controllers, desc: the runner reaches the manager only through the protocol}
        manager:
          files:
            - "**/internal/manager/**"
            - "**/controllers/**"
            - "!$test"
          deny:
            - {pkg: github.com/loam-operator/loam/internal/runner, desc: the manager must not contain the other programs}
            - {pkg: github.com/loam-operator/loam/internal/cli/, desc: the manager must not contain the other programs}
            - {pkg: github.com/loam-operator/loam/internal/cli$, desc: the manager must not contain the other programs}
            - {pkg: github.com/loam-operator/loam/internal/dashboard, desc: the manager must not contain the other programs}
        subjects:
          files:
            - "**/internal/client/**"
            - "**/internal/cloud/**"
            - "**/internal/forge/**"
            - "**/internal/git/**"
            - "**/internal/kube/**"
            - "**/internal/limits/**"
            - "**/internal/module/**"
            - "**/internal/problem/**"
            - "**/internal/rules/**"
            - "**/internal/storage/**"
            - "**/internal/text/**"
            - "!$test"
          deny:
            - {pkg: github.com/loam-operator/loam/internal/manager, desc: a subject must not import the programs that use it}
            - {pkg: github.com/loam-operator/loam/internal/runner, desc: a subject must not import the programs that use it}
            - {pkg: github.com/loam-operator/loam/internal/cli/, desc: a subject must not import the programs that use it}
            - {pkg: github.com/loam-operator/loam/internal/cli$, desc: a subject must not import the programs that use it}
            - {pkg: github.com/loam-operator/loam/internal/dashboard, desc: a subject must not import the programs that use it}
            - {pkg: github.com/loam-operator/loam/controllers, desc: a subject must not import the programs that use it}
        dashboard:
          files:
            - "**/internal/dashboard/**"
            - "!$test"
          deny:
            - {pkg: github.com/loam-operator/loam/internal/cli/, desc: what both need belongs in internal/client}
            - {pkg: github.com/loam-operator/loam/internal/cli$, desc: what both need belongs in internal/client}
    lll:
      line-length: 140
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,testing.TB"
        - name: context-keys-type
        - name: dot-imports
          arguments:
            - allowedPackages: [github.com/onsi/gomega, github.com/onsi/gomega/gstruct, github.com/loam-operator/loam/test/harness]
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: range
        - name: receiver-naming
        - name: redefines-builtin-id
        - name: superfluous-else
        - name: time-naming
        - name: unexported-return
        - name: unused-parameter
        - name: var-declaration
        - name: var-naming
    staticcheck:
      dot-import-whitelist: [github.com/onsi/gomega, github.com/onsi/gomega/gstruct, github.com/loam-operator/loam/test/harness]
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Markers cannot be split.
      - {linters: [lll], path: ^api/}
      - {linters: [lll], source: ^// \+kubebuilder}

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/loam-operator/loam]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
