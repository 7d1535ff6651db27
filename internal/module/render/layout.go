package render

import (
	"maps"
	"path"
	"strings"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/spelling"
)

// TemplatesFolder is where a module keeps the templates of its working folders.
const TemplatesFolder = "workspace-templates"

// locate finds the module, its working folder and the placeholders' values.
func (r *rendering) locate() error {
	source, err := CleanPath(r.Workspace.Spec.Source.Path)
	if err != nil {
		return err
	}
	module, found, err := r.find(source)
	switch {
	case err != nil:
		return err
	case !found:
		return problem.New(problem.InvalidPath, "source.path %s is not in this commit; check the path and the ref%s",
			source, r.nearPath(module.Path))
	case module.Entry.Kind != tree.Dir:
		return problem.New(problem.InvalidPath, "source.path %s is a file; give its folder, %s", source, path.Dir(source))
	case path.Base(source) == TemplatesFolder:
		return problem.New(problem.InvalidPath, "source.path %s is the templates' folder; give the module's, %s", source, path.Dir(source))
	}
	templates, found, err := r.find(path.Join(module.Path, TemplatesFolder))
	if err != nil {
		return err
	}
	r.templated = found && templates.Entry.Kind == tree.Dir
	r.result.Path, r.result.Module.Dir = module.Path, module.Path

	service, name := SplitSource(source, r.result.Module.Checkout)
	servicePath := source
	if r.templated {
		servicePath = path.Join(service, "workspaces", r.Environment.StageName(), name)
		working, _, err := r.find(servicePath)
		if err != nil {
			return err
		}
		if working.Path == module.Path || working.Path == templates.Path {
			return problem.New(problem.InvalidPath, "the working folder %s is a link to %s, whose files would be replaced; remove the link",
				servicePath, working.Path)
		}
		r.result.Module.Dir = working.Path
	}
	r.placeholders = r.placeholderValues(service, name, servicePath)
	return nil
}

// SplitSource gives SERVICE and MODULE_NAME. A module that is in no modules folder is its own service.
func SplitSource(source, repository string) (service, name string) {
	if source == "." {
		return "", repository
	}
	if index := strings.LastIndex("/"+source, "/modules/"); index >= 0 {
		return source[:max(index-1, 0)], path.Base(source)
	}
	return source, path.Base(source)
}

func (r *rendering) placeholderValues(service, name, servicePath string) map[string]string {
	values := map[string]string{
		"ENV": r.Environment.StageName(), "SERVICE": service, "MODULE_NAME": name, "SERVICE_PATH": servicePath,
		"REPO_NAME": r.result.Module.Checkout, "AWS_REGION": r.Workspace.RegionIn(r.Environment),
		"WORKSPACE_NAME": r.Workspace.Name, "WORKSPACE_NAMESPACE": r.Workspace.Namespace,
	}
	if aws := r.Environment.Spec.AWS; aws != nil {
		values["AWS_ACCOUNT_ID"] = aws.RoleARN.Account()
		values["BUCKET_REGION"] = string(aws.Region)
	}
	if bucket := r.Environment.StateBucket(); bucket != nil {
		values["BUCKET_REGION"] = string(bucket.Region)
	}
	// A built-in placeholder without a value is unset, so that using it is an error. Only the specs can set one to "".
	maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
	maps.Copy(values, r.Environment.Spec.Placeholders)
	maps.Copy(values, r.Workspace.Spec.Placeholders)
	return values
}

// nearPath suggests a name for the first part of a path that is missing.
func (r *rendering) nearPath(missing string) string {
	dir := "."
	for step := range strings.SplitSeq(missing, "/") {
		if _, found, _ := r.find(path.Join(dir, step)); found {
			dir = path.Join(dir, step)
			continue
		}
		entries, _ := r.files.List(dir) // An error only costs the suggestion.
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name)
		}
		if near := spelling.Suggest(step, names); near != "" {
			return ". Did you mean " + path.Join(dir, near) + "?"
		}
		break
	}
	return ""
}
