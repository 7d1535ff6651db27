# The CRDs alone, for config/default. `make generate` writes the other files in this folder.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - crds/loam.dev_terraformenvironments.yaml
  - crds/loam.dev_terraformpullrequests.yaml
  - crds/loam.dev_terraformruns.yaml
  - crds/loam.dev_terraformworkspaces.yaml
labels:
  - pairs: {app.kubernetes.io/part-of: loam, loam.dev/keep: "true"}
