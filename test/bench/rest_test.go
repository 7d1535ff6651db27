//go:build cluster

package bench

import (
	"io"
	"net/http"
	"regexp"
	"strconv"

	. "github.com/loam-operator/loam/test/harness"
)

// readmeCommit counts the workspaces that were written to. A later push to the first one shows that the commit was seen.
func (l *workload) readmeCommit(workspaces []*Workspace) (written int) {
	witness, others := workspaces[0], workspaces[1:]
	versions := map[string]string{}
	for _, ws := range others {
		versions[ws.Name] = ws.Object().ResourceVersion
	}
	l.Repo.Push(Files{"README.md": "changed"})
	l.push(untilApplied, witness)
	for _, ws := range others {
		if ws.Object().ResourceVersion != versions[ws.Name] {
			written++
		}
	}
	return written
}

func managerMemory(w *World) int64 {
	request, err := http.NewRequestWithContext(w.Ctx, http.MethodGet, "http://"+w.ManagerPods()[0].Status.PodIP+":8080/metrics", nil)
	w.Must(err)
	response, err := http.DefaultClient.Do(request)
	w.Must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	w.Must(err)
	resident, err := strconv.ParseFloat(string(regexp.MustCompile(`(?m)^process_resident_memory_bytes (.*)$`).FindSubmatch(text)[1]), 64)
	w.Must(err)
	return int64(resident)
}
