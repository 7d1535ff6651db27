package comment

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestALineThatStartsWithLoamIsACommand(t *testing.T) {
	for text, want := range map[string]Command{
		"loam plan":                        {Verb: Plan},
		"loam plan 3f9c2a71d0b4":           {Plan, []string{"3f9c2a71d0b4"}},
		"\ufeff\r\n  Loam\tAPPLY \r\n\r\n": {Verb: Apply},
		"loam\u00a0apply shop/orders DNS":  {Apply, []string{"shop/orders", "DNS"}},
		"`loam unlock`":                    {Verb: Unlock},
		"``` loam unlock ```":              {Verb: Unlock},
		"loam":                             {Verb: Unknown},
		"loam aply":                        {Unknown, []string{"aply"}},
		"loam aply orders dns":             {Unknown, []string{"aply", "orders", "dns"}},
		"loam plan -d app":                 {Unknown, []string{"plan", "-d", "app"}},
		"loam unlock orders":               {Unknown, []string{"unlock", "orders"}},
		"loam apply?":                      {Unknown, []string{"apply?"}},
	} {
		got, is := Parse(text)
		NewWithT(t).Expect(is).To(BeTrue(), "%q", text)
		NewWithT(t).Expect(got).To(Equal(want), "%q", text)
	}
}

func TestTalkIsNoCommand(t *testing.T) {
	for _, text := range []string{
		"", "`", "``", "loamy apply", "please loam apply", "> loam apply", `"loam apply"`, "/loam apply", "~~loam apply~~",
		"loam apply\nthanks", "loam apply\rx", "loam\napply", "loam apply\u2028x", "```\nloam apply\n```", "`loam apply` is next", "`loam apply",
		"loam is slow today", "loam is slow", "loam plans are slow", "loam plan looks wrong", "loam unlock does not work", "loam applied it",
		"loam apply " + strings.Repeat("a ", maxCommandBytes),
	} {
		_, is := Parse(text)
		NewWithT(t).Expect(is).To(BeFalse(), "%.40q", text)
	}
}
