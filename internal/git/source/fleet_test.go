package source

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/module/fingerprint"
	"github.com/loam-operator/loam/internal/module/render"
	"github.com/loam-operator/loam/internal/module/tfconfig"
)

const fleetSize = 5000

// monorepo has ten files for each module, and all modules in one folder.
func monorepo() files {
	content := files{"shared/main.tf": "variable \"name\" {}\nresource \"terraform_data\" \"a\" {\n input = var.name\n}\n"}
	for i := range fleetSize {
		dir := fmt.Sprintf("stacks/s%d/", i)
		content[dir+"main.tf"] = fmt.Sprintf("module \"m\" {\n source = \"../../shared\"\n name = \"s%d-${var.size}\"\n}\n", i)
		content[dir+"variables.tf"] = fmt.Sprintf("variable \"size\" {\n type = number\n default = %d\n}\n", i)
		content[dir+"outputs.tf"] = fmt.Sprintf("output \"id\" {\n value = \"%d-${var.size}\"\n}\n", i)
		for n := range 7 {
			content[fmt.Sprint(dir, n, ".txt")] = fmt.Sprint(i, n)
		}
	}
	return content
}

func (m *reader) resolveModule(remote Remote, dir string) error {
	revision, err := m.Resolve(m.t.Context(), remote, Ref{}, time.Time{})
	if err != nil {
		return err
	}
	repository, err := m.Tree(m.t.Context(), remote, revision.Commit)
	if err != nil {
		return err
	}
	ws := &v1alpha1.TerraformWorkspace{}
	ws.Spec.Source = v1alpha1.Source{URL: remote.URL, Path: dir}
	result, err := render.Render(render.Request{Tree: repository, Workspace: ws, Environment: &v1alpha1.TerraformEnvironment{}})
	if err == nil {
		_, err = fingerprint.Files(tfconfig.NewParser(context.Background()), repository, result.Path, result.Module)
	}
	return err
}

func BenchmarkFleet(b *testing.B) {
	r := newServer(b).repo("infra")
	from := r.commit("main", files{"a": ""})
	to := r.commit("main", files{"a": "1"}, from)
	r.commit("main", monorepo(), to)
	b.Run("restart", func(b *testing.B) {
		for b.Loop() {
			m := newReader(b)
			var group errgroup.Group
			group.SetLimit(2 * runtime.GOMAXPROCS(0))
			for i := range fleetSize {
				group.Go(func() error { return m.resolveModule(r.Remote, fmt.Sprint("stacks/s", i)) })
			}
			m.Expect(group.Wait()).To(Succeed())
		}
	})
	m := newReader(b)
	warm := func(call func() error) func(*testing.B) {
		return func(b *testing.B) {
			m.Expect(call()).To(Succeed())
			for b.Loop() {
				if err := call(); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
	b.Run("resolve", warm(func() error { _, err := m.Resolve(b.Context(), r.Remote, Ref{}, time.Time{}); return err }))
	b.Run("changes", warm(func() error { _, err := m.Changes(b.Context(), r.Remote, from, to); return err }))
}
