package setup

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/protocol"
)

// withAutoVarFiles turns what a run passes with -var-file into files that the engine loads by itself, in the same order.
func withAutoVarFiles(repository tree.Tree, module protocol.Module) (protocol.Module, error) {
	folder, err := overlay(repository, module)
	if err != nil {
		return module, err
	}
	entries, err := folder.List(module.Dir)
	if err != nil {
		return module, err
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	names = tfconfig.AutoVarFiles(names)
	module.Files = slices.Clone(module.Files)
	add := func(suffix string, content []byte) {
		name := render.LastName(names, suffix)
		names = append(names, name)
		module.Files = append(module.Files, protocol.File{Path: path.Join(module.Dir, name), Content: content})
	}
	for i, name := range module.VarFiles {
		target, err := tree.Resolve(folder, name)
		if err != nil {
			return module, err
		}
		content, err := folder.Read(target.Path)
		if err != nil {
			return module, err
		}
		suffix := fmt.Sprintf("_%02d.auto.tfvars", i+1)
		if path.Ext(name) == ".json" {
			suffix += ".json"
		}
		add(suffix, content)
	}
	if len(module.Variables) == 0 {
		return module, nil
	}
	content, err := json.MarshalIndent(module.Variables, "", "  ")
	add("_variables.auto.tfvars.json", append(content, '\n'))
	return module, err
}

// overlay is the repository with the module's files removed and written.
func overlay(repository tree.Tree, module protocol.Module) (tree.Tree, error) {
	files := tree.NewOverlay(repository)
	for _, name := range module.Remove {
		if err := files.Remove(name); err != nil {
			return nil, err
		}
	}
	for _, file := range module.Files {
		if err := files.Write(file.Path, file.Content, tree.File); err != nil {
			return nil, err
		}
	}
	return files, nil
}
