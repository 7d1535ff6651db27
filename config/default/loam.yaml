# Written by make generate, from config/chart. Do not edit.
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
# Source: loam/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: loam-manager
  namespace: loam-system
  labels:
    app.kubernetes.io/part-of: loam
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
