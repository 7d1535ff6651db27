package setup

import (
	"maps"
	"regexp"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/problem"
)

// trial is an offline rendering that went on past unset placeholders, to find all of them.
type trial struct {
	// result is empty when the rendering failed.
	result render.Result
	unset  []unsetPlaceholder
	err    error
}

type unsetPlaceholder struct {
	name string
	// runOn is set for the SERVICE_ of $SERVICE_$MODULE_NAME.
	runOn bool
	err   error
}

var unsetName = regexp.MustCompile(`(reads )?the placeholder ([A-Z_][A-Z0-9_]*)`)

func tryRendering(files tree.Tree, workspace *v1alpha1.TerraformWorkspace, environment *v1alpha1.TerraformEnvironment) trial {
	const maxUnset = 100
	standIn := "unset-in-" + environment.Name
	request := render.Request{Tree: files, Workspace: workspace.DeepCopy(), Environment: environment, Offline: true}
	values := v1alpha1.Placeholders{}
	maps.Copy(values, workspace.Spec.Placeholders)
	request.Workspace.Spec.Placeholders = values
	var t trial
	for {
		t.result, t.err = render.Render(request)
		if t.err == nil {
			return t
		}
		if strings.Contains(t.err.Error(), standIn) {
			t.err = nil // The stand-in may have caused the error, so it is not reported.
			return t
		}
		match := unsetName.FindStringSubmatch(t.err.Error())
		if !problem.Is(t.err, problem.UnsetPlaceholder) || match == nil || len(t.unset) == maxUnset {
			return t
		}
		unset := unsetPlaceholder{name: match[2], runOn: match[1] != "", err: t.err}
		t.unset = append(t.unset, unset)
		values[unset.name] = standIn
		if unset.runOn {
			values[unset.name] = ""
		}
	}
}
