apiVersion: v1
items:
- apiVersion: loam.dev/v1alpha1
  kind: TerraformEnvironment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"loam.dev/v1alpha1","kind":"TerraformEnvironment","metadata":{"annotations":{},"name":"dev"},"spec":{"allow":{"namespaceSelector":{},"repositories":["*"]},"aws":{"endpoint":"http://10.250.0.1:4566","planRoleARN":"arn:aws:iam::111111111111:role/terraform-plan","region":"eu-west-1","roleARN":"arn:aws:iam::111111111111:role/terraform-apply"},"backend":{"s3":{"bucket":"loam-demo-state","keyPrefix":"dev","roleARN":"arn:aws:iam::333333333333:role/terraform-state"}},"placeholders":{"TF_STATE_BUCKET_NAME":"loam-demo-state"},"runner":{"env":[{"name":"AWS_ENDPOINT_URL_S3_CONTROL","value":"http://aws.loam.test:4566"}]}}}
    creationTimestamp: "2027-01-08T10:15:44Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    name: dev
    resourceVersion: "465"
    uid: c1984eda-c02f-474b-82be-208bf497168c
  spec:
    allow:
      namespaceSelector: {}
      repositories:
      - '*'
    aws:
      endpoint: http://10.250.0.1:4566
      planRoleARN: arn:aws:iam::111111111111:role/terraform-plan
      region: eu-west-1
      roleARN: arn:aws:iam::111111111111:role/terraform-apply
    backend:
      s3:
        bucket: loam-demo-state
        keyPrefix: dev
        roleARN: arn:aws:iam::333333333333:role/terraform-state
    placeholders:
      TF_STATE_BUCKET_NAME: loam-demo-state
    runner:
      env:
      - name: AWS_ENDPOINT_URL_S3_CONTROL
        value: http://aws.loam.test:4566
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:15:44Z"
      message: every role can be assumed
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    observedGeneration: 1
- apiVersion: loam.dev/v1alpha1
  kind: TerraformEnvironment
  metadata:
    creationTimestamp: "2027-01-08T10:18:34Z"
    finalizers:
    - loam.dev/finalizer
    generation: 3
    name: e2e-ajriox-local
    resourceVersion: "1068"
    uid: ba25f36f-50f1-443a-8c14-ac7c087428d1
  spec:
    allow:
      namespaces:
      - e2e-ajriox
      repositories:
      - '*'
    forges:
    - interval: 1h0m0s
      secretRef:
        name: e2e-ajriox-xq452
      type: GitHub
      url: https://10.250.0.1:8444
    pullRequests:
      applyBeforeMerge: true
    stage: local
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:34Z"
      message: runs get no AWS credentials, and state is embedded
      observedGeneration: 3
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: "2027-01-08T10:18:34Z"
      message: no fault in reading the forges
      observedGeneration: 3
      reason: Available
      status: "True"
      type: ForgeReady
    observedGeneration: 3
- apiVersion: loam.dev/v1alpha1
  kind: TerraformEnvironment
  metadata:
    creationTimestamp: "2027-01-08T10:18:18Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    name: e2e-ik2vwx-dev
    resourceVersion: "608"
    uid: deb8b412-b2cc-49de-8d02-2420bb80d274
  spec:
    allow:
      namespaces:
      - e2e-ik2vwx
      repositories:
      - '*'
    aws:
      endpoint: http://10.250.0.1:4566
      planRoleARN: arn:aws:iam::111111111111:role/terraform-plan
      region: eu-west-1
      roleARN: arn:aws:iam::111111111111:role/terraform-apply
    backend:
      s3:
        bucket: loam-demo-state
        keyPrefix: dev
        roleARN: arn:aws:iam::333333333333:role/terraform-state
    placeholders:
      TF_STATE_BUCKET_NAME: loam-demo-state
    runner:
      env:
      - name: AWS_ENDPOINT_URL_S3_CONTROL
        value: http://aws.loam.test:4566
    stage: dev
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:18:18Z"
      message: every role can be assumed
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    observedGeneration: 1
- apiVersion: loam.dev/v1alpha1
  kind: TerraformEnvironment
  metadata:
    creationTimestamp: "2027-01-08T10:17:23Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    name: e2e-ik2vwx-local
    resourceVersion: "552"
    uid: af1de7bd-0fd0-44a3-a317-6a063da54275
  spec:
    allow:
      namespaces:
      - e2e-ik2vwx
      repositories:
      - '*'
    stage: local
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:17:23Z"
      message: runs get no AWS credentials, and state is embedded
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    observedGeneration: 1
- apiVersion: loam.dev/v1alpha1
  kind: TerraformEnvironment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"loam.dev/v1alpha1","kind":"TerraformEnvironment","metadata":{"annotations":{},"name":"local"},"spec":{"allow":{"namespaceSelector":{},"repositories":["*"]}}}
    creationTimestamp: "2027-01-08T10:15:44Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    name: local
    resourceVersion: "461"
    uid: a0d84549-e740-436c-b8e4-e63651070091
  spec:
    allow:
      namespaceSelector: {}
      repositories:
      - '*'
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:15:44Z"
      message: runs get no AWS credentials, and state is embedded
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    observedGeneration: 1
- apiVersion: loam.dev/v1alpha1
  kind: TerraformEnvironment
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"loam.dev/v1alpha1","kind":"TerraformEnvironment","metadata":{"annotations":{},"name":"prod"},"spec":{"allow":{"namespaceSelector":{},"repositories":["*"]},"aws":{"endpoint":"http://10.250.0.1:4566","planRoleARN":"arn:aws:iam::222222222222:role/terraform-plan","region":"eu-west-1","roleARN":"arn:aws:iam::222222222222:role/terraform-apply"},"backend":{"s3":{"bucket":"loam-demo-state","keyPrefix":"prod","roleARN":"arn:aws:iam::333333333333:role/terraform-state"}},"placeholders":{"TF_STATE_BUCKET_NAME":"loam-demo-state"},"requireApproval":"Always","runner":{"env":[{"name":"AWS_ENDPOINT_URL_S3_CONTROL","value":"http://aws.loam.test:4566"}]}}}
    creationTimestamp: "2027-01-08T10:15:44Z"
    finalizers:
    - loam.dev/finalizer
    generation: 1
    name: prod
    resourceVersion: "463"
    uid: 73588617-3699-4b9f-bf45-61bfad533823
  spec:
    allow:
      namespaceSelector: {}
      repositories:
      - '*'
    aws:
      endpoint: http://10.250.0.1:4566
      planRoleARN: arn:aws:iam::222222222222:role/terraform-plan
      region: eu-west-1
      roleARN: arn:aws:iam::222222222222:role/terraform-apply
    backend:
      s3:
        bucket: loam-demo-state
        keyPrefix: prod
        roleARN: arn:aws:iam::333333333333:role/terraform-state
    placeholders:
      TF_STATE_BUCKET_NAME: loam-demo-state
    requireApproval: Always
    runner:
      env:
      - name: AWS_ENDPOINT_URL_S3_CONTROL
        value: http://aws.loam.test:4566
  status:
    conditions:
    - lastTransitionTime: "2027-01-08T10:15:44Z"
      message: every role can be assumed
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    observedGeneration: 1
kind: List
metadata:
  resourceVersion: ""
