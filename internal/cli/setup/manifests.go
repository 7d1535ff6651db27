package setup

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	yamlutil "k8s.io/apimachinery/pkg/util/yaml"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/text/bom"
)

const maxManifestBytes = 16 << 20

// The kinds that people write.
const (
	workspaceKind   = "TerraformWorkspace"
	environmentKind = "TerraformEnvironment"
	runKind         = "TerraformRun"
)

// manifests are Loam's objects from some files. Objects of other API groups are passed over.
type manifests struct {
	workspaces   []*v1alpha1.TerraformWorkspace
	environments []*v1alpha1.TerraformEnvironment
	documents    []document
	unreadable   []finding
}

// document is one object as its file has it.
type document struct {
	// place is FILE:LINE.
	place  string
	json   []byte
	kind   string
	object metav1.Object
	// flaws are unknown fields and values of the wrong type.
	flaws []error
}

// finding is something wrong in a file.
type finding struct {
	Place   string `json:"place"`
	Object  string `json:"object,omitempty"`
	Message string `json:"message"`
}

func (f finding) Error() string {
	if f.Object == "" {
		return f.Place + ": " + f.Message
	}
	return f.Place + ": " + f.Object + ": " + f.Message
}

func (d document) findings(errs ...error) []finding {
	var found []finding
	for _, err := range errs {
		if err != nil {
			found = append(found, finding{d.place, strings.TrimSpace(d.kind + " " + d.object.GetName()), err.Error()})
		}
	}
	return found
}

// readManifests goes on past a broken document.
func readManifests(files []string, stdin io.Reader) (*manifests, error) {
	m := &manifests{}
	for _, name := range files {
		content, err := readFile(name, stdin)
		if err != nil {
			return nil, err
		}
		if name == "-" {
			name = "stdin"
		}
		m.addFile(name, content)
	}
	return m, nil
}

// readValidManifests refuses files with a broken document.
func readValidManifests(files []string, stdin io.Reader) (*manifests, error) {
	m, err := readManifests(files, stdin)
	if err != nil {
		return nil, err
	}
	found := m.unreadable
	for _, d := range m.documents {
		found = append(found, d.findings(d.flaws...)...)
	}
	return m, joined(found)
}

func joined(found []finding) error {
	var errs []error
	for _, f := range found {
		errs = append(errs, f)
	}
	return errors.Join(errs...)
}

func readFile(name string, stdin io.Reader) ([]byte, error) {
	source := stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	content, err := io.ReadAll(io.LimitReader(source, maxManifestBytes+1))
	if len(content) > maxManifestBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB; split it, or pass only the objects that are needed", name, maxManifestBytes>>20)
	}
	return bom.Decode(content), err
}

func (m *manifests) addFile(name string, content []byte) {
	documents := yamlutil.NewYAMLReader(bufio.NewReader(bytes.NewReader(content)))
	for line := 1; ; {
		text, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		place := fmt.Sprintf("%s:%d", name, line)
		if err != nil {
			m.unreadable = append(m.unreadable, finding{Place: place, Message: err.Error()})
			return
		}
		if converted, err := yaml.YAMLToJSONStrict(text); err == nil {
			m.add(place, converted)
		} else {
			// After as many blank lines, the parser counts lines as the file does.
			_, inFile := yaml.YAMLToJSONStrict(append(bytes.Repeat([]byte("\n"), line-1), text...))
			m.unreadable = append(m.unreadable, finding{Place: place, Message: cmp.Or(inFile, err).Error()})
		}
		line += bytes.Count(text, []byte("\n")) + 1
	}
}

func (m *manifests) add(place string, content []byte) {
	refuse := func(format string, args ...any) {
		m.unreadable = append(m.unreadable, finding{Place: place, Message: fmt.Sprintf(format, args...)})
	}
	var header struct {
		metav1.TypeMeta `json:",inline"`
		Items           []json.RawMessage `json:"items"`
	}
	if json.Unmarshal(content, &header) != nil {
		refuse("this is not a Kubernetes object")
		return
	}
	for _, item := range header.Items {
		m.add(place, item)
	}
	d := document{place: place, json: content, kind: header.Kind}
	want := v1alpha1.GroupVersion
	switch {
	case header.GroupVersionKind().Group != want.Group, strings.HasSuffix(header.Kind, "List"):
		return
	case header.APIVersion != want.String():
		refuse("apiVersion is %s, and this program reads %s", header.APIVersion, want)
		return
	case d.kind == workspaceKind:
		workspace := &v1alpha1.TerraformWorkspace{}
		d.object = workspace
		m.workspaces = append(m.workspaces, workspace)
	case d.kind == environmentKind:
		environment := &v1alpha1.TerraformEnvironment{}
		d.object = environment
		m.environments = append(m.environments, environment)
	case d.kind == runKind:
		d.object = &v1alpha1.TerraformRun{}
	default:
		refuse("the kind %q is no %s, %s or %s; correct it", d.kind, workspaceKind, environmentKind, runKind)
		return
	}
	// As strict as the API server: names are case-sensitive, and an unknown field is an error.
	var err error
	d.flaws, err = kjson.UnmarshalStrict(content, d.object)
	if err != nil {
		d.flaws = append(d.flaws, err)
	}
	m.documents = append(m.documents, d)
}

// workspace picks the one workspace that fits. An empty name or namespace fits any.
func (m *manifests) workspace(namespace, name string) (*v1alpha1.TerraformWorkspace, error) {
	var all []string
	var fitting []*v1alpha1.TerraformWorkspace
	for _, workspace := range m.workspaces {
		if workspace.Name == "" {
			return nil, errors.New("a TerraformWorkspace has no metadata.name")
		}
		all = append(all, strings.TrimPrefix(workspace.Namespace+"/"+workspace.Name, "/"))
		inNamespace := namespace == "" || workspace.Namespace == "" || workspace.Namespace == namespace
		if inNamespace && (name == "" || name == workspace.Name) {
			fitting = append(fitting, workspace)
		}
	}
	switch {
	case len(all) == 0:
		return nil, fmt.Errorf("the files hold no TerraformWorkspace of %s; pass its manifest with -f", v1alpha1.GroupVersion)
	case len(fitting) != 1:
		return nil, fmt.Errorf("%d workspaces fit; choose one of %s with NAME and --namespace", len(fitting), strings.Join(all, ", "))
	}
	return fitting[0], nil
}

func (m *manifests) environment(name string) (*v1alpha1.TerraformEnvironment, error) {
	fitting := slices.DeleteFunc(slices.Clone(m.environments), func(e *v1alpha1.TerraformEnvironment) bool { return e.Name != name })
	switch len(fitting) {
	case 0:
		return nil, fmt.Errorf("the files hold no TerraformEnvironment %q; pass it with -f (`kubectl get tfenv %s -o yaml` prints it)",
			name, name)
	case 1:
		return fitting[0], nil
	}
	return nil, fmt.Errorf("the files hold the TerraformEnvironment %q more than once; pass one", name)
}
