package render

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
)

// loadModules reads the working folder and each local module that it reaches, once. The root comes first.
func (r *rendering) loadModules() ([]*tfconfig.Module, error) {
	var modules []*tfconfig.Module
	for dirs := []string{r.dir()}; len(modules) < len(dirs); {
		dir := dirs[len(modules)]
		module, err := r.loadModule(dir)
		if err != nil {
			return nil, err
		}
		modules = append(modules, module)
		for _, name := range slices.Sorted(maps.Keys(module.Calls)) {
			if !module.Calls[name].IsLocal() {
				continue
			}
			child, err := r.findChild(dir, name, module.Calls[name])
			if err != nil {
				return nil, err
			}
			if !slices.Contains(dirs, child) {
				dirs = append(dirs, child)
			}
		}
	}
	return modules, nil
}

func (r *rendering) loadModule(dir string) (*tfconfig.Module, error) {
	names, err := r.names(dir)
	if err != nil {
		return nil, err
	}
	// Only the module's own files count as configuration: with just the environment's provider.tf, the plan would destroy everything.
	module := r.Parser.NewModule()
	hasOwn := false
	for _, name := range r.configFiles(names) {
		file := path.Join(dir, name)
		content, err := r.read(file)
		if err != nil {
			return nil, err
		}
		before := module.Blocks
		if err := module.Add(cmp.Or(r.templateOf[file], file), content); err != nil {
			return nil, r.explain(file, err)
		}
		hasOwn = hasOwn || module.Blocks > before && !r.injected[file]
	}
	mustHaveOwn := dir == r.dir() || dir == r.result.Path
	if !hasOwn && (mustHaveOwn || len(r.configFiles(names)) == 0) {
		return nil, r.noConfiguration(dir, names)
	}
	return module, nil
}

func (r *rendering) findChild(dir, name string, call tfconfig.Call) (string, error) {
	at := tfconfig.Place(call.At)
	child, found, err := r.find(path.Join(dir, call.Source))
	if problem.Is(err, problem.InvalidPath) {
		return "", problem.New(problem.InvalidPath, "%s: the source of module %q: %v", at, name, err)
	}
	if err == nil && (!found || child.Entry.Kind != tree.Dir) {
		return "", problem.New(problem.InvalidPath, "%s: the source of module %q is %s, which is no folder in this commit; correct it%s",
			at, name, child.Path, r.nearPath(child.Path))
	}
	return child.Path, err
}

func (r *rendering) noConfiguration(dir string, names []string) error {
	advice := "check source.path and the ref"
	switch {
	case r.templated && dir == r.dir():
		dir = path.Join(r.result.Path, TemplatesFolder)
		advice = "add the template that calls the module"
	case slices.Contains(names, "terragrunt.hcl"):
		advice = "Loam does not run Terragrunt: point source.path at the module that terragrunt.hcl names, and give its inputs as variables"
	case len(tfconfig.ConfigFiles(names, true)) > len(r.configFiles(names)):
		advice = "Terraform does not read .tofu files: set engine.name to opentofu"
	}
	return problem.New(problem.NoConfiguration, "the folder %s holds no configuration; %s", dir, advice)
}

// explain rewrites a parser's error: it quotes nothing from a Secret, and says so if the file is not from the repository.
func (r *rendering) explain(file string, err error) error {
	found := problem.From(err)
	switch {
	case r.fromSecret[file]:
		return problem.New(found.Reason, "%s, which spec.files takes from a Secret, is not valid or passes a limit; correct the Secret", file)
	case r.injected[file] && strings.HasPrefix(found.Message, file):
		return problem.New(found.Reason, "%s (this file comes from the environment's templates or from spec.files)",
			strings.TrimSuffix(found.Message, "."))
	}
	return err
}
