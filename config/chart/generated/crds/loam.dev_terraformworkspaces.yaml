---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: terraformworkspaces.loam.dev
spec:
  group: loam.dev
  names:
    categories:
    - loam
    kind: TerraformWorkspace
    listKind: TerraformWorkspaceList
    plural: terraformworkspaces
    shortNames:
    - tfws
    singular: terraformworkspace
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.environment
      name: Environment
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.lastApplied.time
      name: Applied
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    - jsonPath: .status.lastApplied.commit
      name: Commit
      priority: 1
      type: string
    - jsonPath: .status.hold.pullRequest.url
      name: Held By
      priority: 1
      type: string
    - jsonPath: .status.state.location
      name: State
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 1
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: TerraformWorkspace keeps one module from git applied in one environment.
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
            description: What to apply, and where.
            properties:
              approvedPlan:
                description: 'The id of the plan to apply: approval through git. It
                  meets the environment''s own demands only where that has `approveInGit`.'
                maxLength: 64
                type: string
                x-kubernetes-validations:
                - message: a plan's id is 12 characters of 0-9 and a-f, as status.pendingPlan.id
                    shows it; quote it in YAML
                  rule: self.matches('^([0-9a-f]{12})?$')
              deletionPolicy:
                description: 'What deleting the workspace does to its resources: `Retain`
                  (the default) or `Destroy`, which waits for approval unless `requireApproval`
                  is `Never`.'
                enum:
                - Retain
                - Destroy
                type: string
              dependsOn:
                description: Workspaces that are applied before this one, and destroyed
                  after it. One in another namespace must list this one's in `outputs.shareWith`.
                items:
                  description: WorkspaceReference names a workspace.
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
                maxItems: 100
                type: array
              drift:
                description: How changes made outside Loam are found and treated.
                properties:
                  action:
                    description: '`Report` (the default) sets the condition `Drifted`.
                      `Correct` also applies, through the gate. `Ignore` makes no
                      checks.'
                    enum:
                    - Report
                    - Correct
                    - Ignore
                    type: string
                  ignore:
                    description: Addresses whose drift is neither reported nor corrected.
                      One covers its instances and, for a module, all that is in it.
                      `*` matches anything.
                    items:
                      maxLength: 512
                      minLength: 1
                      type: string
                    maxItems: 100
                    type: array
                  interval:
                    description: 'How often to check. Each workspace has its own moment
                      in the interval. Default: `1h`.'
                    maxLength: 20
                    type: string
                    x-kubernetes-validations:
                    - message: give a duration of at least 1s in h, m and s, such
                        as 6h
                      rule: self.matches('^([0-9]{1,5}(h|m|s))+$') && duration(self)
                        >= duration('1s')
                type: object
              engine:
                description: 'The engine. Default: the environment''s.'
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
              envFrom:
                description: Environment variables for the engine, such as the credentials
                  of other providers.
                items:
                  description: EnvSource turns every key of a Secret or ConfigMap
                    into an environment variable.
                  properties:
                    configMapRef:
                      description: A ConfigMap.
                      properties:
                        name:
                          description: The object's name.
                          maxLength: 253
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                    secretRef:
                      description: A Secret. Its values are redacted.
                      properties:
                        name:
                          description: The object's name.
                          maxLength: 253
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: set exactly one of secretRef and configMapRef
                    rule: has(self.secretRef) != has(self.configMapRef)
                maxItems: 32
                type: array
              environment:
                description: The name of the TerraformEnvironment. It cannot be changed.
                maxLength: 63
                minLength: 1
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
                x-kubernetes-validations:
                - message: the environment cannot be changed, because the state and
                    the resources belong to it; create another workspace
                  rule: self == oldSelf
              files:
                description: Files to put into the working folder.
                items:
                  description: FileSource is one file whose content comes from a Secret
                    or ConfigMap.
                  properties:
                    configMapKeyRef:
                      description: One key of a ConfigMap.
                      properties:
                        key:
                          description: The key.
                          maxLength: 253
                          minLength: 1
                          type: string
                        name:
                          description: The object's name.
                          maxLength: 253
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - key
                      - name
                      type: object
                    path:
                      description: The file's path, relative to the working folder.
                      maxLength: 1024
                      minLength: 1
                      type: string
                      x-kubernetes-validations:
                      - message: give a file's path inside the working folder, without
                          .. or a slash at either end
                        rule: '!self.matches(''^/|/$|(^|/)[.][.](/|$)'')'
                    secretKeyRef:
                      description: One key of a Secret. The content is redacted.
                      properties:
                        key:
                          description: The key.
                          maxLength: 253
                          minLength: 1
                          type: string
                        name:
                          description: The object's name.
                          maxLength: 253
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - key
                      - name
                      type: object
                  required:
                  - path
                  type: object
                  x-kubernetes-validations:
                  - message: set exactly one of secretKeyRef and configMapKeyRef
                    rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - path
                x-kubernetes-list-type: map
              outputs:
                description: How outputs are published.
                properties:
                  secretName:
                    description: 'The Secret that gets every output: a string raw,
                      anything else as JSON. Default: `NAME-outputs`.'
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  sensitive:
                    description: Outputs to keep out of status, beside those that
                      the module marks and those that hold a value from a Secret.
                    items:
                      type: string
                    maxItems: 100
                    type: array
                  shareWith:
                    description: Other namespaces whose workspaces may depend on this
                      one, read its outputs (sensitive ones too) and promote from
                      it. `"*"` is all.
                    items:
                      type: string
                    maxItems: 1000
                    type: array
                type: object
              placeholders:
                additionalProperties:
                  type: string
                description: Values for templates. They win over the environment's
                  and the built-in ones.
                maxProperties: 100
                type: object
                x-kubernetes-validations:
                - message: a placeholder's name has only capitals, digits and _, and
                    does not start with a digit
                  rule: self.all(k, k.matches('^[A-Z_][A-Z0-9_]*$'))
              pullRequests:
                description: How the workspace takes part in pull requests.
                properties:
                  applyBeforeMerge:
                    description: Let a `loam apply` comment apply that plan, where
                      the environment allows it. Unsetting it frees a workspace that
                      a request holds.
                    type: boolean
                  plan:
                    description: 'Plan each request that changes the workspace''s
                      inputs. Default: `true`.'
                    type: boolean
                type: object
                x-kubernetes-validations:
                - message: applyBeforeMerge applies the plan that was shown, so plan
                    cannot be false
                  rule: '!has(self.plan) || self.plan || !has(self.applyBeforeMerge)
                    || !self.applyBeforeMerge'
              region:
                description: 'The AWS region. Default: the environment''s.'
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: give an AWS region, such as eu-west-1
                  rule: self.matches('^[a-z]+(-[a-z]+)+-[0-9]+$')
              requireApproval:
                description: |-
                  Which plans wait for approval: `Always`, `Destructive` (those that delete or replace; the default) or `Never`.
                  The environment's setting holds where it is stricter. While `status.unaccounted` lists resources, a plan waits even with `Never`.
                enum:
                - Always
                - Destructive
                - Never
                type: string
              source:
                description: Where the module is.
                properties:
                  interval:
                    description: 'How often to look for new commits. A webhook makes
                      it immediate. Default: `1m`.'
                    maxLength: 20
                    type: string
                    x-kubernetes-validations:
                    - message: give a duration of at least 1s in h, m and s, such
                        as 5m
                      rule: self.matches('^([0-9]{1,5}(h|m|s))+$') && duration(self)
                        >= duration('1s')
                  path:
                    description: 'The module''s folder. Default: the repository''s
                      root.'
                    maxLength: 1024
                    type: string
                    x-kubernetes-validations:
                    - message: the path must stay inside the repository, without ..
                      rule: '!self.matches(''(^|/)[.][.](/|$)'')'
                  ref:
                    description: 'What to follow. Default: the repository''s default
                      branch.'
                    properties:
                      branch:
                        description: Follow this branch.
                        maxLength: 255
                        type: string
                      commit:
                        description: Stay at this commit.
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                        - message: 'give the commit''s whole id: 40 characters of
                            0-9 and a-f'
                          rule: self.matches('^[0-9a-f]{40}$')
                      promoteFrom:
                        description: Take the commit that another workspace of the
                          same repository has applied and kept healthy.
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
                          soak:
                            description: 'How long that workspace must have been Ready,
                              without drift or a failed check, at the commit. Default:
                              no time.'
                            maxLength: 20
                            type: string
                            x-kubernetes-validations:
                            - message: give a duration of at least 0s in h, m and
                                s, such as 2h
                              rule: self.matches('^([0-9]{1,5}(h|m|s))+$') && duration(self)
                                >= duration('0s')
                        required:
                        - name
                        type: object
                      semver:
                        description: Follow the highest tag in this range of versions,
                          such as `~1.2` or `>=1.0.0 <3`.
                        maxLength: 255
                        type: string
                      tag:
                        description: Follow this tag.
                        maxLength: 255
                        type: string
                      tagPrefix:
                        description: What the tags of `semver` start with, such as
                          `vpc/` for `vpc/v1.2.3`.
                        maxLength: 200
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set only one of branch, tag, commit, semver and promoteFrom
                      rule: '[has(self.branch), has(self.tag), has(self.commit), has(self.semver),
                        has(self.promoteFrom)].filter(x, x).size() <= 1'
                    - message: tagPrefix goes with semver; a tag is given whole
                      rule: '!has(self.tagPrefix) || has(self.semver)'
                  secretRef:
                    description: 'A Secret with git credentials, with the keys that
                      Flux or Argo CD use. Default: the environment''s credentials
                      for the host.'
                    properties:
                      name:
                        description: The object's name.
                        maxLength: 253
                        minLength: 1
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  sparse:
                    description: Give runs only the fingerprinted files, not the whole
                      repository. List in `watch` whatever else they read.
                    type: boolean
                  url:
                    description: 'The repository: `https://`, `ssh://` or `user@host:path`.
                      Plain `http://` works only without credentials.'
                    maxLength: 1024
                    type: string
                    x-kubernetes-validations:
                    - message: give a git URL such as https://host/repo.git, ssh://git@host/repo.git
                        or git@host:repo.git
                      rule: self.matches('^((https?|ssh)://[^/ ]+/|[A-Za-z0-9_][A-Za-z0-9._-]*@[A-Za-z0-9][A-Za-z0-9.-]*:)[^
                        ]+$')
                    - message: the URL must not hold a user or password; put them
                        in a Secret and name it in source.secretRef
                      rule: '!self.matches(''^(https?://[^/]*@|ssh://[^/@]*:[^/]*@)'')'
                  watch:
                    description: More files for the fingerprint, as globs from the
                      repository's root, such as `config/*.yaml`. A folder stands
                      for all that is in it.
                    items:
                      maxLength: 1024
                      minLength: 1
                      type: string
                    maxItems: 32
                    type: array
                required:
                - url
                type: object
              state:
                description: Where the state is kept.
                properties:
                  adopt:
                    description: The state must exist already. Without it, a run stops
                      and creates nothing.
                    type: boolean
                  config:
                    description: Settings of the backend, as `-backend-config` would
                      carry them. Credentials are refused.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  key:
                    description: 'The whole S3 key. A different key in the code is
                      an error. Default: the code''s, else `KEYPREFIX/NAMESPACE/NAME.tfstate`.'
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: a state key holds no *, ? or $, and no slash at either
                        end
                      rule: '!self.matches(''[*?$]|^/|/$'')'
                  movedFrom:
                    description: |-
                      The workspace that this one renames, in the same environment. This one takes over its state, and calls off its destroy.
                      Naming one in another namespace needs the right to delete it.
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
                  workspace:
                    description: A Terraform CLI workspace, which `terraform.workspace`
                      then gives. Embedded state has none.
                    maxLength: 90
                    type: string
                    x-kubernetes-validations:
                    - message: a CLI workspace's name has only letters, digits, .,
                        _ and -
                      rule: self.matches('^[A-Za-z0-9][A-Za-z0-9._-]*$')
                type: object
              suspend:
                description: Stops Loam from starting or applying runs of its own.
                  An apply under way goes on, and so do runs that people create.
                type: boolean
              timeout:
                description: 'How long one Job may take. Then the engine is interrupted,
                  and saves its state. Default: `3h`.'
                maxLength: 20
                type: string
                x-kubernetes-validations:
                - message: give a duration of at least 1s in h, m and s, such as 90m
                  rule: self.matches('^([0-9]{1,5}(h|m|s))+$') && duration(self) >=
                    duration('1s')
              varFiles:
                description: Variable files in the repository, relative to `source.path`.
                  Placeholders work in these paths. A later file wins.
                items:
                  maxLength: 1024
                  minLength: 1
                  type: string
                maxItems: 32
                type: array
              variables:
                description: Values of the module's variables, as any JSON. They win
                  over every other source of values.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              variablesFrom:
                description: Values from Secrets, ConfigMaps and other workspaces,
                  which are watched. A later entry wins over an earlier one, and all
                  win over `varFiles`.
                items:
                  description: VariableSource gives values to variables. Text is parsed
                    as HCL or JSON when the variable's type is a collection or an
                    object.
                  properties:
                    configMapKeyRef:
                      description: One key of a ConfigMap.
                      properties:
                        key:
                          description: The key.
                          maxLength: 253
                          minLength: 1
                          type: string
                        name:
                          description: The object's name.
                          maxLength: 253
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - key
                      - name
                      type: object
                    configMapRef:
                      description: Every key of this ConfigMap for which the module
                        declares a variable.
                      properties:
                        name:
                          description: The object's name.
                          maxLength: 253
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                    name:
                      description: The variable that a single value goes to.
                      maxLength: 253
                      minLength: 1
                      type: string
                    secretKeyRef:
                      description: One key of a Secret.
                      properties:
                        key:
                          description: The key.
                          maxLength: 253
                          minLength: 1
                          type: string
                        name:
                          description: The object's name.
                          maxLength: 253
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - key
                      - name
                      type: object
                    secretRef:
                      description: Every key of this Secret for which the module declares
                        a variable.
                      properties:
                        name:
                          description: The object's name.
                          maxLength: 253
                          minLength: 1
                          pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                    workspaceOutput:
                      description: An output of another workspace, with its type and
                        its sensitivity. It implies `dependsOn`.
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
                        optional:
                          description: Leave the variable unset when the applied workspace
                            has no such output, as when it is null.
                          type: boolean
                        output:
                          description: The output's name.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      - output
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: set exactly one of secretRef, configMapRef, secretKeyRef,
                      configMapKeyRef and workspaceOutput
                    rule: '[has(self.secretRef), has(self.configMapRef), has(self.secretKeyRef),
                      has(self.configMapKeyRef), has(self.workspaceOutput)].filter(x,
                      x).size() == 1'
                  - message: a single value needs the variable's name; secretRef and
                      configMapRef take none, because their keys are the names
                    rule: has(self.name) != (has(self.secretRef) || has(self.configMapRef))
                maxItems: 100
                type: array
            required:
            - environment
            - source
            type: object
          status:
            default: {}
            description: What Loam has seen and done.
            properties:
              activeRun:
                description: The run that has the workspace to itself. Others wait
                  for it.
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
              commits:
                description: Answers to the `wait.loam.dev/` annotations, with which
                  `loam wait` asks about a commit.
                items:
                  description: 'CommitAnswer answers an annotation `wait.loam.dev/QUESTION:
                    COMMIT`, from a look at git that came after it.'
                  properties:
                    commit:
                      description: 'The annotation''s value: a commit''s id, or at
                        least its first 7 characters.'
                      type: string
                    included:
                      description: Whether the commit is in the history of the workspace's
                        ref. The conditions then describe inputs that include it.
                      type: boolean
                    passed:
                      description: Whether an applied commit includes it, and the
                        ref has moved on from there.
                      type: boolean
                    question:
                      description: The annotation's key, without its prefix.
                      type: string
                  required:
                  - commit
                  - question
                  type: object
                type: array
              conditions:
                description: Ready, Reconciling, Retrying, Stalled, SourceReady, Drifted,
                  ChecksFailed and Held.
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
              destroy:
                description: Set while a deleted workspace is to be destroyed.
                properties:
                  done:
                    description: Whether everything is destroyed.
                    type: boolean
                  mended:
                    description: Whether the current inputs are used in place of the
                      last applied ones, because they changed after a destroy had
                      failed.
                    type: boolean
                type: object
              drift:
                description: What the drift checks found.
                properties:
                  checkedAt:
                    description: When the last check ended.
                    format: date-time
                    type: string
                  checks:
                    description: The number in the name of the last check.
                    format: int64
                    type: integer
                  corrected:
                    description: The addresses that the last correction changed, until
                      a check has seen whether that held.
                    items:
                      type: string
                    type: array
                  failure:
                    description: Why the last check, or the correction that followed
                      it, did not succeed.
                    properties:
                      message:
                        description: What happened, where, and what to do next.
                        type: string
                      reason:
                        description: The reason, as conditions show it.
                        type: string
                      transient:
                        description: Whether trying again with the same inputs can
                          help.
                        type: boolean
                    required:
                    - message
                    - reason
                    type: object
                  more:
                    description: How many more differ.
                    format: int32
                    type: integer
                  next:
                    description: 'What follows from the last check or correction,
                      without waiting for the interval: `DriftCheck` or `Correct`.'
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
                  resources:
                    description: The first 20 resources that differ, with what a plan
                      would do to them.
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
                  unsettled:
                    description: The addresses that differed again right after their
                      correction. They are not corrected until they settle or new
                      inputs are applied.
                    items:
                      type: string
                    type: array
                type: object
              failedActions:
                description: The actions that did not succeed. The workspace is not
                  Ready until they have, or are dismissed.
                properties:
                  addresses:
                    description: The first 20 addresses. Each goes when an apply has
                      invoked it with success.
                    items:
                      type: string
                    type: array
                  id:
                    description: What the annotation `loam.dev/dismiss` must say to
                      dismiss them. It changes with each new failure.
                    type: string
                  message:
                    description: That run's error.
                    type: string
                  more:
                    description: Whether there are more than these. Only a dismissal
                      ends those.
                    type: boolean
                  run:
                    description: The last run in which one failed.
                    type: string
                required:
                - id
                - run
                type: object
              failedApply:
                description: The last apply that stopped partway, until an apply succeeds.
                  Ready's message repeats it meanwhile.
                properties:
                  message:
                    description: What happened, and what to do.
                    type: string
                  reason:
                    description: Why it stopped, as a condition's reason.
                    type: string
                  run:
                    description: The run's name.
                    type: string
                required:
                - message
                - reason
                - run
                type: object
              failedChecks:
                description: The module's checks that failed at the last apply or
                  drift check.
                properties:
                  checks:
                    description: The first 10.
                    items:
                      description: FailedCheck is a `check` block, or another condition
                        of the module, that does not hold.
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
              fingerprint:
                description: The fingerprint of the current inputs. Absent while they
                  are invalid. A plan of other inputs is never applied.
                type: string
              hold:
                description: The pull request that has the workspace, from its `loam
                  apply` until it is merged, closed or unlocked.
                properties:
                  applied:
                    description: Whether that apply succeeded.
                    type: boolean
                  code:
                    description: The code whose apply last started. The workspace
                      follows it in place of its branch.
                    properties:
                      base:
                        description: The tip of the base branch.
                        maxLength: 64
                        type: string
                      head:
                        description: The request's newest commit.
                        maxLength: 64
                        type: string
                    required:
                    - base
                    - head
                    type: object
                  order:
                    description: The order that is being carried out.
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
                  pullRequest:
                    description: The request.
                    properties:
                      name:
                        description: The name of its TerraformPullRequest.
                        type: string
                      url:
                        description: Its page on the forge.
                        type: string
                    required:
                    - name
                    - url
                    type: object
                  result:
                    description: What came of the last order.
                    properties:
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
                      id:
                        description: The order's id.
                        format: int64
                        type: integer
                      run:
                        description: The run that carried it out.
                        type: string
                    required:
                    - id
                    - run
                    type: object
                required:
                - pullRequest
                type: object
              lastApplied:
                description: The last run that applied the whole of its inputs, or
                  found nothing to change in the workspace's own.
                properties:
                  commit:
                    description: The commit. A later commit that changes none of the
                      inputs does not move it.
                    type: string
                  engine:
                    description: The engine and its version.
                    type: string
                  fingerprint:
                    description: The fingerprint of the inputs.
                    type: string
                  namespace:
                    description: The run's namespace, where that is not the workspace's.
                    type: string
                  otherRef:
                    description: Whether the commit is that of a one-off run's `ref`,
                      in place of the workspace's own.
                    type: boolean
                  run:
                    description: The run's name.
                    type: string
                  time:
                    description: When the run ended.
                    format: date-time
                    type: string
                  uid:
                    description: The run's UID.
                    type: string
                  unmerged:
                    description: Whether the commit is a pull request's, which the
                      workspace's branch does not have.
                    type: boolean
                required:
                - commit
                - fingerprint
                - run
                - time
                - uid
                type: object
              lastAttempted:
                description: The last run that started an apply or found nothing to
                  change, whatever came of it.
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
              lastFailure:
                description: The last failure, until a run succeeds.
                properties:
                  attempts:
                    description: How many runs in a row failed with these inputs.
                    format: int32
                    type: integer
                  fingerprint:
                    description: The fingerprint of the inputs that failed. Other
                      inputs run at once.
                    type: string
                  message:
                    description: What happened, where, and what to do next.
                    type: string
                  operation:
                    description: What the run was for.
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
                  reason:
                    description: The reason, as conditions show it.
                    type: string
                  retryAt:
                    description: When the same inputs are tried again. Absent when
                      they are not.
                    format: date-time
                    type: string
                  run:
                    description: The run's name.
                    type: string
                  settings:
                    description: A digest of the specs that the run saw. An edit of
                      the workspace or its environment runs at once.
                    type: string
                  transient:
                    description: Whether trying again with the same inputs can help.
                    type: boolean
                required:
                - attempts
                - message
                - operation
                - reason
                - run
                type: object
              lastHandledReconcile:
                description: The value of the `loam.dev/reconcile` annotation that
                  was last acted on.
                type: string
              observedGeneration:
                default: -1
                description: The generation that this status describes; -1 until Loam
                  has seen the workspace.
                format: int64
                type: integer
              outputs:
                description: The outputs that are not sensitive, with their types.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              pendingPlan:
                description: The plan that waits.
                properties:
                  add:
                    description: Resources to create.
                    format: int32
                    type: integer
                  change:
                    description: Resources to update in place.
                    format: int32
                    type: integer
                  cut:
                    description: Whether the plan's ConfigMap lacks its middle. The
                      run's `status.planCut` has more.
                    type: boolean
                  destroy:
                    description: Resources to delete.
                    format: int32
                    type: integer
                  forget:
                    description: Resources to drop from the state, which go on to
                      exist.
                    format: int32
                    type: integer
                  id:
                    description: The plan's id.
                    type: string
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
                  run:
                    description: The run that holds the plan.
                    type: string
                  unknown:
                    description: Changes of a kind that Loam does not know.
                    format: int32
                    type: integer
                required:
                - add
                - change
                - destroy
                - id
                - run
                type: object
              published:
                description: Where the outputs were published.
                properties:
                  from:
                    description: A digest of the run and the settings that the outputs
                      were published from.
                    type: string
                  invalidKeys:
                    description: The first outputs that the Secret cannot hold, because
                      its keys have at most 253 characters of `A-Za-z0-9_-`. Status
                      and `workspaceOutput` take any name.
                    items:
                      type: string
                    type: array
                  secretName:
                    description: The outputs Secret.
                    type: string
                  secretOnly:
                    description: The first outputs that are in the Secret only, because
                      status cannot hold their size or their digits.
                    items:
                      type: string
                    type: array
                  secretVersion:
                    description: The Secret's resourceVersion as Loam wrote it.
                    type: string
                  tooLarge:
                    description: The first outputs that the Secret cannot hold, because
                      of their size.
                    items:
                      type: string
                    type: array
                required:
                - from
                - secretName
                - secretVersion
                type: object
              runNumber:
                description: The number in the name of the last run that Loam made.
                format: int64
                type: integer
              source:
                description: The release or promotion that the source follows.
                properties:
                  newerRelease:
                    description: The highest release, when that is newer than the
                      pinned tag or than the range allows.
                    type: string
                  promoted:
                    description: The last commit that `ref.promoteFrom` let through.
                    type: string
                  promotedFrom:
                    description: The workspace that it came from, as NAMESPACE/NAME.
                    type: string
                  tag:
                    description: The tag in use, for `ref.tag` and `ref.semver`.
                    type: string
                type: object
              standingApproval:
                description: The approval of a plan that grew too old before it could
                  be applied. It holds for a new plan with the same id.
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
              state:
                description: The state, as the last run left it.
                properties:
                  applies:
                    description: How many applies have started. Each spends the ids
                      of all plans before it.
                    format: int64
                    type: integer
                  edited:
                    description: Whether a run has changed the state by other means
                      than an apply, so that a plan is due.
                    type: boolean
                  lineage:
                    description: The state's lineage. Empty when there is no state.
                    type: string
                  location:
                    description: Where the state is, such as `s3://BUCKET/KEY` or
                      `embedded://NAMESPACE/NAME`.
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
                    description: How many managed resource instances the state holds.
                    format: int32
                    type: integer
                  serial:
                    description: The state's serial.
                    format: int64
                    type: integer
                  unsaved:
                    description: A state that is not at its location yet. Loam has
                      a copy, and applies nothing until that is in place.
                    properties:
                      over:
                        description: What was at the location when that run ended,
                          if it could be read. The copy is written only over that.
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
                      description: StoredState is one kept version of embedded state.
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
                    description: Whether an apply may have written the state. From
                      then on, the location must stay the same.
                    type: boolean
                type: object
              unaccounted:
                description: What an interrupted apply may have created, and the state
                  is not known to hold. Plans wait for approval until it is imported.
                properties:
                  count:
                    description: How many there are.
                    format: int32
                    type: integer
                  resources:
                    description: The first 100, or as many as fit 32 KiB, the most
                      certain first. The plan's text has the rest.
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
                          description: 'How far its creation is known to have come:
                            `Planned`, `Started` or `Created`. It may have come further.'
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
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: a workspace's name has at most 63 characters, because it is used
            as a label
          rule: self.metadata.name.size() <= 63
    served: true
    storage: true
    subresources:
      status: {}
