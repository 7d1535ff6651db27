package render

import (
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// Limits of one rendering. Those of one file are in tfconfig and placeholder.
const (
	MaxFiles          = 2000
	MaxBytes          = 16 << 20
	MaxTemplates      = 200
	MaxVariablesBytes = 2 << 20
)

// GeneratedMark is in the name of each file that Loam makes up. Such a file in the working folder is a leftover, and is removed.
const GeneratedMark = "zz_loam"

// rendering is the work in progress on one Request.
type rendering struct {
	Request
	// files is the repository as the engine will see it.
	files        *tree.Overlay
	engine       v1alpha1.Engine
	placeholders map[string]string
	result       Result
	written      map[string]protocol.File
	// fromSecret holds the paths of the files that come from a Secret. No message quotes them.
	fromSecret map[string]bool
	// injected holds the paths of the files that come from the environment or from spec.files.
	injected map[string]bool
	// templateOf gives the template of each rendered file. Messages name it, since that is what a person can edit.
	templateOf map[string]string
	// committed holds the digests of the working folder's *.tf as the repository has them.
	committed map[string][sha256.Size]byte
	secrets   map[string]bool
	// templated is set for a module with a workspace-templates folder.
	templated                           bool
	filesRead, bytesRead, templatesSeen int
}

// Render gives equal results for equal requests. Its errors are problems, or else the Tree's own.
func Render(request Request) (Result, error) {
	if request.Parser == nil {
		request.Parser = tfconfig.NewParser(context.Background())
	}
	r := &rendering{
		Request: request, files: tree.NewOverlay(request.Tree), engine: request.Workspace.EngineIn(request.Environment),
		written: map[string]protocol.File{}, fromSecret: map[string]bool{}, injected: map[string]bool{},
		templateOf: map[string]string{}, committed: map[string][sha256.Size]byte{}, secrets: map[string]bool{},
	}
	if err := r.run(); err != nil {
		return Result{}, err
	}
	for _, name := range slices.Sorted(maps.Keys(r.written)) {
		r.result.Module.Files = append(r.result.Module.Files, r.written[name])
	}
	slices.Sort(r.result.Module.Remove)
	r.result.Replaced = r.replaced()
	return r.result, nil
}

func (r *rendering) run() error {
	url, err := giturl.Parse(r.Workspace.Spec.Source.URL)
	if err != nil {
		return err
	}
	r.result.Module.Checkout = url.RepoName()
	for _, step := range []func() error{r.locate, r.removeLeftovers, r.renderTemplates, r.renderEnvironmentTemplates, r.addFiles} {
		if err := step(); err != nil {
			return err
		}
	}
	modules, err := r.loadModules()
	if err != nil {
		return err
	}
	r.result.Outputs = modules[0].Outputs
	if err := r.addBackend(modules[0].Backend); err != nil {
		return err
	}
	if err := r.addProvider(modules); err != nil {
		return err
	}
	return r.addVariables(modules[0].Variables)
}

// CleanPath gives source.path as a Tree takes it. A slash at either end, or space around it, does not count.
func CleanPath(sourcePath string) (string, error) {
	trimmed := strings.TrimSpace(sourcePath)
	if strings.Contains(trimmed, `\`) {
		return "", problem.New(problem.InvalidPath, `source.path %q holds a backslash; separate folders with /`, sourcePath)
	}
	clean := path.Clean("./" + trimmed)
	if !fs.ValidPath(clean) || slices.Contains(strings.Split(trimmed, "/"), "..") {
		return "", problem.New(problem.InvalidPath, "source.path %q must stay inside the repository; write it from the root, without ..",
			sourcePath)
	}
	return clean, nil
}

func (r *rendering) dir() string { return r.result.Module.Dir }

// names lists what is not a folder in dir, which may be missing.
func (r *rendering) names(dir string) ([]string, error) {
	entries, err := r.files.List(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if entry.Kind != tree.Dir {
			names = append(names, entry.Name)
		}
	}
	return names, nil
}

// find resolves name, and reports whether it exists.
func (r *rendering) find(name string) (tree.Target, bool, error) {
	target, err := tree.Resolve(r.files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return target, false, nil
	}
	return target, err == nil, err
}

// read gives a file's content, through links.
func (r *rendering) read(name string) ([]byte, error) {
	target, found, err := r.find(name)
	if err != nil {
		return nil, err
	}
	if !found || target.Entry.Kind == tree.Dir {
		return nil, problem.New(problem.InvalidPath, "%s leads to %s, which is not a file in this commit; mend or remove it", name, target.Path)
	}
	content, err := r.files.Read(target.Path)
	if err != nil {
		return nil, err
	}
	r.filesRead++
	r.fromSecret[name] = r.fromSecret[target.Path]
	return content, r.count(name, len(content))
}

func (r *rendering) count(name string, size int) error {
	r.bytesRead += size
	if r.filesRead > MaxFiles || r.bytesRead > MaxBytes {
		return problem.New(problem.TooLarge, "at %s, the module with its templates, "+
			"local modules and variable files passes %d files or %d MiB; split the workspace",
			name, MaxFiles, MaxBytes>>20)
	}
	return r.Parser.Use(size)
}

// write puts a file into the working folder.
func (r *rendering) write(name string, content []byte, executable bool) (written string, err error) {
	folder, _, err := r.find(path.Join(r.dir(), path.Dir(name)))
	if err != nil {
		return "", err
	}
	file := protocol.File{Path: path.Join(folder.Path, path.Base(name)), Content: content, Executable: executable}
	err = r.files.Write(file.Path, content, tree.File)
	if clash, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrExist) {
		return "", problem.New(problem.InvalidPath, "cannot write %s, because %s would be both a file and a folder; rename one",
			file.Path, clash.Path)
	}
	r.written[file.Path] = file
	return file.Path, err
}

func (r *rendering) remove(name string) error {
	r.result.Module.Remove = append(r.result.Module.Remove, name)
	return r.files.Remove(name)
}

// LastName gives a generated file's name that ends in suffix and sorts after all of names, so that the engine lets it win.
func LastName(names []string, suffix string) string {
	name := GeneratedMark + suffix
	if len(names) > 0 && slices.Max(names) >= name {
		return slices.Max(names) + "." + name
	}
	return name
}
