apiVersion: v1
items:
- apiVersion: loam.dev/v1alpha1
  kind: TerraformRun
  metadata:
    annotations:
      loam.dev/cause: the workspace has not been applied yet
    creationTimestamp: "2027-01-08T10:18:34Z"
    generation: 1
    labels:
      loam.dev/workspace: held
    name: held-1
    namespace: e2e-ajriox
    ownerReferences:
    - apiVersion: loam.dev/v1alpha1
      controller: true
      kind: TerraformWorkspace
      name: held
      uid: b06380ba-61d7-40c8-a2c1-c033edc31683
    resourceVersion: "1121"
    uid: ce1a848b-1445-40de-9797-ba5e008083a3
  spec:
    environment: e2e-ajriox-local
    operation: Apply
    workspace: held
  status:
    applyStartedAt: "2027-01-08T10:18:36Z"
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:37Z"
      message: 'applied plan c0217e522ef5: 1 added, 0 changed, 0 destroyed'
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: Ready
    finishedAt: "2027-01-08T10:18:37Z"
    inputs:
      commit: e20c6d81315120c740ba4cd48e5bad00a0c3bddc
      engine:
        name: terraform
      environment: e2e-ajriox-local
      fingerprint: 6ec4b10bdadf80515f352aaea18989bc
      settings: 8d89d5b96cd5c0c25730a38136a8c627
      state:
        location: embedded://e2e-ajriox/held
      workspaceUID: b06380ba-61d7-40c8-a2c1-c033edc31683
    job:
      deadline: "2027-01-08T13:18:34Z"
      name: e2e-ajriox-held-1-plan-6c9dab4c
      pod: e2e-ajriox-held-1-plan-6c9dab4c-bwl2m
      podUID: 491a94af-b681-43d5-8dad-c34950a337c1
      report:
        engineVersion: 1.15.5
        state:
          lineage: 774ddaeb-6239-82b9-aa93-d5dfe50f59bb
          resources: 1
          serial: 1
        steps:
        - duration: 283ms
          name: source
        - duration: 159ms
          name: init
        - duration: 0s
          name: providers
        - duration: 304ms
          name: plan
        - duration: 111ms
          name: gate
        - duration: 221ms
          name: apply
        - duration: 148ms
          name: state
      requestedAt: "2027-01-08T10:18:34Z"
      task: Plan
    logConfigMap: held-1-log
    observedGeneration: 1
    phase: Succeeded
    plan:
      add: 1
      change: 0
      changes:
      - action: create
        address: terraform_data.main
      content: 7fe5943fe702
      destroy: 0
      hasChanges: true
      id: c0217e522ef5
      time: "2027-01-08T10:18:36Z"
      verdict: Apply
    planConfigMap: held-1-plan
    startedAt: "2027-01-08T10:18:34Z"
- apiVersion: loam.dev/v1alpha1
  kind: TerraformRun
  metadata:
    annotations:
      loam.dev/cause: a comment on a pull request asked for it
    creationTimestamp: "2027-01-08T10:18:40Z"
    generation: 1
    labels:
      loam.dev/workspace: held
    name: held-2
    namespace: e2e-ajriox
    ownerReferences:
    - apiVersion: loam.dev/v1alpha1
      controller: true
      kind: TerraformWorkspace
      name: held
      uid: b06380ba-61d7-40c8-a2c1-c033edc31683
    resourceVersion: "1244"
    uid: 2dfd9497-4c4e-4083-9466-270858fb4b41
  spec:
    environment: e2e-ajriox-local
    operation: Apply
    workspace: held
  status:
    applyStartedAt: "2027-01-08T10:18:41Z"
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:41Z"
      message: 'applied plan 926e68c7edc4: 0 added, 1 changed, 0 destroyed'
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: Ready
    finishedAt: "2027-01-08T10:18:41Z"
    inputs:
      changed:
      - file held/main.tf
      commit: 00473a53a164710421eeef446b4b21e20af9e84e
      engine:
        name: terraform
      environment: e2e-ajriox-local
      fingerprint: 54eb4fd73f7790711135577b00829775
      heldBy:
        base: e20c6d81315120c740ba4cd48e5bad00a0c3bddc
        head: 00473a53a164710421eeef446b4b21e20af9e84e
        name: infra-1-875f08a328
      order:
        base: e20c6d81315120c740ba4cd48e5bad00a0c3bddc
        by: maintainer
        content: 2a7c0266d7b9
        head: 00473a53a164710421eeef446b4b21e20af9e84e
        id: 4294967311
      settings: 8d89d5b96cd5c0c25730a38136a8c627
      state:
        applies: 1
        lineage: 774ddaeb-6239-82b9-aa93-d5dfe50f59bb
        location: embedded://e2e-ajriox/held
        resources: 1
        serial: 1
        written: true
      workspaceUID: b06380ba-61d7-40c8-a2c1-c033edc31683
    job:
      deadline: "2027-01-08T13:18:40Z"
      name: e2e-ajriox-held-2-plan-a52cb5e9
      pod: e2e-ajriox-held-2-plan-a52cb5e9-khr7f
      podUID: f0dd1416-cf85-4cb6-9341-b490c76fa5af
      report:
        engineVersion: 1.15.5
        state:
          lineage: 774ddaeb-6239-82b9-aa93-d5dfe50f59bb
          resources: 1
          serial: 2
        steps:
        - duration: 136ms
          name: source
        - duration: 131ms
          name: init
        - duration: 0s
          name: providers
        - duration: 153ms
          name: plan
        - duration: 46ms
          name: gate
        - duration: 114ms
          name: show
        - duration: 43ms
          name: gate
        - duration: 167ms
          name: apply
        - duration: 110ms
          name: state
      requestedAt: "2027-01-08T10:18:40Z"
      task: Plan
    logConfigMap: held-2-log
    observedGeneration: 1
    phase: Succeeded
    plan:
      add: 0
      change: 1
      changes:
      - action: update
        address: terraform_data.main
        attributes:
        - input
        - output
      content: 2a7c0266d7b9
      destroy: 0
      detailed: true
      hasChanges: true
      id: 926e68c7edc4
      state:
        lineage: 774ddaeb-6239-82b9-aa93-d5dfe50f59bb
        resources: 1
        serial: 1
      time: "2027-01-08T10:18:41Z"
      verdict: Apply
    planConfigMap: held-2-plan
    startedAt: "2027-01-08T10:18:40Z"
- apiVersion: loam.dev/v1alpha1
  kind: TerraformRun
  metadata:
    annotations:
      loam.dev/cause: https://10.250.0.1:8444/e2e-ajriox-org/infra/pull/1
    creationTimestamp: "2027-01-08T10:18:37Z"
    generation: 1
    labels:
      loam.dev/workspace: held
    name: held-pr1-42a65b
    namespace: e2e-ajriox
    ownerReferences:
    - apiVersion: loam.dev/v1alpha1
      controller: true
      kind: TerraformWorkspace
      name: held
      uid: b06380ba-61d7-40c8-a2c1-c033edc31683
    resourceVersion: "1170"
    uid: e049cc4a-74d3-4584-b12b-14149ed1e899
  spec:
    environment: e2e-ajriox-local
    operation: Plan
    pullRequest:
      base: e20c6d81315120c740ba4cd48e5bad00a0c3bddc
      head: 00473a53a164710421eeef446b4b21e20af9e84e
      name: infra-1-875f08a328
    workspace: held
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:39Z"
      message: 'planned: 0 to add, 1 to change, 0 to destroy'
      observedGeneration: 1
      reason: Planned
      status: "True"
      type: Ready
    finishedAt: "2027-01-08T10:18:39Z"
    inputs:
      changed:
      - file held/main.tf
      commit: 00473a53a164710421eeef446b4b21e20af9e84e
      engine:
        name: terraform
      environment: e2e-ajriox-local
      fingerprint: 54eb4fd73f7790711135577b00829775
      settings: 8d89d5b96cd5c0c25730a38136a8c627
      state:
        applies: 1
        lineage: 774ddaeb-6239-82b9-aa93-d5dfe50f59bb
        location: embedded://e2e-ajriox/held
        resources: 1
        serial: 1
        written: true
      workspaceUID: b06380ba-61d7-40c8-a2c1-c033edc31683
    job:
      deadline: "2027-01-08T13:18:37Z"
      name: e2e-ajriox-held-pr1-42a65b-plan-b2f1772f
      pod: e2e-ajriox-held-pr1-42a65b-plan-b2f1772f-qdrlh
      podUID: 547d7879-db0e-435c-bad1-50ca8d7814cf
      report:
        engineVersion: 1.15.5
        state:
          lineage: 774ddaeb-6239-82b9-aa93-d5dfe50f59bb
          resources: 1
          serial: 1
        steps:
        - duration: 160ms
          name: source
        - duration: 131ms
          name: init
        - duration: 0s
          name: providers
        - duration: 291ms
          name: plan
        - duration: 76ms
          name: gate
        - duration: 162ms
          name: show
        - duration: 62ms
          name: gate
      requestedAt: "2027-01-08T10:18:37Z"
      task: Plan
    logConfigMap: held-pr1-42a65b-log
    observedGeneration: 1
    phase: Succeeded
    plan:
      add: 0
      change: 1
      changes:
      - action: update
        address: terraform_data.main
        attributes:
        - input
        - output
      content: 2a7c0266d7b9
      destroy: 0
      detailed: true
      hasChanges: true
      id: 926e68c7edc4
      state:
        lineage: 774ddaeb-6239-82b9-aa93-d5dfe50f59bb
        resources: 1
        serial: 1
      time: "2027-01-08T10:18:39Z"
      verdict: Finish
    planConfigMap: held-pr1-42a65b-plan
    startedAt: "2027-01-08T10:18:37Z"
- apiVersion: loam.dev/v1alpha1
  kind: TerraformRun
  metadata:
    annotations:
      loam.dev/cause: the workspace has not been applied yet
    creationTimestamp: "2027-01-08T10:18:18Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    labels:
      loam.dev/workspace: adding
    name: adding-1
    namespace: e2e-ik2vwx
    ownerReferences:
    - apiVersion: loam.dev/v1alpha1
      controller: true
      kind: TerraformWorkspace
      name: adding
      uid: 900fc8bf-afe3-49df-b502-310aac19f810
    resourceVersion: "850"
    uid: ec76a53c-3e61-4b54-afca-b90a27be7738
  spec:
    environment: e2e-ik2vwx-local
    operation: Apply
    workspace: adding
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:18Z"
      message: 'plan 301ce2e83a79 (1 to add, 0 to change, 0 to destroy) waits for
        approval: the workspace requires approval of every plan. Read ConfigMap adding-1-plan,
        then set spec.approval on run adding-1, or spec.approvedPlan on the workspace'
      observedGeneration: 1
      reason: AwaitingApproval
      status: "False"
      type: Ready
    inputs:
      commit: 80e82925724b00728ad94c2c636122b2531887ac
      engine:
        name: terraform
      environment: e2e-ik2vwx-local
      fingerprint: 0ea1731fb7e201f3cf574f03aab720e1
      settings: f286a052d5c8d0c62027ae50116082d3
      state:
        location: embedded://e2e-ik2vwx/adding
      workspaceUID: 900fc8bf-afe3-49df-b502-310aac19f810
    job:
      deadline: "2027-01-08T13:18:18Z"
      name: e2e-ik2vwx-adding-1-plan-d44f07c0
      pod: e2e-ik2vwx-adding-1-plan-d44f07c0-l7cq2
      podUID: 14e8d22c-ac14-48c0-98a0-77ea6d655889
      report:
        engineVersion: 1.15.5
        state: {}
        steps:
        - duration: 808ms
          name: source
        - duration: 402ms
          name: init
        - duration: 0s
          name: providers
        - duration: 1.408s
          name: plan
        - duration: 319ms
          name: gate
        - duration: 368ms
          name: show
        - duration: 304ms
          name: gate
        - duration: 173ms
          name: hold
      requestedAt: "2027-01-08T10:18:18Z"
      task: Plan
    logConfigMap: adding-1-log
    observedGeneration: 1
    phase: AwaitingApproval
    plan:
      add: 1
      change: 0
      changes:
      - action: create
        address: terraform_data.main
      content: cb7a0583541d
      destroy: 0
      detailed: true
      hasChanges: true
      id: 301ce2e83a79
      time: "2027-01-08T10:18:24Z"
      verdict: Hold
    planConfigMap: adding-1-plan
    startedAt: "2027-01-08T10:18:18Z"
- apiVersion: loam.dev/v1alpha1
  kind: TerraformRun
  metadata:
    annotations:
      loam.dev/cause: the workspace has not been applied yet
    creationTimestamp: "2027-01-08T10:18:42Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    labels:
      loam.dev/workspace: applying
    name: applying-1
    namespace: e2e-ik2vwx
    ownerReferences:
    - apiVersion: loam.dev/v1alpha1
      controller: true
      kind: TerraformWorkspace
      name: applying
      uid: 20781c9c-666c-4e98-abe1-4bf18fb3f854
    resourceVersion: "1273"
    uid: c92e4988-2bbf-4be2-a917-a898ae47f442
  spec:
    environment: e2e-ik2vwx-local
    operation: Apply
    workspace: applying
  status:
    applyStartedAt: "2027-01-08T10:18:43Z"
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:42Z"
      message: applying plan 37df0eac3794 (4 to add, 0 to change, 0 to destroy)
      observedGeneration: 1
      reason: Applying
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-08T10:18:42Z"
      message: applying plan 37df0eac3794 (4 to add, 0 to change, 0 to destroy)
      observedGeneration: 1
      reason: Applying
      status: "True"
      type: Reconciling
    inputs:
      commit: c2f8507634ed3d5575e86170d2ce61c33e627b07
      engine:
        name: terraform
      environment: e2e-ik2vwx-local
      fingerprint: 1a1b5c62c38bb914c1ebf22afcb42511
      settings: f286a052d5c8d0c62027ae50116082d3
      state:
        location: embedded://e2e-ik2vwx/applying
      workspaceUID: 20781c9c-666c-4e98-abe1-4bf18fb3f854
    job:
      deadline: "2027-01-08T13:18:42Z"
      name: e2e-ik2vwx-applying-1-plan-110aa3d3
      pod: e2e-ik2vwx-applying-1-plan-110aa3d3-57rrl
      podUID: e5f99377-cecb-4cc4-a6a3-f4ccb3898d95
      requestedAt: "2027-01-08T10:18:42Z"
      task: Plan
    observedGeneration: 1
    phase: Applying
    plan:
      add: 4
      change: 0
      changes:
      - action: create
        address: terraform_data.main
      - action: create
        address: terraform_data.script
      - action: create
        address: terraform_data.thing
      - action: create
        address: terraform_data.witness
      content: 5ec8a39250f6
      destroy: 0
      hasChanges: true
      id: 37df0eac3794
      time: "2027-01-08T10:18:43Z"
      verdict: Apply
    planConfigMap: applying-1-plan
    startedAt: "2027-01-08T10:18:42Z"
- apiVersion: loam.dev/v1alpha1
  kind: TerraformRun
  metadata:
    annotations:
      loam.dev/cause: the workspace has not been applied yet
    creationTimestamp: "2027-01-08T10:18:18Z"
    generation: 1
    labels:
      loam.dev/workspace: drifted
    name: drifted-1
    namespace: e2e-ik2vwx
    ownerReferences:
    - apiVersion: loam.dev/v1alpha1
      controller: true
      kind: TerraformWorkspace
      name: drifted
      uid: 6bbf3828-cb7f-414b-b953-65b8c4156ae3
    resourceVersion: "920"
    uid: db4f0b5d-8cbb-4c7b-b568-b6c32cdbac7d
  spec:
    environment: e2e-ik2vwx-dev
    operation: Apply
    workspace: drifted
  status:
    applyStartedAt: "2027-01-08T10:18:24Z"
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:26Z"
      message: 'applied plan 33bbab1aac11: 1 added, 0 changed, 0 destroyed'
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: Ready
    finishedAt: "2027-01-08T10:18:26Z"
    inputs:
      commit: 80e82925724b00728ad94c2c636122b2531887ac
      engine:
        name: terraform
      environment: e2e-ik2vwx-dev
      fingerprint: 1314c09110308a4b90cd7e204a6e9a28
      settings: 6484306561f9d5210c4aa3eadf25537f
      state:
        location: s3://loam-demo-state/dev/e2e-ik2vwx/drifted.tfstate
      workspaceUID: 6bbf3828-cb7f-414b-b953-65b8c4156ae3
    job:
      deadline: "2027-01-08T13:18:18Z"
      name: e2e-ik2vwx-drifted-1-plan-dee928c6
      pod: e2e-ik2vwx-drifted-1-plan-dee928c6-vxv66
      podUID: 398b8c0d-af9e-4839-ac6a-727b82a44f06
      report:
        engineVersion: 1.15.5
        state:
          lineage: 1f94598f-48e0-fd0d-cbcd-6bed7a6e15fe
          resources: 1
          serial: 1
        steps:
        - duration: 730ms
          name: source
        - duration: 675ms
          name: init
        - duration: 0s
          name: providers
        - duration: 1.636s
          name: plan
        - duration: 705ms
          name: gate
        - duration: 443ms
          name: apply
        - duration: 554ms
          name: state
      requestedAt: "2027-01-08T10:18:18Z"
      task: Plan
    logConfigMap: drifted-1-log
    observedGeneration: 1
    phase: Succeeded
    plan:
      add: 1
      change: 0
      changes:
      - action: create
        address: terraform_data.main
      content: c3afe1b33cce
      destroy: 0
      hasChanges: true
      id: 33bbab1aac11
      time: "2027-01-08T10:18:24Z"
      verdict: Apply
    planConfigMap: drifted-1-plan
    startedAt: "2027-01-08T10:18:18Z"
- apiVersion: loam.dev/v1alpha1
  kind: TerraformRun
  metadata:
    annotations:
      loam.dev/cause: a drift check is due
    creationTimestamp: "2027-01-08T10:18:30Z"
    generation: 1
    labels:
      loam.dev/workspace: drifted
    name: drifted-drift-1
    namespace: e2e-ik2vwx
    ownerReferences:
    - apiVersion: loam.dev/v1alpha1
      controller: true
      kind: TerraformWorkspace
      name: drifted
      uid: 6bbf3828-cb7f-414b-b953-65b8c4156ae3
    resourceVersion: "1050"
    uid: 4851b19c-1d68-4b38-b035-d34bed0afbc9
  spec:
    environment: e2e-ik2vwx-dev
    operation: DriftCheck
    workspace: drifted
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:33Z"
      message: 'planned: 0 to add, 1 to change, 0 to destroy'
      observedGeneration: 1
      reason: Planned
      status: "True"
      type: Ready
    finishedAt: "2027-01-08T10:18:33Z"
    inputs:
      commit: c2f8507634ed3d5575e86170d2ce61c33e627b07
      engine:
        name: terraform
      environment: e2e-ik2vwx-dev
      fingerprint: 1314c09110308a4b90cd7e204a6e9a28
      pinnedTo:
        run: drifted-1
        uid: db4f0b5d-8cbb-4c7b-b568-b6c32cdbac7d
      settings: 0040178aec6f21f50739ea8348a4219c
      state:
        applies: 1
        lineage: 1f94598f-48e0-fd0d-cbcd-6bed7a6e15fe
        location: s3://loam-demo-state/dev/e2e-ik2vwx/drifted.tfstate
        resources: 1
        serial: 1
        written: true
      workspaceUID: 6bbf3828-cb7f-414b-b953-65b8c4156ae3
    job:
      deadline: "2027-01-08T13:18:30Z"
      name: e2e-ik2vwx-drifted-drift-1-plan-f06efa2d
      pod: e2e-ik2vwx-drifted-drift-1-plan-f06efa2d-mssh2
      podUID: 52c80b18-88a5-4fa4-996e-c174233e6cd1
      report:
        engineVersion: 1.15.5
        state:
          lineage: 1f94598f-48e0-fd0d-cbcd-6bed7a6e15fe
          resources: 1
          serial: 2
        steps:
        - duration: 194ms
          name: source
        - duration: 162ms
          name: init
        - duration: 0s
          name: providers
        - duration: 378ms
          name: plan
        - duration: 93ms
          name: gate
        - duration: 264ms
          name: show
        - duration: 203ms
          name: gate
      requestedAt: "2027-01-08T10:18:30Z"
      task: Plan
    logConfigMap: drifted-drift-1-log
    observedGeneration: 1
    phase: Succeeded
    plan:
      add: 0
      change: 1
      changes:
      - action: update
        address: terraform_data.main
        attributes:
        - input
        - output
      content: 12eb9b78dfa1
      destroy: 0
      detailed: true
      hasChanges: true
      id: b267c7666da3
      state:
        lineage: 1f94598f-48e0-fd0d-cbcd-6bed7a6e15fe
        resources: 1
        serial: 2
      time: "2027-01-08T10:18:33Z"
      verdict: Finish
    planConfigMap: drifted-drift-1-plan
    startedAt: "2027-01-08T10:18:30Z"
- apiVersion: loam.dev/v1alpha1
  kind: TerraformRun
  metadata:
    annotations:
      loam.dev/cause: the workspace has not been applied yet
    creationTimestamp: "2027-01-08T10:18:18Z"
    generation: 1
    labels:
      loam.dev/workspace: embedded
    name: embedded-1
    namespace: e2e-ik2vwx
    ownerReferences:
    - apiVersion: loam.dev/v1alpha1
      controller: true
      kind: TerraformWorkspace
      name: embedded
      uid: a573bad1-2385-43b5-80b5-7421b97a759b
    resourceVersion: "879"
    uid: 200669e3-d52a-4918-bc2f-fbd0acb2e695
  spec:
    environment: e2e-ik2vwx-local
    operation: Apply
    workspace: embedded
  status:
    applyStartedAt: "2027-01-08T10:18:23Z"
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:26Z"
      message: 'applied plan 8448672d5fbb: 3 added, 0 changed, 0 destroyed'
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: Ready
    finishedAt: "2027-01-08T10:18:25Z"
    inputs:
      commit: 80e82925724b00728ad94c2c636122b2531887ac
      engine:
        name: terraform
      environment: e2e-ik2vwx-local
      fingerprint: d5025e74f139cdae6511e48337eec75c
      settings: f286a052d5c8d0c62027ae50116082d3
      state:
        location: embedded://e2e-ik2vwx/embedded
      workspaceUID: a573bad1-2385-43b5-80b5-7421b97a759b
    job:
      deadline: "2027-01-08T13:18:18Z"
      name: e2e-ik2vwx-embedded-1-plan-259645ce
      pod: e2e-ik2vwx-embedded-1-plan-259645ce-8qjnd
      podUID: e2227c7d-e027-4e31-b1e9-ab2d0cd25fff
      report:
        engineVersion: 1.15.5
        state:
          lineage: b6ec4411-fb48-31a5-2ca4-b6a6011ec11b
          resources: 3
          serial: 1
        steps:
        - duration: 397ms
          name: source
        - duration: 516ms
          name: init
        - duration: 0s
          name: providers
        - duration: 1.097s
          name: plan
        - duration: 475ms
          name: gate
        - duration: 1.252s
          name: apply
        - duration: 579ms
          name: state
      requestedAt: "2027-01-08T10:18:18Z"
      task: Plan
    logConfigMap: embedded-1-log
    observedGeneration: 1
    phase: Succeeded
    plan:
      add: 3
      change: 0
      changes:
      - action: create
        address: terraform_data.main
      - action: create
        address: terraform_data.thing
      - action: create
        address: terraform_data.witness
      content: 13050bb92778
      destroy: 0
      hasChanges: true
      id: 8448672d5fbb
      time: "2027-01-08T10:18:23Z"
      verdict: Apply
    planConfigMap: embedded-1-plan
    startedAt: "2027-01-08T10:18:18Z"
- apiVersion: loam.dev/v1alpha1
  kind: TerraformRun
  metadata:
    annotations:
      loam.dev/cause: the workspace has not been applied yet
    creationTimestamp: "2027-01-08T10:18:18Z"
    generation: 1
    labels:
      loam.dev/workspace: failed
    name: failed-1
    namespace: e2e-ik2vwx
    ownerReferences:
    - apiVersion: loam.dev/v1alpha1
      controller: true
      kind: TerraformWorkspace
      name: failed
      uid: 572fe73d-1ca3-486e-b3fb-8597304e1219
    resourceVersion: "770"
    uid: 0585a2e4-aaa4-49f7-b540-a9df7b06e3b6
  spec:
    environment: e2e-ik2vwx-local
    operation: Apply
    workspace: failed
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:18Z"
      message: 'plan failed: failed/main.tf:2: Invalid function argument: Invalid
        value for "path" parameter: no file exists at "absent"; this function works
        only with files that are distributed as part of the configuration source code,
        so if this file will be created by a resource in this configuration you must
        instead obtain this result from an attribute of that resource. Correct the
        code and push it.'
      observedGeneration: 1
      reason: PlanFailed
      status: "False"
      type: Ready
    - lastTransitionTime: "2027-01-08T10:18:21Z"
      message: 'plan failed: failed/main.tf:2: Invalid function argument: Invalid
        value for "path" parameter: no file exists at "absent"; this function works
        only with files that are distributed as part of the configuration source code,
        so if this file will be created by a resource in this configuration you must
        instead obtain this result from an attribute of that resource. Correct the
        code and push it.'
      observedGeneration: 1
      reason: PlanFailed
      status: "True"
      type: Stalled
    failure:
      message: 'plan failed: failed/main.tf:2: Invalid function argument: Invalid
        value for "path" parameter: no file exists at "absent"; this function works
        only with files that are distributed as part of the configuration source code,
        so if this file will be created by a resource in this configuration you must
        instead obtain this result from an attribute of that resource. Correct the
        code and push it.'
      reason: PlanFailed
    finishedAt: "2027-01-08T10:18:21Z"
    inputs:
      commit: 80e82925724b00728ad94c2c636122b2531887ac
      engine:
        name: terraform
      environment: e2e-ik2vwx-local
      fingerprint: 4339b67dcccf256e6a58ae24924d03b5
      settings: f286a052d5c8d0c62027ae50116082d3
      state:
        location: embedded://e2e-ik2vwx/failed
      workspaceUID: 572fe73d-1ca3-486e-b3fb-8597304e1219
    job:
      deadline: "2027-01-08T13:18:18Z"
      name: e2e-ik2vwx-failed-1-plan-8b2f7091
      pod: e2e-ik2vwx-failed-1-plan-8b2f7091-2h6cj
      podUID: 525e1fa9-370a-4b0c-8f46-8829f0f76198
      report:
        engineVersion: 1.15.5
        failure:
          message: 'plan failed: failed/main.tf:2: Invalid function argument: Invalid
            value for "path" parameter: no file exists at "absent"; this function
            works only with files that are distributed as part of the configuration
            source code, so if this file will be created by a resource in this configuration
            you must instead obtain this result from an attribute of that resource.
            Correct the code and push it.'
          reason: PlanFailed
        state: {}
        steps:
        - duration: 564ms
          name: source
        - duration: 210ms
          name: init
        - duration: 0s
          name: providers
        - duration: 604ms
          name: plan
      requestedAt: "2027-01-08T10:18:18Z"
      task: Plan
    logConfigMap: failed-1-log
    observedGeneration: 1
    phase: Failed
    startedAt: "2027-01-08T10:18:18Z"
- apiVersion: loam.dev/v1alpha1
  kind: TerraformRun
  metadata:
    annotations:
      loam.dev/cause: the workspace has not been applied yet
    creationTimestamp: "2027-01-08T10:18:18Z"
    generation: 1
    labels:
      loam.dev/workspace: s3
    name: s3-1
    namespace: e2e-ik2vwx
    ownerReferences:
    - apiVersion: loam.dev/v1alpha1
      controller: true
      kind: TerraformWorkspace
      name: s3
      uid: 9af5b611-859a-4643-984f-ff871a99f5c5
    resourceVersion: "926"
    uid: 7a0c4988-fb53-4e67-ac50-a99ce3c0f6b1
  spec:
    environment: e2e-ik2vwx-dev
    operation: Apply
    workspace: s3
  status:
    applyStartedAt: "2027-01-08T10:18:24Z"
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:26Z"
      message: 'applied plan 1dd7bf445d12: 3 added, 0 changed, 0 destroyed'
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: Ready
    finishedAt: "2027-01-08T10:18:26Z"
    inputs:
      commit: 80e82925724b00728ad94c2c636122b2531887ac
      engine:
        name: opentofu
      environment: e2e-ik2vwx-dev
      fingerprint: 099fdf1962ae65814851c6563d231494
      settings: 6484306561f9d5210c4aa3eadf25537f
      state:
        location: s3://loam-demo-state/dev/e2e-ik2vwx/s3.tfstate
      workspaceUID: 9af5b611-859a-4643-984f-ff871a99f5c5
    job:
      deadline: "2027-01-08T13:18:18Z"
      name: e2e-ik2vwx-s3-1-plan-65b134a7
      pod: e2e-ik2vwx-s3-1-plan-65b134a7-kvctf
      podUID: 1c9865cc-aa70-44c3-aaa0-88fade36570c
      report:
        engineVersion: 1.11.5
        state:
          lineage: d6f3980f-ddaa-b3df-382b-beb1ae0e3f91
          resources: 3
          serial: 1
        steps:
        - duration: 1.025s
          name: source
        - duration: 508ms
          name: init
        - duration: 0s
          name: providers
        - duration: 1.583s
          name: plan
        - duration: 655ms
          name: gate
        - duration: 645ms
          name: apply
        - duration: 466ms
          name: state
      requestedAt: "2027-01-08T10:18:18Z"
      task: Plan
    logConfigMap: s3-1-log
    observedGeneration: 1
    phase: Succeeded
    plan:
      add: 3
      change: 0
      changes:
      - action: create
        address: terraform_data.main
      - action: create
        address: terraform_data.thing
      - action: create
        address: terraform_data.witness
      content: a0ce29e3b401
      destroy: 0
      hasChanges: true
      id: 1dd7bf445d12
      time: "2027-01-08T10:18:24Z"
      verdict: Apply
    planConfigMap: s3-1-plan
    startedAt: "2027-01-08T10:18:18Z"
- apiVersion: loam.dev/v1alpha1
  kind: TerraformRun
  metadata:
    annotations:
      loam.dev/cause: the workspace has not been applied yet
    creationTimestamp: "2027-01-08T10:18:18Z"
    generation: 1
    labels:
      loam.dev/workspace: waiting
    name: waiting-1
    namespace: e2e-ik2vwx
    ownerReferences:
    - apiVersion: loam.dev/v1alpha1
      controller: true
      kind: TerraformWorkspace
      name: waiting
      uid: 722a54aa-139f-4e66-84ac-baf65da9b7a8
    resourceVersion: "913"
    uid: d4587844-dbe6-40d8-ab3c-a91e9d4d5add
  spec:
    environment: e2e-ik2vwx-local
    operation: Apply
    workspace: waiting
  status:
    applyStartedAt: "2027-01-08T10:18:24Z"
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:26Z"
      message: 'applied plan 70c93fdabeb0: 2 added, 0 changed, 0 destroyed'
      observedGeneration: 1
      reason: Applied
      status: "True"
      type: Ready
    finishedAt: "2027-01-08T10:18:26Z"
    inputs:
      commit: 80e82925724b00728ad94c2c636122b2531887ac
      engine:
        name: terraform
      environment: e2e-ik2vwx-local
      fingerprint: e3c14c304bb49c28dda96f6ebf46912e
      settings: f286a052d5c8d0c62027ae50116082d3
      state:
        location: embedded://e2e-ik2vwx/waiting
      workspaceUID: 722a54aa-139f-4e66-84ac-baf65da9b7a8
    job:
      deadline: "2027-01-08T13:18:18Z"
      name: e2e-ik2vwx-waiting-1-plan-7da6a894
      pod: e2e-ik2vwx-waiting-1-plan-7da6a894-nmnj8
      podUID: c8aaae4a-4c90-47c1-b020-4d703314ac2c
      report:
        engineVersion: 1.15.5
        state:
          lineage: f54ce27d-2cb7-b09f-28fc-06d4be1b7d51
          resources: 2
          serial: 1
        steps:
        - duration: 766ms
          name: source
        - duration: 439ms
          name: init
        - duration: 1ms
          name: providers
        - duration: 1.629s
          name: plan
        - duration: 697ms
          name: gate
        - duration: 681ms
          name: apply
        - duration: 474ms
          name: state
      requestedAt: "2027-01-08T10:18:18Z"
      task: Plan
    logConfigMap: waiting-1-log
    observedGeneration: 1
    phase: Succeeded
    plan:
      add: 2
      change: 0
      changes:
      - action: create
        address: terraform_data.thing
      - action: create
        address: terraform_data.witness
      content: 4fccc67e08e9
      destroy: 0
      hasChanges: true
      id: 70c93fdabeb0
      time: "2027-01-08T10:18:24Z"
      verdict: Apply
    planConfigMap: waiting-1-plan
    startedAt: "2027-01-08T10:18:18Z"
- apiVersion: loam.dev/v1alpha1
  kind: TerraformRun
  metadata:
    annotations:
      loam.dev/cause: the inputs or the state changed
    creationTimestamp: "2027-01-08T10:18:28Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    labels:
      loam.dev/workspace: waiting
    name: waiting-2
    namespace: e2e-ik2vwx
    ownerReferences:
    - apiVersion: loam.dev/v1alpha1
      controller: true
      kind: TerraformWorkspace
      name: waiting
      uid: 722a54aa-139f-4e66-84ac-baf65da9b7a8
    resourceVersion: "987"
    uid: a99a8026-3b39-486a-8c8e-cb18d0109718
  spec:
    environment: e2e-ik2vwx-local
    operation: Apply
    workspace: waiting
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:28Z"
      message: 'plan cc8278f89c73 (2 to add, 0 to change, 2 to destroy) waits for
        approval: terraform_data.thing: triggers_replace forces replacement; terraform_data.witness:
        triggers_replace forces replacement. Read ConfigMap waiting-2-plan, then set
        spec.approval on run waiting-2, or spec.approvedPlan on the workspace'
      observedGeneration: 1
      reason: AwaitingApproval
      status: "False"
      type: Ready
    inputs:
      changed:
      - file waiting/main.tf
      commit: c2f8507634ed3d5575e86170d2ce61c33e627b07
      engine:
        name: terraform
      environment: e2e-ik2vwx-local
      fingerprint: b45b9fc6b41f59c1754f3cf96539e1d5
      settings: f286a052d5c8d0c62027ae50116082d3
      state:
        applies: 1
        lineage: f54ce27d-2cb7-b09f-28fc-06d4be1b7d51
        location: embedded://e2e-ik2vwx/waiting
        resources: 2
        serial: 1
        written: true
      workspaceUID: 722a54aa-139f-4e66-84ac-baf65da9b7a8
    job:
      deadline: "2027-01-08T13:18:28Z"
      name: e2e-ik2vwx-waiting-2-plan-caa32f19
      pod: e2e-ik2vwx-waiting-2-plan-caa32f19-t8ll6
      podUID: ec400fc2-900e-42f5-830f-836d5f043c32
      report:
        engineVersion: 1.15.5
        state:
          lineage: f54ce27d-2cb7-b09f-28fc-06d4be1b7d51
          resources: 2
          serial: 1
        steps:
        - duration: 287ms
          name: source
        - duration: 147ms
          name: init
        - duration: 0s
          name: providers
        - duration: 403ms
          name: plan
        - duration: 47ms
          name: gate
        - duration: 67ms
          name: show
        - duration: 54ms
          name: gate
        - duration: 27ms
          name: hold
      requestedAt: "2027-01-08T10:18:28Z"
      task: Plan
    logConfigMap: waiting-2-log
    observedGeneration: 1
    phase: AwaitingApproval
    plan:
      add: 2
      change: 0
      changes:
      - action: replace
        address: terraform_data.thing
        attributes:
        - triggers_replace
      - action: replace
        address: terraform_data.witness
        attributes:
        - triggers_replace
      content: 560825f59f54
      destroy: 2
      detailed: true
      hasChanges: true
      id: cc8278f89c73
      state:
        lineage: f54ce27d-2cb7-b09f-28fc-06d4be1b7d51
        resources: 2
        serial: 1
      time: "2027-01-08T10:18:30Z"
      verdict: Hold
    planConfigMap: waiting-2-plan
    startedAt: "2027-01-08T10:18:28Z"
kind: List
metadata:
  resourceVersion: ""
