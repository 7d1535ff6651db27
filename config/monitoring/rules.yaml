apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: loam
  namespace: loam-system
spec:
  groups:
    - name: loam
      rules:
        - alert: LoamHasNoLeader
          expr: absent(loam_queue_runs)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "No Loam manager leads, or none is scraped."
            description: "Nothing is planned or applied. See `kubectl -n loam-system get pods,leases`."
        - alert: LoamWorkspaceStalled
          expr: max by (namespace, workspace, environment, reason) (loam_workspace_not_ready{health="Stalled"})
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: "Workspace {{ $labels.namespace }}/{{ $labels.workspace }} needs a person ({{ $labels.reason }})."
            description: "Loam does not retry this. The Ready condition gives the next step."
        - alert: LoamWorkspaceKeepsFailing
          expr: max by (namespace, workspace, environment) (loam_workspace_not_ready{health="Retrying"})
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: "Workspace {{ $labels.namespace }}/{{ $labels.workspace }} has been failing for an hour."
            description: "Loam is still retrying. The Ready condition gives the cause."
        - alert: LoamWorkspaceDrifted
          expr: max by (namespace, workspace, environment) (loam_workspace_drifted)
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: "Workspace {{ $labels.namespace }}/{{ $labels.workspace }} differs from its code."
            description: "The Drifted condition lists the resources."
        - alert: LoamPlanAwaitsApproval
          expr: max by (namespace, workspace, environment) (loam_workspace_plan_waiting_seconds{reason="AwaitingApproval"}) > 4 * 3600
          labels: {severity: info}
          annotations:
            summary: "A plan of {{ $labels.namespace }}/{{ $labels.workspace }} has waited over four hours."
            description: "Approve or cancel the run that status.pendingPlan names."
        - alert: LoamQueueBacklog
          expr: sum(loam_queue_runs{state="waiting"}) > 0
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: "Runs have been waiting for a place for an hour."
            description: "Raise --max-concurrent-runs, or an environment's maxConcurrentRuns."
        - alert: LoamGitFailing
          expr: sum(rate(loam_git_requests_total{result=~"GitUnavailable|GitAuthFailed|HostKeyRejected"}[10m])) / sum(rate(loam_git_requests_total[10m])) > 0.25
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "Over a quarter of Loam's calls to git servers fail."
            description: "New commits may go unseen. Workspaces' SourceReady condition gives the cause."
        - alert: LoamForgeFailing
          expr: sum(rate(loam_forge_requests_total{result!="OK"}[10m])) / sum(rate(loam_forge_requests_total[10m])) > 0.25
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "Over a quarter of Loam's calls to forges fail."
            description: "Pull requests may go unplanned. Environments' ForgeReady condition gives the cause."
        - alert: LoamSTSFailing
          expr: sum(rate(loam_sts_requests_total{result=~"Refused|Unavailable"}[10m])) / sum(rate(loam_sts_requests_total[10m])) > 0.25
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "Over a quarter of Loam's attempts to assume a role fail."
            description: "Environments' Ready condition names the role."
        - alert: LoamStoreNearlyFull
          expr: max(loam_store_used_bytes / loam_store_budget_bytes) > 0.8
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "Loam's store is over 80% of its budget."
            description: "A full store refuses new plans. Approve or cancel those that wait, or raise --store-budget."
