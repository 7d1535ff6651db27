package runner

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
	"github.com/loam-operator/loam/internal/runner/nodecache"
)

const (
	lockName  = "app/.terraform.lock.hcl"
	otherHash = "h1:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="
	pet       = `resource "random_pet" "a" {}` + "\n"
)

func isMirrorRoute(route string) bool {
	return strings.HasPrefix(route, "/provider-") || strings.HasPrefix(route, protocol.EngineRoute)
}

func (w *world) registry() string {
	return map[string]string{"terraform": "registry.terraform.io", "opentofu": "registry.opentofu.org"}[w.assignment.Engine.Name]
}

func (w *world) random() protocol.ProviderPackage {
	return protocol.ProviderPackage{Address: w.registry() + "/hashicorp/random", Version: "3.9.0", Platform: platform}
}

func (w *world) zipOf(file, name string) ([]byte, protocol.ProviderHashes) {
	content, err := os.ReadFile(file)
	w.Expect(err).NotTo(HaveOccurred())
	var out bytes.Buffer
	packed := zip.NewWriter(&out)
	member, err := packed.CreateHeader(&zip.FileHeader{Name: name})
	w.Expect(err).NotTo(HaveOccurred())
	_, err = member.Write(content)
	w.Expect(cmp.Or(err, packed.Close())).To(Succeed())
	listing := sha256.Sum256(fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(content), name))
	return out.Bytes(), protocol.ProviderHashes{Zip: fmt.Sprintf("zh:%x", sha256.Sum256(out.Bytes())),
		Content: "h1:" + base64.StdEncoding.EncodeToString(listing[:])}
}

// useMirror has the gateway serve the real random provider, and list an older and a newer version beside it.
func (w *world) useMirror() protocol.ProviderHashes {
	p := w.random()
	programs, _ := filepath.Glob(filepath.Join(w.config.ProviderMirror, p.Path(), "terraform-provider-*"))
	w.Expect(programs).To(HaveLen(1))
	packed, hashes := w.zipOf(programs[0], filepath.Base(programs[0]))
	encoded, err := json.Marshal(hashes)
	w.Expect(err).NotTo(HaveOccurred())
	w.mirror = map[string][]byte{
		protocol.ProviderVersionsRoute + p.Address + "/" + platform: []byte(`{"versions":["3.8.0","3.9.0","4.0.0"]}`),
		protocol.ProviderHashesRoute + p.Path():                     encoded,
	}
	w.servePackage(packed)
	w.config.ProviderMirror, w.assignment.Registries = "", []string{w.registry()}
	w.repository["app/main.tf"] = pet
	w.repository["app/versions.tf"] = "terraform {\n  required_providers {\n    random = { version = \"~> 3.0\" }\n  }\n}"
	return hashes
}

func (w *world) servePackage(packed []byte) {
	stream, err := io.ReadAll(protocol.EncodeZipStream(bytes.NewReader(packed), int64(len(packed))))
	w.Expect(err).NotTo(HaveOccurred())
	w.mirror[protocol.ProviderZipRoute+w.random().Path()] = packed
	w.mirror[protocol.ProviderStreamRoute+w.random().Path()] = stream
}

func (w *world) useNodeCache() {
	w.config.NodeCache = filepath.Join(filepath.Dir(w.config.WorkDir), "node")
	agent := &nodecache.Agent{Dir: w.config.NodeCache, GatewayURL: w.config.GatewayURL, CAFile: w.config.TokenFile + ".ca", MaxBytes: 4 << 30}
	w.Expect(os.WriteFile(agent.CAFile, []byte(w.config.GatewayCA), 0o600)).To(Succeed())
	go func() { _ = agent.Serve(w.t.Context()) }()
}

func (w *world) commitLock(hashes ...string) {
	p := w.random()
	w.repository[lockName] = string(engine.LockFile{p.Address: {Version: p.Version, Hashes: hashes}}.Bytes())
}

func TestWarmNodeNeedsNoMirrorAndStillChecksTheLockFile(t *testing.T) {
	eachEngine(t, func(w *world) {
		hashes := w.useMirror()
		w.useNodeCache()
		w.commitLock(otherHash, hashes.Zip)
		w.repository[lockName] = "\ufeff" + strings.ReplaceAll(w.repository[lockName], "\n", "\r\n")
		w.succeed(hold)
		w.Expect(w.mirrorCalls).To(HaveLen(2))

		w.assignment.Task = runjob.TaskApply
		result := w.succeed()
		w.Expect(w.mirrorCalls).To(BeEmpty())
		w.Expect(result.State.Resources).To(BeEquivalentTo(1))
		w.Expect(result.Steps).To(ContainElement(HaveField("Name", "providers")))
		w.Expect(result.Log).To(And(ContainSubstring("from the node's cache"), ContainSubstring("successfully initialized"),
			Not(ContainSubstring("providers lock"))))
		w.Expect(os.ReadFile(filepath.Join(w.config.WorkDir, "src/infra", lockName))).NotTo(ContainSubstring("hashes"))

		w.assignment.Task = runjob.TaskPlan
		w.commitLock(otherHash)
		result = w.run()
		w.expectProblem(result, problem.InitFailed, false, "hashicorp/random 3.9.0", "providers lock -platform=linux_")
		w.Expect(result.Steps).NotTo(ContainElement(HaveField("Name", "plan")))
	})
}

func TestFirstJobPinsTheBytesThatItSelected(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.useMirror()
		w.succeed(hold)
		original := maps.Clone(w.mirror)

		w.assignment.Task = runjob.TaskApply
		w.mirror[protocol.ProviderHashesRoute+w.random().Path()] = []byte(`{"zip":"zh:00","content":"` + otherHash + `"}`)
		w.expectProblem(w.run(), problem.InitFailed, false, "doesn't match any of the checksums")
		w.mirror = maps.Clone(original)
		w.servePackage([]byte("other bytes"))
		w.expectProblem(w.run(), problem.ChecksumMismatch, false, "it was not used")
		w.mirror = original
		w.Expect(w.succeed().State.Resources).To(BeEquivalentTo(1))

		// Now only the state needs the provider.
		w.assignment.Task, w.repository = runjob.TaskPlan, map[string]string{}
		w.mirror[protocol.ProviderVersionsRoute+w.random().Address+"/"+platform] = []byte(`{"versions":["3.9.0"]}`)
		w.Expect(w.succeed(apply).State.Resources).To(BeZero())
	})
}

func TestTheZipFileIsDownloadedOnlyWhenItsStreamFails(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "terraform")
	w.useMirror()
	zipRoute, streamRoute := protocol.ProviderZipRoute+w.random().Path(), protocol.ProviderStreamRoute+w.random().Path()
	w.succeed(finish)
	w.Expect(w.mirrorCalls).NotTo(ContainElement(zipRoute))

	w.mirror[streamRoute] = w.mirror[streamRoute][:3<<20]
	w.Expect(w.succeed(finish).Log).To(ContainSubstring("could not be unpacked as it arrived"))
	w.Expect(w.mirrorCalls).To(ContainElement(zipRoute))
}

func TestVolumeComesBeforeTheMirror(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.assignment.Registries, w.repository["app/main.tf"] = []string{w.registry()}, pet
		w.succeed(finish)
		w.Expect(w.mirrorCalls).To(BeEmpty())
	})
}

func TestMirrorThatRefusesOrDeclines(t *testing.T) {
	eachEngine(t, func(w *world) {
		w.useMirror()
		w.intercept = func(out http.ResponseWriter, call string) bool {
			return strings.Contains(call, protocol.ProviderVersionsRoute) && refuse(out, http.StatusForbidden, problem.NotAllowed)
		}
		w.expectProblem(w.run(), problem.NotAllowed, true, "the gateway says")

		// The engine's own attempt ends at a proxy on loopback.
		w.intercept, w.mirror = nil, nil
		w.config.Environ = append(w.config.Environ, "HTTPS_PROXY="+w.refusingProxy())
		w.expectProblem(w.run(), problem.InitFailed, true, w.registry()+"/.well-known/terraform.json")
	})
}

func TestEngineThatTheImageLacksIsFetched(t *testing.T) {
	t.Parallel()
	// OpenTofu stands in for a second version of Terraform.
	w := newWorld(t, "opentofu")
	version := w.succeed(finish).EngineVersion
	program, err := exec.LookPath("tofu")
	w.Expect(err).NotTo(HaveOccurred())
	packed, _ := w.zipOf(program, "terraform")
	w.mirror = map[string][]byte{protocol.EngineRoute + "terraform/" + version + "/" + platform: packed}
	w.assignment.Engine = protocol.Engine{Name: "terraform", Version: "v" + version}
	w.repository["app/main.tf"] = `resource "terraform_data" "a" {}`
	w.Expect(w.succeed(apply).EngineVersion).To(Equal(version))
}

func TestCollectorFollowsTheMemoryLimit(t *testing.T) {
	const v2, v1 = "sys/fs/cgroup/memory.max", "sys/fs/cgroup/memory/memory.limit_in_bytes"
	for name, c := range map[string]struct {
		file, content string
		set, want     map[string]string
	}{
		"no limit, version 2": {v2, "max\n", nil, map[string]string{"GOGC": "400"}},
		"no limit, version 1": {v1, "9223372036854771712\n", nil, map[string]string{"GOGC": "400"}},
		"small":               {v1, "402653184\n", nil, map[string]string{"GOGC": "100", "GOMEMLIMIT": "134217728"}},
		"large":               {v2, "3221225472\n", nil, map[string]string{"GOGC": "400", "GOMEMLIMIT": "1073741824"}},
		"set by hand":         {v2, "3221225472\n", map[string]string{"GOGC": "50"}, map[string]string{"GOGC": "50", "GOMEMLIMIT": "1073741824"}},
	} {
		env := map[string]string{}
		maps.Copy(env, c.set)
		tuneCollector(env, memory.ContainerLimit(fstest.MapFS{c.file: {Data: []byte(c.content)}}))
		NewWithT(t).Expect(env).To(Equal(c.want), name)
	}
}

func (w *world) refusingProxy() string {
	proxy := httptest.NewServer(http.NotFoundHandler())
	w.t.Cleanup(proxy.Close)
	return proxy.URL
}
