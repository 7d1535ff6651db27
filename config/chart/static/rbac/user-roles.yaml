# Roles for people. Bind the first three in a namespace; docs/security.md has examples.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: loam-viewer
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - {apiGroups: [loam.dev], resources: [terraformworkspaces, terraformruns], verbs: [get, list, watch]}
  # Plans and logs are ConfigMaps, and RBAC cannot select them by label.
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: loam-editor
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - {apiGroups: [loam.dev], resources: [terraformworkspaces, terraformruns], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [get, list, watch]}
  - {apiGroups: [loam.dev], resources: [terraformworkspaces], verbs: [create, update, patch, delete, deletecollection]}
  - {apiGroups: [loam.dev], resources: [terraformruns], verbs: [create, patch, delete]}
---
# Aggregated to nothing: whoever holds a verb in a namespace that they administer can grant it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: loam-approver
rules:
  - {apiGroups: [loam.dev], resources: [terraformworkspaces, terraformruns], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [get, list, watch]}
  - {apiGroups: [loam.dev], resources: [terraformruns], verbs: [patch]}
  - {apiGroups: [loam.dev], resources: [terraformenvironments], verbs: [approve]}
---
# Environments and pull requests are in no namespace, so this one takes a ClusterRoleBinding.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: loam-environment-viewer
rules:
  - {apiGroups: [loam.dev], resources: [terraformenvironments, terraformpullrequests], verbs: [get, list, watch]}
