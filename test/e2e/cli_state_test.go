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
)

func (w *world) expectRefusal(result cliResult, cause string) {
	w.t.Helper()
	w.Expect(result).To(And(HaveField("Code", 1), HaveField("Stdout", ""), HaveField("Stderr", ContainSubstring(cause))))
}

func TestCLIStateMvTakesThePlaceOfAPlanThatWaits(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": replacing("old", "1")})
	ws := w.workspace("app", polled)
	ws.waitReady()
	commit := w.repo.push(files{"app/main.tf": replacing("new", "1")})
	waiting := ws.waitAskingBecause("")

	mv := []string{"state", "mv", "app", "terraform_data.old", "terraform_data.new"}
	declined := w.loamAs(nil, "no\n", mv...)
	w.expectRefusal(declined, "nothing was changed")
	w.expectRefusal(w.loam(mv...), "pass --yes")
	moved := w.loamAs(nil, "yes\n", mv...)
	w.Expect(moved.Code).To(BeZero(), moved.Stderr)
	waiting.waitPhase(v1alpha1.PhaseSuperseded)
	ws.expectNoChanges(ws.waitApplied(commit))

	versions := w.loamOK("state", "versions", "app")
	first := ws.status().State.Versions[0].Version
	restored := w.loamOK("state", "restore", "app", strconv.FormatInt(first, 10), "--yes")
	ws.waitAskingBecause("went back")
	w.golden("state-mv", declined.Stderr+moved.Stdout+versions+restored)
}

func TestCLIStateRmIsUndoneByPushingTheStateBefore(t *testing.T) {
	t.Parallel()
	secret := canary()
	w := newWorld(t, files{"app/main.tf": replacing("a", "1") + replacing("b", "sensitive("+strconv.Quote(secret)+")")})
	ws := w.workspace("app", w.inBucket())
	applied := ws.waitReady()
	ws.edit(func(s *spec) { s.Suspend = true })

	removed := w.loamOK("state", "rm", "app", "terraform_data.b", "--yes")
	edited := ws.wait("the edit", func(s status) bool { return s.State.Edited }).State
	w.Expect(edited.Serial).To(BeNumerically(">", applied.State.Serial))
	w.Expect(w.readState(edited.Location)).NotTo(ContainSubstring(secret))

	before := w.loamOK("state", "pull", "app", "--before")
	w.Expect(before).To(ContainSubstring(secret))
	push := func(state string) cliResult { return w.loamAs(nil, state, "state", "push", "app", "-", "--yes") }
	w.expectRefusal(push(before), fmt.Sprint("set its serial to ", edited.Serial+1))
	pushed := push(regexp.MustCompile(`"serial": \d+`).ReplaceAllString(before, fmt.Sprint(`"serial": `, edited.Serial+1)))
	w.Expect(pushed.Code).To(BeZero(), pushed.Stderr)

	ws.edit(func(s *spec) { s.Suspend = false })
	ws.expectNoChanges(ws.waitNextRun(applied))
	var secrets corev1.SecretList
	w.must(cluster.List(w.ctx, &secrets, client.InNamespace(w.namespace), client.MatchingFields{"type": chunked.SecretType}))
	w.Expect(secrets.Items).To(BeEmpty())
	w.golden("state-rm", removed+pushed.Stdout)
}

func TestCLIStateIsListedByAnEditorAndPulledOnlyByAnApprover(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": identified("1") + `resource "terraform_data" "each" { for_each = toset(["x", "y"]) }`})
	ws := w.workspace("app")
	applied, editor := ws.waitReady(), w.user("editor").flags()

	listed := w.loamAs(editor, "", "state", "list", "app")
	w.expectRefusal(w.loamAs(editor, "", "state", "pull", "app"), "lacks the verb approve")
	w.expectRefusal(w.loamAs(editor, "", "state", "rm", "app", "terraform_data.main", "--yes"), "lacks the verb approve")
	w.Expect(w.loamOK("state", "pull", "app")).To(ContainSubstring(applied.State.Lineage))
	var configMaps corev1.ConfigMapList
	w.must(cluster.List(w.ctx, &configMaps, client.InNamespace(w.namespace)))
	for _, configMap := range configMaps.Items {
		w.Expect(configMap.Data).NotTo(ContainElement(ContainSubstring(applied.State.Lineage)))
		w.Expect(chunked.Unpack(configMap.BinaryData[chunked.Key])).Error().To(HaveOccurred())
	}

	w.expectRefusal(w.loam("import", "app", "terraform_data.found", "two\nlines"), "control character")
	imported := w.loamAs(editor, "", "import", "app", "terraform_data.found", `id-${var.x}`)
	w.Expect(imported.Code).To(BeZero(), imported.Stderr)
	w.expectRefusal(w.loamAs(nil, foreignState("another", 99), "state", "push", "app", "-", "--yes"), "lineage another")
	after := ws.wait("the push's end", func(s status) bool { return s.ActiveRun == nil && isReady(s) })
	w.Expect(after.State).To(Equal(applied.State))
	w.Expect(after.LastApplied).To(Equal(applied.LastApplied))
	w.golden("state-read", listed.Stdout+imported.Stdout)
}

func TestCLIStateLargerThanAnObjectTravelsBothWays(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": identified("1")})
	ws := w.workspace("app", w.inBucket())
	lineage := ws.waitReady().State.Lineage
	ws.edit(func(s *spec) { s.Suspend = true })
	var noise strings.Builder
	for noise.Len() < 2<<20 {
		noise.WriteString(canary())
	}

	pushed := w.loamAs(nil, strings.Replace(foreignState(lineage, 50), `"id": "legacy"`, `"id": "`+noise.String()+`"`, 1), "state", "push", "app", "-", "--yes")
	w.Expect(pushed.Code).To(BeZero(), pushed.Stderr)
	w.Expect(strings.Count(w.loamOK("state", "pull", "app"), noise.String())).To(Equal(1))
}

func TestCLIStateMoveFollowsANewKey(t *testing.T) {
	t.Parallel()
	w := newWorld(t, files{"app/main.tf": identified("1")})
	ws := w.workspace("app", w.inBucket())
	applied, key := ws.waitReady(), w.namespace+"/moved"
	ws.edit(withState(v1alpha1.StateSpec{Key: key}))

	w.golden("state-move", w.loamOK("state", "move", "app", "--yes"))
	ws.wait("the state's arrival", func(s status) bool { return strings.HasSuffix(s.State.Location, key) && s.State.Unsaved == nil })
	w.Expect(w.readState(demoBucket + key)).To(ContainSubstring(applied.State.Lineage))
}
