package setup

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/text/spelling"
)

// checkReferences judges what a workspace says of others, and of outputs. Every module must have been checked before.
func (v *review) checkReferences(workspace *v1alpha1.TerraformWorkspace) (errs []error) {
	check := func(field string, err error) {
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", field, err))
		}
	}
	spec := workspace.Spec
	for i, reference := range spec.DependsOn {
		_, err := v.resolve(workspace, reference)
		check(fmt.Sprintf("spec.dependsOn[%d]", i), err)
	}
	for i, from := range spec.VariablesFrom {
		if from.WorkspaceOutput != nil {
			check(fmt.Sprintf("spec.variablesFrom[%d].workspaceOutput", i), v.checkOutputReference(workspace, from.WorkspaceOutput))
		}
	}
	if from := spec.Source.Ref.PromoteFrom; from != nil {
		check("spec.source.ref.promoteFrom", v.checkPromotion(workspace, from))
	}
	if from := spec.State.MovedFrom; from != nil {
		check("spec.state.movedFrom", v.checkRename(workspace, from))
	}
	for i, name := range spec.Outputs.Sensitive {
		check(fmt.Sprintf("spec.outputs.sensitive[%d]", i), v.checkSensitive(workspace, name))
	}
	return errs
}

// resolve is the workspace that from refers to. It is nil with an error, and for a reference that the schema refuses.
func (v *review) resolve(from *v1alpha1.TerraformWorkspace, reference v1alpha1.WorkspaceReference) (*v1alpha1.TerraformWorkspace, error) {
	if reference.Name == "" {
		return nil, nil
	}
	key := reference.From(from.Namespace)
	found := v.byKey[key]
	switch {
	case found == nil:
		return nil, v.absent(key)
	// A manifest without a namespace can be applied to any, so sharing cannot be checked for it.
	case from.Namespace != "" && !found.SharesWith(from.Namespace):
		return nil, fmt.Errorf("workspace %s is not shared with namespace %s; list that in its spec.outputs.shareWith",
			nameOf(key), from.Namespace)
	}
	return found, nil
}

// absent reports a reference to a workspace that the files lack: an error if a similar name suggests a typo, else a warning.
func (v *review) absent(key types.NamespacedName) error {
	var names, namespaces []string
	for _, workspace := range v.workspaces {
		switch other := keyOf(workspace); {
		case leadsTo(other, key, v.referredTo): // A dependent of the absent workspace cannot be the one that was meant.
		case other.Namespace == key.Namespace:
			names = append(names, other.Name)
		case other.Name == key.Name:
			namespaces = append(namespaces, other.Namespace)
		}
	}
	missing := "the files hold no workspace " + nameOf(key)
	if name := spelling.Suggest(key.Name, names); name != "" {
		return fmt.Errorf("%s; did you mean %s? If not, pass its manifest too", missing, name)
	}
	if namespace := spelling.Suggest(key.Namespace, namespaces); namespace != "" {
		return fmt.Errorf("%s; did you mean the namespace %s? If not, pass its manifest too", missing, namespace)
	}
	if len(namespaces) > 0 && namespaces[0] != "" {
		missing += fmt.Sprintf(" (namespace %s has one of that name)", namespaces[0])
	}
	return warningError{fmt.Errorf("%s, so the reference was not checked; pass its manifest too", missing)}
}

func (v *review) checkOutputReference(workspace *v1alpha1.TerraformWorkspace, reference *v1alpha1.OutputReference) error {
	upstream, err := v.resolve(workspace, reference.WorkspaceReference)
	declared, known := v.outputs[upstream]
	if !known || reference.Output == "" || declared[reference.Output] {
		return err
	}
	missing := noOutput(upstream, reference.Output, declared)
	switch {
	case !reference.Optional:
		return missing
	case spelling.Suggest(reference.Output, slices.Collect(maps.Keys(declared))) != "":
		return warningError{missing}
	}
	return nil
}

// checkSensitive catches a misspelt name in spec.outputs.sensitive, which would leave the real output visible in status.
func (v *review) checkSensitive(workspace *v1alpha1.TerraformWorkspace, name string) error {
	declared, known := v.outputs[workspace]
	if !known || declared[name] {
		return nil
	}
	unlisted := maps.Clone(declared)
	maps.DeleteFunc(unlisted, func(output string, _ bool) bool { return slices.Contains(workspace.Spec.Outputs.Sensitive, output) })
	if spelling.Suggest(name, slices.Collect(maps.Keys(unlisted))) != "" {
		return noOutput(workspace, name, unlisted)
	}
	return warningError{noOutput(workspace, name, declared)}
}

func noOutput(workspace *v1alpha1.TerraformWorkspace, name string, declared map[string]bool) error {
	const maxListed = 10
	all := slices.Sorted(maps.Keys(declared))
	advice := "declare it, or correct the name"
	if near := spelling.Suggest(name, all); near != "" {
		advice = "did you mean " + near + "?"
	} else if len(all) > 0 && len(all) <= maxListed {
		advice = "it has " + strings.Join(all, ", ")
	}
	return fmt.Errorf("the module of workspace %s has no output %q; %s", nameOf(keyOf(workspace)), name, advice)
}

func (v *review) checkPromotion(workspace *v1alpha1.TerraformWorkspace, from *v1alpha1.Promotion) error {
	origin, err := v.resolve(workspace, from.WorkspaceReference)
	switch {
	case origin == nil:
		return err
	case leadsTo(keyOf(workspace), keyOf(workspace), v.promotedFrom):
		return fmt.Errorf("it is promoted from itself, through %s, so it never gets a commit; let one of them follow a branch or a tag",
			origin.Name)
	case giturl.Identity(origin.Spec.Source.URL) != giturl.Identity(workspace.Spec.Source.URL):
		return fmt.Errorf("workspace %s has another repository, whose commits this one lacks; name a workspace of the same",
			nameOf(keyOf(origin)))
	}
	return nil
}

// checkRename expects the old workspace to be gone from the files, and judges only one that is still there.
func (v *review) checkRename(workspace *v1alpha1.TerraformWorkspace, from *v1alpha1.WorkspaceReference) error {
	old := v.byKey[from.From(workspace.Namespace)]
	if old != nil && old.Spec.Environment != workspace.Spec.Environment {
		return fmt.Errorf("workspace %s is in the environment %s, and a rename cannot leave that; correct the name or the environment",
			nameOf(keyOf(old)), old.Spec.Environment)
	}
	return nil
}

func (v *review) checkCycle(start types.NamespacedName) error {
	if through, found := lastBefore(start, start, v.upstreams); found {
		return fmt.Errorf("it depends on itself, through %s; remove one of the dependencies", through.Name)
	}
	return nil
}

// edges gives the workspaces that one refers to in some way.
type edges func(types.NamespacedName) []types.NamespacedName

func (v *review) upstreams(key types.NamespacedName) []types.NamespacedName {
	if workspace := v.byKey[key]; workspace != nil {
		return workspace.Upstreams()
	}
	return nil
}

func (v *review) promotedFrom(key types.NamespacedName) []types.NamespacedName {
	if workspace := v.byKey[key]; workspace != nil && workspace.Spec.Source.Ref.PromoteFrom != nil {
		return []types.NamespacedName{workspace.Spec.Source.Ref.PromoteFrom.From(key.Namespace)}
	}
	return nil
}

func (v *review) referredTo(key types.NamespacedName) []types.NamespacedName {
	return append(v.upstreams(key), v.promotedFrom(key)...)
}

// lastBefore is the workspace that refers to goal on a way from start.
func lastBefore(start, goal types.NamespacedName, next edges) (_ types.NamespacedName, found bool) {
	seen := map[types.NamespacedName]bool{}
	for queue := []types.NamespacedName{start}; len(queue) > 0; queue = queue[1:] {
		for _, key := range next(queue[0]) {
			if key == goal {
				return queue[0], true
			}
			if !seen[key] {
				seen[key] = true
				queue = append(queue, key)
			}
		}
	}
	return types.NamespacedName{}, false
}

func leadsTo(start, goal types.NamespacedName, next edges) bool {
	_, found := lastBefore(start, goal, next)
	return found
}

func nameOf(key types.NamespacedName) string { return strings.TrimPrefix(key.String(), "/") }
