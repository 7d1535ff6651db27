package v1alpha1_test

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/api/v1alpha1"
)

func TestEveryOperationOfTheCRDHasTraits(t *testing.T) {
	g := NewWithT(t)
	manifest, err := os.ReadFile("../../config/crd/bases/loam.dev_terraformruns.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	var crd apiextensionsv1.CustomResourceDefinition
	g.Expect(yaml.Unmarshal(manifest, &crd)).To(Succeed())

	var enum []v1alpha1.Operation
	for _, value := range crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["operation"].Enum {
		var operation v1alpha1.Operation
		g.Expect(yaml.Unmarshal(value.Raw, &operation)).To(Succeed())
		enum = append(enum, operation)
	}
	g.Expect(v1alpha1.Operations()).To(ConsistOf(enum))
}

func TestTraitsDoNotContradictEachOther(t *testing.T) {
	g := NewWithT(t)
	for _, o := range v1alpha1.Operations() {
		if !o.Exclusive() || o.Inspects() {
			g.Expect(o.ReadOnly()).To(BeTrue(), "%s runs beside others or inspects, so it must not write", o)
		}
		if o.Converges() || o.Edits() {
			g.Expect(o.ReadOnly()).To(BeFalse(), "%s writes", o)
		}
		if o.Maintains() && !o.ReadOnly() && o != v1alpha1.OperationUnlock {
			g.Expect(o.NeedsApprover()).To(BeTrue(), "%s changes state without passing the gate", o)
		}
	}
}

func TestAnUnknownOperationIsTakenToWriteState(t *testing.T) {
	g := NewWithT(t)
	for _, o := range []v1alpha1.Operation{"", "Unknown"} {
		g.Expect([]bool{o.Exclusive(), o.Maintains()}).To(HaveEach(BeTrue()))
		g.Expect([]bool{o.ReadOnly(), o.Inspects(), o.Edits(), o.Pinned(), o.Converges()}).To(HaveEach(BeFalse()))
	}
}
