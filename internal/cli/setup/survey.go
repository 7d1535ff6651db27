package setup

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/module/tfconfig"
)

// site is a module in one stage: what becomes a workspace.
type site struct {
	module, workingFolder string
	// stage is empty for a root module.
	stage    string
	label    string
	openTofu bool
}

// note is what a person has to know about a path.
type note struct{ path, text string }

// survey is what a repository holds.
type survey struct {
	files fs.FS
	sites []site
	notes []note
	// called holds the folders that are child modules.
	called map[string]bool
}

// surveyFolder finds the sites in and below dir. name is the repository's.
func surveyFolder(files fs.FS, dir, name string) (*survey, error) {
	s := &survey{files: files, called: map[string]bool{}}
	var plain []string
	err := fs.WalkDir(files, dir, func(folder string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case folder != dir && strings.HasPrefix(entry.Name(), "."), entry.Name() == "node_modules", entry.Name() == render.TemplatesFolder:
			return fs.SkipDir
		case s.isFolder(path.Join(folder, render.TemplatesFolder)):
			return s.addWrapped(folder, name)
		}
		plain = append(plain, folder)
		return nil
	})
	if err != nil {
		return nil, err
	}
	working := map[string]bool{}
	for _, found := range s.sites {
		working[found.workingFolder] = true
	}
	for _, folder := range plain {
		if !working[folder] {
			s.addRoot(folder, name)
		}
	}
	s.sites = slices.DeleteFunc(s.sites, func(found site) bool {
		child := found.stage == "" && s.called[found.module]
		if child {
			s.note(found.module, "left out: it has a backend, but another module calls it. If it is also applied by itself, write its manifest")
		}
		return child
	})
	return s, nil
}

func (s *survey) note(path, text string) { s.notes = append(s.notes, note{path, text}) }

func (s *survey) isFolder(name string) bool {
	info, err := fs.Stat(s.files, name)
	return err == nil && info.IsDir()
}

func (s *survey) namesIn(folder string) ([]string, error) {
	entries, err := fs.ReadDir(s.files, folder)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

func needsOpenTofu(names []string) bool {
	return !slices.Equal(tfconfig.ConfigFiles(names, true), tfconfig.ConfigFiles(names, false))
}

func (s *survey) addWrapped(module, repository string) error {
	service, name := render.SplitSource(module, repository)
	label := service + "-" + name
	if module == "." || module == service {
		label = cmp.Or(service, repository)
	}
	templates, err := s.namesIn(path.Join(module, render.TemplatesFolder))
	if err != nil {
		return err
	}
	stages, err := s.namesIn(path.Join(service, "workspaces"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	before := len(s.sites)
	for _, stage := range stages {
		if working := path.Join(service, "workspaces", stage, name); s.isFolder(working) {
			s.sites = append(s.sites, site{
				module:        module,
				workingFolder: working,
				stage:         stage,
				label:         label + "-" + stage,
				openTofu:      needsOpenTofu(templates),
			})
		}
	}
	if len(s.sites) == before {
		s.note(module, "left out: there is no folder "+path.Join(service, "workspaces", "STAGE", name)+
			". Create one for each stage that it was applied in")
	}
	return nil
}

func (s *survey) addRoot(folder, repository string) {
	names, err := s.namesIn(folder)
	module := tfconfig.NewParser(context.Background()).NewModule()
	for _, name := range tfconfig.ConfigFiles(names, true) {
		content, unread := fs.ReadFile(s.files, path.Join(folder, name))
		err = cmp.Or(err, unread, module.Add(path.Join(folder, name), content))
	}
	for _, call := range module.Calls {
		if call.IsLocal() {
			s.called[path.Join(folder, call.Source)] = true
		}
	}
	switch {
	case err != nil:
		s.note(folder, "left out: "+err.Error())
	case slices.Contains(names, "terragrunt.hcl"):
		s.note(folder, "left out: Loam does not run Terragrunt. Write a manifest for the module that terragrunt.hcl names")
	case module.Backend != nil && module.Backend.Type != "local":
		label := folder
		if folder == "." {
			label = repository
		}
		s.sites = append(s.sites, site{module: folder, workingFolder: folder, label: label, openTofu: needsOpenTofu(names)})
	case module.Backend != nil, hasLocalState(s.files, folder):
		s.note(folder, "left out: its state is local. Declare a remote backend, run `terraform init -migrate-state` there, and discover again")
	}
}

func hasLocalState(files fs.FS, folder string) bool {
	return slices.ContainsFunc([]string{"terraform.tfstate", "terraform.tfstate.d"}, func(name string) bool {
		info, err := fs.Stat(files, path.Join(folder, name))
		return err == nil && (info.IsDir() || info.Size() > 0) // A migration leaves an empty file.
	})
}
