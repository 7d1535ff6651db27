apiVersion: loam.dev/v1alpha1
kind: TerraformWorkspace
metadata:
  creationTimestamp: "2027-01-02T14:28:21Z"
  finalizers:
  - loam.dev/finalizer
  generation: 1
  name: app
  namespace: e2e-rpscff
  resourceVersion: "15507"
  uid: b888ca85-2e2f-47ce-a6a7-d8f9bdda63a2
spec:
  environment: e2e-rpscff-local
  requireApproval: Never
  source:
    path: app
    url: http://host.example.com/e2e-rpscff-infra.git
status:
  activeRun:
    run: app-2
    uid: 59ec8151-77e8-419c-8873-cbf1b099548a
  conditions:
  - lastTransitionTime: "2027-01-02T14:28:21Z"
    message: no fault in reading the repository
    observedGeneration: 1
    reason: Fetched
    status: "True"
    type: SourceReady
  - lastTransitionTime: "2027-01-02T14:28:21Z"
    message: 'run app-2: planning commit b99c372681a9. The last failure was ApplyFailed:
      run app-1: apply failed: app/main.tf:2: terraform_data.script: local-exec provisioner
      error: Error running command ''set -eu exit 1 '': exit status 1. Output:. The
      run''s log has the rest; remove the cause if it does not pass by itself.'
    observedGeneration: 1
    reason: Planning
    status: "False"
    type: Ready
  - lastTransitionTime: "2027-01-02T14:28:21Z"
    message: 'run app-2: planning commit b99c372681a9. The last failure was ApplyFailed:
      run app-1: apply failed: app/main.tf:2: terraform_data.script: local-exec provisioner
      error: Error running command ''set -eu exit 1 '': exit status 1. Output:. The
      run''s log has the rest; remove the cause if it does not pass by itself.'
    observedGeneration: 1
    reason: Planning
    status: "True"
    type: Reconciling
  fingerprint: 489003feb0e5a54bf884d521e7ea077c
  lastAttempted:
    run: app-1
    uid: 00435942-1fae-4560-99d6-08ad38777b36
  lastFailure:
    attempts: 1
    fingerprint: 489003feb0e5a54bf884d521e7ea077c
    message: 'apply failed: app/main.tf:2: terraform_data.script: local-exec provisioner
      error: Error running command ''set -eu exit 1 '': exit status 1. Output:. The
      run''s log has the rest; remove the cause if it does not pass by itself.'
    operation: Apply
    reason: ApplyFailed
    retryAt: "2027-01-02T14:28:35Z"
    run: app-1
    settings: 369b1fc041e0137a2717bae8add8c6ed
    transient: true
  observedGeneration: 1
  runNumber: 2
  state:
    applies: 1
    lineage: d1619a00-6de6-4703-32ff-437323fa5016
    location: embedded://e2e-rpscff/app
    resources: 1
    serial: 1
    versions:
    - time: "2027-01-02T14:28:25Z"
      version: 1
    written: true
