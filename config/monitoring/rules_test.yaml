# promtool's tests of rules.yaml. test/monitoring runs them, with that file's spec as groups.yaml.
rule_files: [groups.yaml]
evaluation_interval: 1m
tests:
  - name: LoamHasNoLeader fires once no replica reports the queue
    interval: 1m
    input_series:
      - series: 'loam_queue_runs{state="waiting"}'
        values: 0+0x10 stale
    alert_rule_test:
      - {alertname: LoamHasNoLeader, eval_time: 14m, exp_alerts: []}
      - alertname: LoamHasNoLeader
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No Loam manager leads, or none is scraped."
              description: "Nothing is planned or applied. See `kubectl -n loam-system get pods,leases`."
  - name: LoamWorkspaceStalled fires for a stalled workspace, and not for a suspended one
    interval: 1m
    input_series:
      - series: 'loam_workspace_not_ready{namespace="shop",workspace="db",environment="prod",health="Stalled",reason="PlanFailed"}'
        values: 1+0x30
      - series: 'loam_workspace_not_ready{namespace="shop",workspace="app",environment="prod",health="Waiting",reason="Suspended"}'
        values: 1+0x30
    alert_rule_test:
      - {alertname: LoamWorkspaceStalled, eval_time: 9m, exp_alerts: []}
      - alertname: LoamWorkspaceStalled
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, workspace: db, environment: prod, reason: PlanFailed}
            exp_annotations:
              summary: "Workspace shop/db needs a person (PlanFailed)."
              description: "Loam does not retry this. The Ready condition gives the next step."
  - name: Nothing fires for pull requests' failed plans, commits that cannot be fetched, or holds
    interval: 1m
    input_series:
      - series: 'loam_queue_runs{state="waiting"}'
        values: 0+0x130
      - series: 'loam_runs_total{operation="Plan",result="Failed",reason="PlanFailed"}'
        values: 0+5x130
      - series: 'loam_git_requests_total{result="RefNotFound"}'
        values: 0+5x130
      - series: 'loam_workspace_not_ready{namespace="shop",workspace="db",environment="prod",health="Waiting",reason="HeldByPullRequest"}'
        values: 1+0x130
    promql_expr_test:
      - {expr: ALERTS, eval_time: 2h, exp_samples: []}
  - name: LoamWorkspaceKeepsFailing keeps counting when the reason changes
    interval: 1m
    input_series:
      - series: 'loam_workspace_not_ready{namespace="shop",workspace="db",environment="prod",health="Retrying",reason="StateLocked"}'
        values: 1+0x30 stale
      - series: 'loam_workspace_not_ready{namespace="shop",workspace="db",environment="prod",health="Retrying",reason="ApplyFailed"}'
        values: _x31 1+0x40
    alert_rule_test:
      - {alertname: LoamWorkspaceKeepsFailing, eval_time: 59m, exp_alerts: []}
      - alertname: LoamWorkspaceKeepsFailing
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, workspace: db, environment: prod}
            exp_annotations:
              summary: "Workspace shop/db has been failing for an hour."
              description: "Loam is still retrying. The Ready condition gives the cause."
  - name: LoamWorkspaceDrifted leaves an hour for a correction
    interval: 1m
    input_series:
      - series: 'loam_workspace_drifted{namespace="shop",workspace="db",environment="prod",reason="DriftDetected"}'
        values: 1+0x70
    alert_rule_test:
      - {alertname: LoamWorkspaceDrifted, eval_time: 59m, exp_alerts: []}
      - alertname: LoamWorkspaceDrifted
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, workspace: db, environment: prod}
            exp_annotations:
              summary: "Workspace shop/db differs from its code."
              description: "The Drifted condition lists the resources."
  - name: LoamPlanAwaitsApproval fires for a plan that waits for a person, and not for a window
    interval: 1m
    input_series:
      - series: 'loam_workspace_plan_waiting_seconds{namespace="shop",workspace="db",environment="prod",reason="AwaitingApproval"}'
        values: 14000+60x20
      - series: 'loam_workspace_plan_waiting_seconds{namespace="shop",workspace="app",environment="prod",reason="OutsideApplyWindow"}'
        values: 90000+60x20
    alert_rule_test:
      - {alertname: LoamPlanAwaitsApproval, eval_time: 6m, exp_alerts: []}
      - alertname: LoamPlanAwaitsApproval
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: info, namespace: shop, workspace: db, environment: prod}
            exp_annotations:
              summary: "A plan of shop/db has waited over four hours."
              description: "Approve or cancel the run that status.pendingPlan names."
  - name: LoamQueueBacklog starts again when the queue empties
    interval: 1m
    input_series:
      - series: 'loam_queue_runs{state="waiting"}'
        values: 3+0x20 0 3+0x70
      - series: 'loam_queue_runs{state="running"}'
        values: 8+0x92
    alert_rule_test:
      - {alertname: LoamQueueBacklog, eval_time: 70m, exp_alerts: []}
      - alertname: LoamQueueBacklog
        eval_time: 83m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Runs have been waiting for a place for an hour."
              description: "Raise --max-concurrent-runs, or an environment's maxConcurrentRuns."
  - name: LoamGitFailing lets a few failures pass
    interval: 1m
    input_series:
      - series: 'loam_git_requests_total{result="OK"}'
        values: 0+10x30 300+0x40
      - series: 'loam_git_requests_total{result="GitUnavailable"}'
        values: 0+1x70
    alert_rule_test:
      - {alertname: LoamGitFailing, eval_time: 35m, exp_alerts: []}
      - alertname: LoamGitFailing
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Over a quarter of Loam's calls to git servers fail."
              description: "New commits may go unseen. Workspaces' SourceReady condition gives the cause."
  - name: LoamForgeFailing lets a few failures pass
    interval: 1m
    input_series:
      - series: 'loam_forge_requests_total{result="OK"}'
        values: 0+10x30 300+0x40
      - series: 'loam_forge_requests_total{result="ForgeRateLimited"}'
        values: 0+1x70
    alert_rule_test:
      - {alertname: LoamForgeFailing, eval_time: 35m, exp_alerts: []}
      - alertname: LoamForgeFailing
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Over a quarter of Loam's calls to forges fail."
              description: "Pull requests may go unplanned. Environments' ForgeReady condition gives the cause."
  - name: LoamSTSFailing lets a few failures pass
    interval: 1m
    input_series:
      - series: 'loam_sts_requests_total{result="OK"}'
        values: 0+10x30 300+0x40
      - series: 'loam_sts_requests_total{result="Refused"}'
        values: 0+1x70
    alert_rule_test:
      - {alertname: LoamSTSFailing, eval_time: 35m, exp_alerts: []}
      - alertname: LoamSTSFailing
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Over a quarter of Loam's attempts to assume a role fail."
              description: "Environments' Ready condition names the role."
  - name: LoamStoreNearlyFull fires above four fifths
    interval: 1m
    input_series:
      - series: 'loam_store_used_bytes'
        values: 80+0x20 81+0x20
      - series: 'loam_store_budget_bytes'
        values: 100+0x41
    alert_rule_test:
      - {alertname: LoamStoreNearlyFull, eval_time: 30m, exp_alerts: []}
      - alertname: LoamStoreNearlyFull
        eval_time: 37m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Loam's store is over 80% of its budget."
              description: "A full store refuses new plans. Approve or cancel those that wait, or raise --store-budget."
