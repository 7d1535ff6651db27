# The annotation loam.dev/cause tells Loam's own runs from those that people make, and loam.dev/workspace-uid says whose they are.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: loam-cause
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [loam.dev], apiVersions: ["*"], resources: [terraformruns], operations: [CREATE, UPDATE]}
  matchConditions:
    - name: not-the-manager
      expression: request.userInfo.username != 'system:serviceaccount:loam-system:loam-manager'
  variables:
    - {name: cause, expression: "object.metadata.?annotations[?'loam.dev/cause']"}
    - {name: workspace, expression: "object.metadata.?annotations[?'loam.dev/workspace-uid']"}
  validations:
    - expression: >-
        oldObject == null ? !variables.cause.hasValue() : variables.cause == oldObject.metadata.?annotations[?'loam.dev/cause']
      reason: Forbidden
      message: >-
        the annotation loam.dev/cause marks Loam's own runs, and only the manager sets, changes or removes it;
        leave it out of a new run, and as it is on an existing one
    - expression: >-
        oldObject == null ? !variables.workspace.hasValue() : variables.workspace == oldObject.metadata.?annotations[?'loam.dev/workspace-uid']
      reason: Forbidden
      message: >-
        the annotation loam.dev/workspace-uid ties a run to its workspace, and only the manager sets, changes or removes it;
        leave it out of a new run, and as it is on an existing one
    - expression: oldObject != null || !has(object.spec.pullRequest)
      reason: Forbidden
      message: only the manager makes the runs of a pull request; comment `loam plan` on it, or name its branch in spec.ref
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: loam-cause
spec:
  policyName: loam-cause
  validationActions: [Deny]
