package source

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestATipContainsItsHistoryAndNothingElse(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	first := r.commit("main", files{"a": "1"})
	tip := r.commit("main", files{"a": "2"}, first)
	proposed := r.commit("topic", files{"a": "3"}, tip)
	m.Expect(m.Contains(t.Context(), r.Remote, proposed, first)).To(BeTrue(), "a tip that the mirror lacks is fetched")

	for prefix, want := range map[string]bool{
		tip: true, tip[:7]: true, first: true, first[:7]: true,
		proposed: false, proposed[:7]: false, first[:6]: false, strings.Repeat("1", 40): false, "--all": false, "": false,
		strings.TrimSpace(r.git("", "rev-parse", tip+"^{tree}")): false,
	} {
		m.Expect(m.Contains(t.Context(), r.Remote, tip, prefix)).To(Equal(want), prefix)
	}
}
