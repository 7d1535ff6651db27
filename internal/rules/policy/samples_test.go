package policy

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
)

type samples struct {
	Gomega
	t   *testing.T
	env v1alpha1.TerraformEnvironment
	// created is a real plan's changes, by address.
	created map[string]resourceChange
}

func loadSamples(t *testing.T) *samples {
	s := &samples{Gomega: NewWithT(t), t: t, created: map[string]resourceChange{}}
	manifest, err := os.ReadFile("../../../config/samples/policies.yaml")
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(yaml.UnmarshalStrict(manifest, &s.env)).To(Succeed())
	s.Expect(Validate(&s.env)).To(Succeed())
	text, err := os.ReadFile("testdata/aws-plan.json")
	s.Expect(err).NotTo(HaveOccurred())
	var recorded struct {
		Changes []resourceChange `json:"resource_changes"`
	}
	s.Expect(json.Unmarshal(text, &recorded)).To(Succeed())
	for _, change := range recorded.Changes {
		s.created[change.Address] = change
	}
	return s
}

func (s *samples) plan(changes []resourceChange) []byte {
	text, err := json.Marshal(object{"format_version": "1.2", "resource_changes": changes})
	s.Expect(err).NotTo(HaveOccurred())
	return text
}

func (s *samples) matched(changes ...resourceChange) (names []string) {
	for _, verdict := range Evaluate(s.t.Context(), s.plan(changes), workspace, &s.env) {
		s.Expect(verdict.Errored).To(BeFalse(), "%s: %v", changes[0].Address, verdict)
		names = append(names, verdict.Name)
	}
	return names
}

func deleted(r resourceChange) resourceChange {
	r.Change.Actions, r.Change.Before, r.Change.After, r.Change.AfterUnknown = []string{"delete"}, r.Change.After, nil, nil
	return r
}

var offenders = map[string][]string{
	`aws_security_group.inline["open4"]`:                    {"no-open-ingress"},
	`aws_security_group.inline["open6"]`:                    {"no-open-ingress"},
	`aws_security_group.inline["unknown"]`:                  {"unknown-ingress"},
	`aws_security_group.inline["opaque"]`:                   {"unknown-ingress"},
	`aws_security_group.inline["mixed"]`:                    {"unknown-ingress"},
	`aws_security_group_rule.ingress["open4"]`:              {"no-open-ingress"},
	`aws_security_group_rule.ingress["open6"]`:              {"no-open-ingress"},
	`aws_security_group_rule.ingress["unknown"]`:            {"unknown-ingress"},
	`aws_security_group_rule.ingress["opaque"]`:             {"unknown-ingress"},
	`aws_security_group_rule.ingress["mixed"]`:              {"unknown-ingress"},
	`aws_vpc_security_group_ingress_rule.single["open4"]`:   {"no-open-ingress"},
	`aws_vpc_security_group_ingress_rule.single["open6"]`:   {"no-open-ingress"},
	`aws_vpc_security_group_ingress_rule.single["unknown"]`: {"unknown-ingress"},
	`aws_sqs_queue.tags["some"]`:                            {"required-tags"},
	`aws_sqs_queue.tags["none"]`:                            {"required-tags"},
	`aws_sqs_queue.tags["unknown"]`:                         {"unknown-tags"},
	`aws_sqs_queue.tags["opaque"]`:                          {"unknown-tags"},
	`aws_sqs_queue.defaults_and_unknown`:                    {"unknown-tags"},
}

func TestSamplesJudgeWhatTheAWSProviderPlans(t *testing.T) {
	s := loadSamples(t)
	for address := range offenders {
		s.Expect(s.created).To(HaveKey(address))
	}
	for address, change := range s.created {
		s.Expect(s.matched(change)).To(Equal(offenders[address]), address)
		if change.Type != "aws_rds_cluster" {
			s.Expect(s.matched(deleted(change))).To(BeEmpty(), address)
		}
	}
}

func TestSamplesGuardDeletes(t *testing.T) {
	s := loadSamples(t)
	database := s.created["aws_rds_cluster.main"]
	s.Expect(s.matched(deleted(database))).To(ConsistOf("keep-databases"))
	database.Change.Actions = []string{"create", "delete"}
	s.Expect(s.matched(database)).To(ConsistOf("keep-databases"))
	database.Change.Actions = []string{"forget"}
	s.Expect(s.matched(database)).To(BeEmpty())

	queues := slices.Repeat([]resourceChange{deleted(s.created["aws_sqs_queue.defaults"])}, 11)
	s.Expect(s.matched(queues[:10]...)).To(BeEmpty())
	s.Expect(s.matched(queues...)).To(ConsistOf("at-most-10-deletes"))
}

func TestSamplesPassALargePlanWellInsideTheCostLimit(t *testing.T) {
	s := loadSamples(t)
	// A compliant group is the dearest change: every sample reads it to the end.
	vars, err := variables(s.plan(slices.Repeat([]resourceChange{s.created[`aws_security_group.inline["private"]`]}, 5000)), workspace, &s.env)
	s.Expect(err).NotTo(HaveOccurred())
	for _, policy := range s.env.Spec.Policies {
		compiled, err := compile(policy.When)
		s.Expect(err).NotTo(HaveOccurred())
		t.Run(policy.Name, func(t *testing.T) {
			g := NewWithT(t)
			result, details, err := compiled.Eval(vars)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(result.Value()).To(BeFalse())
			t.Logf("cost %d", *details.ActualCost())
			g.Expect(*details.ActualCost()).To(BeNumerically("<", costLimit/4))
		})
	}
}
