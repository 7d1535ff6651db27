package render

import (
	"crypto/sha256"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/placeholder"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/bom"
)

// removeLeftovers drops what an earlier `loam render` or `init` left, if somebody has committed it.
func (r *rendering) removeLeftovers() error {
	working, found, err := r.find(r.dir())
	if err != nil || !found {
		return err
	}
	if working.Entry.Kind != tree.Dir {
		return problem.New(problem.InvalidPath, "the working folder %s is a file; rename or remove it", r.dir())
	}
	names, err := r.names(r.dir())
	if err != nil {
		return err
	}
	leftovers := slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, GeneratedMark) })
	if !r.Offline {
		// With these two files, the engine would use another backend or CLI workspace than the configuration names.
		leftovers = append(leftovers, ".terraform/terraform.tfstate", ".terraform/environment")
	}
	for _, name := range leftovers {
		folder, found, err := r.find(path.Join(r.dir(), path.Dir(name)))
		if err != nil {
			return err
		}
		if !found || folder.Entry.Kind != tree.Dir {
			continue
		}
		present, err := r.names(folder.Path)
		if err == nil && slices.Contains(present, path.Base(name)) {
			err = r.remove(path.Join(folder.Path, path.Base(name)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *rendering) renderTemplates() error {
	if !r.templated {
		return nil
	}
	rendered := map[string]protocol.File{}
	if err := r.renderFolder(".", rendered); err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(rendered))
	if len(r.configFiles(names)) == 0 {
		return problem.New(problem.NoConfiguration, "%s holds no .tf file; add the template that calls the module",
			path.Join(r.result.Path, TemplatesFolder))
	}
	if err := r.removeCommitted(rendered); err != nil {
		return err
	}
	for _, name := range names {
		written, err := r.write(name, rendered[name].Content, rendered[name].Executable)
		if err != nil {
			return err
		}
		r.templateOf[written] = path.Join(r.result.Path, TemplatesFolder, name)
	}
	return nil
}

// renderFolder renders dir, which is relative to the templates' folder, and all below it.
func (r *rendering) renderFolder(dir string, rendered map[string]protocol.File) error {
	root := path.Join(r.result.Path, TemplatesFolder)
	folder, _, err := r.find(path.Join(root, dir))
	if err != nil {
		return err
	}
	entries, err := r.files.List(folder.Path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if isIgnored(entry.Name) {
			continue
		}
		// Folders count too: links can make any number of them.
		r.templatesSeen++
		if r.templatesSeen > MaxTemplates {
			return problem.New(problem.TooLarge, "%s holds more than %d files and folders; move those that are no templates", root, MaxTemplates)
		}
		name := path.Join(dir, entry.Name)
		target, _, err := r.find(path.Join(root, name))
		switch {
		case err != nil:
		case target.Entry.Kind == tree.Dir:
			err = r.renderFolder(name, rendered)
		default:
			file := protocol.File{Executable: target.Entry.Kind == tree.Executable}
			file.Content, err = r.read(path.Join(root, name))
			if err == nil {
				file.Content, err = r.expand(path.Join(root, name), file.Content)
			}
			rendered[name] = file
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isIgnored picks what lies among templates without being one: notes, and the files of editors and desktops.
func isIgnored(name string) bool {
	hidden := strings.HasPrefix(name, ".") && name != lockFile
	return hidden || strings.HasSuffix(name, "~") || strings.EqualFold(path.Ext(name), ".md")
}

func (r *rendering) expand(name string, template []byte) ([]byte, error) {
	if !utf8.Valid(template) {
		return template, nil
	}
	content, err := placeholder.Expand(name, bom.Decode(template), r.placeholders)
	if err != nil {
		return nil, err
	}
	return content, r.count(name, len(content))
}

// removeCommitted removes the working folder's committed *.tf files that no template replaces, and records the digests of all.
func (r *rendering) removeCommitted(rendered map[string]protocol.File) error {
	names, err := r.names(r.dir())
	if err != nil {
		return err
	}
	for _, name := range names {
		if path.Ext(name) != ".tf" || strings.HasPrefix(name, ".") {
			continue
		}
		committed := path.Join(r.dir(), name)
		content, err := r.files.Read(committed)
		if err != nil {
			return err
		}
		r.committed[committed] = sha256.Sum256(content)
		if _, again := rendered[name]; !again {
			if err := r.remove(committed); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *rendering) replaced() []string {
	var names []string
	for name, digest := range r.committed {
		if file, ok := r.written[name]; !ok || sha256.Sum256(file.Content) != digest {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (r *rendering) configFiles(names []string) []string {
	return tfconfig.ConfigFiles(names, r.engine.Name == v1alpha1.OpenTofu)
}

func (r *rendering) renderEnvironmentTemplates() error {
	present, err := r.names(r.dir())
	if err != nil {
		return err
	}
	templates := r.Environment.Spec.Templates
	for _, name := range slices.Sorted(maps.Keys(templates)) {
		if slices.Contains(present, name) {
			continue
		}
		if !fs.ValidPath(name) || path.Base(name) != name {
			return problem.New(problem.InvalidPath, "the environment's template %q needs a plain file name, such as provider.tf", name)
		}
		origin := "environment " + r.Environment.Name + ", template " + name
		content, err := r.expand(origin, []byte(templates[name]))
		if err != nil {
			return err
		}
		written, err := r.write(name, content, false)
		if err != nil {
			return err
		}
		r.injected[written] = true
	}
	return nil
}
