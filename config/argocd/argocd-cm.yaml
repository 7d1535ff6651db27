# Loam's health checks and actions, as a merge patch for argocd-cm. docs/argocd.md says how to apply it.
# The scripts run in Argo CD's default sandbox, which has no string or math library.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.loam.dev_TerraformWorkspace: &health |
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end

    local function is(name, value)
      return conditions[name] ~= nil and conditions[name].status == value
    end
    local function cause(source)
      return source.reason .. ": " .. (source.message or "")
    end
    local function health(code, message)
      return {status = code, message = message}
    end

    if status.observedGeneration ~= obj.metadata.generation or conditions.Ready == nil then
      return health("Progressing", "Waiting for Loam to see this spec")
    end
    local message = cause(conditions.Ready)

    if is("Stalled", "True") then
      return health("Degraded", message)
    end
    -- Degraded would fail the sync, and auto-sync does not try a failed commit again.
    if is("Retrying", "True") then
      return health("Progressing", "Retrying after " .. message)
    end
    if is("Reconciling", "True") then
      return health("Progressing", message)
    end
    if not is("Ready", "True") then
      return health("Suspended", message)
    end

    if is("SourceReady", "False") then
      message = message .. ". " .. cause(conditions.SourceReady)
    end
    if is("Drifted", "True") then
      message = message .. ". " .. cause(conditions.Drifted)
    end
    if is("ChecksFailed", "True") then
      message = message .. ". " .. cause(conditions.ChecksFailed)
    end
    if is("Held", "True") then
      message = message .. ". " .. cause(conditions.Held)
    end
    if obj.spec.suspend then
      return health("Suspended", "spec.suspend is set. " .. message)
    end
    -- An annotation does not raise the generation.
    local request = (obj.metadata.annotations or {})["loam.dev/reconcile"] or ""
    if obj.kind == "TerraformWorkspace" and request ~= "" and request ~= status.lastHandledReconcile then
      return health("Progressing", "Waiting for Loam to see the request to reconcile")
    end
    return health("Healthy", message)
  resource.customizations.health.loam.dev_TerraformRun: *health
  resource.customizations.health.loam.dev_TerraformEnvironment: *health

  resource.customizations.actions.loam.dev_TerraformWorkspace: |
    discovery.lua: |
      local suspended = obj.spec.suspend == true
      local destroys = obj.metadata.deletionTimestamp ~= nil and obj.spec.deletionPolicy == "Destroy"
      return {
        keep = {disabled = not destroys, displayName = "Keep the resources", iconClass = "fa fa-fw fa-shield-alt"},
        reconcile = {disabled = suspended, iconClass = "fa fa-fw fa-redo"},
        suspend = {disabled = suspended, iconClass = "fa fa-fw fa-pause"},
        resume = {disabled = not suspended, iconClass = "fa fa-fw fa-play"},
      }
    definitions:
      - name: keep
        action.lua: |
          if obj.metadata.deletionTimestamp == nil then
            error("workspace " .. obj.metadata.name .. " is not being deleted, so there is no destroy to call off", 0)
          end
          obj.metadata.annotations = obj.metadata.annotations or {}
          obj.metadata.annotations["loam.dev/keep-resources"] = "true"
          return obj
      - name: reconcile
        action.lua: |
          obj.metadata.annotations = obj.metadata.annotations or {}
          obj.metadata.annotations["loam.dev/reconcile"] = "argocd-" .. obj.metadata.resourceVersion
          return obj
      - name: suspend
        action.lua: |
          obj.spec.suspend = true
          return obj
      - name: resume
        action.lua: |
          obj.spec.suspend = nil
          return obj

  resource.customizations.actions.loam.dev_TerraformRun: |
    discovery.lua: |
      local status = obj.status or {}
      local ended = status.finishedAt ~= nil or obj.spec.cancel == true
      local waits = status.phase == "AwaitingApproval" and obj.spec.approval == nil and not ended
      local approve = "Approve"
      if waits then
        local plan = status.plan
        approve = "Approve plan " .. plan.id .. " (+" .. plan.add .. " ~" .. plan.change .. " -" .. plan.destroy .. ")"
      end
      return {
        approve = {disabled = not waits, displayName = approve, iconClass = "fa fa-fw fa-check"},
        ["approve-as"] = {disabled = not waits, displayName = "Approve as...", iconClass = "fa fa-fw fa-user-check", params = {{name = "user"}}},
        cancel = {disabled = ended, displayName = "Cancel", iconClass = "fa fa-fw fa-stop"},
      }
    definitions:
      - name: approve
        action.lua: &approve |
          -- The user that Argo CD's server patches as. The API server refuses any other name.
          local user = "system:serviceaccount:argocd:argocd-server"

          -- Argo CD runs an action even when it is disabled, and on the object as it is now.
          if obj.status.phase ~= "AwaitingApproval" then
            error("run " .. obj.metadata.name .. " has no plan that waits (phase " .. (obj.status.phase or "Queued") .. "); refresh, and look for a newer run", 0)
          end
          if obj.spec.approval == nil then
            obj.spec.approval = {plan = obj.status.plan.id, by = (actionParams or {}).user or user}
          end
          return obj
      - name: approve-as
        action.lua: *approve
      - name: cancel
        action.lua: |
          if obj.status.finishedAt ~= nil then
            error("run " .. obj.metadata.name .. " has ended (phase " .. obj.status.phase .. "), so there is nothing to cancel", 0)
          end
          obj.spec.cancel = true
          return obj
