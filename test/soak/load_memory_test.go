//go:build cluster

package soak

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/state"
	. "github.com/loam-operator/loam/test/harness"
)

const (
	loadWorkspaces = 64
	loadFileBytes  = 900_000
)

// manyWorkspaces makes that number of workspaces while the manager is stopped, so that a fresh process reconciles them all at once.
func manyWorkspaces(w *World, count int, path func(i int) string) (all []*Workspace) {
	w.RestartManager(func() {
		for i := range count {
			all = append(all, w.Workspace(fmt.Sprint("load-", i), AtPath(path(i))))
		}
	})
	return all
}

func TestLoadOfLargeCode(t *testing.T) {
	var ordinary strings.Builder
	for i := 0; ordinary.Len() < loadFileBytes; i++ {
		fmt.Fprintf(&ordinary, "  host_%d = { name = \"host-%[1]d\", ports = [80, 443], public = true }\n", i)
	}
	w := NewWorld(t, Files{
		// A list of digits is about the most that a byte can cost the parser.
		"app/dense.tf": "locals {\n  digits = length([" + strings.Repeat("1,", loadFileBytes/2) + "])\n}\n",
		"app/main.tf":  "locals {\n  hosts = {\n" + ordinary.String() + "  }\n}\n" + OutputBlock("value", "length(local.hosts)"),
	})
	all := manyWorkspaces(w, loadWorkspaces, func(int) string { return "app" })

	for _, ws := range all {
		ws.Wait("a fingerprint", func(s Status) bool { return s.Fingerprint != "" })
	}
	w.Eventually(func() bool {
		return slices.ContainsFunc(all, func(ws *Workspace) bool { return IsReady(ws.Status()) })
	}).Should(BeTrue(), "one is applied")
	w.ExpectManagerStayedSmall()
}

func TestLoadOfDeepAndOversizedCode(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	kinds := []struct {
		file, content string
		reason        problem.Reason
	}{
		{"main.tf", OutputBlock("value", nested(loadFileBytes/2)), problem.TooLarge},
		{"main.tf.json", `{"locals": {"value": ` + nested(loadFileBytes/2) + "}}", problem.TooLarge},
		{"main.tf", strings.Repeat("# padding\n", 1_500_000), problem.TooLarge},
		// This one is parsed whole, and stops before any run only for want of a value.
		{"main.tf", VariableBlock("unset", "string") + OutputBlock("value", nested(tfconfig.MaxDepth/2-10)), problem.InvalidVariable},
	}
	// No two workspaces share a file's name, and so its parsing.
	content := Files{}
	folder := func(i int) string { return fmt.Sprint("app-", i) }
	for i := range loadWorkspaces {
		kind := kinds[i%len(kinds)]
		content[fmt.Sprint("kind-", i%len(kinds))] = kind.content
		content[folder(i)+"/"+kind.file] = fmt.Sprint("-> ../kind-", i%len(kinds))
	}
	w := NewWorld(t, content)

	for i, ws := range manyWorkspaces(w, loadWorkspaces, folder) {
		w.Expect(Ready(ws.WaitReason(kinds[i%len(kinds)].reason)).Message).To(ContainSubstring(folder(i) + "/main.tf"))
	}
	w.ExpectManagerStayedSmall()
}

// stateWriter stands in for an engine, which needs a GiB to write a state of 60 MiB. Once the tag "go" exists, it sends
// the present state through the engine's own backend, twice with different padding, and reads each back.
const stateWriter = `set -euo pipefail
bytes=$1 source=$2 repository=$3 address=${TF_HTTP_ADDRESS#http://}
login=$(printf %s "$TF_HTTP_USERNAME:$TF_HTTP_PASSWORD" | base64 -w0)
server=${address%%/*}
call() {
  exec 3<>"/dev/tcp/${server/://}"
  printf '%s /state HTTP/1.0\r\nAuthorization: Basic %s\r\nContent-Length: %s\r\n\r\n' "$1" "$login" "$(wc -c <"$2")" >&3
  cat "$2" >&3
  cat <&3
}
present=$(call GET /dev/null)
for n in 1 2; do
  { printf '{"padding":"%s' $n; head -c $((bytes * 3 / 4)) "$source" | base64 -w0; printf '",%s' "${present#*\{}"; } >state-$n
done
MARK
until git ls-remote --exit-code "$repository" refs/tags/go; do sleep 0.5; done
for state in state-1 state-2; do
  call PUT $state | grep ' 204 '
  call GET /dev/null | tail -c "$(wc -c <$state)" | cmp - $state
done
rm state-1 state-2
`

func TestLoadOfLargeStates(t *testing.T) {
	for _, mebibytes := range []int{30, 60} {
		t.Run(fmt.Sprint(mebibytes, "MiB"), func(t *testing.T) { writeStatesAtOnce(NewWorld(t, Files{}), 14, mebibytes<<20) })
	}
}

func writeStatesAtOnce(w *World, count, bytes int) {
	w.SetManagerArgs("--max-concurrent-runs=50")
	first, second := Files{}, Files{"engine/main.tf": ReplacedResource("large", fmt.Sprintf(`sensitive(format("%%%ds", timestamp()))`, bytes))}
	for i := range count {
		// Content that does not compress costs the manager most, but etcd has no room for fourteen of those.
		name := fmt.Sprint("load-", i)
		source := "/dev/zero"
		if i == 0 {
			source = "/dev/urandom"
		}
		first[name+"/main.tf"] = ValueModule("1")
		second[name+"/write.sh"] = strings.Replace(stateWriter, "MARK", w.MarkCommand(name, MarkBusy, ""), 1)
		second[name+"/write.tf"] = ScriptResource(fmt.Sprintf("bash write.sh %d %s %s", bytes, source, w.Repo.URL()))
	}
	w.Repo.Push(first)
	var all []*Workspace
	for i := range count {
		all = append(all, w.Workspace(fmt.Sprint("load-", i), Polled))
	}
	w.AtEnd(func() {
		for _, ws := range all {
			group := client.MatchingLabels{"store.loam.dev/group": state.Group("embedded://" + ws.Key())}
			w.Must(Cluster.DeleteAllOf(w.Ctx, &corev1.Secret{}, client.InNamespace("loam-data"), group))
		}
	})
	for _, ws := range all {
		ws.WaitReady()
	}

	w.Repo.Push(second)
	for _, ws := range all {
		w.Eventually(ws.Marks).ShouldNot(BeEmpty(), ws.Name)
	}
	w.Repo.Tag("go")
	engine := w.Workspace("engine")
	for _, ws := range all {
		ended := ws.Run(2).Wait("its end", func(s v1alpha1.RunStatus) bool { return s.Phase.Finished() })
		w.Expect(ended.Phase).To(Equal(v1alpha1.PhaseSucceeded), ws.Name)
	}
	all = append(all, engine)
	engine.WaitReady()
	w.ExpectManagerStayedSmall()
}
