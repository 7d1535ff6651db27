# Applied once the CRDs are established. The provider calls S3 Control at ACCOUNT.HOST, which cannot be an IP address.
# The requests are below what a run takes, so that eight runs fit on a node of two cores.
apiVersion: loam.dev/v1alpha1
kind: TerraformEnvironment
metadata:
  name: dev
spec:
  allow:
    namespaceSelector: {}
    repositories: ["*"]
  aws:
    region: eu-west-1
    roleARN: arn:aws:iam::111111111111:role/terraform-apply
    planRoleARN: arn:aws:iam::111111111111:role/terraform-plan
    endpoint: http://10.250.0.1:4566
  backend:
    s3:
      bucket: loam-demo-state
      keyPrefix: dev
      roleARN: arn:aws:iam::333333333333:role/terraform-state
  placeholders:
    TF_STATE_BUCKET_NAME: loam-demo-state
  runner:
    resources: {requests: {cpu: 100m, memory: 256Mi}}
    env:
      - {name: AWS_ENDPOINT_URL_S3_CONTROL, value: "http://aws.loam.test:4566"}
---
apiVersion: loam.dev/v1alpha1
kind: TerraformEnvironment
metadata:
  name: prod
spec:
  allow:
    namespaceSelector: {}
    repositories: ["*"]
  aws:
    region: eu-west-1
    roleARN: arn:aws:iam::222222222222:role/terraform-apply
    planRoleARN: arn:aws:iam::222222222222:role/terraform-plan
    endpoint: http://10.250.0.1:4566
  backend:
    s3:
      bucket: loam-demo-state
      keyPrefix: prod
      roleARN: arn:aws:iam::333333333333:role/terraform-state
  placeholders:
    TF_STATE_BUCKET_NAME: loam-demo-state
  runner:
    resources: {requests: {cpu: 100m, memory: 256Mi}}
    env:
      - {name: AWS_ENDPOINT_URL_S3_CONTROL, value: "http://aws.loam.test:4566"}
  requireApproval: Always
---
apiVersion: loam.dev/v1alpha1
kind: TerraformEnvironment
metadata:
  name: local
spec:
  allow:
    namespaceSelector: {}
    repositories: ["*"]
  runner:
    resources: {requests: {cpu: 100m, memory: 256Mi}}
