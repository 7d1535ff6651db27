# Written by make generate, from config/chart. Do not edit.
---
# Source: loam/templates/priority.yaml
# Runs need the manager, so it gets free room before any of them, whatever class their environment names.
# It evicts nothing: the victim could be an apply, which needs the manager to save its state before it leaves.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: loam-manager
  labels:
    app.kubernetes.io/part-of: loam
description: Loam's manager. It is scheduled before runs, and evicts no pod.
value: 1000000000
preemptionPolicy: Never

---
# Source: loam/templates/namespaces.yaml
# The manager, and the credentials that environments name.
apiVersion: v1
kind: Namespace
metadata:
  name: loam-system
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
    pod-security.kubernetes.io/enforce: restricted
---
# Source: loam/templates/namespaces.yaml
# The Jobs that run module code. Give tenants no rights here.
apiVersion: v1
kind: Namespace
metadata:
  name: loam-runs
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted

---
# Source: loam/templates/guards.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-runs
  namespace: loam-runs
spec:
  egress:
  - to:
    - namespaceSelector: {}
    - ipBlock:
        cidr: 0.0.0.0/0
        except:
        - 169.254.169.254/32
        - 169.254.170.23/32
    - ipBlock:
        cidr: ::/0
        except:
        - fd00:ec2::254/128
        - fd00:ec2::23/128
  podSelector: {}
  policyTypes:
  - Ingress
  - Egress
---
# Source: loam/templates/network.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: loam-manager
  namespace: loam-system
  labels:
    app.kubernetes.io/part-of: loam
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: loam-manager}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8443}] # gateway
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: loam-runs}
    - ports: [{port: 8090}] # webhook
    - ports: [{port: 8080}] # metrics
      from:
        - namespaceSelector:
            matchExpressions:
            - key: kubernetes.io/metadata.name
              operator: NotIn
              values:
              - loam-runs
    - ports: [{port: 8081}] # probes
---
# Source: loam/templates/guards.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-writers
  namespace: loam-runs
spec:
  minAvailable: 1000000
  selector:
    matchLabels:
      loam.dev/writes: "true"
---
# Source: loam/templates/guards.yaml
apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-runner
  namespace: loam-runs

---
# Source: loam/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: loam-manager
  namespace: loam-system
  labels:
    app.kubernetes.io/part-of: loam
---
# Source: loam/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: terraformenvironments.loam.dev
spec:
  group: loam.dev
  names:
    categories:
    - loam
    kind: TerraformEnvironment
    listKind: TerraformEnvironmentList
    plural: terraformenvironments
    shortNames:
    - tfenv
    singular: terraformenvironment
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .spec.requireApproval
      name: Approval
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    - jsonPath: .spec.aws.roleARN
      name: Role
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          TerraformEnvironment is a place to apply workspaces: who may use it, which roles they get, and where their state goes.
          It belongs to the platform team, and cannot be deleted while a workspace uses it.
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
            description: What the environment offers and demands.
            properties:
              allow:
                description: Who may use the environment, and with what code.
                properties:
                  namespaceSelector:
                    description: More namespaces, by label. `{}` selects all.
                    properties:
                      matchExpressions:
                        description: matchExpressions is a list of label selector
                          requirements. The requirements are ANDed.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: |-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                          map is equivalent to an element of matchExpressions, whose key field is "key", the
                          operator is "In", and the values array contains only "value". The requirements are ANDed.
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                  namespaces:
                    description: The namespaces whose workspaces may use the environment.
                      With neither this nor `namespaceSelector`, none may.
                    items:
                      type: string
                    maxItems: 1000
                    type: array
                  paths:
                    description: 'The values that `source.path` may have, after links
                      are followed, such as `payments/**`. Default: any.'
                    items:
                      maxLength: 1024
                      minLength: 1
                      type: string
                    maxItems: 100
                    type: array
                  refs:
                    description: 'The branches and tags that a commit must be reachable
                      from, such as `main` or `refs/tags/v*`. Default: any.'
                    items:
                      maxLength: 1024
                      minLength: 1
                      type: string
                    maxItems: 100
                    type: array
                  repositories:
                    description: |-
                      The repositories that code may come from, such as `https://git.example.com/platform/*`. They are matched on host and path,
                      whatever the protocol: `*` matches within one segment and `**` across segments. `"*"` alone allows any.
                    items:
                      maxLength: 1024
                      minLength: 1
                      type: string
                    maxItems: 100
                    minItems: 1
                    type: array
                  stateKeys:
                    description: 'The S3 keys that state may have, such as `infra/payments/**`.
                      Default: any that no other workspace has claimed.'
                    items:
                      maxLength: 1024
                      minLength: 1
                      type: string
                    maxItems: 100
                    type: array
                required:
                - repositories
                type: object
              applyWindows:
                description: When applies may start. Without any, they always may.
                items:
                  description: ApplyWindow is a recurring time in which applies may
                    start.
                  properties:
                    duration:
                      description: How long it stays open.
                      maxLength: 20
                      type: string
                      x-kubernetes-validations:
                      - message: give a duration of at least 1s in h, m and s, such
                          as 8h
                        rule: self.matches('^([0-9]{1,5}(h|m|s))+$') && duration(self)
                          >= duration('1s')
                    schedule:
                      description: When the window opens, as five cron fields, such
                        as `0 9 * * 1-4`.
                      maxLength: 256
                      minLength: 1
                      type: string
                    timeZone:
                      description: 'The schedule''s time zone, such as `Europe/Paris`.
                        Default: `UTC`.'
                      maxLength: 64
                      type: string
                  required:
                  - duration
                  - schedule
                  type: object
                maxItems: 20
                type: array
              approveInGit:
                description: Whether a workspace's `approvedPlan` meets what `requireApproval`
                  and the policies here demand.
                type: boolean
              aws:
                description: The AWS account. Without it, runs get no AWS credentials.
                properties:
                  endpoint:
                    description: 'One endpoint for all AWS services: an emulator or
                      a private endpoint.'
                    maxLength: 512
                    pattern: ^https?://[^\s@]+$
                    type: string
                  externalID:
                    description: The external id that every role of the environment
                      is assumed with.
                    maxLength: 1224
                    minLength: 2
                    pattern: ^[A-Za-z0-9_+=,.@:/-]+$
                    type: string
                  planRoleARN:
                    description: 'The role for planning, best a read-only one. Default:
                      `roleARN`.'
                    maxLength: 700
                    type: string
                    x-kubernetes-validations:
                    - message: give a role's ARN, such as arn:aws:iam::111111111111:role/terraform-apply
                      rule: self.matches('^arn:aws[a-z-]*:iam::[0-9]{12}:role/[A-Za-z0-9_+=,.@/-]+$')
                  profiles:
                    additionalProperties:
                      description: Roles are the roles of one account.
                      properties:
                        planRoleARN:
                          description: 'The role for planning, best a read-only one.
                            Default: `roleARN`.'
                          maxLength: 700
                          type: string
                          x-kubernetes-validations:
                          - message: give a role's ARN, such as arn:aws:iam::111111111111:role/terraform-apply
                            rule: self.matches('^arn:aws[a-z-]*:iam::[0-9]{12}:role/[A-Za-z0-9_+=,.@/-]+$')
                        roleARN:
                          description: The role for applying. With a `planRoleARN`,
                            it is assumed only after the gate has opened.
                          maxLength: 700
                          type: string
                          x-kubernetes-validations:
                          - message: give a role's ARN, such as arn:aws:iam::111111111111:role/terraform-apply
                            rule: self.matches('^arn:aws[a-z-]*:iam::[0-9]{12}:role/[A-Za-z0-9_+=,.@/-]+$')
                      required:
                      - roleARN
                      type: object
                    description: More accounts, by the `profile` that an aliased provider
                      names.
                    maxProperties: 16
                    type: object
                    x-kubernetes-validations:
                    - message: a profile's name has only letters, digits, _ and -,
                        and is neither default nor loam-state
                      rule: self.all(k, k.matches('^[A-Za-z0-9][A-Za-z0-9_-]*$') &&
                        k != 'default' && k != 'loam-state')
                  region:
                    description: The default region.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: give an AWS region, such as eu-west-1
                      rule: self.matches('^[a-z]+(-[a-z]+)+-[0-9]+$')
                  roleARN:
                    description: The role for applying. With a `planRoleARN`, it is
                      assumed only after the gate has opened.
                    maxLength: 700
                    type: string
                    x-kubernetes-validations:
                    - message: give a role's ARN, such as arn:aws:iam::111111111111:role/terraform-apply
                      rule: self.matches('^arn:aws[a-z-]*:iam::[0-9]{12}:role/[A-Za-z0-9_+=,.@/-]+$')
                  sessionTags:
                    description: Tag each session with the run's namespace, workspace
                      and name. The roles must allow `sts:TagSession`.
                    type: boolean
                  sourceIdentity:
                    description: Set each session's source identity to its workspace.
                      The roles must allow `sts:SetSourceIdentity`.
                    type: boolean
                required:
                - region
                - roleARN
                type: object
              backend:
                description: Where state goes when the code names no backend. Without
                  it, state is embedded in Loam's store.
                properties:
                  s3:
                    description: An S3 bucket.
                    properties:
                      bucket:
                        description: The bucket.
                        pattern: ^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$
                        type: string
                      dynamodbTable:
                        description: Lock in this DynamoDB table, not with a lock
                          file. Engines before 1.10 need it.
                        pattern: ^[A-Za-z0-9_.-]{3,255}$
                        type: string
                      keyPrefix:
                        description: What default keys start with.
                        maxLength: 256
                        type: string
                        x-kubernetes-validations:
                        - message: a key prefix holds no *, ? or $
                          rule: '!self.matches(''[*?$]'')'
                      kmsKeyID:
                        description: The ARN of the KMS key that encrypts state.
                        maxLength: 256
                        pattern: ^arn:aws[a-z-]*:kms:[a-z0-9-]+:[0-9]{12}:key/[A-Za-z0-9-]+$
                        type: string
                      region:
                        description: 'The bucket''s region. Default: `aws.region`.'
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: give an AWS region, such as eu-west-1
                          rule: self.matches('^[a-z]+(-[a-z]+)+-[0-9]+$')
                      roleARN:
                        description: 'The role that reads and writes state, narrowed
                          for each run to its own object and lock. Default: `aws.roleARN`.'
                        maxLength: 700
                        type: string
                        x-kubernetes-validations:
                        - message: give a role's ARN, such as arn:aws:iam::111111111111:role/terraform-apply
                          rule: self.matches('^arn:aws[a-z-]*:iam::[0-9]{12}:role/[A-Za-z0-9_+=,.@/-]+$')
                    required:
                    - bucket
                    type: object
                required:
                - s3
                type: object
              credentials:
                description: Credentials for git hosts and registries. Each is given
                  only to its own host. Code that runs in the environment can read
                  them.
                items:
                  description: HostCredential gives one host its credentials.
                  properties:
                    host:
                      description: The host, with its port if that is not the protocol's
                        usual one.
                      maxLength: 260
                      type: string
                      x-kubernetes-validations:
                      - message: give a host such as git.example.com or git.example.com:8443,
                          without a protocol or a path
                        rule: self.matches('^[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]+)?$')
                    secretRef:
                      description: A Secret in Loam's own namespace.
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
                  required:
                  - host
                  - secretRef
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - host
                x-kubernetes-list-type: map
              engine:
                description: The default engine.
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
              forges:
                description: The forges whose pull requests are planned here. The
                  first with a repository's host serves it.
                items:
                  description: Forge is where the pull requests of an environment's
                    repositories are.
                  properties:
                    interval:
                      description: 'How often the forge is polled. A webhook makes
                        it immediate. Default: `1m`.'
                      maxLength: 20
                      type: string
                      x-kubernetes-validations:
                      - message: give a duration of at least 1s in h, m and s, such
                          as 5m
                        rule: self.matches('^([0-9]{1,5}(h|m|s))+$') && duration(self)
                          >= duration('1s')
                    name:
                      description: 'Environments with the same name here share one
                        comment, and the commit statuses `NAME/plan`, `NAME/apply`
                        and `NAME/merged/BRANCH`. Give each cluster its own. Default:
                        `loam`.'
                      maxLength: 40
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    secretRef:
                      description: A Secret in Loam's own namespace, with `token`,
                        or with `githubAppID` and `githubAppPrivateKey`; and `ca.crt`
                        for a private CA. No run can read it.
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
                    type:
                      description: '`GitHub` or `GitLab`.'
                      enum:
                      - GitHub
                      - GitLab
                      type: string
                    url:
                      description: 'The forge''s web address. It serves the workspaces
                        whose `source.url` has this host. Default: `https://github.com`
                        or `https://gitlab.com`.'
                      maxLength: 256
                      type: string
                      x-kubernetes-validations:
                      - message: give the forge's web address, such as https://git.example.com,
                          with https and without /api
                        rule: self.matches('^https://[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?(/[A-Za-z0-9._~-]+)*/?$')
                          && !self.matches('/api/v[0-9]/?$')
                  required:
                  - secretRef
                  - type
                  type: object
                maxItems: 8
                type: array
              maxConcurrentRuns:
                description: 'How many of the environment''s Jobs may run at once.
                  Default: only the manager''s own limit.'
                format: int32
                minimum: 1
                type: integer
              notifications:
                description: Where to tell of plans that wait, failures, drift, recoveries
                  and newer releases.
                items:
                  description: Notification is one destination of messages about the
                    environment's workspaces.
                  properties:
                    events:
                      description: 'Which of `PlanWaiting`, `Failed`, `Drifted`, `Recovered`
                        and `NewerRelease` to send. Default: all.'
                      items:
                        description: NotificationEvent is a change of a workspace's
                          state that is worth a message.
                        enum:
                        - PlanWaiting
                        - Failed
                        - Drifted
                        - Recovered
                        - NewerRelease
                        type: string
                      maxItems: 5
                      type: array
                      x-kubernetes-list-type: set
                    name:
                      description: The destination's name.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    secretRef:
                      description: A Secret in Loam's own namespace, with the key
                        `url` and, for `Webhook`, the signing key `token`.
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
                    type:
                      description: '`Slack`, for an incoming webhook, or `Webhook`,
                        for signed JSON.'
                      enum:
                      - Slack
                      - Webhook
                      type: string
                  required:
                  - name
                  - secretRef
                  - type
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              placeholders:
                additionalProperties:
                  type: string
                description: Values for templates. They win over the built-in ones.
                maxProperties: 100
                type: object
                x-kubernetes-validations:
                - message: a placeholder's name has only capitals, digits and _, and
                    does not start with a digit
                  rule: self.all(k, k.matches('^[A-Z_][A-Z0-9_]*$'))
              planMaxAge:
                description: 'How long a stored plan may wait. Then a new one takes
                  its place. Default: `24h`.'
                maxLength: 20
                type: string
                x-kubernetes-validations:
                - message: give a duration of at least 1s in h, m and s, such as 72h
                  rule: self.matches('^([0-9]{1,5}(h|m|s))+$') && duration(self) >=
                    duration('1s')
              policies:
                description: Rules that every plan is judged by.
                items:
                  description: Policy is a rule over plans.
                  properties:
                    action:
                      description: '`Deny` fails the run. `RequireApproval` makes
                        the plan wait.'
                      enum:
                      - Deny
                      - RequireApproval
                      type: string
                    message:
                      description: What to tell the plan's author.
                      maxLength: 512
                      type: string
                    name:
                      description: The policy's name, which messages give.
                      maxLength: 63
                      pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                      type: string
                    when:
                      description: A CEL expression over `changes`, `workspace` and
                        `environment`. The action is taken when it is true.
                      maxLength: 4096
                      minLength: 1
                      type: string
                  required:
                  - action
                  - name
                  - when
                  type: object
                maxItems: 50
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              pullRequests:
                description: What those requests may do beyond a plan.
                properties:
                  appliers:
                    description: 'The forge''s users who may give that command. They
                      need the right to merge too, and are taken to have it where
                      the forge does not say. Default: everybody who may merge into
                      the request''s base.'
                    items:
                      maxLength: 255
                      minLength: 1
                      type: string
                    maxItems: 200
                    type: array
                  applyBeforeMerge:
                    description: Lets workspaces that ask for it be applied by a `loam
                      apply` comment.
                    type: boolean
                  approvals:
                    description: 'How many people with write access, other than its
                      author, must have approved the request''s newest commit. Default:
                      1.'
                    format: int32
                    maximum: 10
                    minimum: 1
                    type: integer
                  approveInForge:
                    description: Whether `loam apply` on an approved request also
                      meets `requireApproval` and the policies that require approval.
                    type: boolean
                  beyondRefs:
                    description: 'What a request may do with code that `allow.refs`
                      does not admit: `Nothing` (the default), `Plan`, or also `Apply`
                      once it is approved.'
                    enum:
                    - Nothing
                    - Plan
                    - Apply
                    type: string
                type: object
              requireApproval:
                description: 'The least approval that any workspace needs. A workspace
                  can ask for more, never for less. Default: `Never`.'
                enum:
                - Always
                - Destructive
                - Never
                type: string
              runner:
                description: The pods that plan and apply.
                properties:
                  affinity:
                    description: The pod's affinity.
                    properties:
                      nodeAffinity:
                        description: nodeAffinity describes node affinity scheduling
                          rules for the pod.
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              preferredDuringSchedulingIgnoredDuringExecution specifies that the scheduler will prefer to schedule pods to nodes that satisfy
                              the affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions. The node that is
                              most preferred is the one with the greatest sum of weights, i.e.
                              for each node that meets all of the scheduling requirements (resource
                              request, requiredDuringScheduling affinity expressions, etc.),
                              compute a sum by iterating through the elements of this field and adding
                              "weight" to the sum if the node matches the corresponding matchExpressions; the
                              node(s) with the highest sum are the most preferred.
                            items:
                              description: |-
                                An empty preferred scheduling term matches all objects with implicit weight 0
                                (i.e. it's a no-op). A null preferred scheduling term matches no objects (i.e. is also a no-op).
                              properties:
                                preference:
                                  description: preference is a node selector term,
                                    associated with the corresponding weight.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of node
                                        selector requirements by node's labels.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      description: matchFields is a list of node selector
                                        requirements by node's fields.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  description: weight is the weight associated with
                                    matching the corresponding nodeSelectorTerm, in
                                    the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              requiredDuringSchedulingIgnoredDuringExecution specifies that if the affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                              If the affinity requirements specified by this field cease to be met
                              at some point during pod execution (e.g. due to an update), the system
                              may or may not try to eventually evict the pod from its node.
                            properties:
                              nodeSelectorTerms:
                                description: |-
                                  nodeSelectorTerms is a list of node selector terms. The terms are ORed.
                                  Required. A list of node selector terms. The terms are ORed.
                                items:
                                  description: |-
                                    A null or empty node selector term matches no objects. The requirements of
                                    them are ANDed.
                                    The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of node
                                        selector requirements by node's labels.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      description: matchFields is a list of node selector
                                        requirements by node's fields.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        description: podAffinity describes pod affinity scheduling
                          rules (e.g. co-locate this pod in the same node, zone, etc.
                          as some other pod(s)).
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              preferredDuringSchedulingIgnoredDuringExecution specifies that the scheduler will prefer to schedule pods to nodes that satisfy
                              the affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions. The node that is
                              most preferred is the one with the greatest sum of weights, i.e.
                              for each node that meets all of the scheduling requirements (resource
                              request, requiredDuringScheduling affinity expressions, etc.),
                              compute a sum by iterating through the elements of this field and adding
                              "weight" to the sum if the node has pods which matches the corresponding podAffinityTerm; the
                              node(s) with the highest sum are the most preferred.
                            items:
                              description: The weights of all of the matched WeightedPodAffinityTerm
                                fields are added per-node to find the most preferred
                                node(s)
                              properties:
                                podAffinityTerm:
                                  description: podAffinityTerm is a pod affinity term,
                                    associated with the corresponding weight. required.
                                  properties:
                                    labelSelector:
                                      description: |-
                                        labelSelector is a label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: |-
                                        matchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        mismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        namespaceSelector is a label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        topologyKey is the key of the node label that the system uses to denote such a topology domain.
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  description: |-
                                    weight associated with matching the corresponding podAffinityTerm,
                                    in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              requiredDuringSchedulingIgnoredDuringExecution specifies that if the affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                              If the affinity requirements specified by this field cease to be met
                              at some point during pod execution (e.g. due to a pod label update), the
                              system may or may not try to eventually evict the pod from its node.
                              When there are multiple elements, the lists of nodes corresponding to each
                              podAffinityTerm are intersected, i.e. all terms must be satisfied.
                            items:
                              description: |-
                                Defines a set of pods (namely those matching the labelSelector
                                relative to the given namespace(s)) that this pod should be
                                co-located (affinity) or not co-located (anti-affinity) with,
                                where co-located is defined as running on a node whose value of
                                the label with key <topologyKey> matches that of any node on which
                                a pod of the set of pods is running
                              properties:
                                labelSelector:
                                  description: |-
                                    labelSelector is a label query over a set of resources, in this case pods.
                                    If it's null, this PodAffinityTerm matches with no Pods.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. This array is replaced during a strategic
                                              merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: |-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                        map is equivalent to an element of matchExpressions, whose key field is "key", the
                                        operator is "In", and the values array contains only "value". The requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  description: |-
                                    matchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                    Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  description: |-
                                    mismatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                    Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  description: |-
                                    namespaceSelector is a label query over the set of namespaces that the term applies to.
                                    The term is applied to the union of the namespaces selected by this field
                                    and the ones listed in the namespaces field.
                                    null selector and null or empty namespaces list means "this pod's namespace".
                                    An empty selector ({}) matches all namespaces.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. This array is replaced during a strategic
                                              merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: |-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                        map is equivalent to an element of matchExpressions, whose key field is "key", the
                                        operator is "In", and the values array contains only "value". The requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  description: |-
                                    namespaces specifies a static list of namespace names that the term applies to.
                                    The term is applied to the union of the namespaces listed in this field
                                    and the ones selected by namespaceSelector.
                                    null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  description: |-
                                    topologyKey is the key of the node label that the system uses to denote such a topology domain.
                                    This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                    the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                    whose value of the label with key topologyKey matches that of any node on which any of the
                                    selected pods is running.
                                    Empty topologyKey is not allowed.
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        description: podAntiAffinity describes pod anti-affinity scheduling
                          rules (e.g. avoid putting this pod in the same node, zone,
                          etc. as some other pod(s)).
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              preferredDuringSchedulingIgnoredDuringExecution specifies that the scheduler will prefer to schedule pods to nodes that satisfy
                              the anti-affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions. The node that is
                              most preferred is the one with the greatest sum of weights, i.e.
                              for each node that meets all of the scheduling requirements (resource
                              request, requiredDuringScheduling anti-affinity expressions, etc.),
                              compute a sum by iterating through the elements of this field and subtracting
                              "weight" from the sum if the node has pods which matches the corresponding podAffinityTerm; the
                              node(s) with the highest sum are the most preferred.
                            items:
                              description: The weights of all of the matched WeightedPodAffinityTerm
                                fields are added per-node to find the most preferred
                                node(s)
                              properties:
                                podAffinityTerm:
                                  description: podAffinityTerm is a pod affinity term,
                                    associated with the corresponding weight. required.
                                  properties:
                                    labelSelector:
                                      description: |-
                                        labelSelector is a label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: |-
                                        matchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        mismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        namespaceSelector is a label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        topologyKey is the key of the node label that the system uses to denote such a topology domain.
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  description: |-
                                    weight associated with matching the corresponding podAffinityTerm,
                                    in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              requiredDuringSchedulingIgnoredDuringExecution specifies that if the anti-affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                              If the anti-affinity requirements specified by this field cease to be met
                              at some point during pod execution (e.g. due to a pod label update), the
                              system may or may not try to eventually evict the pod from its node.
                              When there are multiple elements, the lists of nodes corresponding to each
                              podAffinityTerm are intersected, i.e. all terms must be satisfied.
                            items:
                              description: |-
                                Defines a set of pods (namely those matching the labelSelector
                                relative to the given namespace(s)) that this pod should be
                                co-located (affinity) or not co-located (anti-affinity) with,
                                where co-located is defined as running on a node whose value of
                                the label with key <topologyKey> matches that of any node on which
                                a pod of the set of pods is running
                              properties:
                                labelSelector:
                                  description: |-
                                    labelSelector is a label query over a set of resources, in this case pods.
                                    If it's null, this PodAffinityTerm matches with no Pods.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. This array is replaced during a strategic
                                              merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: |-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                        map is equivalent to an element of matchExpressions, whose key field is "key", the
                                        operator is "In", and the values array contains only "value". The requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  description: |-
                                    matchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                    Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  description: |-
                                    mismatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                    Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  description: |-
                                    namespaceSelector is a label query over the set of namespaces that the term applies to.
                                    The term is applied to the union of the namespaces selected by this field
                                    and the ones listed in the namespaces field.
                                    null selector and null or empty namespaces list means "this pod's namespace".
                                    An empty selector ({}) matches all namespaces.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. This array is replaced during a strategic
                                              merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: |-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                        map is equivalent to an element of matchExpressions, whose key field is "key", the
                                        operator is "In", and the values array contains only "value". The requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  description: |-
                                    namespaces specifies a static list of namespace names that the term applies to.
                                    The term is applied to the union of the namespaces listed in this field
                                    and the ones selected by namespaceSelector.
                                    null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  description: |-
                                    topologyKey is the key of the node label that the system uses to denote such a topology domain.
                                    This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                    the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                    whose value of the label with key topologyKey matches that of any node on which any of the
                                    selected pods is running.
                                    Empty topologyKey is not allowed.
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                  env:
                    description: More environment variables, such as a proxy's address.
                      They are not redacted.
                    items:
                      description: EnvVar represents an environment variable present
                        in a Container.
                      properties:
                        name:
                          description: |-
                            name is the name of the environment variable.
                            May consist of any printable ASCII characters except '='.
                          type: string
                        value:
                          description: |-
                            value is the value of the environment variable. Variable references $(VAR_NAME) are expanded
                            using the previously defined environment variables in the container and
                            any service environment variables. If a variable cannot be resolved,
                            the reference in the input string will be unchanged. Double $$ are reduced
                            to a single $, which allows for escaping the $(VAR_NAME) syntax: i.e.
                            "$$(VAR_NAME)" will produce the string literal "$(VAR_NAME)".
                            Escaped references will never be expanded, regardless of whether the variable
                            exists or not.
                            Defaults to "".
                          type: string
                        valueFrom:
                          description: valueFrom is the source for the environment
                            variable's value. Cannot be used if value is not empty.
                          properties:
                            configMapKeyRef:
                              description: configMapKeyRef selects a key of a ConfigMap.
                              properties:
                                key:
                                  description: |-
                                    key is the key to select from the ConfigMap's Data field.
                                    Keys in the BinaryData field are not currently propagated to container env vars.
                                  type: string
                                name:
                                  default: ""
                                  description: |-
                                    name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                                optional:
                                  description: optional specifies whether the ConfigMap
                                    or its key must be defined
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                            fieldRef:
                              description: |-
                                fieldRef selects a field of the pod: supports metadata.name, metadata.namespace, `metadata.labels['<KEY>']`, `metadata.annotations['<KEY>']`,
                                spec.nodeName, spec.serviceAccountName, status.hostIP, status.podIP, status.podIPs.
                              properties:
                                apiVersion:
                                  description: apiVersion is the version of the schema
                                    the FieldPath is written in terms of, defaults
                                    to "v1".
                                  type: string
                                fieldPath:
                                  description: fieldPath is the path of the field
                                    to select in the specified API version.
                                  type: string
                              required:
                              - fieldPath
                              type: object
                              x-kubernetes-map-type: atomic
                            fileKeyRef:
                              description: |-
                                fileKeyRef selects a key of the env file.
                                Requires the EnvFiles feature gate to be enabled.
                              properties:
                                key:
                                  description: |-
                                    key is the key within the env file. An invalid key will prevent the pod from starting.
                                    The keys defined within a source may consist of any printable ASCII characters except '='.
                                    During Alpha stage of the EnvFiles feature gate, the key size is limited to 128 characters.
                                  type: string
                                optional:
                                  default: false
                                  description: |-
                                    optional specifies whether the file or its key must be defined. If the file or key
                                    does not exist, then the env var is not published.
                                    If optional is set to true and the specified key does not exist,
                                    the environment variable will not be set in the Pod's containers.

                                    If optional is set to false and the specified key does not exist,
                                    an error will be returned during Pod creation.
                                  type: boolean
                                path:
                                  description: |-
                                    path is the path within the volume from which to select the file.
                                    Must be relative and may not contain the '..' path or start with '..'.
                                  type: string
                                volumeName:
                                  description: volumeName is the name of the volume
                                    mount containing the env file.
                                  type: string
                              required:
                              - key
                              - path
                              - volumeName
                              type: object
                              x-kubernetes-map-type: atomic
                            resourceFieldRef:
                              description: |-
                                resourceFieldRef selects a resource of the container: only resources limits and requests
                                (limits.cpu, limits.memory, limits.ephemeral-storage, requests.cpu, requests.memory and requests.ephemeral-storage) are currently supported.
                              properties:
                                containerName:
                                  description: 'containerName is the name of the container:
                                    required for volumes, optional for env vars'
                                  type: string
                                divisor:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: |-
                                    divisor optionally indicates how the resource from the container should be scaled.
                                    If unset or 0, the resource is not scaled (divisor is treated as 1).
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                resource:
                                  description: resource is the resource to select
                                  type: string
                              required:
                              - resource
                              type: object
                              x-kubernetes-map-type: atomic
                            secretKeyRef:
                              description: secretKeyRef selects a key of a secret
                                in the pod's namespace
                              properties:
                                key:
                                  description: key is the key of the secret to select
                                    from.  Must be a valid secret key.
                                  type: string
                                name:
                                  default: ""
                                  description: |-
                                    name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                                optional:
                                  description: optional specifies whether the Secret
                                    or its key must be defined
                                  type: boolean
                              required:
                              - key
                              type: object
                              x-kubernetes-map-type: atomic
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                  fastPath:
                    description: 'Set it to false to have the engine run its providers
                      itself, and load their whole schemas in each command. Default:
                      true.'
                    type: boolean
                  image:
                    description: 'An image with more tools. Loam adds its runner,
                      and its engines where the image has none. Default: Loam''s image.'
                    type: string
                  imagePullSecrets:
                    description: Secrets in `loam-runs` for pulling the image.
                    items:
                      description: |-
                        LocalObjectReference contains enough information to let you locate the
                        referenced object inside the same namespace.
                      properties:
                        name:
                          default: ""
                          description: |-
                            name of the referent.
                            This field is effectively required, but due to backwards compatibility is
                            allowed to be empty. Instances of this type with an empty value here are
                            almost certainly wrong.
                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: Labels of the nodes to run on.
                    type: object
                  priorityClassName:
                    description: The pod's priority class.
                    type: string
                  resources:
                    description: |-
                      The container's resources. They replace all the defaults, which have no limits. Default requests of CPU, memory and
                      ephemeral storage: 500m, 512Mi and 512Mi with the node cache; 750m, 1Gi and 2Gi without it. With `fastPath: false`,
                      1 CPU and 2304Mi of memory.
                    properties:
                      claims:
                        description: |-
                          claims lists the names of resources, defined in spec.resourceClaims,
                          that are used by this container.

                          This field is immutable. It can only be set for containers.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: |-
                                name must match the name of one entry in pod.spec.resourceClaims of
                                the Pod where this field is used. It makes that resource available
                                inside a container.
                              type: string
                            request:
                              description: |-
                                request is the name chosen for a request in the referenced claim.
                                If empty, everything from the claim is made available, otherwise
                                only the result of this request.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          limits describes the maximum amount of compute resources allowed.
                          For kubelet cgroup enforcement:
                          - cpu and memory: a limit of 0 is treated the same as an unspecified limit. If
                            neither the container nor the pod specifies a limit, the resource is not limited.
                          - hugepages: an unspecified limit is treated the same as a limit of 0.
                          More details: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          requests describes the minimum amount of compute resources required.
                          If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                          otherwise to an implementation-defined value. Requests cannot exceed Limits.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                    type: object
                  serviceAccountName:
                    description: 'A service account in `loam-runs`, whose token is
                      then mounted. Default: one without a token or any permission.'
                    type: string
                  tolerations:
                    description: The pod's tolerations.
                    items:
                      description: |-
                        The pod this Toleration is attached to tolerates any taint that matches
                        the triple <key,value,effect> using the matching operator <operator>.
                      properties:
                        effect:
                          description: |-
                            effect indicates the taint effect to match. Empty means match all taint effects.
                            When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                          type: string
                        key:
                          description: |-
                            key is the taint key that the toleration applies to. Empty means match all taint keys.
                            If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                          type: string
                        operator:
                          description: |-
                            operator represents a key's relationship to the value.
                            Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                            Exists is equivalent to wildcard for value, so that a pod can
                            tolerate all taints of a particular category.
                            Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                          type: string
                        tolerationSeconds:
                          description: |-
                            tolerationSeconds represents the period of time the toleration (which must be
                            of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                            it is not set, which means tolerate the taint forever (do not evict). Zero and
                            negative values will be treated as 0 (evict immediately) by the system.
                          format: int64
                          type: integer
                        value:
                          description: |-
                            value is the taint value the toleration matches to.
                            If the operator is Exists, the value should be empty, otherwise just a regular string.
                          type: string
                      type: object
                    type: array
                  volumeMounts:
                    description: Where to mount them.
                    items:
                      description: VolumeMount describes a mounting of a Volume within
                        a container.
                      properties:
                        bindMountOptions:
                          description: |-
                            bindMountOptions is the list of additional bind mount options to apply when
                            mounting this volume into the container. Allowed values are noexec,
                            nodev, and nosuid. These are Linux mount options and have no effect on
                            Windows nodes.
                            This field is not supported with image volumes.
                            This is an alpha field and requires enabling the VolumeBindMountOptions feature gate.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        mountPath:
                          description: mountPath is the path within the container
                            at which the volume should be mounted.
                          type: string
                        mountPropagation:
                          description: |-
                            mountPropagation determines how mounts are propagated from the host
                            to container and the other way around.
                            When not set, MountPropagationNone is used.
                            This field is beta in 1.10.
                            When RecursiveReadOnly is set to IfPossible or to Enabled, MountPropagation must be None or unspecified
                            (which defaults to None).
                          type: string
                        name:
                          description: name must match the Name of a Volume.
                          type: string
                        readOnly:
                          description: |-
                            readOnly mounted read-only if true, read-write otherwise (false or unspecified).
                            Defaults to false.
                          type: boolean
                        recursiveReadOnly:
                          description: |-
                            recursiveReadOnly specifies whether read-only mounts should be handled
                            recursively.

                            If ReadOnly is false, this field has no meaning and must be unspecified.

                            If ReadOnly is true, and this field is set to Disabled, the mount is not made
                            recursively read-only.  If this field is set to IfPossible, the mount is made
                            recursively read-only, if it is supported by the container runtime.  If this
                            field is set to Enabled, the mount is made recursively read-only if it is
                            supported by the container runtime, otherwise the pod will not be started and
                            an error will be generated to indicate the reason.

                            If this field is set to IfPossible or Enabled, MountPropagation must be set to
                            None (or be unspecified, which defaults to None).

                            If this field is not specified, it is treated as an equivalent of Disabled.
                          type: string
                        subPath:
                          description: |-
                            subPath is the path within the volume from which the container's volume should be mounted.
                            Defaults to "" (volume's root).
                          type: string
                        subPathExpr:
                          description: |-
                            subPathExpr is the expanded path within the volume from which the container's volume should be mounted.
                            Behaves similarly to SubPath but environment variable references $(VAR_NAME) are expanded using the container's environment.
                            Defaults to "" (volume's root).
                            SubPathExpr and SubPath are mutually exclusive.
                          type: string
                      required:
                      - mountPath
                      - name
                      type: object
                    type: array
                  volumes:
                    description: More volumes.
                    items:
                      description: Volume represents a named volume in a pod that
                        may be accessed by any container in the pod.
                      properties:
                        awsElasticBlockStore:
                          description: |-
                            awsElasticBlockStore represents an AWS Disk resource that is attached to a
                            kubelet's host machine and then exposed to the pod.

                            Deprecated: AWSElasticBlockStore is deprecated. All operations for the in-tree
                            awsElasticBlockStore type are redirected to the ebs.csi.aws.com CSI driver.
                            More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                          properties:
                            fsType:
                              description: |-
                                fsType is the filesystem type of the volume that you want to mount.
                                Tip: Ensure that the filesystem type is supported by the host operating system.
                                Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                              type: string
                            partition:
                              description: |-
                                partition is the partition in the volume that you want to mount.
                                If omitted, the default is to mount by volume name.
                                Examples: For volume /dev/sda1, you specify the partition as "1".
                                Similarly, the volume partition for /dev/sda is "0" (or you can leave the property empty).
                              format: int32
                              type: integer
                            readOnly:
                              description: |-
                                readOnly value true will force the readOnly setting in VolumeMounts.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                              type: boolean
                            volumeID:
                              description: |-
                                volumeID is unique ID of the persistent disk resource in AWS (Amazon EBS volume).
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#awselasticblockstore
                              type: string
                          required:
                          - volumeID
                          type: object
                        azureDisk:
                          description: |-
                            azureDisk represents an Azure Data Disk mount on the host and bind mount to the pod.

                            Deprecated: AzureDisk is deprecated. All operations for the in-tree azureDisk type
                            are redirected to the disk.csi.azure.com CSI driver.
                          properties:
                            cachingMode:
                              description: 'cachingMode is the Host Caching mode:
                                None, Read Only, Read Write.'
                              type: string
                            diskName:
                              description: diskName is the Name of the data disk in
                                the blob storage
                              type: string
                            diskURI:
                              description: diskURI is the URI of data disk in the
                                blob storage
                              type: string
                            fsType:
                              default: ext4
                              description: |-
                                fsType is Filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                              type: string
                            kind:
                              description: 'kind expected values are Shared: multiple
                                blob disks per storage account  Dedicated: single
                                blob disk per storage account  Managed: azure managed
                                data disk (only in managed availability set). defaults
                                to shared'
                              type: string
                            readOnly:
                              default: false
                              description: |-
                                readOnly Defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                          required:
                          - diskName
                          - diskURI
                          type: object
                        azureFile:
                          description: |-
                            azureFile represents an Azure File Service mount on the host and bind mount to the pod.

                            Deprecated: AzureFile is deprecated. All operations for the in-tree azureFile type
                            are redirected to the file.csi.azure.com CSI driver.
                          properties:
                            readOnly:
                              description: |-
                                readOnly defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                            secretName:
                              description: secretName is the  name of secret that
                                contains Azure Storage Account Name and Key
                              type: string
                            shareName:
                              description: shareName is the azure share Name
                              type: string
                          required:
                          - secretName
                          - shareName
                          type: object
                        cephfs:
                          description: |-
                            cephfs represents a Ceph FS mount on the host that shares a pod's lifetime.

                            Deprecated: CephFS is deprecated and the in-tree cephfs type is no longer supported.
                          properties:
                            monitors:
                              description: |-
                                monitors is Required: Monitors is a collection of Ceph monitors
                                More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            path:
                              description: 'path is Optional: Used as the mounted
                                root, rather than the full Ceph tree, default is /'
                              type: string
                            readOnly:
                              description: |-
                                readOnly is Optional: Defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                                More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                              type: boolean
                            secretFile:
                              description: |-
                                secretFile is Optional: SecretFile is the path to key ring for User, default is /etc/ceph/user.secret
                                More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                              type: string
                            secretRef:
                              description: |-
                                secretRef is Optional: SecretRef is reference to the authentication secret for User, default is empty.
                                More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            user:
                              description: |-
                                user is optional: User is the rados user name, default is admin
                                More info: https://examples.k8s.io/volumes/cephfs/README.md#how-to-use-it
                              type: string
                          required:
                          - monitors
                          type: object
                        cinder:
                          description: |-
                            cinder represents a cinder volume attached and mounted on kubelets host machine.

                            Deprecated: Cinder is deprecated. All operations for the in-tree cinder type
                            are redirected to the cinder.csi.openstack.org CSI driver.
                            More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                          properties:
                            fsType:
                              description: |-
                                fsType is the filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                              type: string
                            readOnly:
                              description: |-
                                readOnly defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                                More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                              type: boolean
                            secretRef:
                              description: |-
                                secretRef is optional: points to a secret object containing parameters used to connect
                                to OpenStack.
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            volumeID:
                              description: |-
                                volumeID used to identify the volume in cinder.
                                More info: https://examples.k8s.io/mysql-cinder-pd/README.md
                              type: string
                          required:
                          - volumeID
                          type: object
                        configMap:
                          description: configMap represents a configMap that should
                            populate this volume
                          properties:
                            defaultMode:
                              description: |-
                                defaultMode is optional: mode bits used to set permissions on created files by default.
                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                Defaults to 0644.
                                Directories within the path are not affected by this setting.
                                This might be in conflict with other options that affect the file
                                mode, like fsGroup, and the result can be other mode bits set.
                              format: int32
                              type: integer
                            defaultUser:
                              description: |-
                                defaultUser is Optional: The owner UID of the created files by default.
                                The defaultUser field is only used as a fallback when the item-level user field is unset.
                                (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                              format: int64
                              type: integer
                            items:
                              description: |-
                                items if unspecified, each key-value pair in the Data field of the referenced
                                ConfigMap will be projected into the volume as a file whose name is the
                                key and content is the value. If specified, the listed keys will be
                                projected into the specified paths, and unlisted keys will not be
                                present. If a key is specified which is not present in the ConfigMap,
                                the volume setup will error unless it is marked optional. Paths must be
                                relative and may not contain the '..' path or start with '..'.
                              items:
                                description: Maps a string key to a path within a
                                  volume.
                                properties:
                                  key:
                                    description: key is the key to project.
                                    type: string
                                  mode:
                                    description: |-
                                      mode is Optional: mode bits used to set permissions on this file.
                                      Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                      YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                      If not specified, the volume defaultMode will be used.
                                      This might be in conflict with other options that affect the file
                                      mode, like fsGroup, and the result can be other mode bits set.
                                    format: int32
                                    type: integer
                                  path:
                                    description: |-
                                      path is the relative path of the file to map the key to.
                                      May not be an absolute path.
                                      May not contain the path element '..'.
                                      May not start with the string '..'.
                                    type: string
                                  user:
                                    description: |-
                                      user is Optional: The owner UID of the created file.
                                      If specified, the item-level user field takes precedence over defaultUser.
                                      (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                    format: int64
                                    type: integer
                                required:
                                - key
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            name:
                              default: ""
                              description: |-
                                name of the referent.
                                This field is effectively required, but due to backwards compatibility is
                                allowed to be empty. Instances of this type with an empty value here are
                                almost certainly wrong.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                              type: string
                            optional:
                              description: optional specify whether the ConfigMap
                                or its keys must be defined
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                        csi:
                          description: csi (Container Storage Interface) represents
                            ephemeral storage that is handled by certain external
                            CSI drivers.
                          properties:
                            driver:
                              description: |-
                                driver is the name of the CSI driver that handles this volume.
                                Consult with your admin for the correct name as registered in the cluster.
                              type: string
                            fsType:
                              description: |-
                                fsType to mount. Ex. "ext4", "xfs", "ntfs".
                                If not provided, the empty value is passed to the associated CSI driver
                                which will determine the default filesystem to apply.
                              type: string
                            nodePublishSecretRef:
                              description: |-
                                nodePublishSecretRef is a reference to the secret object containing
                                sensitive information to pass to the CSI driver to complete the CSI
                                NodePublishVolume and NodeUnpublishVolume calls.
                                This field is optional, and  may be empty if no secret is required. If the
                                secret object contains more than one secret, all secret references are passed.
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            readOnly:
                              description: |-
                                readOnly specifies a read-only configuration for the volume.
                                Defaults to false (read/write).
                              type: boolean
                            volumeAttributes:
                              additionalProperties:
                                type: string
                              description: |-
                                volumeAttributes stores driver-specific properties that are passed to the CSI
                                driver. Consult your driver's documentation for supported values.
                              type: object
                          required:
                          - driver
                          type: object
                        downwardAPI:
                          description: downwardAPI represents downward API about the
                            pod that should populate this volume
                          properties:
                            defaultMode:
                              description: |-
                                defaultMode is mode bits to use on created files by default. Must be a
                                Optional: mode bits used to set permissions on created files by default.
                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                Defaults to 0644.
                                Directories within the path are not affected by this setting.
                                This might be in conflict with other options that affect the file
                                mode, like fsGroup, and the result can be other mode bits set.
                              format: int32
                              type: integer
                            defaultUser:
                              description: |-
                                defaultUser is Optional: The owner UID of the created files by default.
                                The defaultUser field is only used as a fallback when the item-level user field is unset.
                                (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                              format: int64
                              type: integer
                            items:
                              description: items is a list of downward API volume
                                file
                              items:
                                description: DownwardAPIVolumeFile represents information
                                  to create the file containing the pod field
                                properties:
                                  fieldRef:
                                    description: 'fieldRef selects a field of the
                                      pod: only annotations, labels, name, namespace
                                      and uid are supported. Required.'
                                    properties:
                                      apiVersion:
                                        description: apiVersion is the version of
                                          the schema the FieldPath is written in terms
                                          of, defaults to "v1".
                                        type: string
                                      fieldPath:
                                        description: fieldPath is the path of the
                                          field to select in the specified API version.
                                        type: string
                                    required:
                                    - fieldPath
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  mode:
                                    description: |-
                                      mode is optional: mode bits used to set permissions on this file, must be an octal value
                                      between 0000 and 0777 or a decimal value between 0 and 511.
                                      YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                      If not specified, the volume defaultMode will be used.
                                      This might be in conflict with other options that affect the file
                                      mode, like fsGroup, and the result can be other mode bits set.
                                    format: int32
                                    type: integer
                                  path:
                                    description: path is  the relative path name of
                                      the file to be created. Must not be absolute
                                      or contain the '..' path. Must be utf-8 encoded.
                                      The first item of the relative path must not
                                      start with '..'
                                    type: string
                                  resourceFieldRef:
                                    description: |-
                                      resourceFieldRef selects a resource of the container: only resources limits and requests
                                      (limits.cpu, limits.memory, requests.cpu and requests.memory) are currently supported.
                                    properties:
                                      containerName:
                                        description: 'containerName is the name of
                                          the container: required for volumes, optional
                                          for env vars'
                                        type: string
                                      divisor:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        description: |-
                                          divisor optionally indicates how the resource from the container should be scaled.
                                          If unset or 0, the resource is not scaled (divisor is treated as 1).
                                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                        x-kubernetes-int-or-string: true
                                      resource:
                                        description: resource is the resource to select
                                        type: string
                                    required:
                                    - resource
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  user:
                                    description: |-
                                      user is Optional: The owner UID of the created file.
                                      If specified, the item-level user field takes precedence over defaultUser.
                                      (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                    format: int64
                                    type: integer
                                required:
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        emptyDir:
                          description: |-
                            emptyDir represents a temporary directory that shares a pod's lifetime.
                            More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                          properties:
                            medium:
                              description: |-
                                medium represents what type of storage medium should back this directory.
                                The default is "" which means to use the node's default medium.
                                Must be an empty string (default) or Memory.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                              type: string
                            mode:
                              description: |-
                                mode specifies the permission bits for the emptyDir directory, in numeric
                                notation (e.g., 0755, 01777). Must be a value between 0000 and 01777.
                                If not specified, defaults to 0777.
                                This might be in conflict with other options that affect the file
                                mode, like fsGroup. If fsGroup is specified, the fsGroup permissions
                                will override the mode specified here.
                                This field has no effect on Windows.
                                This field is alpha and requires EmptyDirVolumeMode featuregate to be enabled.
                              format: int32
                              type: integer
                            sizeLimit:
                              anyOf:
                              - type: integer
                              - type: string
                              description: |-
                                sizeLimit is the total amount of local storage required for this EmptyDir volume.
                                The size limit is also applicable for memory medium.
                                The maximum usage on memory medium EmptyDir would be the minimum value between
                                the SizeLimit specified here and the sum of memory limits of all containers in a pod.
                                The default is nil which means that the limit is undefined.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                          type: object
                        ephemeral:
                          description: |-
                            ephemeral represents a volume that is handled by a cluster storage driver.
                            The volume's lifecycle is tied to the pod that defines it - it will be created before the pod starts,
                            and deleted when the pod is removed.

                            Use this if:
                            a) the volume is only needed while the pod runs,
                            b) features of normal volumes like restoring from snapshot or capacity
                               tracking are needed,
                            c) the storage driver is specified through a storage class, and
                            d) the storage driver supports dynamic volume provisioning through
                               a PersistentVolumeClaim (see EphemeralVolumeSource for more
                               information on the connection between this volume type
                               and PersistentVolumeClaim).

                            Use PersistentVolumeClaim or one of the vendor-specific
                            APIs for volumes that persist for longer than the lifecycle
                            of an individual pod.

                            Use CSI for light-weight local ephemeral volumes if the CSI driver is meant to
                            be used that way - see the documentation of the driver for
                            more information.

                            A pod can use both types of ephemeral volumes and
                            persistent volumes at the same time.
                          properties:
                            volumeClaimTemplate:
                              description: |-
                                volumeClaimTemplate will be used to create a stand-alone PVC to provision the volume.
                                The pod in which this EphemeralVolumeSource is embedded will be the
                                owner of the PVC, i.e. the PVC will be deleted together with the
                                pod.  The name of the PVC will be `<pod name>-<volume name>` where
                                `<volume name>` is the name from the `PodSpec.Volumes` array
                                entry. Pod validation will reject the pod if the concatenated name
                                is not valid for a PVC (for example, too long).

                                An existing PVC with that name that is not owned by the pod
                                will *not* be used for the pod to avoid using an unrelated
                                volume by mistake. Starting the pod is then blocked until
                                the unrelated PVC is removed. If such a pre-created PVC is
                                meant to be used by the pod, the PVC has to updated with an
                                owner reference to the pod once the pod exists. Normally
                                this should not be necessary, but it may be useful when
                                manually reconstructing a broken cluster.

                                This field is read-only and no changes will be made by Kubernetes
                                to the PVC after it has been created.

                                Required, must not be nil.
                              properties:
                                metadata:
                                  description: |-
                                    metadata may contain labels and annotations that will be copied into the PVC
                                    when creating it. No other fields are allowed and will be rejected during
                                    validation.
                                  type: object
                                spec:
                                  description: |-
                                    spec is the specification for the PersistentVolumeClaim. The entire content is
                                    copied unchanged into the PVC that gets created from this
                                    template. The same fields as in a PersistentVolumeClaim
                                    are also valid here.
                                  properties:
                                    accessModes:
                                      description: |-
                                        accessModes contains the desired access modes the volume should have.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    dataSource:
                                      description: |-
                                        dataSource field can be used to specify either:
                                        * An existing VolumeSnapshot object (snapshot.storage.k8s.io/VolumeSnapshot)
                                        * An existing PVC (PersistentVolumeClaim)
                                        If the provisioner or an external controller can support the specified data source,
                                        it will create a new volume based on the contents of the specified data source.
                                        dataSource contents will be copied to dataSourceRef, and dataSourceRef contents will be
                                        copied to dataSource when dataSourceRef.namespace is not specified.
                                        If the namespace is specified, then dataSourceRef will not be copied to dataSource.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            apiGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: name is the name of resource
                                            being referenced
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      description: |-
                                        dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                                        volume is desired. This may be any object from a non-empty API group (non
                                        core object) or a PersistentVolumeClaim object.
                                        When this field is specified, volume binding will only succeed if the type of
                                        the specified object matches some installed volume populator or dynamic
                                        provisioner.
                                        This field will replace the functionality of the dataSource field and as such
                                        if both fields are non-empty, they must have the same value. For backwards
                                        compatibility, when namespace isn't specified in dataSourceRef,
                                        both fields (dataSource and dataSourceRef) will be set to the same
                                        value automatically if one of them is empty and the other is non-empty.
                                        When namespace is specified in dataSourceRef,
                                        dataSource isn't set to the same value and must be empty.
                                        There are three important differences between dataSource and dataSourceRef:
                                        * While dataSource only allows two specific types of objects, dataSourceRef
                                          allows any non-core object, as well as PersistentVolumeClaim objects.
                                        * While dataSource ignores disallowed values (dropping them), dataSourceRef
                                          preserves all values, and generates an error if a disallowed value is
                                          specified.
                                        * While dataSource only allows local objects, dataSourceRef allows objects
                                          in any namespaces.
                                        (Alpha) Using the namespace field of dataSourceRef requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            apiGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: name is the name of resource
                                            being referenced
                                          type: string
                                        namespace:
                                          description: |-
                                            namespace is the namespace of resource being referenced
                                            Note that when a namespace is specified, a gateway.networking.k8s.io/ReferenceGrant object is required in the referent namespace to allow that namespace's owner to accept the reference. See the ReferenceGrant documentation for details.
                                            (Alpha) This field requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      description: |-
                                        resources represents the minimum resources the volume should have.
                                        Users are allowed to specify resource requirements
                                        that are lower than previous value but must still be higher than capacity recorded in the
                                        status field of the claim.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#resources
                                      properties:
                                        limits:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          description: |-
                                            limits describes the maximum amount of compute resources allowed.
                                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                          type: object
                                        requests:
                                          additionalProperties:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                            x-kubernetes-int-or-string: true
                                          description: |-
                                            requests describes the minimum amount of compute resources required.
                                            If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                                            otherwise to an implementation-defined value. Requests cannot exceed Limits.
                                            More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                          type: object
                                      type: object
                                    selector:
                                      description: selector is a label query over
                                        volumes to consider for binding.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    storageClassName:
                                      description: |-
                                        storageClassName is the name of the StorageClass required by the claim.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                                      type: string
                                    volumeAttributesClassName:
                                      description: |-
                                        volumeAttributesClassName may be used to set the VolumeAttributesClass used by this claim.
                                        If specified, the CSI driver will create or update the volume with the attributes defined
                                        in the corresponding VolumeAttributesClass. This has a different purpose than storageClassName,
                                        it can be changed after the claim is created. An empty string or nil value indicates that no
                                        VolumeAttributesClass will be applied to the claim. If the claim enters an Infeasible error state,
                                        this field can be reset to its previous value (including nil) to cancel the modification.
                                        If the resource referred to by volumeAttributesClass does not exist, this PersistentVolumeClaim will be
                                        set to a Pending state, as reflected by the modifyVolumeStatus field, until such as a resource
                                        exists.
                                        More info: https://kubernetes.io/docs/concepts/storage/volume-attributes-classes/
                                      type: string
                                    volumeMode:
                                      description: |-
                                        volumeMode defines what type of volume is required by the claim.
                                        Value of Filesystem is implied when not included in claim spec.
                                      type: string
                                    volumeName:
                                      description: volumeName is the binding reference
                                        to the PersistentVolume backing this claim.
                                      type: string
                                  type: object
                              required:
                              - spec
                              type: object
                          required:
                          - volumeClaimTemplate
                          type: object
                        fc:
                          description: fc represents a Fibre Channel resource that
                            is attached to a kubelet's host machine and then exposed
                            to the pod.
                          properties:
                            fsType:
                              description: |-
                                fsType is the filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                              type: string
                            lun:
                              description: 'lun is Optional: FC target lun number'
                              format: int32
                              type: integer
                            readOnly:
                              description: |-
                                readOnly is Optional: Defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                            targetWWNs:
                              description: 'targetWWNs is Optional: FC target worldwide
                                names (WWNs)'
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            wwids:
                              description: |-
                                wwids Optional: FC volume world wide identifiers (wwids)
                                Either wwids or combination of targetWWNs and lun must be set, but not both simultaneously.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        flexVolume:
                          description: |-
                            flexVolume represents a generic volume resource that is
                            provisioned/attached using an exec based plugin.

                            Deprecated: FlexVolume is deprecated. Consider using a CSIDriver instead.
                          properties:
                            driver:
                              description: driver is the name of the driver to use
                                for this volume.
                              type: string
                            fsType:
                              description: |-
                                fsType is the filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs". The default filesystem depends on FlexVolume script.
                              type: string
                            options:
                              additionalProperties:
                                type: string
                              description: 'options is Optional: this field holds
                                extra command options if any.'
                              type: object
                            readOnly:
                              description: |-
                                readOnly is Optional: defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                            secretRef:
                              description: |-
                                secretRef is Optional: secretRef is reference to the secret object containing
                                sensitive information to pass to the plugin scripts. This may be
                                empty if no secret object is specified. If the secret object
                                contains more than one secret, all secrets are passed to the plugin
                                scripts.
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                          required:
                          - driver
                          type: object
                        flocker:
                          description: |-
                            flocker represents a Flocker volume attached to a kubelet's host machine. This depends on the Flocker control service being running.

                            Deprecated: Flocker is deprecated and the in-tree flocker type is no longer supported.
                          properties:
                            datasetName:
                              description: |-
                                datasetName is Name of the dataset stored as metadata -> name on the dataset for Flocker
                                should be considered as deprecated
                              type: string
                            datasetUUID:
                              description: datasetUUID is the UUID of the dataset.
                                This is unique identifier of a Flocker dataset
                              type: string
                          type: object
                        gcePersistentDisk:
                          description: |-
                            gcePersistentDisk represents a GCE Disk resource that is attached to a
                            kubelet's host machine and then exposed to the pod.

                            Deprecated: GCEPersistentDisk is deprecated. All operations for the in-tree
                            gcePersistentDisk type are redirected to the pd.csi.storage.gke.io CSI driver.
                            More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                          properties:
                            fsType:
                              description: |-
                                fsType is filesystem type of the volume that you want to mount.
                                Tip: Ensure that the filesystem type is supported by the host operating system.
                                Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                              type: string
                            partition:
                              description: |-
                                partition is the partition in the volume that you want to mount.
                                If omitted, the default is to mount by volume name.
                                Examples: For volume /dev/sda1, you specify the partition as "1".
                                Similarly, the volume partition for /dev/sda is "0" (or you can leave the property empty).
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                              format: int32
                              type: integer
                            pdName:
                              description: |-
                                pdName is unique name of the PD resource in GCE. Used to identify the disk in GCE.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                              type: string
                            readOnly:
                              description: |-
                                readOnly here will force the ReadOnly setting in VolumeMounts.
                                Defaults to false.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#gcepersistentdisk
                              type: boolean
                          required:
                          - pdName
                          type: object
                        gitRepo:
                          description: |-
                            gitRepo represents a git repository at a particular revision.

                            Deprecated: GitRepo is deprecated. To provision a container with a git repo, mount an
                            EmptyDir into an InitContainer that clones the repo using git, then mount the EmptyDir
                            into the Pod's container.
                          properties:
                            directory:
                              description: |-
                                directory is the target directory name.
                                Must not contain or start with '..'.  If '.' is supplied, the volume directory will be the
                                git repository.  Otherwise, if specified, the volume will contain the git repository in
                                the subdirectory with the given name.
                              type: string
                            repository:
                              description: repository is the URL
                              type: string
                            revision:
                              description: revision is the commit hash for the specified
                                revision.
                              type: string
                          required:
                          - repository
                          type: object
                        glusterfs:
                          description: |-
                            glusterfs represents a Glusterfs mount on the host that shares a pod's lifetime.

                            Deprecated: Glusterfs is deprecated and the in-tree glusterfs type is no longer supported.
                          properties:
                            endpoints:
                              description: endpoints is the endpoint name that details
                                Glusterfs topology.
                              type: string
                            path:
                              description: |-
                                path is the Glusterfs volume path.
                                More info: https://examples.k8s.io/volumes/glusterfs/README.md#create-a-pod
                              type: string
                            readOnly:
                              description: |-
                                readOnly here will force the Glusterfs volume to be mounted with read-only permissions.
                                Defaults to false.
                                More info: https://examples.k8s.io/volumes/glusterfs/README.md#create-a-pod
                              type: boolean
                          required:
                          - endpoints
                          - path
                          type: object
                        hostPath:
                          description: |-
                            hostPath represents a pre-existing file or directory on the host
                            machine that is directly exposed to the container. This is generally
                            used for system agents or other privileged things that are allowed
                            to see the host machine. Most containers will NOT need this.
                            More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                          properties:
                            path:
                              description: |-
                                path of the directory on the host.
                                If the path is a symlink, it will follow the link to the real path.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                              type: string
                            type:
                              description: |-
                                type for HostPath Volume
                                Defaults to ""
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                              type: string
                          required:
                          - path
                          type: object
                        image:
                          description: |-
                            image represents an OCI object (a container image or artifact) pulled and mounted on the kubelet's host machine.
                            The volume is resolved at pod startup depending on which PullPolicy value is provided:

                            - Always: the kubelet always attempts to pull the reference. Container creation will fail If the pull fails.
                            - Never: the kubelet never pulls the reference and only uses a local image or artifact. Container creation will fail if the reference isn't present.
                            - IfNotPresent: the kubelet pulls if the reference isn't already present on disk. Container creation will fail if the reference isn't present and the pull fails.

                            The volume gets re-resolved if the pod gets deleted and recreated, which means that new remote content will become available on pod recreation.
                            A failure to resolve or pull the image during pod startup will block containers from starting and may add significant latency. Failures will be retried using normal volume backoff and will be reported on the pod reason and message.
                            The types of objects that may be mounted by this volume are defined by the container runtime implementation on a host machine and at minimum must include all valid types supported by the container image field.
                            The OCI object gets mounted in a single directory (spec.containers[*].volumeMounts.mountPath) by merging the manifest layers in the same way as for container images.
                            The volume will be mounted read-only (ro).
                            Sub path mounts for containers are not supported (spec.containers[*].volumeMounts.subpath) before 1.33.
                            The field spec.securityContext.fsGroupChangePolicy has no effect on this volume type.
                          properties:
                            pullPolicy:
                              description: |-
                                pullPolicy is the policy for pulling OCI objects. Possible values are:
                                Always: the kubelet always attempts to pull the reference. Container creation will fail If the pull fails.
                                Never: the kubelet never pulls the reference and only uses a local image or artifact. Container creation will fail if the reference isn't present.
                                IfNotPresent: the kubelet pulls if the reference isn't already present on disk. Container creation will fail if the reference isn't present and the pull fails.
                                Defaults to Always if :latest tag is specified, or IfNotPresent otherwise.
                              type: string
                            reference:
                              description: |-
                                reference is required: Image or artifact reference to be used.
                                Behaves in the same way as pod.spec.containers[*].image.
                                Pull secrets will be assembled in the same way as for the container image by looking up node credentials, SA image pull secrets, and pod spec image pull secrets.
                                More info: https://kubernetes.io/docs/concepts/containers/images
                                This field is optional to allow higher level config management to default or override
                                container images in workload controllers like Deployments and StatefulSets.
                              type: string
                          type: object
                        iscsi:
                          description: |-
                            iscsi represents an ISCSI Disk resource that is attached to a
                            kubelet's host machine and then exposed to the pod.
                            More info: https://kubernetes.io/docs/concepts/storage/volumes/#iscsi
                          properties:
                            chapAuthDiscovery:
                              description: chapAuthDiscovery defines whether support
                                iSCSI Discovery CHAP authentication
                              type: boolean
                            chapAuthSession:
                              description: chapAuthSession defines whether support
                                iSCSI Session CHAP authentication
                              type: boolean
                            fsType:
                              description: |-
                                fsType is the filesystem type of the volume that you want to mount.
                                Tip: Ensure that the filesystem type is supported by the host operating system.
                                Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#iscsi
                              type: string
                            initiatorName:
                              description: |-
                                initiatorName is the custom iSCSI Initiator Name.
                                If initiatorName is specified with iscsiInterface simultaneously, new iSCSI interface
                                <target portal>:<volume name> will be created for the connection.
                              type: string
                            iqn:
                              description: iqn is the target iSCSI Qualified Name.
                              type: string
                            iscsiInterface:
                              default: default
                              description: |-
                                iscsiInterface is the interface Name that uses an iSCSI transport.
                                Defaults to 'default' (tcp).
                              type: string
                            lun:
                              description: lun represents iSCSI Target Lun number.
                              format: int32
                              type: integer
                            portals:
                              description: |-
                                portals is the iSCSI Target Portal List. The portal is either an IP or ip_addr:port if the port
                                is other than default (typically TCP ports 860 and 3260).
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            readOnly:
                              description: |-
                                readOnly here will force the ReadOnly setting in VolumeMounts.
                                Defaults to false.
                              type: boolean
                            secretRef:
                              description: secretRef is the CHAP Secret for iSCSI
                                target and initiator authentication
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            targetPortal:
                              description: |-
                                targetPortal is iSCSI Target Portal. The Portal is either an IP or ip_addr:port if the port
                                is other than default (typically TCP ports 860 and 3260).
                              type: string
                          required:
                          - iqn
                          - targetPortal
                          type: object
                        name:
                          description: |-
                            name of the volume.
                            Must be a DNS_LABEL and unique within the pod.
                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                          type: string
                        nfs:
                          description: |-
                            nfs represents an NFS mount on the host that shares a pod's lifetime
                            More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                          properties:
                            path:
                              description: |-
                                path that is exported by the NFS server.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                              type: string
                            readOnly:
                              description: |-
                                readOnly here will force the NFS export to be mounted with read-only permissions.
                                Defaults to false.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                              type: boolean
                            server:
                              description: |-
                                server is the hostname or IP address of the NFS server.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#nfs
                              type: string
                          required:
                          - path
                          - server
                          type: object
                        persistentVolumeClaim:
                          description: |-
                            persistentVolumeClaim represents a reference to a
                            PersistentVolumeClaim in the same namespace.
                            More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                          properties:
                            claimName:
                              description: |-
                                claimName is the name of a PersistentVolumeClaim in the same namespace as the pod using this volume.
                                More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                              type: string
                            readOnly:
                              description: |-
                                readOnly Will force the ReadOnly setting in VolumeMounts.
                                Default false.
                              type: boolean
                          required:
                          - claimName
                          type: object
                        photonPersistentDisk:
                          description: |-
                            photonPersistentDisk represents a PhotonController persistent disk attached and mounted on kubelets host machine.

                            Deprecated: PhotonPersistentDisk is deprecated and the in-tree photonPersistentDisk type is no longer supported.
                          properties:
                            fsType:
                              description: |-
                                fsType is the filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                              type: string
                            pdID:
                              description: pdID is the ID that identifies Photon Controller
                                persistent disk
                              type: string
                          required:
                          - pdID
                          type: object
                        portworxVolume:
                          description: |-
                            portworxVolume represents a portworx volume attached and mounted on kubelets host machine.

                            Deprecated: PortworxVolume is deprecated. All operations for the in-tree portworxVolume type
                            are redirected to the pxd.portworx.com CSI driver.
                          properties:
                            fsType:
                              description: |-
                                fsType represents the filesystem type to mount
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs". Implicitly inferred to be "ext4" if unspecified.
                              type: string
                            readOnly:
                              description: |-
                                readOnly defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                            volumeID:
                              description: volumeID uniquely identifies a Portworx
                                volume
                              type: string
                          required:
                          - volumeID
                          type: object
                        projected:
                          description: projected items for all in one resources secrets,
                            configmaps, and downward API
                          properties:
                            defaultMode:
                              description: |-
                                defaultMode are the mode bits used to set permissions on created files by default.
                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                Directories within the path are not affected by this setting.
                                This might be in conflict with other options that affect the file
                                mode, like fsGroup, and the result can be other mode bits set.
                              format: int32
                              type: integer
                            defaultUser:
                              description: |-
                                defaultUser is Optional: The owner UID of the created files by default.
                                The defaultUser field is only used as a fallback when the item-level user field is unset.
                                (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                              format: int64
                              type: integer
                            sources:
                              description: |-
                                sources is the list of volume projections. Each entry in this list
                                handles one source.
                              items:
                                description: |-
                                  Projection that may be projected along with other supported volume types.
                                  Exactly one of these fields must be set.
                                properties:
                                  clusterTrustBundle:
                                    description: |-
                                      clusterTrustBundle allows a pod to access the `.spec.trustBundle` field
                                      of ClusterTrustBundle objects in an auto-updating file.

                                      Alpha, gated by the ClusterTrustBundleProjection feature gate.

                                      ClusterTrustBundle objects can either be selected by name, or by the
                                      combination of signer name and a label selector.

                                      Kubelet performs aggressive normalization of the PEM contents written
                                      into the pod filesystem.  Esoteric PEM features such as inter-block
                                      comments and block headers are stripped.  Certificates are deduplicated.
                                      The ordering of certificates within the file is arbitrary, and Kubelet
                                      may change the order over time.
                                    properties:
                                      labelSelector:
                                        description: |-
                                          labelSelector selects all ClusterTrustBundles that match this label selector.  Only has
                                          effect if signerName is set.  Mutually-exclusive with name.  If unset,
                                          interpreted as "match nothing".  If set but empty, interpreted as "match
                                          everything".
                                        properties:
                                          matchExpressions:
                                            description: matchExpressions is a list
                                              of label selector requirements. The
                                              requirements are ANDed.
                                            items:
                                              description: |-
                                                A label selector requirement is a selector that contains values, a key, and an operator that
                                                relates the key and values.
                                              properties:
                                                key:
                                                  description: key is the label key
                                                    that the selector applies to.
                                                  type: string
                                                operator:
                                                  description: |-
                                                    operator represents a key's relationship to a set of values.
                                                    Valid operators are In, NotIn, Exists and DoesNotExist.
                                                  type: string
                                                values:
                                                  description: |-
                                                    values is an array of string values. If the operator is In or NotIn,
                                                    the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                    the values array must be empty. This array is replaced during a strategic
                                                    merge patch.
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            description: |-
                                              matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                              map is equivalent to an element of matchExpressions, whose key field is "key", the
                                              operator is "In", and the values array contains only "value". The requirements are ANDed.
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      name:
                                        description: |-
                                          name selects a single ClusterTrustBundle by object name.  Mutually-exclusive
                                          with signerName and labelSelector.
                                        type: string
                                      optional:
                                        description: |-
                                          optional indicates that if true, don't block pod startup if the referenced ClusterTrustBundle(s)
                                          aren't available.  If using name, then the named ClusterTrustBundle is
                                          allowed not to exist.  If using signerName, then the combination of
                                          signerName and labelSelector is allowed to match zero
                                          ClusterTrustBundles.
                                        type: boolean
                                      path:
                                        description: path is the relative path from
                                          the volume root to write the bundle.
                                        type: string
                                      signerName:
                                        description: |-
                                          signerName selects all ClusterTrustBundles that match this signer name.
                                          Mutually-exclusive with name.  The contents of all selected
                                          ClusterTrustBundles will be unified and deduplicated.
                                        type: string
                                      user:
                                        description: |-
                                          user is Optional: The owner UID of the created file.
                                          If specified, the item-level user field takes precedence over defaultUser.
                                          (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                        format: int64
                                        type: integer
                                    required:
                                    - path
                                    type: object
                                  configMap:
                                    description: configMap information about the configMap
                                      data to project
                                    properties:
                                      items:
                                        description: |-
                                          items if unspecified, each key-value pair in the Data field of the referenced
                                          ConfigMap will be projected into the volume as a file whose name is the
                                          key and content is the value. If specified, the listed keys will be
                                          projected into the specified paths, and unlisted keys will not be
                                          present. If a key is specified which is not present in the ConfigMap,
                                          the volume setup will error unless it is marked optional. Paths must be
                                          relative and may not contain the '..' path or start with '..'.
                                        items:
                                          description: Maps a string key to a path
                                            within a volume.
                                          properties:
                                            key:
                                              description: key is the key to project.
                                              type: string
                                            mode:
                                              description: |-
                                                mode is Optional: mode bits used to set permissions on this file.
                                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                                If not specified, the volume defaultMode will be used.
                                                This might be in conflict with other options that affect the file
                                                mode, like fsGroup, and the result can be other mode bits set.
                                              format: int32
                                              type: integer
                                            path:
                                              description: |-
                                                path is the relative path of the file to map the key to.
                                                May not be an absolute path.
                                                May not contain the path element '..'.
                                                May not start with the string '..'.
                                              type: string
                                            user:
                                              description: |-
                                                user is Optional: The owner UID of the created file.
                                                If specified, the item-level user field takes precedence over defaultUser.
                                                (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                              format: int64
                                              type: integer
                                          required:
                                          - key
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      name:
                                        default: ""
                                        description: |-
                                          name of the referent.
                                          This field is effectively required, but due to backwards compatibility is
                                          allowed to be empty. Instances of this type with an empty value here are
                                          almost certainly wrong.
                                          More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                        type: string
                                      optional:
                                        description: optional specify whether the
                                          ConfigMap or its keys must be defined
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  downwardAPI:
                                    description: downwardAPI information about the
                                      downwardAPI data to project
                                    properties:
                                      items:
                                        description: items is a list of DownwardAPIVolume
                                          file
                                        items:
                                          description: DownwardAPIVolumeFile represents
                                            information to create the file containing
                                            the pod field
                                          properties:
                                            fieldRef:
                                              description: 'fieldRef selects a field
                                                of the pod: only annotations, labels,
                                                name, namespace and uid are supported.
                                                Required.'
                                              properties:
                                                apiVersion:
                                                  description: apiVersion is the version
                                                    of the schema the FieldPath is
                                                    written in terms of, defaults
                                                    to "v1".
                                                  type: string
                                                fieldPath:
                                                  description: fieldPath is the path
                                                    of the field to select in the
                                                    specified API version.
                                                  type: string
                                              required:
                                              - fieldPath
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            mode:
                                              description: |-
                                                mode is optional: mode bits used to set permissions on this file, must be an octal value
                                                between 0000 and 0777 or a decimal value between 0 and 511.
                                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                                If not specified, the volume defaultMode will be used.
                                                This might be in conflict with other options that affect the file
                                                mode, like fsGroup, and the result can be other mode bits set.
                                              format: int32
                                              type: integer
                                            path:
                                              description: path is  the relative path
                                                name of the file to be created. Must
                                                not be absolute or contain the '..'
                                                path. Must be utf-8 encoded. The first
                                                item of the relative path must not
                                                start with '..'
                                              type: string
                                            resourceFieldRef:
                                              description: |-
                                                resourceFieldRef selects a resource of the container: only resources limits and requests
                                                (limits.cpu, limits.memory, requests.cpu and requests.memory) are currently supported.
                                              properties:
                                                containerName:
                                                  description: 'containerName is the
                                                    name of the container: required
                                                    for volumes, optional for env
                                                    vars'
                                                  type: string
                                                divisor:
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                  description: |-
                                                    divisor optionally indicates how the resource from the container should be scaled.
                                                    If unset or 0, the resource is not scaled (divisor is treated as 1).
                                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                  x-kubernetes-int-or-string: true
                                                resource:
                                                  description: resource is the resource
                                                    to select
                                                  type: string
                                              required:
                                              - resource
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            user:
                                              description: |-
                                                user is Optional: The owner UID of the created file.
                                                If specified, the item-level user field takes precedence over defaultUser.
                                                (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                              format: int64
                                              type: integer
                                          required:
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  podCertificate:
                                    description: |-
                                      podCertificate projects an auto-rotating credential bundle (private key and certificate
                                      chain) that the pod can use either as a TLS client or server.

                                      Kubelet generates a private key and uses it to send a
                                      PodCertificateRequest to the named signer.  Once the signer approves the
                                      request and issues a certificate chain, Kubelet writes the key and
                                      certificate chain to the pod filesystem.  The pod does not start until
                                      certificates have been issued for each podCertificate projected volume
                                      source in its spec.

                                      Kubelet will begin trying to rotate the certificate at the time indicated
                                      by the signer using the PodCertificateRequest.Status.BeginRefreshAt
                                      timestamp.

                                      Kubelet can write a single file, indicated by the credentialBundlePath
                                      field, or separate files, indicated by the keyPath and
                                      certificateChainPath fields.

                                      The credential bundle is a single file in PEM format.  The first PEM
                                      entry is the private key (in PKCS#8 format), and the remaining PEM
                                      entries are the certificate chain issued by the signer (typically,
                                      signers will return their certificate chain in leaf-to-root order).

                                      Prefer using the credential bundle format, since your application code
                                      can read it atomically.  If you use keyPath and certificateChainPath,
                                      your application must make two separate file reads. If these coincide
                                      with a certificate rotation, it is possible that the private key and leaf
                                      certificate you read may not correspond to each other.  Your application
                                      will need to check for this condition, and re-read until they are
                                      consistent.

                                      The named signer controls chooses the format of the certificate it
                                      issues; consult the signer implementation's documentation to learn how to
                                      use the certificates it issues.
                                    properties:
                                      certificateChainPath:
                                        description: |-
                                          certificateChainPath is the path to write the certificate chain at this path in the projected volume.

                                          Most applications should use credentialBundlePath.  When using keyPath
                                          and certificateChainPath, your application needs to check that the key
                                          and leaf certificate are consistent, because it is possible to read the
                                          files mid-rotation.
                                        type: string
                                      credentialBundlePath:
                                        description: |-
                                          credentialBundlePath is the path to write the credential bundle at in the projected volume.

                                          The credential bundle is a single file that contains multiple PEM blocks.
                                          The first PEM block is a PRIVATE KEY block, containing a PKCS#8 private
                                          key.

                                          The remaining blocks are CERTIFICATE blocks, containing the issued
                                          certificate chain from the signer (leaf and any intermediates).

                                          Using credentialBundlePath lets your Pod's application code make a single
                                          atomic read that retrieves a consistent key and certificate chain.  If you
                                          project them to separate files, your application code will need to
                                          additionally check that the leaf certificate was issued to the key.
                                        type: string
                                      keyPath:
                                        description: |-
                                          keyPath is the path to write the key at in the projected volume.

                                          Most applications should use credentialBundlePath.  When using keyPath
                                          and certificateChainPath, your application needs to check that the key
                                          and leaf certificate are consistent, because it is possible to read the
                                          files mid-rotation.
                                        type: string
                                      keyType:
                                        description: |-
                                          keyType is the type of keypair Kubelet will generate for the pod.

                                          Valid values are "RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384",
                                          "ECDSAP521", "ED25519", "MLDSA44", "MLDSA65", and "MLDSA87".

                                          MLDSA key types are only allowed when the PodCertificateMLDSA feature gate is enabled.
                                        type: string
                                      maxExpirationSeconds:
                                        description: |-
                                          maxExpirationSeconds is the maximum lifetime permitted for the
                                          certificate.

                                          Kubelet copies this value verbatim into the PodCertificateRequests it
                                          generates for this projection.

                                          If omitted, kube-apiserver will set it to 86400(24 hours). kube-apiserver
                                          will reject values shorter than 3600 (1 hour).  The maximum allowable
                                          value is 7862400 (91 days).

                                          The signer implementation is then free to issue a certificate with any
                                          lifetime *shorter* than MaxExpirationSeconds, but no shorter than 3600
                                          seconds (1 hour).  This constraint is enforced by kube-apiserver.
                                          `kubernetes.io` signers will never issue certificates with a lifetime
                                          longer than 24 hours.
                                        format: int32
                                        type: integer
                                      signerName:
                                        description: signerName is the name of the
                                          signer. Kubelet's generated CSRs will be
                                          addressed to this signer.
                                        type: string
                                      user:
                                        description: |-
                                          user is Optional: The owner UID of the created file.
                                          If specified, the item-level user field takes precedence over defaultUser.
                                          (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                        format: int64
                                        type: integer
                                      userAnnotations:
                                        additionalProperties:
                                          type: string
                                        description: |-
                                          userAnnotations allow pod authors to pass additional information to
                                          the signer implementation.  Kubernetes does not restrict or validate this
                                          metadata in any way.

                                          These values are copied verbatim into the `spec.unverifiedUserAnnotations` field of
                                          the PodCertificateRequest objects that Kubelet creates.

                                          Entries are subject to the same validation as object metadata annotations,
                                          with the addition that all keys must be domain-prefixed. No restrictions
                                          are placed on values, except an overall size limitation on the entire field.

                                          Signers should document the keys and values they support. Signers should
                                          deny requests that contain keys they do not recognize.
                                        type: object
                                    required:
                                    - keyType
                                    - signerName
                                    type: object
                                  secret:
                                    description: secret information about the secret
                                      data to project
                                    properties:
                                      items:
                                        description: |-
                                          items if unspecified, each key-value pair in the Data field of the referenced
                                          Secret will be projected into the volume as a file whose name is the
                                          key and content is the value. If specified, the listed keys will be
                                          projected into the specified paths, and unlisted keys will not be
                                          present. If a key is specified which is not present in the Secret,
                                          the volume setup will error unless it is marked optional. Paths must be
                                          relative and may not contain the '..' path or start with '..'.
                                        items:
                                          description: Maps a string key to a path
                                            within a volume.
                                          properties:
                                            key:
                                              description: key is the key to project.
                                              type: string
                                            mode:
                                              description: |-
                                                mode is Optional: mode bits used to set permissions on this file.
                                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                                If not specified, the volume defaultMode will be used.
                                                This might be in conflict with other options that affect the file
                                                mode, like fsGroup, and the result can be other mode bits set.
                                              format: int32
                                              type: integer
                                            path:
                                              description: |-
                                                path is the relative path of the file to map the key to.
                                                May not be an absolute path.
                                                May not contain the path element '..'.
                                                May not start with the string '..'.
                                              type: string
                                            user:
                                              description: |-
                                                user is Optional: The owner UID of the created file.
                                                If specified, the item-level user field takes precedence over defaultUser.
                                                (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                              format: int64
                                              type: integer
                                          required:
                                          - key
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      name:
                                        default: ""
                                        description: |-
                                          name of the referent.
                                          This field is effectively required, but due to backwards compatibility is
                                          allowed to be empty. Instances of this type with an empty value here are
                                          almost certainly wrong.
                                          More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                        type: string
                                      optional:
                                        description: optional field specify whether
                                          the Secret or its key must be defined
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  serviceAccountToken:
                                    description: serviceAccountToken is information
                                      about the serviceAccountToken data to project
                                    properties:
                                      audience:
                                        description: |-
                                          audience is the intended audience of the token. A recipient of a token
                                          must identify itself with an identifier specified in the audience of the
                                          token, and otherwise should reject the token. The audience defaults to the
                                          identifier of the apiserver.
                                        type: string
                                      expirationSeconds:
                                        description: |-
                                          expirationSeconds is the requested duration of validity of the service
                                          account token. As the token approaches expiration, the kubelet volume
                                          plugin will proactively rotate the service account token. The kubelet will
                                          start trying to rotate the token if the token is older than 80 percent of
                                          its time to live or if the token is older than 24 hours.Defaults to 1 hour
                                          and must be at least 10 minutes.
                                        format: int64
                                        type: integer
                                      path:
                                        description: |-
                                          path is the path relative to the mount point of the file to project the
                                          token into.
                                        type: string
                                      user:
                                        description: |-
                                          user is Optional: The owner UID of the created file.
                                          If specified, the item-level user field takes precedence over defaultUser.
                                          (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                        format: int64
                                        type: integer
                                    required:
                                    - path
                                    type: object
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        quobyte:
                          description: |-
                            quobyte represents a Quobyte mount on the host that shares a pod's lifetime.

                            Deprecated: Quobyte is deprecated and the in-tree quobyte type is no longer supported.
                          properties:
                            group:
                              description: |-
                                group to map volume access to
                                Default is no group
                              type: string
                            readOnly:
                              description: |-
                                readOnly here will force the Quobyte volume to be mounted with read-only permissions.
                                Defaults to false.
                              type: boolean
                            registry:
                              description: |-
                                registry represents a single or multiple Quobyte Registry services
                                specified as a string as host:port pair (multiple entries are separated with commas)
                                which acts as the central registry for volumes
                              type: string
                            tenant:
                              description: |-
                                tenant owning the given Quobyte volume in the Backend
                                Used with dynamically provisioned Quobyte volumes, value is set by the plugin
                              type: string
                            user:
                              description: |-
                                user to map volume access to
                                Defaults to serivceaccount user
                              type: string
                            volume:
                              description: volume is a string that references an already
                                created Quobyte volume by name.
                              type: string
                          required:
                          - registry
                          - volume
                          type: object
                        rbd:
                          description: |-
                            rbd represents a Rados Block Device mount on the host that shares a pod's lifetime.

                            Deprecated: RBD is deprecated and the in-tree rbd type is no longer supported.
                          properties:
                            fsType:
                              description: |-
                                fsType is the filesystem type of the volume that you want to mount.
                                Tip: Ensure that the filesystem type is supported by the host operating system.
                                Examples: "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#rbd
                              type: string
                            image:
                              description: |-
                                image is the rados image name.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              type: string
                            keyring:
                              default: /etc/ceph/keyring
                              description: |-
                                keyring is the path to key ring for RBDUser.
                                Default is /etc/ceph/keyring.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              type: string
                            monitors:
                              description: |-
                                monitors is a collection of Ceph monitors.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            pool:
                              default: rbd
                              description: |-
                                pool is the rados pool name.
                                Default is rbd.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              type: string
                            readOnly:
                              description: |-
                                readOnly here will force the ReadOnly setting in VolumeMounts.
                                Defaults to false.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              type: boolean
                            secretRef:
                              description: |-
                                secretRef is name of the authentication secret for RBDUser. If provided
                                overrides keyring.
                                Default is nil.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            user:
                              default: admin
                              description: |-
                                user is the rados user name.
                                Default is admin.
                                More info: https://examples.k8s.io/volumes/rbd/README.md#how-to-use-it
                              type: string
                          required:
                          - image
                          - monitors
                          type: object
                        scaleIO:
                          description: |-
                            scaleIO represents a ScaleIO persistent volume attached and mounted on Kubernetes nodes.

                            Deprecated: ScaleIO is deprecated and the in-tree scaleIO type is no longer supported.
                          properties:
                            fsType:
                              default: xfs
                              description: |-
                                fsType is the filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs".
                                Default is "xfs".
                              type: string
                            gateway:
                              description: gateway is the host address of the ScaleIO
                                API Gateway.
                              type: string
                            protectionDomain:
                              description: protectionDomain is the name of the ScaleIO
                                Protection Domain for the configured storage.
                              type: string
                            readOnly:
                              description: |-
                                readOnly Defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                            secretRef:
                              description: |-
                                secretRef references to the secret for ScaleIO user and other
                                sensitive information. If this is not provided, Login operation will fail.
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            sslEnabled:
                              description: sslEnabled Flag enable/disable SSL communication
                                with Gateway, default false
                              type: boolean
                            storageMode:
                              default: ThinProvisioned
                              description: |-
                                storageMode indicates whether the storage for a volume should be ThickProvisioned or ThinProvisioned.
                                Default is ThinProvisioned.
                              type: string
                            storagePool:
                              description: storagePool is the ScaleIO Storage Pool
                                associated with the protection domain.
                              type: string
                            system:
                              description: system is the name of the storage system
                                as configured in ScaleIO.
                              type: string
                            volumeName:
                              description: |-
                                volumeName is the name of a volume already created in the ScaleIO system
                                that is associated with this volume source.
                              type: string
                          required:
                          - gateway
                          - system
                          - volumeName
                          type: object
                        secret:
                          description: |-
                            secret represents a secret that should populate this volume.
                            More info: https://kubernetes.io/docs/concepts/storage/volumes#secret
                          properties:
                            defaultMode:
                              description: |-
                                defaultMode is Optional: mode bits used to set permissions on created files by default.
                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                YAML accepts both octal and decimal values, JSON requires decimal values
                                for mode bits. Defaults to 0644.
                                Directories within the path are not affected by this setting.
                                This might be in conflict with other options that affect the file
                                mode, like fsGroup, and the result can be other mode bits set.
                              format: int32
                              type: integer
                            defaultUser:
                              description: |-
                                defaultUser is Optional: The owner UID of the created files by default.
                                The defaultUser field is only used as a fallback when the item-level user field is unset.
                                (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                              format: int64
                              type: integer
                            items:
                              description: |-
                                items If unspecified, each key-value pair in the Data field of the referenced
                                Secret will be projected into the volume as a file whose name is the
                                key and content is the value. If specified, the listed keys will be
                                projected into the specified paths, and unlisted keys will not be
                                present. If a key is specified which is not present in the Secret,
                                the volume setup will error unless it is marked optional. Paths must be
                                relative and may not contain the '..' path or start with '..'.
                              items:
                                description: Maps a string key to a path within a
                                  volume.
                                properties:
                                  key:
                                    description: key is the key to project.
                                    type: string
                                  mode:
                                    description: |-
                                      mode is Optional: mode bits used to set permissions on this file.
                                      Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                      YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                      If not specified, the volume defaultMode will be used.
                                      This might be in conflict with other options that affect the file
                                      mode, like fsGroup, and the result can be other mode bits set.
                                    format: int32
                                    type: integer
                                  path:
                                    description: |-
                                      path is the relative path of the file to map the key to.
                                      May not be an absolute path.
                                      May not contain the path element '..'.
                                      May not start with the string '..'.
                                    type: string
                                  user:
                                    description: |-
                                      user is Optional: The owner UID of the created file.
                                      If specified, the item-level user field takes precedence over defaultUser.
                                      (Beta) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                    format: int64
                                    type: integer
                                required:
                                - key
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            optional:
                              description: optional field specify whether the Secret
                                or its keys must be defined
                              type: boolean
                            secretName:
                              description: |-
                                secretName is the name of the secret in the pod's namespace to use.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#secret
                              type: string
                          type: object
                        storageos:
                          description: |-
                            storageos represents a StorageOS volume attached and mounted on Kubernetes nodes.

                            Deprecated: StorageOS is deprecated and the in-tree storageos type is no longer supported.
                          properties:
                            fsType:
                              description: |-
                                fsType is the filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                              type: string
                            readOnly:
                              description: |-
                                readOnly defaults to false (read/write). ReadOnly here will force
                                the ReadOnly setting in VolumeMounts.
                              type: boolean
                            secretRef:
                              description: |-
                                secretRef specifies the secret to use for obtaining the StorageOS API
                                credentials.  If not specified, default values will be attempted.
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            volumeName:
                              description: |-
                                volumeName is the human-readable name of the StorageOS volume.  Volume
                                names are only unique within a namespace.
                              type: string
                            volumeNamespace:
                              description: |-
                                volumeNamespace specifies the scope of the volume within StorageOS.  If no
                                namespace is specified then the Pod's namespace will be used.  This allows the
                                Kubernetes name scoping to be mirrored within StorageOS for tighter integration.
                                Set VolumeName to any name to override the default behaviour.
                                Set to "default" if you are not using namespaces within StorageOS.
                                Namespaces that do not pre-exist within StorageOS will be created.
                              type: string
                          required:
                          - volumeName
                          type: object
                        vsphereVolume:
                          description: |-
                            vsphereVolume represents a vSphere volume attached and mounted on kubelets host machine.

                            Deprecated: VsphereVolume is deprecated. All operations for the in-tree vsphereVolume type
                            are redirected to the csi.vsphere.vmware.com CSI driver.
                          properties:
                            fsType:
                              description: |-
                                fsType is filesystem type to mount.
                                Must be a filesystem type supported by the host operating system.
                                Ex. "ext4", "xfs", "ntfs". Implicitly inferred to be "ext4" if unspecified.
                              type: string
                            storagePolicyID:
                              description: storagePolicyID is the storage Policy Based
                                Management (SPBM) profile ID associated with the StoragePolicyName.
                              type: string
                            storagePolicyName:
                              description: storagePolicyName is the storage Policy
                                Based Management (SPBM) profile name.
                              type: string
                            volumePath:
                              description: volumePath is the path that identifies
                                vSphere volume vmdk
                              type: string
                          required:
                          - volumePath
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                type: object
              stage:
                description: 'What `$ENV` renders as. Default: the environment''s
                  name.'
                maxLength: 63
                pattern: ^[A-Za-z0-9][A-Za-z0-9._-]*$
                type: string
              suspend:
                description: Stops every run from starting or applying. An apply under
                  way goes on.
                type: boolean
              templates:
                additionalProperties:
                  type: string
                description: Templates by file name, rendered into every workspace
                  that has no file of that name.
                maxProperties: 32
                type: object
                x-kubernetes-validations:
                - message: a template's key is a plain file name, such as provider.tf
                  rule: self.all(k, k.matches('^[A-Za-z0-9_][A-Za-z0-9._-]*$'))
              variables:
                description: Default values, passed to the modules that declare these
                  variables. Every other source of values wins over them.
                type: object
                x-kubernetes-preserve-unknown-fields: true
            required:
            - allow
            type: object
            x-kubernetes-validations:
            - message: without aws, backend.s3 needs its own roleARN and region
              rule: '!has(self.backend) || has(self.aws) || has(self.backend.s3.roleARN)
                && has(self.backend.s3.region)'
            - message: 'requireApproval: Always needs allow.refs, or a planRoleARN
                in aws and in each profile; otherwise unreviewed code would hold the
                apply role while it plans'
              rule: '!has(self.aws) || !has(self.requireApproval) || self.requireApproval
                != ''Always'' || has(self.allow.refs) && self.allow.refs.size() >
                0 || has(self.aws.planRoleARN) && (!has(self.aws.profiles) || self.aws.profiles.all(p,
                has(self.aws.profiles[p].planRoleARN)))'
          status:
            default: {}
            description: Whether the environment can be used.
            properties:
              conditions:
                description: Ready is true when the settings are valid and the roles
                  can be assumed. ForgeReady is false while a forge cannot be read,
                  which stops no other work.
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
              observedGeneration:
                default: -1
                description: The generation that this status describes; -1 until Loam
                  has seen the environment.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: an environment's name has at most 63 characters
          rule: self.metadata.name.size() <= 63
    served: true
    storage: true
    subresources:
      status: {}
---
# Source: loam/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: terraformpullrequests.loam.dev
spec:
  group: loam.dev
  names:
    kind: TerraformPullRequest
    listKind: TerraformPullRequestList
    plural: terraformpullrequests
    shortNames:
    - tfpr
    singular: terraformpullrequest
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.url
      name: Request
      type: string
    - jsonPath: .spec.state
      name: State
      type: string
    - jsonPath: .status.summary
      name: Summary
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          TerraformPullRequest is Loam's record of a pull request or a merge request. Only Loam makes and writes it.
          Deleting one frees the workspaces that it holds, and Loam starts afresh on a request that is still open.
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
            description: What the forge says.
            properties:
              author:
                description: Who opened it.
                properties:
                  id:
                    description: The account's id.
                    format: int64
                    type: integer
                  login:
                    description: The account's user name.
                    type: string
                required:
                - id
                - login
                type: object
              baseBranch:
                description: The branch that it goes into.
                type: string
              baseCommit:
                description: 'Once merged: a commit of the base branch from before
                  the merge.'
                type: string
              branch:
                description: Its branch.
                type: string
              forge:
                description: The `name` of the environments' forge.
                type: string
              fork:
                description: Whether its branch is in another repository.
                type: boolean
              head:
                description: Its newest commit.
                type: string
              mergeCommit:
                description: 'Once merged: the commit that brought it into the base
                  branch.'
                type: string
              number:
                description: The request's number in its repository.
                format: int64
                type: integer
              repository:
                description: The repository's host and path.
                type: string
              state:
                description: '`Open`, `Merged` or `Closed`.'
                type: string
              url:
                description: The request's page.
                type: string
            required:
            - author
            - baseBranch
            - branch
            - forge
            - head
            - number
            - repository
            - state
            - url
            type: object
          status:
            description: What Loam has done about it.
            properties:
              answer:
                description: The answer to the last command.
                type: string
              forgeFailure:
                description: Why the forge could not be read or told, while that lasts.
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
              head:
                description: The commit that this status describes.
                type: string
              headShownAt:
                description: When the comment first named that commit, by the forge's
                  clock.
                format: date-time
                type: string
              lastComment:
                description: The id of the last comment that was looked at for a command.
                format: int64
                type: integer
              merged:
                description: Whether `workspaces` are those of the merge.
                type: boolean
              runs:
                description: How many runs Loam has asked for.
                format: int64
                type: integer
              summary:
                description: How things stand, in a few words.
                type: string
              told:
                description: What the forge was last told.
                properties:
                  applyStatus:
                    description: A digest of the commit status `NAME/apply` or, once
                      merged, of `NAME/merged/BRANCH`.
                    type: string
                  commentID:
                    description: The id of Loam's comment.
                    format: int64
                    type: integer
                  planStatus:
                    description: A digest of the commit status `NAME/plan`.
                    type: string
                  report:
                    description: A digest of what the comment reports.
                    type: string
                  text:
                    description: A digest of the comment's text, as the forge stored
                      it.
                    type: string
                type: object
              trusted:
                description: 'Whether that commit may be planned: its author has write
                  access and it is in no fork, or somebody with write access asked.'
                type: boolean
              workspaces:
                description: The workspaces that the request changes or holds.
                items:
                  description: PullRequestWorkspace is one workspace's part in a request.
                  properties:
                    apply:
                      description: The `loam apply` that is not done yet.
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
                        stage:
                          description: '`Queued` behind other requests, `Accepted`
                            and waiting for the workspaces that it depends on, or
                            `Ordered`.'
                          type: string
                        time:
                          description: When it was asked for, which decides whose
                            turn is next.
                          format: date-time
                          type: string
                      required:
                      - base
                      - by
                      - content
                      - head
                      - id
                      - stage
                      - time
                      type: object
                    basis:
                      description: A digest of the inputs and settings that the run
                        was made for.
                      type: string
                    claimed:
                      description: Whether the request holds the workspace, or is
                        about to.
                      type: boolean
                    failed:
                      description: The reason for which the run failed.
                      type: string
                    fingerprint:
                      description: The fingerprint of its inputs, with the request
                        merged. Absent while they are invalid.
                      type: string
                    lost:
                      description: How many runs for them were lost through no fault
                        of the code.
                      format: int32
                      type: integer
                    name:
                      description: The workspace's name.
                      type: string
                    namespace:
                      description: The workspace's namespace.
                      type: string
                    outcome:
                      description: 'Once merged: `Applied` or `Failed`, when that
                        is known.'
                      type: string
                    plan:
                      description: The run's plan.
                      properties:
                        add:
                          description: Resources to create.
                          format: int32
                          type: integer
                        change:
                          description: Resources to update in place.
                          format: int32
                          type: integer
                        content:
                          description: The plan's `content`.
                          type: string
                        denied:
                          description: Whether a policy denies it.
                          type: boolean
                        destroy:
                          description: Resources to delete.
                          format: int32
                          type: integer
                        forget:
                          description: Resources to drop from the state, which go
                            on to exist.
                          format: int32
                          type: integer
                        hasChanges:
                          description: Whether applying would do anything.
                          type: boolean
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
                        printed:
                          description: Whether the comment has had room for all of
                            its text. If not, a command must name the workspace.
                          type: boolean
                        shownAt:
                          description: When the comment first had it, by the forge's
                            clock. An earlier command does not apply it.
                          format: date-time
                          type: string
                        state:
                          description: A digest of the state as the workspace had
                            recorded it.
                          type: string
                        unknown:
                          description: Changes of a kind that Loam does not know.
                          format: int32
                          type: integer
                      required:
                      - add
                      - change
                      - content
                      - destroy
                      - state
                      type: object
                    run:
                      description: The run that plans them.
                      type: string
                  required:
                  - name
                  - namespace
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
# Source: loam/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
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
---
# Source: loam/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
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

---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: loam
  name: loam-manager
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - create
  - get
  - list
  - update
  - watch
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - create
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - terraformruns.loam.dev
  - terraformworkspaces.loam.dev
  resources:
  - customresourcedefinitions
  verbs:
  - get
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - loam.dev
  resources:
  - terraformenvironments
  - terraformworkspaces
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - loam.dev
  resources:
  - terraformenvironments/status
  - terraformpullrequests/status
  - terraformruns/status
  - terraformworkspaces/status
  verbs:
  - update
- apiGroups:
  - loam.dev
  resources:
  - terraformpullrequests
  - terraformruns
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: loam
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: loam-viewer
rules:
- apiGroups:
  - loam.dev
  resources:
  - terraformworkspaces
  - terraformruns
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  - events.k8s.io
  resources:
  - events
  verbs:
  - get
  - list
  - watch
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: loam
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: loam-editor
rules:
- apiGroups:
  - loam.dev
  resources:
  - terraformworkspaces
  - terraformruns
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  - events.k8s.io
  resources:
  - events
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - loam.dev
  resources:
  - terraformworkspaces
  verbs:
  - create
  - update
  - patch
  - delete
  - deletecollection
- apiGroups:
  - loam.dev
  resources:
  - terraformruns
  verbs:
  - create
  - patch
  - delete
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: loam
  name: loam-approver
rules:
- apiGroups:
  - loam.dev
  resources:
  - terraformworkspaces
  - terraformruns
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  - events.k8s.io
  resources:
  - events
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - loam.dev
  resources:
  - terraformruns
  verbs:
  - patch
- apiGroups:
  - loam.dev
  resources:
  - terraformenvironments
  verbs:
  - approve
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: loam
  name: loam-environment-viewer
rules:
- apiGroups:
  - loam.dev
  resources:
  - terraformenvironments
  - terraformpullrequests
  verbs:
  - get
  - list
  - watch
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: loam
  name: loam-manager
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: loam-manager
subjects:
- kind: ServiceAccount
  name: loam-manager
  namespace: loam-system
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: loam
  name: loam-manager
  namespace: loam-runs
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
  - delete
  - get
  - list
  - watch
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: loam
  name: loam-manager
  namespace: loam-system
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
  - get
  - update
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: loam
  name: loam-webhook
  namespace: loam-system
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - list
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: loam
  name: loam-manager
  namespace: loam-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: loam-manager
subjects:
- kind: ServiceAccount
  name: loam-manager
  namespace: loam-system
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: loam
  name: loam-manager
  namespace: loam-runs
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: loam-manager
subjects:
- kind: ServiceAccount
  name: loam-manager
  namespace: loam-system
---
# Source: loam/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: loam
  name: loam-webhook
  namespace: loam-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: loam-webhook
subjects:
- kind: ServiceAccount
  name: loam-manager
  namespace: loam-system

---
# Source: loam/templates/monitoring.yaml
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: loam-metrics
    app.kubernetes.io/part-of: loam
  name: loam-metrics
  namespace: loam-system
spec:
  ports:
  - name: metrics
    port: 8080
    targetPort: metrics
  selector:
    app.kubernetes.io/name: loam-manager

---
# Source: loam/templates/network.yaml
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/part-of: loam
  name: loam-gateway
  namespace: loam-system
spec:
  ports:
  - name: https
    port: 443
    targetPort: gateway
  selector:
    app.kubernetes.io/name: loam-manager
---
# Source: loam/templates/network.yaml
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/part-of: loam
  name: loam-webhook
  namespace: loam-system
spec:
  ports:
  - name: http
    port: 80
    targetPort: webhook
  selector:
    app.kubernetes.io/name: loam-manager

---
# Source: loam/templates/manager.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: loam-manager
  namespace: loam-system
  labels:
    app.kubernetes.io/part-of: loam
    app.kubernetes.io/name: loam-manager
spec:
  replicas: 1
  revisionHistoryLimit: 3
  # Running Jobs need a gateway throughout an upgrade.
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: loam-manager
  template:
    metadata:
      labels:
        app.kubernetes.io/name: loam-manager
    spec:
      serviceAccountName: loam-manager
      priorityClassName: "loam-manager"
      # The sandbox becomes PID 1, and reaps the children of a git that was killed.
      shareProcessNamespace: true
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: manager
          image: "loam:unset"
          imagePullPolicy: IfNotPresent
          command: [/usr/local/bin/loam-manager]
          args:
            - --max-concurrent-runs=50
            - "--store=secrets"
          env:
            - name: LOAM_RUNNER_IMAGE
              value: "loam:unset"
          ports:
            - {name: gateway, containerPort: 8443}
            - {name: webhook, containerPort: 8090}
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
          startupProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 20
            timeoutSeconds: 5
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: cache, mountPath: /var/cache/loam}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}

---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-new-run
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - loam.dev
      apiVersions:
      - '*'
      operations:
      - CREATE
      resources:
      - terraformruns
  validations:
  - expression: '!has(object.spec.approval)'
    message: a run cannot be created with spec.approval; create it without, and approve
      its plan once it is AwaitingApproval
    reason: Forbidden
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-approval
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: object.spec.?approval != oldObject.spec.?approval
    name: approval-changes
  matchConstraints:
    resourceRules:
    - apiGroups:
      - loam.dev
      apiVersions:
      - '*'
      operations:
      - UPDATE
      resources:
      - terraformruns
  validations:
  - expression: '!variables.withdrawn || variables.phase == ''AwaitingApproval'''
    messageExpression: '''the approval cannot be withdrawn, because the run no longer
      waits (phase '' + variables.phase + ''); to stop a run that is under way, set
      spec.cancel'''
    reason: Forbidden
  - expression: '!(variables.phase in [''Queued'', ''Planning'']) && (variables.phase
      != ''AwaitingApproval'' || variables.plan != '''')'
    messageExpression: '''the run has no plan to approve yet (phase '' + variables.phase
      + ''); wait until it is AwaitingApproval, and read its plan'''
    reason: Forbidden
  - expression: variables.phase == 'AwaitingApproval' || !oldObject.?status.?applyStartedAt.hasValue()
    messageExpression: '''plan '' + variables.plan + '' is spent: its apply has started,
      and a plan is applied only once; '' + variables.findNext'
    reason: Forbidden
  - expression: variables.phase != 'Superseded'
    messageExpression: '''the plan is stale: the run was superseded, and its Ready
      condition says why; '' + variables.findNext'
    reason: Forbidden
  - expression: variables.phase == 'AwaitingApproval'
    messageExpression: '''the run has ended (phase '' + variables.phase + ''), so
      there is nothing to approve; '' + variables.findNext'
    reason: Forbidden
  - expression: variables.withdrawn || !has(oldObject.metadata.deletionTimestamp)
    messageExpression: '''the run is being deleted, which ends its plan; '' + variables.findNext'
    reason: Forbidden
  - expression: authorizer.group('loam.dev').resource('terraformenvironments').namespace(request.namespace)
      .name(variables.environment).check('approve').allowed()
    messageExpression: request.userInfo.username + ' lacks the verb approve on terraformenvironments/'
      + variables.environment + ' in namespace ' + request.namespace + '; ask an approver,
      or ask the platform team for the role loam-approver'
    reason: Forbidden
  - expression: variables.withdrawn || object.spec.approval.by == request.userInfo.username
    messageExpression: '''spec.approval.by must be your own user name; set it to "''
      + request.userInfo.username + ''"'''
    reason: Forbidden
  - expression: variables.withdrawn || object.spec.approval.plan == variables.plan
    messageExpression: '''wrong plan id "'' + object.spec.approval.plan + ''": this
      run waits with plan '' + variables.plan + ''; read it in the ConfigMap that
      status.planConfigMap names, and approve that id'''
    reason: Forbidden
  variables:
  - expression: '!has(object.spec.approval)'
    name: withdrawn
  - expression: oldObject.?status.?phase.orValue('Queued')
    name: phase
  - expression: oldObject.?status.?plan.?id.orValue('')
    name: plan
  - expression: oldObject.?status.?inputs.?environment.orValue('')
    name: environment
  - expression: '''a plan that waits shows in `kubectl -n '' + request.namespace +
      '' get tfrun -l loam.dev/workspace='' + object.spec.workspace + ''`'''
    name: findNext
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-cause
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username != 'system:serviceaccount:loam-system:loam-manager'
    name: not-the-manager
  matchConstraints:
    resourceRules:
    - apiGroups:
      - loam.dev
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - terraformruns
  validations:
  - expression: 'oldObject == null ? !variables.cause.hasValue() : variables.cause
      == oldObject.metadata.?annotations[?''loam.dev/cause'']'
    message: the annotation loam.dev/cause marks Loam's own runs, and only the manager
      sets, changes or removes it; leave it out of a new run, and as it is on an existing
      one
    reason: Forbidden
  - expression: 'oldObject == null ? !variables.workspace.hasValue() : variables.workspace
      == oldObject.metadata.?annotations[?''loam.dev/workspace-uid'']'
    message: the annotation loam.dev/workspace-uid ties a run to its workspace, and
      only the manager sets, changes or removes it; leave it out of a new run, and
      as it is on an existing one
    reason: Forbidden
  - expression: oldObject != null || !has(object.spec.pullRequest)
    message: only the manager makes the runs of a pull request; comment `loam plan`
      on it, or name its branch in spec.ref
    reason: Forbidden
  variables:
  - expression: object.metadata.?annotations[?'loam.dev/cause']
    name: cause
  - expression: object.metadata.?annotations[?'loam.dev/workspace-uid']
    name: workspace
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-state-run
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - loam.dev
      apiVersions:
      - '*'
      operations:
      - CREATE
      resources:
      - terraformruns
  validations:
  - expression: '!has(object.spec.workspaceNamespace) || request.namespace == ''loam-runs'''
    message: spec.workspaceNamespace is only for a run in the namespace loam-runs;
      leave it out, and create the run beside its workspace
    reason: Forbidden
  - expression: '!object.spec.operation.endsWith(''State'') || request.userInfo.username
      == ''system:serviceaccount:loam-system:loam-manager'' || authorizer.group(''loam.dev'').resource(''terraformenvironments'').namespace(request.namespace)
      .name(variables.environment).check(''approve'').allowed()'
    messageExpression: object.spec.operation + ' reveals or changes state without
      a plan, and ' + request.userInfo.username + ' lacks the verb approve on terraformenvironments/'
      + variables.environment + ' in namespace ' + request.namespace + '; ask somebody
      who has the roles loam-editor and loam-approver'
    reason: Forbidden
  variables:
  - expression: object.spec.?environment.orValue('')
    name: environment
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-moved-from
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: object.spec.?state.?movedFrom.?namespace.orValue(request.namespace)
      != request.namespace
    name: names-another-namespace
  - expression: oldObject == null || object.spec.?state.?movedFrom != oldObject.spec.?state.?movedFrom
    name: is-new-or-changed
  matchConstraints:
    resourceRules:
    - apiGroups:
      - loam.dev
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - terraformworkspaces
  validations:
  - expression: authorizer.group('loam.dev').resource('terraformworkspaces').namespace(variables.from.namespace)
      .name(variables.from.name).check('delete').allowed()
    messageExpression: '''state.movedFrom takes over the state of terraformworkspaces/''
      + variables.from.name + '' in namespace '' + variables.from.namespace + '',
      and '' + request.userInfo.username + '' lacks the verb delete on it; ask somebody
      who can edit workspaces in both namespaces'''
    reason: Forbidden
  variables:
  - expression: object.spec.state.movedFrom
    name: from
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-status
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username != 'system:serviceaccount:loam-system:loam-manager'
    name: not-the-manager
  matchConstraints:
    resourceRules:
    - apiGroups:
      - loam.dev
      apiVersions:
      - '*'
      operations:
      - UPDATE
      resources:
      - terraformenvironments/status
      - terraformpullrequests/status
      - terraformruns/status
      - terraformworkspaces/status
    - apiGroups:
      - loam.dev
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - terraformpullrequests
  validations:
  - expression: request.kind.kind != 'TerraformPullRequest' || request.?subResource.orValue('')
      == '' && oldObject != null && object.spec == oldObject.spec
    message: only the Loam manager makes and writes a TerraformPullRequest; comment
      on the request itself, or delete this record to free its workspaces
    reason: Forbidden
  - expression: request.kind.kind == 'TerraformPullRequest'
    messageExpression: '''only the Loam manager writes the status of a '' + request.kind.kind
      + ''; change the spec, or ask for a run with the annotation loam.dev/reconcile
      on the workspace'''
    reason: Forbidden
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-run-texts
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username != 'system:serviceaccount:loam-system:loam-manager'
    name: not-the-manager
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: loam.dev/run
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - configmaps
  validations:
  - expression: request.operation != 'CREATE'
    message: the label loam.dev/run marks a run's plan or log, which only the Loam
      manager writes; leave the label out
    reason: Forbidden
  - expression: request.operation != 'UPDATE' || variables.collector && variables.sameContent
    message: the label loam.dev/run marks a run's plan or log, which only the Loam
      manager changes; work on a copy with another name and without the label
    reason: Forbidden
  - expression: request.operation != 'DELETE' || variables.collector
    message: this ConfigMap holds a run's plan or log, and is deleted with its run;
      delete the TerraformRun, which also ends a plan that waits
    reason: Forbidden
  variables:
  - expression: request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:generic-garbage-collector',
      'system:serviceaccount:kube-system:namespace-controller']
    name: collector
  - expression: object.?data == oldObject.?data && object.?binaryData == oldObject.?binaryData
      && object.?immutable == oldObject.?immutable && object.metadata.?labels == oldObject.metadata.?labels
      && object.metadata.?annotations == oldObject.metadata.?annotations
    name: sameContent
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-new-run
spec:
  policyName: loam-new-run
  validationActions:
  - Deny
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-approval
spec:
  policyName: loam-approval
  validationActions:
  - Deny
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-cause
spec:
  policyName: loam-cause
  validationActions:
  - Deny
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-state-run
spec:
  policyName: loam-state-run
  validationActions:
  - Deny
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-moved-from
spec:
  policyName: loam-moved-from
  validationActions:
  - Deny
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-status
spec:
  policyName: loam-status
  validationActions:
  - Deny
---
# Source: loam/templates/guards.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: loam
    loam.dev/keep: "true"
  name: loam-run-texts
spec:
  policyName: loam-run-texts
  validationActions:
  - Deny
