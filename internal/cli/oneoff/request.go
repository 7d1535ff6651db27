package oneoff

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// The limits of a run's spec.
const (
	maxAddresses    = 64
	maxAddressBytes = 1024
)

var (
	addressShape = regexp.MustCompile(`^[A-Za-z_][^[:cntrl:]]*$`)
	wholeCommit  = regexp.MustCompile(`^[0-9a-fA-F]{40}$`)
)

// request is what the flags of plan, apply and destroy ask for.
type request struct {
	operation        v1alpha1.Operation
	targets, replace []string
	refreshOnly      bool
	ref              string
	// refGiven tells an empty --ref, as from an unset variable in CI, from none.
	refGiven bool

	autoApprove, detailedExitCode bool
}

func (r *request) spec() (v1alpha1.RunSpec, error) {
	spec := v1alpha1.RunSpec{Operation: r.operation, RefreshOnly: r.refreshOnly}
	if r.refreshOnly && len(r.replace) > 0 {
		return spec, errors.New("--refresh-only changes no resource, so it cannot go with --replace; leave one of them out")
	}
	var targetErr, replaceErr, refErr error
	spec.Targets, targetErr = addresses("--target", r.targets)
	spec.Replace, replaceErr = addresses("--replace", r.replace)
	if r.refGiven {
		spec.Ref, refErr = parseRef(r.ref)
	}
	return spec, cmp.Or(targetErr, replaceErr, refErr)
}

// addresses checks only what the API server would refuse. The engine judges the rest.
func addresses(flag string, given []string) ([]string, error) {
	if len(given) > maxAddresses {
		return nil, fmt.Errorf("%s is given %d times, and a run takes at most %d; name a whole module, or make several runs",
			flag, len(given), maxAddresses)
	}
	var clean []string
	for _, address := range given {
		address = strings.TrimSpace(address)
		if !addressShape.MatchString(address) || len(address) > maxAddressBytes {
			return nil, fmt.Errorf(`%s %.100q is not an address; give one of at most %d bytes, such as 'aws_instance.web["a"]'`,
				flag, address, maxAddressBytes)
		}
		clean = append(clean, address)
	}
	return clean, nil
}

func parseRef(text string) (*v1alpha1.RunRef, error) {
	text = strings.TrimSuffix(strings.TrimSpace(text), "/")
	if branch, found := strings.CutPrefix(text, "refs/heads/"); found {
		return &v1alpha1.RunRef{Branch: branch}, nil
	}
	if tag, found := strings.CutPrefix(text, "refs/tags/"); found {
		return &v1alpha1.RunRef{Tag: tag}, nil
	}
	switch {
	case text == "":
		return nil, errors.New("--ref is empty; give a branch, a tag or a whole commit id, or leave it out for the workspace's own ref")
	case wholeCommit.MatchString(text):
		return &v1alpha1.RunRef{Commit: strings.ToLower(text)}, nil
	}
	return &v1alpha1.RunRef{Name: text}, nil
}
