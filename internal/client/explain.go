package client

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/loam-operator/loam/internal/problem"
)

var rbacRefusal = regexp.MustCompile(`User "(.*)" cannot (\S+) resource "(.*)" in API group "(.*?)"(?: in the namespace "(.*?)")?`)

// Explain puts an error of the cluster's client into a person's words. Any other error stays as it is.
func (c *Caller) Explain(err error) error {
	if _, explained := errors.AsType[*problem.Problem](err); explained || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if _, denial, denied := strings.Cut(err.Error(), "denied request: "); denied {
		return problem.New(problem.NotAllowed, "%s", denial)
	}
	if refusal := rbacRefusal.FindStringSubmatch(err.Error()); refusal != nil {
		return missingPermission(refusal[1], refusal[2], strings.TrimSuffix(refusal[3]+"."+refusal[4], "."), refusal[5])
	}
	request, unanswered := errors.AsType[*url.Error](err)
	switch {
	case clientcmd.IsEmptyConfig(err):
		return errors.New("no cluster is configured; set KUBECONFIG or pass --kubeconfig, as for kubectl")
	case meta.IsNoMatchError(err):
		return fmt.Errorf("the cluster at %s does not have Loam's CRDs; install Loam, or choose another cluster with --context", c.host())
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("the cluster at %s does not accept your credentials; log in again, and check with `kubectl auth whoami`", c.host())
	case unanswered && strings.Contains(request.URL, c.host()):
		return fmt.Errorf("cannot reach the cluster at %s (%w); check the network, and `kubectl config current-context`", c.host(), request.Err)
	}
	return err
}

func missingPermission(user, verb, resource, namespace string) error {
	where := "across the cluster"
	if namespace != "" {
		where = "in namespace " + namespace
	}
	return problem.New(problem.NotAllowed, "%s lacks the verb %s on %s %s; ask the platform team for a role that has it",
		user, verb, resource, where)
}

func (c *Caller) host() string {
	config, err := c.Config()
	if err != nil {
		return "an unknown address"
	}
	return config.Host
}
