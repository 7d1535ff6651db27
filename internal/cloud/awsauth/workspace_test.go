package awsauth

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/protocol"
)

func TestOnlyAMissingCLIWorkspaceIsCreatedAndNotByTheRunsSession(t *testing.T) {
	for name, c := range map[string]struct {
		listed  string
		answer  int
		created bool
	}{
		"it exists":            {"orders.tfstate", http.StatusOK, false},
		"only its lock does":   {"orders.tfstate.tflock", http.StatusOK, true},
		"it appears meanwhile": {"orders.tfstate.tflock", http.StatusPreconditionFailed, true},
	} {
		t.Run(name, func(t *testing.T) {
			g, standIn, uploads := NewWithT(t), newStandIn(t), make(chan string, 1)
			endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch r.Method {
				case http.MethodGet:
					fmt.Fprintf(w, "<ListBucketResult><Contents><Key>%s</Key></Contents></ListBucketResult>", c.listed)
				case http.MethodPut:
					uploads <- fmt.Sprint(r.URL.Path, " ", r.Header.Get("If-None-Match"), " ", r.ContentLength)
					w.WriteHeader(c.answer)
				default:
					standIn.ServeHTTP(w, r)
				}
			}))
			defer endpoint.Close()
			standIn.url = endpoint.URL
			request := standIn.request(protocol.StateProfile)
			request.ReadOnly, request.State.CLIWorkspace = true, true

			g.Expect(newBroker(t).Session(t.Context(), request)).To(HaveField("AccessKeyID", "state"))
			g.Expect(standIn.received("AssumeRole")[0].Get("Policy")).NotTo(ContainSubstring("PutObject"))
			if c.created {
				g.Expect(uploads).To(Receive(Equal("/acme-state/orders.tfstate * 0")))
			}
			g.Expect(uploads).To(BeEmpty())
		})
	}
}
