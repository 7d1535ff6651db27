{{- $store := .Values.store }}
{{- if and (hasPrefix "s3://" $store.url) (not $store.region) }}
{{- fail "store.url names a bucket; set store.region to its region" }}
{{- end }}
{{- range $shard := prepend .Values.shards "" }}
{{- $labels := dict "app.kubernetes.io/name" "loam-manager" }}
{{- if $shard }}{{ $_ := set $labels "loam.dev/shard" $shard }}{{ end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ print "loam-manager-" $shard | trimSuffix "-" }}
  namespace: loam-system
  {{- include "loam.labels" $ | nindent 2 }}
    {{- toYaml $labels | nindent 4 }}
spec:
  replicas: {{ $.Values.replicas }}
  revisionHistoryLimit: 3
  # Running Jobs need a gateway throughout an upgrade.
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  selector:
    matchLabels:
      {{- toYaml $labels | nindent 6 }}
  template:
    metadata:
      labels:
        {{- toYaml $labels | nindent 8 }}
      {{- with $.Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: loam-manager
      priorityClassName: {{ $.Values.priorityClassName | default "loam-manager" | quote }}
      # The sandbox becomes PID 1, and reaps the children of a git that was killed.
      shareProcessNamespace: true
      {{- range $field := list "nodeSelector" "tolerations" "affinity" }}
      {{- if get $.Values $field }}
      {{- pick $.Values $field | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- if gt (int $.Values.replicas) 1 }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            {{- include "loam.shardSelector" $shard | nindent 12 }}
        {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: manager
          image: {{ include "loam.image" $ }}
          imagePullPolicy: IfNotPresent
          command: [/usr/local/bin/loam-manager]
          args:
            - --max-concurrent-runs={{ int $.Values.maxConcurrentRuns }}
            {{- $flags := dict "shard" $shard "node-cache-claim" (ternary "loam-node-cache" "" $.Values.nodeCache.enabled)
              "store" $store.url "store-region" $store.region "store-endpoint" $store.endpoint
              "store-role-arn" $store.roleARN "store-budget" $store.budget }}
            {{- range $flag, $value := $flags }}
            {{- if $value }}
            - {{ printf "--%s=%s" $flag $value | quote }}
            {{- end }}
            {{- end }}
            {{- range $.Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: LOAM_RUNNER_IMAGE
              value: {{ include "loam.image" $ }}
            {{- with $.Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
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
            {{- toYaml $.Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: cache, mountPath: /var/cache/loam}
            - {name: tmp, mountPath: /tmp}
            {{- with $.Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        {{- with $.Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
