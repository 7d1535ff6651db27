{{- if not .Values.priorityClassName }}
# Runs need the manager, so it gets free room before any of them, whatever class their environment names.
# It evicts nothing: the victim could be an apply, which needs the manager to save its state before it leaves.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: loam-manager
  {{- include "loam.labels" . | nindent 2 }}
description: Loam's manager. It is scheduled before runs, and evicts no pod.
value: 1000000000
preemptionPolicy: Never
{{- end }}
