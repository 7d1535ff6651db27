package journal

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/loam-operator/loam/test/testbed/control"
)

// Handler serves the API that control.Client calls.
func (j *Journal) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+control.AWSCallsPath, func(w http.ResponseWriter, _ *http.Request) { answer(w, j.AWS.List()) })
	mux.HandleFunc("GET "+control.GitCallsPath, func(w http.ResponseWriter, _ *http.Request) { answer(w, j.Git.List()) })
	mux.HandleFunc("GET "+control.RegistryCallsPath, func(w http.ResponseWriter, _ *http.Request) { answer(w, j.Registry.List()) })
	mux.HandleFunc("GET "+control.MarksPath, func(w http.ResponseWriter, _ *http.Request) { answer(w, j.ledger.List()) })
	mux.HandleFunc("POST "+control.MarksPath, j.postMark)
	mux.HandleFunc("GET "+control.InboxPath, func(w http.ResponseWriter, _ *http.Request) { answer(w, j.inbox.List()) })
	mux.HandleFunc("POST "+control.InboxPath+"/{name}", j.receive)
	mux.HandleFunc("POST "+control.FaultsPath, j.postFault)
	mux.HandleFunc("DELETE "+control.FaultsPath, func(w http.ResponseWriter, _ *http.Request) {
		j.removeFaults(func(control.FaultID) bool { return true })
		answer(w, struct{}{})
	})
	mux.HandleFunc("DELETE "+control.FaultsPath+"/{id}", func(w http.ResponseWriter, r *http.Request) {
		j.removeFaults(func(id control.FaultID) bool { return strconv.Itoa(int(id)) == r.PathValue("id") })
		answer(w, struct{}{})
	})
	return mux
}

func (j *Journal) postMark(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	j.ledger.Add(control.Mark{
		Workspace: query.Get("workspace"), Pod: query.Get("pod"), Event: query.Get("event"), Resource: query.Get("resource"),
	})
	answer(w, struct{}{})
}

func (j *Journal) postFault(w http.ResponseWriter, r *http.Request) {
	var fault control.Fault
	decoder := json.NewDecoder(r.Body)
	// A misspelt selector would otherwise break the whole service.
	decoder.DisallowUnknownFields()
	switch err := decoder.Decode(&fault); {
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	case !slices.Contains([]control.Service{control.Git, control.STS, control.S3, control.Registry, control.Inbox}, fault.Service):
		http.Error(w, fmt.Sprintf("service is %q; give git, sts, s3, registry or inbox", fault.Service), http.StatusBadRequest)
	case fault.Corrupt && fault.Service == control.Registry && fault.Status == 0:
		answer(w, j.AddFault(fault))
	case fault.Status < 400 || fault.Status > 599:
		http.Error(w, fmt.Sprintf("status is %d; give one from 400 to 599", fault.Status), http.StatusBadRequest)
	default:
		answer(w, j.AddFault(fault))
	}
}

func answer[T any](w http.ResponseWriter, value T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}
