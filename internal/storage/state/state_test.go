package state

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/store"
	"github.com/loam-operator/loam/test/apiserver"
	"github.com/loam-operator/loam/test/tools"
)

const location = "embedded://payments/orders"

var server apiserver.Server

func TestMain(m *testing.M) { apiserver.Main(m, &server) }

func emptyStore(t *testing.T) store.Store {
	return store.NewSecrets(server.Client, server.Namespace(t))
}

func stateFile(lineage string, serial int) []byte {
	return fmt.Appendf(nil, `{"version":4,"lineage":%q,"serial":%d,"resources":[]}`, lineage, serial)
}

func TestWriteAcceptsOnlyWhatFollows(t *testing.T) {
	current := stateFile("one", 5)
	for name, test := range map[string]struct {
		data    []byte
		refusal string
	}{
		"a later serial":                  {data: stateFile("one", 9)},
		"encrypted, with a hidden serial": {data: []byte(`{"encryption_version":"v0","encrypted_data":"eA=="}`)},
		"an older serial":                 {stateFile("one", 4), "older serial 4"},
		"another lineage":                 {stateFile("two", 6), `lineage "two"`},
		"nothing":                         {nil, "not a state file"},
		"other JSON":                      {[]byte(`{"serial":6}`), "not a state file"},
		"half a file":                     {stateFile("one", 6)[:40], "not a state file"},
	} {
		t.Run(name, func(t *testing.T) {
			g, embedded := NewWithT(t), Embedded{emptyStore(t)}
			g.Expect(embedded.Write(t.Context(), location, current)).To(Succeed())
			err, want := embedded.Write(t.Context(), location, test.data), test.data
			if test.refusal == "" {
				g.Expect(err).NotTo(HaveOccurred())
			} else {
				want = current
				g.Expect(problem.From(err)).To(And(HaveField("Reason", problem.StateChanged), MatchError(ContainSubstring(test.refusal))))
			}
			g.Expect(embedded.Read(t.Context(), location)).To(Equal(want))
		})
	}
}

func TestKeepsTenVersionsAndTheClaim(t *testing.T) {
	g, blobs := NewWithT(t), emptyStore(t)
	embedded := Embedded{blobs}
	g.Expect(Claims{blobs}.Claim(t.Context(), location, types.NamespacedName{Namespace: "payments", Name: "orders"})).To(Succeed())
	g.Expect(embedded.Read(t.Context(), location)).To(BeNil())
	for serial := 1; serial <= 13; serial++ {
		for range 2 {
			g.Expect(embedded.Write(t.Context(), location, stateFile("one", serial))).To(Succeed())
		}
	}
	g.Expect(blobs.List(t.Context(), Group(location))).To(HaveLen(1 + keptVersions))
	g.Expect(blobs.Get(t.Context(), versionKey(location, 4))).To(Equal(stateFile("one", 4)))
	g.Expect(embedded.Read(t.Context(), location)).To(Equal(stateFile("one", 13)))
	g.Expect(embedded.Read(t.Context(), location+"-2")).To(BeNil())
}

func TestRacingWritesEndAtTheHighestSerial(t *testing.T) {
	embedded := Embedded{emptyStore(t)}
	var writers sync.WaitGroup
	for serial := range 8 {
		writers.Go(func() {
			if err := embedded.Write(t.Context(), location, stateFile("one", serial)); err != nil && !problem.Is(err, problem.StateChanged) {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	NewWithT(t).Expect(embedded.Read(t.Context(), location)).To(Equal(stateFile("one", 7)))
}

func TestStateEncryptedByOpenTofuIsStoredAndGuarded(t *testing.T) {
	const module = `
terraform {
  encryption {
    key_provider "pbkdf2" "key" {
      passphrase = "a passphrase for this test"
      iterations = 200000
    }
    method "aes_gcm" "method" { keys = key_provider.pbkdf2.key }
    state { method = method.aes_gcm.method }
  }
}
variable "value" {}
output "value" { value = var.value }
`
	g, embedded, dir := NewWithT(t), Embedded{emptyStore(t)}, t.TempDir()
	g.Expect(os.WriteFile(filepath.Join(dir, "main.tf"), []byte(module), 0o600)).To(Succeed())
	apply := func(value string) []byte {
		tofu := exec.CommandContext(t.Context(), tools.Path(t, "tofu"), "-chdir="+dir, "apply", "-auto-approve", "-var", "value="+value)
		output, err := tofu.CombinedOutput()
		g.Expect(err).NotTo(HaveOccurred(), "%s", output)
		data, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(data).To(ContainSubstring("encrypted_data"))
		return data
	}
	first, second := apply("a"), apply("b")
	g.Expect(embedded.Write(t.Context(), location, first)).To(Succeed())
	g.Expect(embedded.Write(t.Context(), location, second)).To(Succeed())
	g.Expect(embedded.Write(t.Context(), location, first)).To(MatchError(ContainSubstring("older serial")))
	g.Expect(embedded.Read(t.Context(), location)).To(Equal(second))
}

func TestAClaimHoldsUntilItsOwnerReleasesIt(t *testing.T) {
	g, claims := NewWithT(t), Claims{emptyStore(t)}
	first, second := types.NamespacedName{Namespace: "payments", Name: "orders"}, types.NamespacedName{Namespace: "web", Name: "orders"}
	g.Expect(claims.Release(t.Context(), location, first)).To(Succeed())
	g.Expect(claims.Claim(t.Context(), location, first)).To(Succeed())
	g.Expect(claims.Claim(t.Context(), location, first)).To(Succeed())
	g.Expect(claims.Claim(t.Context(), location+"-2", second)).To(Succeed())
	g.Expect(claims.Release(t.Context(), location, second)).To(Succeed())
	g.Expect(problem.From(claims.Claim(t.Context(), location, second))).To(
		And(HaveField("Reason", problem.StateClaimed), MatchError(ContainSubstring("workspace payments/orders"))))
	g.Expect(claims.Release(t.Context(), location, first)).To(Succeed())
	g.Expect(claims.Claim(t.Context(), location, second)).To(Succeed())
}

func TestOfRacingClaimsOneWins(t *testing.T) {
	claims, results := Claims{emptyStore(t)}, make([]error, 3)
	var claimants sync.WaitGroup
	for i := range results {
		claimants.Go(func() {
			results[i] = claims.Claim(t.Context(), location, types.NamespacedName{Namespace: "web", Name: fmt.Sprint(i)})
		})
	}
	claimants.Wait()
	refused := MatchError(ContainSubstring("belongs to the workspace"))
	NewWithT(t).Expect(results).To(ConsistOf(BeNil(), refused, refused))
}
