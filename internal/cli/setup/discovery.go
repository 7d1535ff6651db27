package setup

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/module/tfconfig"
)

// discovery turns the sites of a checkout into workspaces, and tries each out.
type discovery struct {
	*survey
	checkout          *checkout
	folder, namespace string
	url               giturl.URL
	ref               v1alpha1.GitRef
	stages            stageMap
	given             *manifests
	// claimed gives each state's working folder.
	claimed map[string]string
}

func (d *discovery) run() ([]*v1alpha1.TerraformWorkspace, []note, error) {
	var err error
	d.survey, err = surveyFolder(d.checkout.root.FS(), d.folder, d.url.RepoName())
	if err != nil {
		return nil, nil, err
	}
	d.claimed = map[string]string{}
	var workspaces []*v1alpha1.TerraformWorkspace
	for i, name := range workspaceNames(d.sites) {
		site := d.sites[i]
		environment, err := d.environmentFor(site)
		if err != nil {
			d.note(site.workingFolder, "left out: "+err.Error())
			continue
		}
		workspace := d.workspace(site, name, environment.Name)
		d.tryOut(site, workspace, environment)
		d.noteLooseFiles(site)
		workspaces = append(workspaces, workspace)
	}
	return workspaces, d.notes, nil
}

func (d *discovery) environmentFor(s site) (*v1alpha1.TerraformEnvironment, error) {
	name := d.stages.environmentOf(s)
	if name == "" {
		return nil, errors.New("it has no environment. Pass --environment NAME, or --environment STAGE=NAME for a folder STAGE in its path")
	}
	if len(d.given.environments) == 0 {
		if s.stage != "" && s.stage != name {
			d.note(s.workingFolder, fmt.Sprintf("environment %s must have `stage: %s`, or it would use another stage's folder and state",
				name, s.stage))
		}
		return typicalEnvironment(name, s.stage), nil
	}
	environment, err := d.given.environment(name)
	if err != nil {
		return nil, fmt.Errorf("%w, or map the stage with --environment STAGE=NAME", err)
	}
	if s.stage != "" && environment.StageName() != s.stage {
		return nil, fmt.Errorf("environment %s has the stage %s, and would use that stage's folder and state. "+
			"Give it `stage: %s`, or map another", name, environment.StageName(), s.stage)
	}
	return environment, nil
}

// typicalEnvironment stands in for one that was not given. It sets the built-in placeholders.
func typicalEnvironment(name, stage string) *v1alpha1.TerraformEnvironment {
	return &v1alpha1.TerraformEnvironment{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.EnvironmentSpec{
		Stage: stage,
		AWS: &v1alpha1.AWS{
			Region: "REGION",
			Roles:  v1alpha1.Roles{RoleARN: v1alpha1.RoleARN("arn:aws:iam::account-of-" + name + ":role/apply")},
		},
		Backend: &v1alpha1.Backend{S3: v1alpha1.S3Backend{Bucket: "bucket-of-" + name}},
	}}
}

func (d *discovery) workspace(s site, name, environment string) *v1alpha1.TerraformWorkspace {
	workspace := &v1alpha1.TerraformWorkspace{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: workspaceKind},
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: d.namespace},
		Spec: v1alpha1.WorkspaceSpec{
			Environment: environment,
			Source:      v1alpha1.Source{URL: d.url.String(), Path: s.module, Ref: d.ref},
			State:       v1alpha1.StateSpec{Adopt: true},
		},
	}
	if s.openTofu {
		workspace.Spec.Engine.Name = v1alpha1.OpenTofu
	}
	return workspace
}

// tryOut renders the workspace. It sets the placeholders that envsubst left empty, and adds a note for every other problem.
func (d *discovery) tryOut(s site, workspace *v1alpha1.TerraformWorkspace, environment *v1alpha1.TerraformEnvironment) {
	placed := workspace.DeepCopy()
	placed.Namespace = cmp.Or(placed.Namespace, "default")
	t := tryRendering(d.checkout.unrendered, placed, environment)
	empty := v1alpha1.Placeholders{}
	for _, unset := range t.unset {
		if unset.runOn {
			empty[unset.name] = ""
			d.note(s.module, fmt.Sprintf(`envsubst read $%s as one name and left it empty, so the manifest sets it to "", `+
				`which keeps the addresses in the state`, unset.name))
		} else {
			d.note(s.workingFolder, fmt.Sprintf("the templates need $%s. Give the wrapper script's value in the placeholders of environment %s, "+
				"or of the workspace", unset.name, environment.Name))
		}
	}
	workspace.Spec.Placeholders = empty
	if t.err != nil {
		d.note(s.workingFolder, t.err.Error())
	}
	location := t.result.Backend.Location
	switch {
	case location == "":
	case strings.HasSuffix(strings.TrimSuffix(location, ".tfstate"), "/"+keyOf(placed).String()):
		d.note(s.workingFolder, "the code does not say where the state is. Put what -backend-config gave into state.key or state.config")
	case d.claimed[location] != "":
		d.note(s.workingFolder,
			"its state is also that of "+d.claimed[location]+", and only one workspace can have it. Remove one, or correct the key")
	default:
		d.claimed[location] = s.workingFolder
	}
}

// noteLooseFiles finds what a person's terraform used, and a run would not.
func (d *discovery) noteLooseFiles(s site) {
	if hasLocalState(d.files, s.workingFolder) {
		d.note(s.workingFolder,
			"it holds local state. If that is the real one, move it with `terraform init -migrate-state`; then remove the file")
	}
	selected, err := d.checkout.files.Read(path.Join(s.workingFolder, ".terraform/environment"))
	if err == nil && strings.TrimSpace(string(selected)) != "default" {
		d.note(s.workingFolder, "it uses CLI workspaces. Write one manifest for each, with state.workspace")
	}
	names, _ := d.namesIn(s.workingFolder) // The rendering has reported a folder that cannot be read.
	automatic := tfconfig.AutoVarFiles(names)
	for _, name := range names {
		file := path.Join(s.workingFolder, name)
		switch {
		case strings.Contains(name, render.GeneratedMark), !strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars"):
		case s.stage != "" && d.isTemplate(s, name):
		case !slices.Contains(automatic, name):
			d.note(file, "the engine does not load this by itself. If it was passed with -var-file, list it in varFiles")
		case d.checkout.tracked != nil && !d.checkout.tracked[file]:
			d.note(file, "this is not in git, so runs will not see it. Commit it, or give its values in variables or variablesFrom")
		}
	}
}

func (d *discovery) isTemplate(s site, name string) bool {
	_, err := d.checkout.files.Read(path.Join(s.module, render.TemplatesFolder, name))
	return err == nil
}
