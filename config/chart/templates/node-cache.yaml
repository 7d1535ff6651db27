{{- if .Values.nodeCache.enabled }}
# Only this level of Pod Security allows hostPath. Give nobody rights here.
apiVersion: v1
kind: Namespace
metadata:
  name: loam-node-cache
  {{- include "loam.kept" . | nindent 2 }}
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: loam-node-cache
  namespace: loam-node-cache
  {{- include "loam.labels" . | nindent 2 }}
    app.kubernetes.io/name: loam-node-cache
spec:
  revisionHistoryLimit: 3
  updateStrategy:
    rollingUpdate: {maxUnavailable: 25%}
  selector:
    matchLabels:
      app.kubernetes.io/name: loam-node-cache
  template:
    metadata:
      labels:
        app.kubernetes.io/name: loam-node-cache
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      nodeSelector: {kubernetes.io/os: linux}
      tolerations:
        - operator: Exists
      securityContext:
        # The kubelet makes the folder for root. The agent needs to own it.
        runAsUser: 0
        runAsGroup: 0
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: agent
          image: {{ include "loam.image" . }}
          imagePullPolicy: IfNotPresent
          command:
            - /usr/local/bin/loam-runner
            - node-cache
            - --dir=/loam/cache
            - --gateway-url=https://loam-gateway.loam-system.svc
            - --gateway-ca-file=/loam/gateway/ca.crt
            {{- if .Values.nodeCache.schemas }}
            - --sandbox-dir=/loam/sandbox
            {{- end }}
          args: [--max-gib={{ int .Values.nodeCache.maxGiB }}]
          resources:
            {{- if .Values.nodeCache.schemas }}
            # Runs wait while a provider describes itself, so it needs a share of a busy node.
            requests: {cpu: 100m, memory: 32Mi}
            # A provider may have 768 MiB of data, beside its client, the sandbox's folder and the agent. AWS's needs 300 MiB.
            limits: {memory: 1280Mi}
            {{- else }}
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 512Mi}
            {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
              {{- if .Values.nodeCache.schemas }}
              # To start a provider as another user, who has none of these, and to end it.
              add: [SETUID, SETGID, KILL]
              {{- end }}
          volumeMounts:
            - {name: cache, mountPath: /loam/cache}
            - {name: gateway, mountPath: /loam/gateway, readOnly: true}
            {{- if .Values.nodeCache.schemas }}
            - {name: sandbox, mountPath: /loam/sandbox}
            {{- end }}
      volumes:
        - name: cache
          hostPath: {path: {{ quote .Values.nodeCache.hostPath }}, type: DirectoryOrCreate}
        # The manager writes this ConfigMap when it starts.
        - name: gateway
          configMap: {name: loam-gateway-ca}
        {{- if .Values.nodeCache.schemas }}
        # In memory, the limit fails a provider's write. On disk it would evict the agent.
        - name: sandbox
          emptyDir: {medium: Memory, sizeLimit: 128Mi}
        {{- end }}
---
# Providers run in the agent's pod.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: loam-node-cache
  namespace: loam-node-cache
  {{- include "loam.labels" . | nindent 2 }}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    # No peer is named, since a cluster's resolver may be a pod, the node or an address of the cloud.
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports: [{port: 8443}]
      to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: loam-system}
          podSelector:
            matchLabels: {app.kubernetes.io/name: loam-manager}
---
# A restricted pod may not mount a node's folder, but it may mount a claim on one. Each pod sees its own node's.
apiVersion: v1
kind: PersistentVolume
metadata:
  name: loam-node-cache
  {{- include "loam.kept" . | nindent 2 }}
spec:
  # Kubernetes demands a size, and enforces none. The agent's --max-gib does.
  capacity: {storage: 10Gi}
  accessModes: [ReadOnlyMany]
  storageClassName: ""
  claimRef: {namespace: loam-runs, name: loam-node-cache}
  hostPath: {path: {{ quote .Values.nodeCache.hostPath }}, type: DirectoryOrCreate}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: loam-node-cache
  namespace: loam-runs
  {{- include "loam.kept" . | nindent 2 }}
spec:
  volumeName: loam-node-cache
  accessModes: [ReadOnlyMany]
  storageClassName: ""
  resources:
    requests: {storage: 10Gi}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: loam-gateway-from-node-cache
  namespace: loam-system
  {{- include "loam.labels" . | nindent 2 }}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: loam-manager}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8443}]
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: loam-node-cache}
{{- end }}
