# The gate and the gateway trust status, and all of a pull request's record, so no role is enough to write them.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: loam-status
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [loam.dev]
        apiVersions: ["*"]
        resources: [terraformenvironments/status, terraformpullrequests/status, terraformruns/status, terraformworkspaces/status]
        operations: [UPDATE]
      - {apiGroups: [loam.dev], apiVersions: ["*"], resources: [terraformpullrequests], operations: [CREATE, UPDATE]}
  matchConditions:
    - name: not-the-manager
      expression: request.userInfo.username != 'system:serviceaccount:loam-system:loam-manager'
  validations:
    - expression: request.kind.kind != 'TerraformPullRequest' || request.?subResource.orValue('') == '' && oldObject != null && object.spec == oldObject.spec
      reason: Forbidden
      message: only the Loam manager makes and writes a TerraformPullRequest; comment on the request itself, or delete this record to free its workspaces
    - expression: request.kind.kind == 'TerraformPullRequest'
      reason: Forbidden
      messageExpression: >-
        'only the Loam manager writes the status of a ' + request.kind.kind +
        '; change the spec, or ask for a run with the annotation loam.dev/reconcile on the workspace'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: loam-status
spec:
  policyName: loam-status
  validationActions: [Deny]
