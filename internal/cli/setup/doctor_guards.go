package setup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/netip"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	yamlutil "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/config"
)

func (e examination) admission(ctx context.Context) ([]diagnosis, error) {
	wanted, err := admissionPolicies()
	if err != nil {
		return nil, err
	}
	var policies admissionv1.ValidatingAdmissionPolicyList
	var bindings admissionv1.ValidatingAdmissionPolicyBindingList
	if err := cmp.Or(e.cluster.List(ctx, &policies), e.cluster.List(ctx, &bindings)); err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(wanted, func(name string) bool {
		return slices.ContainsFunc(policies.Items, func(policy admissionv1.ValidatingAdmissionPolicy) bool { return policy.Name == name }) &&
			slices.ContainsFunc(bindings.Items, func(binding admissionv1.ValidatingAdmissionPolicyBinding) bool {
				return binding.Spec.PolicyName == name && slices.Contains(binding.Spec.ValidationActions, admissionv1.Deny)
			})
	})
	if len(missing) > 0 {
		return fault(reinstall,
			"approvals and records can be forged, because these policies are missing or not bound to deny: %s", strings.Join(missing, ", ")), nil
	}
	return passing("every policy is bound, and denies"), nil
}

// admissionPolicies are the names of those that this version installs.
func admissionPolicies() ([]string, error) {
	var names []string
	err := eachChartFile(config.Admission, func(content []byte) error {
		documents := yamlutil.NewYAMLToJSONDecoder(bytes.NewReader(content))
		for {
			var object metav1.PartialObjectMetadata
			if err := documents.Decode(&object); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if object.Kind == "ValidatingAdmissionPolicy" {
				names = append(names, object.Name)
			}
		}
	})
	return names, err
}

func (e examination) podSecurity(ctx context.Context) ([]diagnosis, error) {
	const label, level = "pod-security.kubernetes.io/enforce", "restricted"
	var namespace corev1.Namespace
	if found, err := e.find(ctx, "", v1alpha1.RunsNamespace, &namespace); !found {
		return fault(reinstall, "there is no namespace %s, so no run can start", v1alpha1.RunsNamespace), err
	}
	if namespace.Labels[label] != level {
		return fault("kubectl label namespace loam-runs --overwrite "+label+"="+level,
			"%s does not enforce the level %s", namespace.Name, level), nil
	}
	return passing(namespace.Name + " enforces " + level), nil
}

func (e examination) networkPolicy(ctx context.Context) ([]diagnosis, error) {
	var policy networkingv1.NetworkPolicy
	if found, err := e.find(ctx, v1alpha1.RunsNamespace, v1alpha1.RunsNamespace, &policy); !found {
		return fault(reinstall, "there is no NetworkPolicy %s, so module code can reach its node's credentials", v1alpha1.RunsNamespace), err
	}
	if !blocksMetadata(policy.Spec) {
		return fault("undo the change to it, or "+reinstall, "the NetworkPolicy %s lets runs reach instance metadata", policy.Name), nil
	}
	return passing("runs are shut out of instance metadata, if the network plugin enforces policies"), nil
}

func blocksMetadata(policy networkingv1.NetworkPolicySpec) bool {
	holdsMetadata := func(block string) bool {
		prefix, err := netip.ParsePrefix(block)
		return err == nil && prefix.Contains(netip.MustParseAddr("169.254.169.254"))
	}
	opens := func(rule networkingv1.NetworkPolicyEgressRule) bool {
		return len(rule.To) == 0 || slices.ContainsFunc(rule.To, func(peer networkingv1.NetworkPolicyPeer) bool {
			return peer.IPBlock != nil && holdsMetadata(peer.IPBlock.CIDR) && !slices.ContainsFunc(peer.IPBlock.Except, holdsMetadata)
		})
	}
	allPods := len(policy.PodSelector.MatchLabels)+len(policy.PodSelector.MatchExpressions) == 0
	return allPods && slices.Contains(policy.PolicyTypes, networkingv1.PolicyTypeEgress) && !slices.ContainsFunc(policy.Egress, opens)
}
