package journal_test

import (
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/test/testbed/control"
	"github.com/loam-operator/loam/test/testbed/journal"
)

func serve(t *testing.T) (*journal.Journal, control.Client) {
	j := journal.New()
	server := httptest.NewServer(j.Handler())
	t.Cleanup(server.Close)
	return j, control.Client{URL: server.URL}
}

func TestCallsAreListedInOrder(t *testing.T) {
	g := NewWithT(t)
	j, client := serve(t)
	j.AWS.Add(control.AWSCall{Action: "AssumeRole"})
	j.AWS.Add(control.AWSCall{Action: "GetObject"})
	j.Git.Add(control.GitCall{Repo: "infra", HadAuth: true})

	g.Expect(client.AWSCalls(t.Context())).To(Equal([]control.AWSCall{{Action: "AssumeRole"}, {Action: "GetObject"}}))
	g.Expect(client.GitCalls(t.Context())).To(Equal([]control.GitCall{{Repo: "infra", HadAuth: true}}))
}

func TestAFaultLastsUntilItIsRemoved(t *testing.T) {
	g := NewWithT(t)
	j, client := serve(t)
	one, err := client.AddFault(t.Context(), control.Fault{Service: control.Git, Repo: "infra", Status: 503})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(j.GitFault("other")).To(BeZero())
	g.Expect(client.AddFault(t.Context(), control.Fault{Service: control.Git, Status: 500})).NotTo(Equal(one))
	g.Expect(j.GitFault("infra")).To(Equal(503))

	g.Expect(client.RemoveFault(t.Context(), one)).To(Succeed())
	g.Expect(j.GitFault("infra")).To(Equal(500))
	g.Expect(client.RemoveFaults(t.Context())).To(Succeed())
	g.Expect(j.GitFault("infra")).To(BeZero())
}

func TestAFaultNeedsAServiceAndAnErrorStatus(t *testing.T) {
	g := NewWithT(t)
	_, client := serve(t)
	g.Expect(client.AddFault(t.Context(), control.Fault{Status: 500})).
		Error().To(MatchError(ContainSubstring("give git, sts, s3, registry or inbox")))
	g.Expect(client.AddFault(t.Context(), control.Fault{Service: control.S3})).Error().To(MatchError(ContainSubstring("from 400 to 599")))
}

func TestWhichAWSCallsAFaultBreaks(t *testing.T) {
	assume := control.AWSCall{Service: "sts", Method: "POST", TargetRole: "arn:aws:iam::111111111111:role/flaky"}
	put := control.AWSCall{Service: "s3", Method: "PUT", Key: "dev/orders.tfstate"}
	for name, test := range map[string]struct {
		fault  control.Fault
		call   control.AWSCall
		breaks bool
	}{
		"all of STS":      {control.Fault{Service: control.STS}, assume, true},
		"another service": {control.Fault{Service: control.STS}, put, false},
		"that role":       {control.Fault{Service: control.STS, RoleContains: "flaky"}, assume, true},
		"another role":    {control.Fault{Service: control.STS, RoleContains: "plan"}, assume, false},
		"that write":      {control.Fault{Service: control.S3, Method: "PUT", KeySuffix: ".tfstate"}, put, true},
		"another method":  {control.Fault{Service: control.S3, Method: "GET"}, put, false},
		"another key":     {control.Fault{Service: control.S3, KeySuffix: ".tflock"}, put, false},
	} {
		t.Run(name, func(t *testing.T) {
			j := journal.New()
			test.fault.Status = 503
			j.AddFault(test.fault)
			NewWithT(t).Expect(j.AWSFault(test.call) == 503).To(Equal(test.breaks))
		})
	}
}
