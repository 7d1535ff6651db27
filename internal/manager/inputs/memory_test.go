package inputs

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/source"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/names"
	"github.com/loam-operator/loam/test/testbed/gitserver"
	"github.com/loam-operator/loam/test/testbed/journal"
)

// serveModules commits each module as FOLDER/main.tf, and returns the repository's URL.
func serveModules(t *testing.T, modules map[string]string) string {
	g, dir := NewWithT(t), t.TempDir()
	work := filepath.Join(dir, "work")
	for folder, content := range modules {
		g.Expect(os.MkdirAll(filepath.Join(work, folder), 0o755)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(work, folder, "main.tf"), []byte(content), 0o644)).To(Succeed())
	}
	for _, args := range []string{
		"init -b main", "add .", "-c user.name=a -c user.email=a@example.com commit -m a", "clone --bare . ../infra.git",
	} {
		git := exec.CommandContext(t.Context(), "git", strings.Fields(args)...)
		git.Dir, git.Env = work, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		g.Expect(git.CombinedOutput()).Error().NotTo(HaveOccurred(), args)
	}
	server := httptest.NewServer((&gitserver.Server{Dir: dir, Journal: &journal.Journal{}}).Anonymous())
	t.Cleanup(server.Close)
	return server.URL + "/infra.git"
}

// served gives a way to resolve a folder of serveModules for a tenant.
func served(t *testing.T, modules map[string]string) func(ctx context.Context, tenant, folder string) error {
	url := serveModules(t, modules)
	resolver := &Resolver{Mirrors: source.NewMirrors(t.TempDir()), Digest: names.Digest}
	env := &v1alpha1.TerraformEnvironment{}
	env.Spec.Allow.Repositories = []string{"*"}
	return func(ctx context.Context, tenant, folder string) error {
		ws := &v1alpha1.TerraformWorkspace{}
		ws.Namespace, ws.Name, ws.Spec.Source = tenant, folder, v1alpha1.Source{URL: url, Path: folder}
		_, err := resolver.Resolve(ctx, ws, env, time.Time{})
		return err
	}
}

func allocated() int {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.TotalAlloc)
}

func TestWorkspacesOverLargeCodeTakeTurnsAndShareItsParsing(t *testing.T) {
	const workspaces = 16
	g := NewWithT(t)
	resolve := served(t, map[string]string{
		"small": "locals {}\n",
		"large": fmt.Sprintf("variable \"v\" {\n default = [%s]\n}\n", strings.Repeat("1,", 100_000)),
		"huge":  strings.Repeat("#\n", 4<<20),
	})
	busy, free := memory.Code.Begin(t.Context(), "busy")
	defer free()
	g.Expect(memory.Use(busy, memory.MiddleBytes+1)).To(Succeed())

	var all errgroup.Group
	before := allocated()
	for range workspaces {
		all.Go(func() error { return resolve(t.Context(), "busy", "large") })
	}
	g.Eventually(memory.Code.Waiting, time.Minute).Should(Equal(workspaces))
	g.Expect(resolve(t.Context(), "other", "small")).To(Succeed())
	free()
	g.Expect(all.Wait()).To(Succeed())
	g.Expect(allocated()-before).To(BeNumerically("<", 500<<20), "one parsing allocates about 250 MiB")

	g.Expect(problem.Is(resolve(t.Context(), "busy", "huge"), problem.TooLarge)).To(BeTrue())
}
