apiVersion: v1
items:
- apiVersion: loam.dev/v1alpha1
  kind: TerraformPullRequest
  metadata:
    creationTimestamp: "2027-01-08T10:18:37Z"
    generation: 1
    name: infra-1-875f08a328
    resourceVersion: "1226"
    uid: fb687dbf-5203-415a-9303-3c0a073b30f0
  spec:
    author:
      id: 4294967299
      login: author
    baseBranch: main
    branch: change
    forge: loam
    head: 00473a53a164710421eeef446b4b21e20af9e84e
    number: 1
    repository: 10.250.0.1/e2e-ajriox-org/infra
    state: Open
    url: https://10.250.0.1:8444/e2e-ajriox-org/infra/pull/1
  status:
    answer: '`loam apply` by `maintainer` was accepted for 1 workspace.'
    head: 00473a53a164710421eeef446b4b21e20af9e84e
    headShownAt: "2027-01-08T10:18:37Z"
    lastComment: 4294967311
    runs: 1
    summary: 1 workspace applied
    told:
      applyStatus: 5e232ce52c337b6df095ab871c38b846
      commentID: 4294967306
      planStatus: 56304a00a60f5072ad842674d18637d3
      report: 79c00cea49222f03f2e4b5776c7a1f80
      text: 1e10da6ab07effdf126f5713c5bcac9b
    trusted: true
    workspaces:
    - basis: ede26d2fd377d2db8808eb4d66981f15
      claimed: true
      fingerprint: 54eb4fd73f7790711135577b00829775
      name: held
      namespace: e2e-ajriox
      plan:
        add: 0
        change: 1
        content: 2a7c0266d7b9
        destroy: 0
        hasChanges: true
        printed: true
        shownAt: "2027-01-08T10:18:39Z"
        state: 5a05e2aee86f
      run: held-pr1-42a65b
kind: List
metadata:
  resourceVersion: ""
