package runner

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/fastpath"
	"github.com/loam-operator/loam/internal/runner/nodecache"
	"github.com/loam-operator/loam/test/tools"
)

// cacheOnNode makes a program the world's only provider, and puts it into the node's cache with its schema.
// Like the agent's sandbox, it asks for the schema with none of a run's variables.
func (w *world) cacheOnNode(address, version, program string) {
	p := protocol.ProviderPackage{Address: address, Version: version, Platform: platform}
	packed, hashes := w.zipOf(program, "terraform-provider-"+path.Base(address))
	encoded, err := json.Marshal(hashes)
	w.Expect(err).NotTo(HaveOccurred())
	w.mirror = map[string][]byte{
		protocol.ProviderVersionsRoute + path.Join(address, platform): fmt.Appendf(nil, `{"versions":[%q]}`, version),
		protocol.ProviderHashesRoute + p.Path():                       encoded,
		protocol.ProviderZipRoute + p.Path():                          packed,
	}
	w.config.ProviderMirror, w.assignment.Registries = "", []string{path.Dir(path.Dir(address))}
	w.useNodeCache()
	w.Eventually(func() error {
		return nodecache.Request(w.t.Context(), w.config.NodeCache, p, w.config.Run, "pod-token")
	}).Should(Succeed())

	dir, _, _ := nodecache.Lookup(w.config.NodeCache, p)
	cached, err := fastpath.Executable(dir, address)
	w.Expect(err).NotTo(HaveOccurred())
	schema, err := fastpath.Describe(w.t.Context(), fastpath.Launch{Program: cached, Env: []string{"TMPDIR=" + w.beside("")}})
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(os.WriteFile(filepath.Join(dir, "../schema"), schema, 0o600)).To(Succeed())
	file, _ := nodecache.Schema(w.config.NodeCache, p)
	w.Expect(file).To(BeARegularFile())
}

func TestFastPathTakesTheNodesSchemaOnlyWhereThatIsSafe(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings string
		env      map[string]string
		origin   string
		// asked is how many of the run's two processes are asked for their schema.
		asked int
	}{
		"the call is optional":      {origin: "the node's cache"},
		"the call is needed":        {settings: "PROBE_NEEDS_SCHEMA=1", origin: "the provider", asked: 2},
		"the run has own variables": {env: map[string]string{"REGION": "far"}, origin: "the provider", asked: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, "terraform")
			probe, err := tools.Probe()
			w.Expect(err).NotTo(HaveOccurred())
			// The probe's settings are in its package, or they would count as the run's own variables.
			script := fmt.Appendf(nil, "#!/bin/sh\n%s PROBE_RECORD='%s' exec '%s'\n", c.settings, w.beside("probe-record"), probe)
			w.Expect(os.WriteFile(w.beside("program"), script, 0o600)).To(Succeed())
			w.cacheOnNode(probeAddress, "1.0.0", w.beside("program"))
			w.Expect(os.Remove(w.beside("probe-record"))).To(Succeed())

			w.repository["app/main.tf"], w.assignment.Module.Env = needsProbe+oneThing, c.env
			w.Expect(w.succeed(apply).Log).To(ContainSubstring("The schema of " + probeAddress + " comes from " + c.origin))
			w.Expect(w.probes()).To(HaveLen(2))
			w.Expect(w.schemaCalls()).To(Equal(c.asked))
		})
	}
}
