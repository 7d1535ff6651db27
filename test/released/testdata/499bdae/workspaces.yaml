apiVersion: v1
items:
- apiVersion: loam.dev/v1alpha1
  kind: TerraformWorkspace
  metadata:
    creationTimestamp: "2027-01-08T10:18:34Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    name: held
    namespace: e2e-ajriox
    resourceVersion: "1221"
    uid: b06380ba-61d7-40c8-a2c1-c033edc31683
  spec:
    environment: e2e-ajriox-local
    pullRequests:
      applyBeforeMerge: true
    source:
      path: held
      url: http://10.250.0.1:8080/e2e-ajriox-org/infra.git
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:34Z"
      message: no fault in reading the repository
      observedGeneration: 1
      reason: Fetched
      status: "True"
      type: SourceReady
    - lastTransitionTime: "2027-01-08T10:18:41Z"
      message: commit 00473a53a164 is applied, by run held-2; held by https://10.250.0.1:8444/e2e-ajriox-org/infra/pull/1
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-08T10:18:37Z"
      message: nothing differed from the code at the last look
      observedGeneration: 1
      reason: NoDrift
      status: "False"
      type: Drifted
    - lastTransitionTime: "2027-01-08T10:18:40Z"
      message: https://10.250.0.1:8444/e2e-ajriox-org/infra/pull/1 has the workspace;
        commits to its own branch wait until that is merged, closed or unlocked
      observedGeneration: 1
      reason: HeldByPullRequest
      status: "True"
      type: Held
    fingerprint: 54eb4fd73f7790711135577b00829775
    hold:
      applied: true
      code:
        base: e20c6d81315120c740ba4cd48e5bad00a0c3bddc
        head: 00473a53a164710421eeef446b4b21e20af9e84e
      pullRequest:
        name: infra-1-875f08a328
        url: https://10.250.0.1:8444/e2e-ajriox-org/infra/pull/1
      result:
        id: 4294967311
        run: held-2
    lastApplied:
      commit: 00473a53a164710421eeef446b4b21e20af9e84e
      engine: terraform 1.15.5
      fingerprint: 54eb4fd73f7790711135577b00829775
      run: held-2
      time: "2027-01-08T10:18:41Z"
      uid: 2dfd9497-4c4e-4083-9466-270858fb4b41
      unmerged: true
    lastAttempted:
      run: held-2
      uid: 2dfd9497-4c4e-4083-9466-270858fb4b41
    observedGeneration: 1
    outputs:
      value: new
    published:
      from: 865e22465b3228ce5bd7515f46bd6dc8
      secretName: held-outputs
      secretVersion: "1220"
    runNumber: 2
    state:
      applies: 2
      lineage: 774ddaeb-6239-82b9-aa93-d5dfe50f59bb
      location: embedded://e2e-ajriox/held
      resources: 1
      serial: 2
      versions:
      - time: "2027-01-08T10:18:36Z"
        version: 1
      - time: "2027-01-08T10:18:41Z"
        version: 2
      written: true
- apiVersion: loam.dev/v1alpha1
  kind: TerraformWorkspace
  metadata:
    creationTimestamp: "2027-01-08T10:18:18Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    name: adding
    namespace: e2e-ik2vwx
    resourceVersion: "855"
    uid: 900fc8bf-afe3-49df-b502-310aac19f810
  spec:
    environment: e2e-ik2vwx-local
    requireApproval: Always
    source:
      interval: 1s
      path: adding
      url: http://10.250.0.1:8080/e2e-ik2vwx-infra.git
  status:
    activeRun:
      run: adding-1
      uid: ec76a53c-3e61-4b54-afca-b90a27be7738
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:18Z"
      message: no fault in reading the repository
      observedGeneration: 1
      reason: Fetched
      status: "True"
      type: SourceReady
    - lastTransitionTime: "2027-01-08T10:18:18Z"
      message: 'run adding-1: plan 301ce2e83a79 (1 to add, 0 to change, 0 to destroy)
        waits for approval: the workspace requires approval of every plan. Read ConfigMap
        adding-1-plan, then set spec.approval on run adding-1, or spec.approvedPlan
        on the workspace'
      observedGeneration: 1
      reason: AwaitingApproval
      status: "False"
      type: Ready
    fingerprint: 0ea1731fb7e201f3cf574f03aab720e1
    observedGeneration: 1
    pendingPlan:
      add: 1
      change: 0
      destroy: 0
      id: 301ce2e83a79
      run: adding-1
    runNumber: 1
    state:
      location: embedded://e2e-ik2vwx/adding
- apiVersion: loam.dev/v1alpha1
  kind: TerraformWorkspace
  metadata:
    creationTimestamp: "2027-01-08T10:18:42Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    name: applying
    namespace: e2e-ik2vwx
    resourceVersion: "1269"
    uid: 20781c9c-666c-4e98-abe1-4bf18fb3f854
  spec:
    environment: e2e-ik2vwx-local
    source:
      interval: 1s
      path: applying
      url: http://10.250.0.1:8080/e2e-ik2vwx-infra.git
  status:
    activeRun:
      run: applying-1
      uid: c92e4988-2bbf-4be2-a917-a898ae47f442
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:42Z"
      message: no fault in reading the repository
      observedGeneration: 1
      reason: Fetched
      status: "True"
      type: SourceReady
    - lastTransitionTime: "2027-01-08T10:18:42Z"
      message: 'run applying-1: applying plan 37df0eac3794 (4 to add, 0 to change,
        0 to destroy)'
      observedGeneration: 1
      reason: Applying
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-08T10:18:42Z"
      message: 'run applying-1: applying plan 37df0eac3794 (4 to add, 0 to change,
        0 to destroy)'
      observedGeneration: 1
      reason: Applying
      status: "True"
      type: Reconciling
    fingerprint: 1a1b5c62c38bb914c1ebf22afcb42511
    observedGeneration: 1
    runNumber: 1
    state:
      location: embedded://e2e-ik2vwx/applying
- apiVersion: loam.dev/v1alpha1
  kind: TerraformWorkspace
  metadata:
    creationTimestamp: "2027-01-08T10:18:18Z"
    finalizers:
    - loam.dev/finalizer
    generation: 3
    name: drifted
    namespace: e2e-ik2vwx
    resourceVersion: "1051"
    uid: 6bbf3828-cb7f-414b-b953-65b8c4156ae3
  spec:
    drift:
      action: Report
      interval: 1h0m0s
    environment: e2e-ik2vwx-dev
    source:
      interval: 1s
      path: drifted
      url: http://10.250.0.1:8080/e2e-ik2vwx-infra.git
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:18Z"
      message: no fault in reading the repository
      observedGeneration: 3
      reason: Fetched
      status: "True"
      type: SourceReady
    - lastTransitionTime: "2027-01-08T10:18:26Z"
      message: commit 80e82925724b is applied, by run drifted-1
      observedGeneration: 3
      reason: Applied
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-08T10:18:33Z"
      message: 'differs from the code: terraform_data.main (update: input, output);
        change the code to match, or set the loam.dev/reconcile annotation to apply
        it again'
      observedGeneration: 3
      reason: DriftDetected
      status: "True"
      type: Drifted
    drift:
      checkedAt: "2027-01-08T10:18:33Z"
      checks: 1
      next: Correct
      resources:
      - action: update
        address: terraform_data.main
        attributes:
        - input
        - output
    fingerprint: 1314c09110308a4b90cd7e204a6e9a28
    lastApplied:
      commit: 80e82925724b00728ad94c2c636122b2531887ac
      engine: terraform 1.15.5
      fingerprint: 1314c09110308a4b90cd7e204a6e9a28
      run: drifted-1
      time: "2027-01-08T10:18:26Z"
      uid: db4f0b5d-8cbb-4c7b-b568-b6c32cdbac7d
    lastAttempted:
      run: drifted-1
      uid: db4f0b5d-8cbb-4c7b-b568-b6c32cdbac7d
    observedGeneration: 3
    outputs:
      value: wanted
    published:
      from: 7f815c45f852ab01a10e333987423bfb
      secretName: drifted-outputs
      secretVersion: "899"
    runNumber: 1
    state:
      applies: 1
      lineage: 1f94598f-48e0-fd0d-cbcd-6bed7a6e15fe
      location: s3://loam-demo-state/dev/e2e-ik2vwx/drifted.tfstate
      resources: 1
      serial: 1
      written: true
- apiVersion: loam.dev/v1alpha1
  kind: TerraformWorkspace
  metadata:
    creationTimestamp: "2027-01-08T10:18:18Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    name: embedded
    namespace: e2e-ik2vwx
    resourceVersion: "868"
    uid: a573bad1-2385-43b5-80b5-7421b97a759b
  spec:
    environment: e2e-ik2vwx-local
    source:
      interval: 1s
      path: embedded
      url: http://10.250.0.1:8080/e2e-ik2vwx-infra.git
    variablesFrom:
    - name: password
      secretKeyRef:
        key: password
        name: login
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:18Z"
      message: no fault in reading the repository
      observedGeneration: 1
      reason: Fetched
      status: "True"
      type: SourceReady
    - lastTransitionTime: "2027-01-08T10:18:26Z"
      message: commit 80e82925724b is applied, by run embedded-1
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-08T10:18:26Z"
      message: nothing differed from the code at the last look
      observedGeneration: 1
      reason: NoDrift
      status: "False"
      type: Drifted
    fingerprint: d5025e74f139cdae6511e48337eec75c
    lastApplied:
      commit: 80e82925724b00728ad94c2c636122b2531887ac
      engine: terraform 1.15.5
      fingerprint: d5025e74f139cdae6511e48337eec75c
      run: embedded-1
      time: "2027-01-08T10:18:25Z"
      uid: 200669e3-d52a-4918-bc2f-fbd0acb2e695
    lastAttempted:
      run: embedded-1
      uid: 200669e3-d52a-4918-bc2f-fbd0acb2e695
    observedGeneration: 1
    outputs:
      value: 21
    published:
      from: f6a532476c65d99e586a76cd413aa2f1
      secretName: embedded-outputs
      secretVersion: "867"
    runNumber: 1
    state:
      applies: 1
      lineage: b6ec4411-fb48-31a5-2ca4-b6a6011ec11b
      location: embedded://e2e-ik2vwx/embedded
      resources: 3
      serial: 1
      versions:
      - time: "2027-01-08T10:18:24Z"
        version: 1
      written: true
- apiVersion: loam.dev/v1alpha1
  kind: TerraformWorkspace
  metadata:
    creationTimestamp: "2027-01-08T10:18:18Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    name: failed
    namespace: e2e-ik2vwx
    resourceVersion: "754"
    uid: 572fe73d-1ca3-486e-b3fb-8597304e1219
  spec:
    environment: e2e-ik2vwx-local
    source:
      interval: 1s
      path: failed
      url: http://10.250.0.1:8080/e2e-ik2vwx-infra.git
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:18Z"
      message: no fault in reading the repository
      observedGeneration: 1
      reason: Fetched
      status: "True"
      type: SourceReady
    - lastTransitionTime: "2027-01-08T10:18:18Z"
      message: 'run failed-1: plan failed: failed/main.tf:2: Invalid function argument:
        Invalid value for "path" parameter: no file exists at "absent"; this function
        works only with files that are distributed as part of the configuration source
        code, so if this file will be created by a resource in this configuration
        you must instead obtain this result from an attribute of that resource. Correct
        the code and push it.'
      observedGeneration: 1
      reason: PlanFailed
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-08T10:18:22Z"
      message: 'run failed-1: plan failed: failed/main.tf:2: Invalid function argument:
        Invalid value for "path" parameter: no file exists at "absent"; this function
        works only with files that are distributed as part of the configuration source
        code, so if this file will be created by a resource in this configuration
        you must instead obtain this result from an attribute of that resource. Correct
        the code and push it.'
      observedGeneration: 1
      reason: PlanFailed
      status: "True"
      type: Stalled
    fingerprint: 4339b67dcccf256e6a58ae24924d03b5
    lastFailure:
      attempts: 1
      fingerprint: 4339b67dcccf256e6a58ae24924d03b5
      message: 'plan failed: failed/main.tf:2: Invalid function argument: Invalid
        value for "path" parameter: no file exists at "absent"; this function works
        only with files that are distributed as part of the configuration source code,
        so if this file will be created by a resource in this configuration you must
        instead obtain this result from an attribute of that resource. Correct the
        code and push it.'
      operation: Apply
      reason: PlanFailed
      run: failed-1
      settings: f286a052d5c8d0c62027ae50116082d3
    observedGeneration: 1
    runNumber: 1
    state:
      location: embedded://e2e-ik2vwx/failed
- apiVersion: loam.dev/v1alpha1
  kind: TerraformWorkspace
  metadata:
    creationTimestamp: "2027-01-08T10:18:18Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    name: s3
    namespace: e2e-ik2vwx
    resourceVersion: "904"
    uid: 9af5b611-859a-4643-984f-ff871a99f5c5
  spec:
    engine:
      name: opentofu
    environment: e2e-ik2vwx-dev
    source:
      interval: 1s
      path: s3
      url: http://10.250.0.1:8080/e2e-ik2vwx-infra.git
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:18Z"
      message: no fault in reading the repository
      observedGeneration: 1
      reason: Fetched
      status: "True"
      type: SourceReady
    - lastTransitionTime: "2027-01-08T10:18:26Z"
      message: commit 80e82925724b is applied, by run s3-1
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-08T10:18:26Z"
      message: nothing differed from the code at the last look
      observedGeneration: 1
      reason: NoDrift
      status: "False"
      type: Drifted
    fingerprint: 099fdf1962ae65814851c6563d231494
    lastApplied:
      commit: 80e82925724b00728ad94c2c636122b2531887ac
      engine: opentofu 1.11.5
      fingerprint: 099fdf1962ae65814851c6563d231494
      run: s3-1
      time: "2027-01-08T10:18:26Z"
      uid: 7a0c4988-fb53-4e67-ac50-a99ce3c0f6b1
    lastAttempted:
      run: s3-1
      uid: 7a0c4988-fb53-4e67-ac50-a99ce3c0f6b1
    observedGeneration: 1
    published:
      from: e868aae1434186fe6ca7e451f2e27109
      secretName: s3-outputs
      secretOnly:
      - value
      secretVersion: "901"
    runNumber: 1
    state:
      applies: 1
      lineage: d6f3980f-ddaa-b3df-382b-beb1ae0e3f91
      location: s3://loam-demo-state/dev/e2e-ik2vwx/s3.tfstate
      resources: 3
      serial: 1
      written: true
- apiVersion: loam.dev/v1alpha1
  kind: TerraformWorkspace
  metadata:
    creationTimestamp: "2027-01-08T10:18:18Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    name: waiting
    namespace: e2e-ik2vwx
    resourceVersion: "991"
    uid: 722a54aa-139f-4e66-84ac-baf65da9b7a8
  spec:
    environment: e2e-ik2vwx-local
    source:
      interval: 1s
      path: waiting
      url: http://10.250.0.1:8080/e2e-ik2vwx-infra.git
  status:
    activeRun:
      run: waiting-2
      uid: a99a8026-3b39-486a-8c8e-cb18d0109718
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:18Z"
      message: no fault in reading the repository
      observedGeneration: 1
      reason: Fetched
      status: "True"
      type: SourceReady
    - lastTransitionTime: "2027-01-08T10:18:28Z"
      message: 'run waiting-2: plan cc8278f89c73 (2 to add, 0 to change, 2 to destroy)
        waits for approval: terraform_data.thing: triggers_replace forces replacement;
        terraform_data.witness: triggers_replace forces replacement. Read ConfigMap
        waiting-2-plan, then set spec.approval on run waiting-2, or spec.approvedPlan
        on the workspace'
      observedGeneration: 1
      reason: AwaitingApproval
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-08T10:18:26Z"
      message: nothing differed from the code at the last look
      observedGeneration: 1
      reason: NoDrift
      status: "False"
      type: Drifted
    fingerprint: b45b9fc6b41f59c1754f3cf96539e1d5
    lastApplied:
      commit: 80e82925724b00728ad94c2c636122b2531887ac
      engine: terraform 1.15.5
      fingerprint: e3c14c304bb49c28dda96f6ebf46912e
      run: waiting-1
      time: "2027-01-08T10:18:26Z"
      uid: d4587844-dbe6-40d8-ab3c-a91e9d4d5add
    lastAttempted:
      run: waiting-1
      uid: d4587844-dbe6-40d8-ab3c-a91e9d4d5add
    observedGeneration: 1
    pendingPlan:
      add: 2
      change: 0
      destroy: 2
      id: cc8278f89c73
      run: waiting-2
    published:
      from: ea539d3c685b99da8248e92758d7dd08
      secretName: waiting-outputs
      secretVersion: "889"
    runNumber: 2
    state:
      applies: 1
      lineage: f54ce27d-2cb7-b09f-28fc-06d4be1b7d51
      location: embedded://e2e-ik2vwx/waiting
      resources: 2
      serial: 1
      versions:
      - time: "2027-01-08T10:18:25Z"
        version: 1
      written: true
kind: List
metadata:
  resourceVersion: ""
