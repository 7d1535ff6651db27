---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: terraformruns.loam.dev
spec:
  group: loam.dev
  names:
    categories:
    - loam
    kind: TerraformRun
    listKind: TerraformRunList
    plural: terraformruns
    shortNames:
    - tfrun
    singular: terraformrun
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.workspace
      name: Workspace
      type: string
    - jsonPath: .spec.operation
      name: Operation
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.plan.id
      name: Plan
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    - jsonPath: .status.inputs.commit
      name: Commit
      priority: 1
      type: string
    - jsonPath: .status.job.pod
      name: Pod
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: TerraformRun is one plan of a workspace, and its apply. Loam
          makes one for each change; a user can make one for a one-off.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: The request.
            properties:
              approval:
                description: Approves the plan that waits. It needs the RBAC verb
                  `approve` on the run's TerraformEnvironment, in the run's namespace.
                properties:
                  by:
                    description: Who approves. On a run's spec it must be the caller's
                      own user name, as `kubectl auth whoami` shows it.
                    maxLength: 512
                    minLength: 1
                    type: string
                  plan:
                    description: The plan's id.
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: a plan's id is 12 characters of 0-9 and a-f, as status.pendingPlan.id
                        shows it; quote it in YAML
                      rule: self.matches('^([0-9a-f]{12})?$')
                required:
                - by
                - plan
                type: object
              cancel:
                description: Stops the run. An engine at work is interrupted, and
                  saves its state. It cannot be taken back.
                type: boolean
              environment:
                description: The workspace's environment. The operations that change
                  state without a plan need it, and the verb `approve` on it.
                maxLength: 63
                type: string
              lockID:
                description: The lock that `Unlock` frees, from the workspace's `status.state.lock.id`.
                maxLength: 128
                pattern: ^[A-Za-z0-9][A-Za-z0-9._:/-]*$
                type: string
              operation:
                description: |-
                  `Apply` plans, and applies what the gate lets through. `Plan` only plans.
                  `DriftCheck` and `Correct` do the same with the providers and modules of the last apply. `Destroy` is an `Apply` that deletes everything.
                  `Unlock`, `MoveState`, `RestoreState`, `RecoverState` and `DiscardUnsavedState` look after the state.
                  `ListResources`, `PullState`, `Import`, `RemoveFromState`, `MoveInState` and `PushState` are those of `loam state` and `loam import`.
                enum:
                - Apply
                - Plan
                - Destroy
                - DriftCheck
                - Correct
                - Unlock
                - MoveState
                - RestoreState
                - RecoverState
                - DiscardUnsavedState
                - ListResources
                - PullState
                - Import
                - RemoveFromState
                - MoveInState
                - PushState
                type: string
                x-kubernetes-validations:
                - message: a run's operation cannot be changed; create another run
                  rule: self == oldSelf
              pullRequest:
                description: Takes the code from a pull request. Only Loam makes such
                  runs.
                properties:
                  base:
                    description: The tip of the base branch.
                    maxLength: 64
                    type: string
                  head:
                    description: The request's newest commit.
                    maxLength: 64
                    type: string
                  name:
                    description: The name of its TerraformPullRequest.
                    maxLength: 253
                    type: string
                required:
                - base
                - head
                - name
                type: object
                x-kubernetes-validations:
                - message: a run's pullRequest cannot be changed
                  rule: self == oldSelf
              ref:
                description: Takes the code from here, not from the workspace's ref.
                  The environment's `allow.refs` must admit it, and each of its AWS
                  roles needs a `planRoleARN`.
                properties:
                  branch:
                    description: This branch, as it is when the run starts.
                    maxLength: 255
                    minLength: 1
                    type: string
                  commit:
                    description: This commit.
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: 'give the commit''s whole id: 40 characters of 0-9
                        and a-f'
                      rule: self.matches('^[0-9a-f]{40}$')
                  name:
                    description: The branch of this name or, if there is none, the
                      tag.
                    maxLength: 255
                    minLength: 1
                    type: string
                  tag:
                    description: This tag.
                    maxLength: 255
                    minLength: 1
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set exactly one of branch, tag, commit and name
                  rule: '[has(self.branch), has(self.tag), has(self.commit), has(self.name)].filter(x,
                    x).size() == 1'
              refreshOnly:
                description: Only brings the state in line with the infrastructure,
                  as `-refresh-only` does.
                type: boolean
              replace:
                description: Replaces the resources at these addresses, as `-replace`
                  does.
                items:
                  maxLength: 1024
                  pattern: ^[A-Za-z_][^[:cntrl:]]*$
                  type: string
                maxItems: 64
                minItems: 1
                type: array
              state:
                description: What to read from the state, or to change in it.
                properties:
                  addresses:
                    description: What `RemoveFromState` forgets; the source and the
                      destination of `MoveInState`; the one resource of `Import`.
                    items:
                      maxLength: 1024
                      minLength: 1
                      type: string
                    maxItems: 100
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  before:
                    description: Makes `PullState` answer with the state as it was
                      before the last `RemoveFromState`, `MoveInState` or `PushState`.
                    type: boolean
                  importID:
                    description: The provider's id of what `Import` looks at.
                    maxLength: 2048
                    minLength: 1
                    pattern: ^[^[:cntrl:]]*$
                    type: string
                  publicKey:
                    description: The X25519 public key, in hexadecimal, that the answer
                      of `ListResources`, `PullState` or `Import` is sealed to.
                    maxLength: 64
                    pattern: ^[0-9a-f]{64}$
                    type: string
                  upload:
                    description: The Secrets that hold the state for `PushState`.
                    properties:
                      digest:
                        description: The SHA-256 of the parts together.
                        maxLength: 64
                        type: string
                      parts:
                        description: The objects' names, in order.
                        items:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                        maxItems: 16
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                    required:
                    - digest
                    - parts
                    type: object
                type: object
                x-kubernetes-validations:
                - message: a run's spec.state cannot be changed; create another run
                  rule: self == oldSelf
              stateVersion:
                description: The version that `RestoreState` brings back, from the
                  workspace's `status.state.versions`.
                format: int64
                minimum: 1
                type: integer
              targets:
                description: Limits the plan to these addresses and what they depend
                  on, as `-target` does.
                items:
                  maxLength: 1024
                  pattern: ^[A-Za-z_][^[:cntrl:]]*$
                  type: string
                maxItems: 64
                minItems: 1
                type: array
              workspace:
                description: The workspace, in the same namespace.
                maxLength: 63
                minLength: 1
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
                x-kubernetes-validations:
                - message: a run's workspace cannot be changed; create another run
                  rule: self == oldSelf
              workspaceNamespace:
                description: The workspace's namespace, for a run in `loam-runs`.
                  That is where runs go once their own namespace is being deleted.
                maxLength: 63
                type: string
            required:
            - operation
            - workspace
            type: object
            x-kubernetes-validations:
            - message: a cancelled run cannot go on; create another run
              rule: '!has(oldSelf.cancel) || !oldSelf.cancel || has(self.cancel) &&
                self.cancel'
            - message: Unlock needs a lockID, and no other operation takes one
              rule: has(self.lockID) == (self.operation == 'Unlock')
            - message: RestoreState needs a stateVersion, and no other operation takes
                one
              rule: has(self.stateVersion) == (self.operation == 'RestoreState')
            - message: this operation reveals or changes state without a plan, so
                name the workspace's environment in spec.environment; you need the
                verb approve on it
              rule: has(self.environment) || !self.operation.endsWith('State')
            - message: only a run's approval and cancel can be changed; create another
                run
              rule: '(has(self.environment) ? has(oldSelf.environment) && self.environment
                == oldSelf.environment : !has(oldSelf.environment)) && (has(self.workspaceNamespace)
                ? has(oldSelf.workspaceNamespace) && self.workspaceNamespace == oldSelf.workspaceNamespace
                : !has(oldSelf.workspaceNamespace)) && (has(self.lockID) ? has(oldSelf.lockID)
                && self.lockID == oldSelf.lockID : !has(oldSelf.lockID)) && (has(self.stateVersion)
                ? has(oldSelf.stateVersion) && self.stateVersion == oldSelf.stateVersion
                : !has(oldSelf.stateVersion))'
            - message: only Plan, Apply and Destroy take targets, replace, refreshOnly
                or ref
              rule: self.operation in ['Plan', 'Apply', 'Destroy'] || !(has(self.targets)
                || has(self.replace) || has(self.ref) || has(self.refreshOnly) &&
                self.refreshOnly)
            - message: Destroy, replace and refreshOnly exclude each other
              rule: '[self.operation == ''Destroy'', has(self.replace), has(self.refreshOnly)
                && self.refreshOnly].filter(x, x).size() <= 1'
            - message: a run's targets, replace, refreshOnly and ref cannot be changed;
                create another run
              rule: '(has(self.targets) ? has(oldSelf.targets) && self.targets ==
                oldSelf.targets : !has(oldSelf.targets)) && (has(self.replace) ? has(oldSelf.replace)
                && self.replace == oldSelf.replace : !has(oldSelf.replace)) && (has(self.ref)
                ? has(oldSelf.ref) && self.ref == oldSelf.ref : !has(oldSelf.ref))
                && (has(self.refreshOnly) && self.refreshOnly) == (has(oldSelf.refreshOnly)
                && oldSelf.refreshOnly)'
            - message: ListResources, PullState, Import, RemoveFromState, MoveInState
                and PushState need spec.state, and no other operation takes it
              rule: has(self.state) == (self.operation in ['ListResources', 'PullState',
                'Import', 'RemoveFromState', 'MoveInState', 'PushState'])
            - message: in spec.state, ListResources, PullState and Import need publicKey,
                Import needs importID, PushState needs upload, PullState may have
                before, and no other operation takes them
              rule: '!has(self.state) || has(self.state.publicKey) == (self.operation
                in [''ListResources'', ''PullState'', ''Import'']) && has(self.state.importID)
                == (self.operation == ''Import'') && has(self.state.upload) == (self.operation
                == ''PushState'') && (!has(self.state.before) || self.operation ==
                ''PullState'')'
            - message: spec.state.addresses has one address for Import, two for MoveInState,
                one or more for RemoveFromState, and none for any other operation
              rule: '!has(self.state) || has(self.state.addresses) == (self.operation
                in [''Import'', ''RemoveFromState'', ''MoveInState'']) && (!has(self.state.addresses)
                || self.operation == ''RemoveFromState'' || size(self.state.addresses)
                == (self.operation == ''Import'' ? 1 : 2))'
            - message: a run's pullRequest cannot be changed
              rule: has(self.pullRequest) == has(oldSelf.pullRequest)
            - message: only a Plan without a ref takes a pullRequest
              rule: '!has(self.pullRequest) || self.operation == ''Plan'' && !has(self.ref)'
          status:
            default: {}
            description: The record. Only Loam writes it.
            properties:
              answer:
                description: The ConfigMaps that hold the answer, sealed to `spec.state.publicKey`.
                properties:
                  digest:
                    description: The SHA-256 of the parts together.
                    maxLength: 64
                    type: string
                  parts:
                    description: The objects' names, in order.
                    items:
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - digest
                - parts
                type: object
              applyStartedAt:
                description: When the gate opened.
                format: date-time
                type: string
              approval:
                description: The approval that the gate accepted. One through git
                  has `spec.approvedPlan` as its approver.
                properties:
                  by:
                    description: Who approves. On a run's spec it must be the caller's
                      own user name, as `kubectl auth whoami` shows it.
                    maxLength: 512
                    minLength: 1
                    type: string
                  plan:
                    description: The plan's id.
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: a plan's id is 12 characters of 0-9 and a-f, as status.pendingPlan.id
                        shows it; quote it in YAML
                      rule: self.matches('^([0-9a-f]{12})?$')
                required:
                - by
                - plan
                type: object
              conditions:
                description: Ready, Reconciling and Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      default: ""
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              failure:
                description: Why the run failed, or why its Job is being stopped.
                properties:
                  message:
                    description: What happened, where, and what to do next.
                    type: string
                  reason:
                    description: The reason, as conditions show it.
                    type: string
                  transient:
                    description: Whether trying again with the same inputs can help.
                    type: boolean
                required:
                - message
                - reason
                type: object
              finishedAt:
                description: When the run ended.
                format: date-time
                type: string
              inputs:
                description: What the run works from, fixed when it leaves the queue.
                properties:
                  changed:
                    description: 'The first 20 inputs that differ from those last
                      applied: files, variables and settings, by name.'
                    items:
                      type: string
                    type: array
                  commit:
                    description: The commit.
                    type: string
                  engine:
                    description: The engine.
                    properties:
                      name:
                        description: '`terraform` or `opentofu`. Default: the environment''s,
                          else `terraform`.'
                        enum:
                        - terraform
                        - opentofu
                        type: string
                      version:
                        description: |-
                          An exact version, 1.5.0 or later. Unless the runner's image holds it, the manager downloads and verifies it.
                          Default: the environment's when it names the same engine, else whichever the image holds.
                        maxLength: 40
                        type: string
                        x-kubernetes-validations:
                        - message: give an exact version from 1.5.0 on, such as 1.15.5
                          rule: self.matches('^(1[.]([5-9]|[1-9][0-9]+)|[2-9][.][0-9]+)[.][0-9]+(-[0-9A-Za-z.]+)?$')
                    type: object
                  environment:
                    description: The environment.
                    type: string
                  fingerprint:
                    description: A keyed digest of the files, values, engine and target.
                    type: string
                  heldBy:
                    description: The pull request that held the workspace, if the
                      commit is its own.
                    properties:
                      base:
                        description: The tip of the base branch.
                        maxLength: 64
                        type: string
                      head:
                        description: The request's newest commit.
                        maxLength: 64
                        type: string
                      name:
                        description: The name of its TerraformPullRequest.
                        maxLength: 253
                        type: string
                    required:
                    - base
                    - head
                    - name
                    type: object
                  moveTo:
                    description: Where `MoveState` takes the state.
                    type: string
                  order:
                    description: The `loam apply` comment that the run carries out.
                    properties:
                      base:
                        description: The tip of the base branch.
                        maxLength: 64
                        type: string
                      by:
                        description: The comment's author.
                        type: string
                      content:
                        description: The `content` of the plan that was shown. No
                          other plan is applied.
                        type: string
                      head:
                        description: The request's newest commit.
                        maxLength: 64
                        type: string
                      id:
                        description: The comment's id.
                        format: int64
                        type: integer
                    required:
                    - base
                    - by
                    - content
                    - head
                    - id
                    type: object
                  pinnedTo:
                    description: The run whose provider and module versions are used.
                    properties:
                      namespace:
                        description: The run's namespace, where that is not the workspace's.
                        type: string
                      run:
                        description: The run's name.
                        type: string
                      uid:
                        description: The run's UID.
                        type: string
                    required:
                    - run
                    - uid
                    type: object
                  settings:
                    description: A digest of the workspace's and the environment's
                      specs.
                    type: string
                  state:
                    description: The state as the workspace had recorded it.
                    properties:
                      applies:
                        description: How many applies have started. Each spends the
                          ids of all plans before it.
                        format: int64
                        type: integer
                      edited:
                        description: Whether a run has changed the state by other
                          means than an apply, so that a plan is due.
                        type: boolean
                      lineage:
                        description: The state's lineage. Empty when there is no state.
                        type: string
                      location:
                        description: Where the state is, such as `s3://BUCKET/KEY`
                          or `embedded://NAMESPACE/NAME`.
                        type: string
                      lock:
                        description: The lock that stopped the last run.
                        properties:
                          holder:
                            description: Who holds it.
                            type: string
                          id:
                            description: The id to give an `Unlock` run.
                            type: string
                        required:
                        - id
                        type: object
                      origin:
                        description: After a rename, the first workspace of the line.
                          Default locations keep its name.
                        properties:
                          name:
                            description: Its name.
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                            type: string
                          namespace:
                            description: 'Its namespace. Default: this workspace''s.'
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                        required:
                        - name
                        type: object
                      resources:
                        description: How many managed resource instances the state
                          holds.
                        format: int32
                        type: integer
                      serial:
                        description: The state's serial.
                        format: int64
                        type: integer
                      unsaved:
                        description: A state that is not at its location yet. Loam
                          has a copy, and applies nothing until that is in place.
                        properties:
                          over:
                            description: What was at the location when that run ended,
                              if it could be read. The copy is written only over that.
                            properties:
                              lineage:
                                description: The state's lineage. Empty when there
                                  is no state.
                                type: string
                              resources:
                                description: How many managed resource instances the
                                  state holds.
                                format: int32
                                type: integer
                              serial:
                                description: The state's serial.
                                format: int64
                                type: integer
                            type: object
                          run:
                            description: The run that left it.
                            type: string
                        required:
                        - run
                        type: object
                      versions:
                        description: The kept versions of embedded state, oldest first.
                          The last is the state.
                        items:
                          description: StoredState is one kept version of embedded
                            state.
                          properties:
                            time:
                              description: When it was written.
                              format: date-time
                              type: string
                            version:
                              description: The number to give a `RestoreState` run.
                              format: int64
                              type: integer
                          required:
                          - time
                          - version
                          type: object
                        type: array
                      written:
                        description: Whether an apply may have written the state.
                          From then on, the location must stay the same.
                        type: boolean
                    type: object
                  workspaceUID:
                    description: The UID of the workspace.
                    type: string
                required:
                - commit
                - engine
                - environment
                - fingerprint
                - settings
                - state
                - workspaceUID
                type: object
              job:
                description: The run's current or last Job.
                properties:
                  deadline:
                    description: When the engine is interrupted.
                    format: date-time
                    type: string
                  name:
                    description: The Job's name.
                    type: string
                  pod:
                    description: The first pod that called the gateway. No other pod
                      is served.
                    type: string
                  podUID:
                    description: That pod's UID.
                    type: string
                  report:
                    description: What the pod reported at its end.
                    properties:
                      actions:
                        description: What became of the apply's `action` blocks.
                        properties:
                          succeeded:
                            description: The first 50 whose invocations all succeeded.
                            items:
                              type: string
                            type: array
                          unfinished:
                            description: The first 50 that failed, were interrupted,
                              or were left out after their resource had changed.
                            items:
                              type: string
                            type: array
                        type: object
                      engineVersion:
                        description: The version of the engine that ran.
                        type: string
                      failedChecks:
                        description: The module's checks that failed.
                        properties:
                          checks:
                            description: The first 10.
                            items:
                              description: FailedCheck is a `check` block, or another
                                condition of the module, that does not hold.
                              properties:
                                address:
                                  description: The check's address.
                                  type: string
                                message:
                                  description: Its error messages.
                                  type: string
                              required:
                              - address
                              type: object
                            type: array
                          more:
                            description: How many more failed.
                            format: int32
                            type: integer
                        required:
                        - checks
                        type: object
                      failure:
                        description: Why it failed. Absent on success.
                        properties:
                          message:
                            description: What happened, where, and what to do next.
                            type: string
                          reason:
                            description: The reason, as conditions show it.
                            type: string
                          transient:
                            description: Whether trying again with the same inputs
                              can help.
                            type: boolean
                        required:
                        - message
                        - reason
                        type: object
                      fastPath:
                        description: 'How the engine got its providers'' schemas:
                          `TrimmedSchemas`, `WholeSchemas`, or `Off` if it ran a provider
                          itself.'
                        type: string
                      state:
                        description: The state as the pod left it, if it could be
                          read.
                        properties:
                          lineage:
                            description: The state's lineage. Empty when there is
                              no state.
                            type: string
                          resources:
                            description: How many managed resource instances the state
                              holds.
                            format: int32
                            type: integer
                          serial:
                            description: The state's serial.
                            format: int64
                            type: integer
                        type: object
                      steps:
                        description: How long each step took.
                        items:
                          description: Step is one timed step of a Job.
                          properties:
                            duration:
                              description: How long it took.
                              type: string
                            name:
                              description: The step, such as `init`.
                              type: string
                          required:
                          - duration
                          - name
                          type: object
                        type: array
                    type: object
                  requestedAt:
                    description: When Loam decided to start the Job.
                    format: date-time
                    type: string
                  task:
                    description: '`Plan` plans, and applies if the gate opens. `Apply`
                      applies a stored plan. `Unlock`, `Pull` and `Push` work on the
                      state, as does a task named after its operation.'
                    type: string
                required:
                - deadline
                - name
                - requestedAt
                - task
                type: object
              lock:
                description: The lock that stopped the run.
                properties:
                  holder:
                    description: Who holds it.
                    type: string
                  id:
                    description: The id to give an `Unlock` run.
                    type: string
                required:
                - id
                type: object
              logConfigMap:
                description: The ConfigMap that holds the redacted log, under the
                  key `log`.
                type: string
              observedGeneration:
                default: -1
                description: The generation that this status describes; -1 until Loam
                  has seen the run.
                format: int64
                type: integer
              phase:
                description: '`Queued`, `Planning`, `AwaitingApproval`, `Applying`,
                  `Maintaining` (the state), `Succeeded`, `Failed`, `Cancelled` or
                  `Superseded`.'
                type: string
              plan:
                description: The plan.
                properties:
                  add:
                    description: Resources to create.
                    format: int32
                    type: integer
                  change:
                    description: Resources to update in place.
                    format: int32
                    type: integer
                  changes:
                    description: The first 20 changes, those that need approval first.
                    items:
                      description: ResourceChange is one thing that a plan does. A
                        resource that is moved and updated has two.
                      properties:
                        action:
                          description: '`create`, `update`, `replace`, `delete`, `forget`,
                            `import`, `move`, `invoke` or `unknown`.'
                          type: string
                        address:
                          description: The address of the resource or the action.
                          type: string
                        attributes:
                          description: The attributes that force a replacement, or
                            that an update changes.
                          items:
                            type: string
                          type: array
                        from:
                          description: The address before a move.
                          type: string
                        trigger:
                          description: The resource whose change invokes the action.
                          type: string
                      required:
                      - action
                      - address
                      type: object
                    type: array
                  content:
                    description: A digest of the inputs and the changes alone. It
                      is the same whenever the same plan is made again.
                    type: string
                  destroy:
                    description: Resources to delete.
                    format: int32
                    type: integer
                  forget:
                    description: Resources to drop from the state, which go on to
                      exist.
                    format: int32
                    type: integer
                  format:
                    description: The format version of the engine's JSON plan, which
                      the gate judges.
                    type: string
                  hasChanges:
                    description: Whether applying would do anything. Outputs count
                      too, and reads do not.
                    type: boolean
                  id:
                    description: The plan's id. It covers the inputs, the changes
                      and the state's version, and is spent once an apply starts.
                    type: string
                  ignored:
                    description: How many changes are to addresses that drift handling
                      leaves alone. A drift check counts them nowhere else.
                    format: int32
                    type: integer
                  import:
                    description: Resources to import.
                    format: int32
                    type: integer
                  invoke:
                    description: Actions to invoke.
                    format: int32
                    type: integer
                  move:
                    description: Resources to give another address.
                    format: int32
                    type: integer
                  policies:
                    description: The policies that matched, or could not judge.
                    items:
                      description: PolicyVerdict is a policy that matched a plan,
                        or could not judge it.
                      properties:
                        action:
                          description: The policy's action.
                          enum:
                          - Deny
                          - RequireApproval
                          type: string
                        errored:
                          description: Whether the policy failed to give an answer.
                          type: boolean
                        message:
                          description: The policy's message, or why it could not judge.
                          type: string
                        name:
                          description: The policy's name.
                          type: string
                      required:
                      - action
                      - name
                      type: object
                    type: array
                  state:
                    description: The state that was planned against.
                    properties:
                      lineage:
                        description: The state's lineage. Empty when there is no state.
                        type: string
                      resources:
                        description: How many managed resource instances the state
                          holds.
                        format: int32
                        type: integer
                      serial:
                        description: The state's serial.
                        format: int64
                        type: integer
                    type: object
                  time:
                    description: When the plan was made.
                    format: date-time
                    type: string
                  unaccounted:
                    description: What an interrupted apply may have created, and this
                      plan neither finds nor imports. The plan then needs approval.
                    properties:
                      count:
                        description: How many there are.
                        format: int32
                        type: integer
                      resources:
                        description: The first 100, or as many as fit 32 KiB, the
                          most certain first. The plan's text has the rest.
                        items:
                          description: UnaccountedResource is one of them.
                          properties:
                            address:
                              description: The resource's address.
                              type: string
                            id:
                              description: The id that the engine reported.
                              type: string
                            import:
                              description: The `import` block to commit. It is commented
                                out where a person has to complete it.
                              type: string
                            stage:
                              description: 'How far its creation is known to have
                                come: `Planned`, `Started` or `Created`. It may have
                                come further.'
                              type: string
                          required:
                          - address
                          - import
                          - stage
                          type: object
                        type: array
                    required:
                    - count
                    type: object
                  unknown:
                    description: Changes of a kind that Loam does not know.
                    format: int32
                    type: integer
                  unlisted:
                    description: How many changes that list leaves out.
                    format: int32
                    type: integer
                  verdict:
                    description: 'The gate''s answer to the Job: `Apply`, `Hold` (store
                      the plan) or `Finish`.'
                    type: string
                required:
                - add
                - change
                - destroy
                - hasChanges
                - id
                - time
                type: object
              planConfigMap:
                description: The ConfigMap that holds the redacted plan, under the
                  key `plan`.
                type: string
              planCut:
                description: Set if that ConfigMap lacks the middle of the plan, which
                  is over 768 KiB.
                properties:
                  bytes:
                    description: The size of the whole text.
                    format: int64
                    type: integer
                  whole:
                    description: The ConfigMaps that hold the whole text, compressed
                      with gzip. `loam show` prints it. Absent past 8 MiB, compressed.
                    properties:
                      digest:
                        description: The SHA-256 of the parts together.
                        maxLength: 64
                        type: string
                      parts:
                        description: The objects' names, in order.
                        items:
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                        maxItems: 16
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                    required:
                    - digest
                    - parts
                    type: object
                required:
                - bytes
                type: object
              progress:
                description: What the engine is doing now.
                type: string
              startedAt:
                description: When the run left the queue.
                format: date-time
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.workspace
    served: true
    storage: true
    subresources:
      status: {}
