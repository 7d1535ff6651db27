//go:build cluster

package e2e

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/kube/chunked"
	. "github.com/loam-operator/loam/test/harness"
)

func expectRefusal(w *World, result CLIResult, cause string) {
	w.T.Helper()
	w.Expect(result).To(And(HaveField("Code", 1), HaveField("Stdout", ""), HaveField("Stderr", ContainSubstring(cause))))
}

func TestCLIStateMvTakesThePlaceOfAPlanThatWaits(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ReplacedResource("old", "1")})
	ws := w.Workspace("app", Polled)
	ws.WaitReady()
	commit := w.Repo.Push(Files{"app/main.tf": ReplacedResource("new", "1")})
	waiting := ws.WaitPendingBecause("")

	mv := []string{"state", "mv", "app", "terraform_data.old", "terraform_data.new"}
	declined := w.LoamAs(nil, "no\n", mv...)
	expectRefusal(w, declined, "nothing was changed")
	expectRefusal(w, w.Loam(mv...), "pass --yes")
	moved := w.LoamAs(nil, "yes\n", mv...)
	w.Expect(moved.Code).To(BeZero(), moved.Stderr)
	waiting.WaitPhase(v1alpha1.PhaseSuperseded)
	ws.ExpectNoChanges(ws.WaitApplied(commit))

	versions := w.LoamOK("state", "versions", "app")
	first := ws.Status().State.Versions[0].Version
	restored := w.LoamOK("state", "restore", "app", strconv.FormatInt(first, 10), "--yes")
	ws.WaitPendingBecause("went back")
	w.Golden("state-mv", declined.Stderr+moved.Stdout+versions+restored)
}

func TestCLIStateRmIsUndoneByPushingTheStateBefore(t *testing.T) {
	t.Parallel()
	secret := Canary()
	w := NewWorld(t, Files{"app/main.tf": ReplacedResource("a", "1") + ReplacedResource("b", "sensitive("+strconv.Quote(secret)+")")})
	ws := w.Workspace("app", w.InBucket())
	applied := ws.WaitReady()
	ws.Edit(func(s *Spec) { s.Suspend = true })

	removed := w.LoamOK("state", "rm", "app", "terraform_data.b", "--yes")
	edited := ws.Wait("the edit", func(s Status) bool { return s.State.Edited }).State
	w.Expect(edited.Serial).To(BeNumerically(">", applied.State.Serial))
	w.Expect(w.ReadState(edited.Location)).NotTo(ContainSubstring(secret))

	before := w.LoamOK("state", "pull", "app", "--before")
	w.Expect(before).To(ContainSubstring(secret))
	push := func(state string) CLIResult { return w.LoamAs(nil, state, "state", "push", "app", "-", "--yes") }
	expectRefusal(w, push(before), fmt.Sprint("set its serial to ", edited.Serial+1))
	pushed := push(regexp.MustCompile(`"serial": \d+`).ReplaceAllString(before, fmt.Sprint(`"serial": `, edited.Serial+1)))
	w.Expect(pushed.Code).To(BeZero(), pushed.Stderr)

	ws.Edit(func(s *Spec) { s.Suspend = false })
	ws.ExpectNoChanges(ws.WaitNextRun(applied))
	var secrets corev1.SecretList
	w.Must(Cluster.List(w.Ctx, &secrets, client.InNamespace(w.Namespace), client.MatchingFields{"type": chunked.SecretType}))
	w.Expect(secrets.Items).To(BeEmpty())
	w.Golden("state-rm", removed+pushed.Stdout)
}

func TestCLIStateIsListedByAnEditorAndPulledOnlyByAnApprover(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModuleWithID("1") + `resource "terraform_data" "each" { for_each = toset(["x", "y"]) }`})
	ws := w.Workspace("app")
	applied := ws.WaitReady()
	editor := w.User("editor").Flags()

	listed := w.LoamAs(editor, "", "state", "list", "app")
	expectRefusal(w, w.LoamAs(editor, "", "state", "pull", "app"), "lacks the verb approve")
	expectRefusal(w, w.LoamAs(editor, "", "state", "rm", "app", "terraform_data.main", "--yes"), "lacks the verb approve")
	w.Expect(w.LoamOK("state", "pull", "app")).To(ContainSubstring(applied.State.Lineage))
	var configMaps corev1.ConfigMapList
	w.Must(Cluster.List(w.Ctx, &configMaps, client.InNamespace(w.Namespace)))
	for _, configMap := range configMaps.Items {
		w.Expect(configMap.Data).NotTo(ContainElement(ContainSubstring(applied.State.Lineage)))
		w.Expect(chunked.Unpack(configMap.BinaryData[chunked.Key])).Error().To(HaveOccurred())
	}

	expectRefusal(w, w.Loam("import", "app", "terraform_data.found", "two\nlines"), "control character")
	imported := w.LoamAs(editor, "", "import", "app", "terraform_data.found", `id-${var.x}`)
	w.Expect(imported.Code).To(BeZero(), imported.Stderr)
	expectRefusal(w, w.LoamAs(nil, ForeignState("another", 99), "state", "push", "app", "-", "--yes"), "lineage another")
	after := ws.Wait("the push's end", func(s Status) bool { return s.ActiveRun == nil && IsReady(s) })
	w.Expect(after.State).To(Equal(applied.State))
	w.Expect(after.LastApplied).To(Equal(applied.LastApplied))
	w.Golden("state-read", listed.Stdout+imported.Stdout)
}

func TestCLIStateLargerThanAnObjectTravelsBothWays(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModuleWithID("1")})
	ws := w.Workspace("app", w.InBucket())
	lineage := ws.WaitReady().State.Lineage
	ws.Edit(func(s *Spec) { s.Suspend = true })
	var noise strings.Builder
	for noise.Len() < 2<<20 {
		noise.WriteString(Canary())
	}

	large := strings.Replace(ForeignState(lineage, 50), `"id": "legacy"`, `"id": "`+noise.String()+`"`, 1)
	pushed := w.LoamAs(nil, large, "state", "push", "app", "-", "--yes")
	w.Expect(pushed.Code).To(BeZero(), pushed.Stderr)
	w.Expect(strings.Count(w.LoamOK("state", "pull", "app"), noise.String())).To(Equal(1))
}

func TestCLIStateMoveFollowsANewKey(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, Files{"app/main.tf": ValueModuleWithID("1")})
	ws := w.Workspace("app", w.InBucket())
	applied := ws.WaitReady()
	key := w.Namespace + "/moved"
	ws.Edit(WithState(v1alpha1.StateSpec{Key: key}))

	w.Golden("state-move", w.LoamOK("state", "move", "app", "--yes"))
	ws.Wait("the state's arrival", func(s Status) bool { return strings.HasSuffix(s.State.Location, key) && s.State.Unsaved == nil })
	w.Expect(w.ReadState(DemoBucket + key)).To(ContainSubstring(applied.State.Lineage))
}
