package spelling

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestRank(t *testing.T) {
	overlong := strings.Repeat("a", longestName+1)
	for behaviour, c := range map[string]struct {
		name       string
		candidates []string
		want       []Match
	}{
		"the nearest comes first":         {"mian", []string{"release", "man"}, []Match{{"man", 1}, {"release", 6}}},
		"case is no distance":             {"Main", []string{"mAIN"}, []Match{{"mAIN", 0}}},
		"ties keep their order":           {"a", []string{"c", "b"}, []Match{{"c", 1}, {"b", 1}}},
		"an overlong name has no match":   {overlong, []string{"a"}, nil},
		"an overlong candidate is spared": {"a", []string{overlong, ""}, []Match{{"", 1}}},
	} {
		NewWithT(t).Expect(Rank(c.name, c.candidates)).To(Equal(c.want), behaviour)
	}
}

func TestALongerNameMayHaveMoreSlips(t *testing.T) {
	g := NewWithT(t)
	for name, most := range map[string]int{"a": 0, "db": 1, "region": 2, "instance_type": 3} {
		g.Expect(Match{Distance: most}.IsTypo(name)).To(BeTrue(), name)
		g.Expect(Match{Distance: most + 1}.IsTypo(name)).To(BeFalse(), name)
	}
}
