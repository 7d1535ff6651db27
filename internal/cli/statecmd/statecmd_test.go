package statecmd

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/kube/chunked"
)

func TestAPushTakesAStateFileAndNamesWhatElseItGot(t *testing.T) {
	g := NewWithT(t)
	const state = "{\"lineage\": \"a\",\r\n\"serial\": 3}\r\n"
	wanted, err := pushOf(strings.NewReader("\ufeff"+state), "f")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(wanted.question).To(ContainSubstring("serial 3"))
	g.Expect(chunked.Unpack(wanted.upload)).To(BeEquivalentTo(state))

	for content, cause := range map[string]string{
		"": "not a state file", "{}": "not a state file", state[:20]: "not a state file", "\xff\xfe{\x00": "UTF-16",
	} {
		_, err := pushOf(strings.NewReader(content), "f")
		g.Expect(err).To(MatchError(ContainSubstring(cause)))
	}
}

func TestAListKeepsWhatTheFiltersCover(t *testing.T) {
	g := NewWithT(t)
	g.Expect(matching("", nil)).To(Equal([]string{}))
	g.Expect(matching("a.b[0]\na.bc\nmodule.m.a.b", []string{"a.b", "module.m"})).To(Equal([]string{"a.b[0]", "module.m.a.b"}))
}
