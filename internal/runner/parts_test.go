package runner

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

func TestResultAlwaysFits(t *testing.T) {
	g := NewWithT(t)
	text := func(size int) json.RawMessage { return []byte(`"` + strings.Repeat("<", size) + `"`) }
	outputs := []protocol.Output{{Name: "huge", Value: text(2 << 20)}, {Name: "small", Value: text(1)}}
	for i := range 40 {
		outputs = append(outputs, protocol.Output{Name: fmt.Sprint("z", i), Value: text(900 << 10)})
	}
	outputs = reportOutputs(outputs, new(redact.Redactor))
	g.Expect(outputs[:2]).To(Equal([]protocol.Output{{Name: "huge", TooLarge: true}, {Name: "small", Value: text(1)}}))
	call := post(protocol.ResultRoute, protocol.Result{Outputs: outputs, Log: strings.Repeat("\x01", protocol.MaxTextBytes)}, nil)
	g.Expect(call.unsendable).NotTo(HaveOccurred())
	g.Expect(len(call.body)).To(BeNumerically("<=", protocol.MaxReportBytes))
}

func TestLogIsBoundedAndKeepsBothEnds(t *testing.T) {
	g := NewWithT(t)
	j := &journal{stdout: io.Discard}
	for i := range 4000 {
		j.Log(fmt.Sprint(i, " ", strings.Repeat("é", 500)))
		g.Expect(len(j.log)).To(BeNumerically("<=", 2*protocol.MaxTextBytes))
	}
	progress, entries := j.snapshot(0)
	g.Expect(len(progress.Log)).To(BeNumerically("<=", protocol.MaxTextBytes))
	g.Expect(strings.HasPrefix(progress.Log, "0 ") && strings.Contains(progress.Log, "\n3999 ")).To(BeTrue())
	progress, _ = j.snapshot(entries)
	g.Expect(progress.Log).To(BeEmpty())
}

func TestHeldPlanRepeatsWhatPlanningDidToTheCheckout(t *testing.T) {
	g := NewWithT(t)
	fresh := func() *checkout {
		module := protocol.Module{Checkout: "infra", Dir: "."}
		for _, name := range []string{"kept", "changed", "gone/deep/file", "turned/file"} {
			module.Files = append(module.Files, protocol.File{Path: name, Content: []byte("old")})
		}
		c, err := newCheckout(t.TempDir(), module)
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(c.close)
		g.Expect(c.render()).To(Succeed())
		return c
	}
	planning, applying := fresh(), fresh()
	before, err := planning.list(planning.repositoryName())
	g.Expect(err).NotTo(HaveOccurred())
	root := planning.repository
	g.Expect([]error{
		os.WriteFile(planning.planFile(), []byte("plan"), 0o600), root.WriteFile("changed", []byte("newer"), 0o644),
		root.RemoveAll("gone"), root.RemoveAll("turned"), root.Symlink("kept", "turned"), root.Mkdir("empty", 0o755),
		root.MkdirAll(".terraform/providers", 0o755), root.WriteFile(".terraform/providers/binary", nil, 0o755),
	}).To(HaveEach(Succeed()))

	packed, err := planning.packPlan(before)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(applying.restore(bytes.NewReader(packed))).To(Succeed())
	g.Expect(os.ReadFile(applying.planFile())).To(BeEquivalentTo("plan"))
	g.Expect(applying.repository.ReadFile("changed")).To(BeEquivalentTo("newer"))
	g.Expect(applying.repository.Readlink("turned")).To(Equal("kept"))
	g.Expect(filepath.Join(applying.repositoryDir(), "empty")).To(BeADirectory())
	for _, name := range []string{"gone", ".terraform/providers"} {
		g.Expect(filepath.Join(applying.repositoryDir(), name)).NotTo(BeAnExistingFile())
	}
}

func TestRegistryGetsItsOwnTokenAndModulesAreFetchedOnce(t *testing.T) {
	eachEngine(t, func(w *world) {
		const token = `to"ken-${x`
		registry := httptest.NewTLSServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/.well-known/terraform.json":
				out.Header().Set("Content-Type", "application/json")
				_, _ = io.WriteString(out, `{"modules.v1":"/"}`)
			case r.URL.Path == "/module.zip":
				module := zip.NewWriter(out)
				_ = module.AddFS(fstest.MapFS{"main.tf": {Data: []byte(`resource "terraform_data" "a" {}`), Mode: 0o644}})
				_ = module.Close()
			case r.Header.Get("Authorization") != "Bearer "+token:
				out.WriteHeader(http.StatusUnauthorized)
			case strings.HasSuffix(r.URL.Path, "/versions"):
				_, _ = io.WriteString(out, `{"modules":[{"versions":[{"version":"1.0.0"}]}]}`)
			default:
				out.Header().Set("X-Terraform-Get", "/module.zip")
				out.WriteHeader(http.StatusNoContent)
			}
		}))
		defer registry.Close()
		host, ca := registry.Listener.Addr().String(), filepath.Join(w.t.TempDir(), "ca.pem")
		w.Expect(os.WriteFile(ca, []byte(w.config.GatewayCA), 0o600)).To(Succeed())
		w.config.Environ = append(w.config.Environ, "SSL_CERT_FILE="+ca)
		w.assignment.Hosts = []protocol.HostCredential{{Host: "other.example", RegistryToken: "other"}, {Host: host, RegistryToken: token}}
		w.repository["app/main.tf"] = `module "a" { source = "` + host + `/team/a/null" }`
		w.succeed(hold)

		registry.Close()
		w.assignment.Task = runjob.TaskApply
		w.Expect(w.succeed().State.Resources).To(BeEquivalentTo(1))
	})
}

func TestInstallCopiesTheRunnerAndBothEngines(t *testing.T) {
	t.Parallel()
	g, dir := NewWithT(t), filepath.Join(t.TempDir(), "bin")
	g.Expect(Install(dir)).To(Succeed())
	for _, name := range []string{"loam-runner", "terraform", "tofu"} {
		g.Expect(os.Stat(filepath.Join(dir, name))).To(HaveField("Mode()", os.FileMode(0o755)))
	}
}
