package outputs

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/internal/protocol"
)

func output(name, value string) protocol.Output {
	return protocol.Output{Name: name, Value: json.RawMessage(value)}
}

func TestSplitKeepsTypesAndBytes(t *testing.T) {
	for _, tc := range []struct {
		name, value, secret string
		inStatus            bool
	}{
		{"a string is stored raw", `"a\nb"`, "a\nb", true},
		{"an empty string", `""`, "", true},
		{"digits in a string stay text", `"012345678901"`, "012345678901", true},
		{"null is JSON", `null`, "null", true},
		{"a nested null", `{"a":{"b":null}}`, `{"a":{"b":null}}`, true},
		{"a decimal fraction", `0.1`, "0.1", true},
		{"the largest int64", `9223372036854775807`, "9223372036854775807", true},
		{"an integer that status would round", `[12345678901234567890123]`, "[12345678901234567890123]", false},
		{"a fraction that status would round", `0.33333333333333333333333`, "0.33333333333333333333333", false},
		{"a number past float64", `1e999`, "1e999", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			g := NewWithT(t)
			shares := Split([]protocol.Output{output("x", tc.value)}, nil)
			g.Expect(string(shares.Secret["x"])).To(Equal(tc.secret))
			if tc.inStatus {
				g.Expect(string(shares.Status["x"].Raw)).To(Equal(tc.value))
			} else {
				g.Expect(shares.Status).To(BeEmpty())
				g.Expect(shares.SecretOnly).To(ConsistOf("x"))
			}
		})
	}
}

func TestSplitStaysInBoundsAndHidesWhatIsSensitive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		outputs := []protocol.Output{output("s", `1`)}
		var listed []string
		hidden := map[string]bool{}
		for i, size := range rapid.SliceOfN(rapid.SampledFrom([]int{9, 20 << 10, 600 << 10}), 0, 5).Draw(t, "sizes") {
			o := output(fmt.Sprint("output", i), `"`+strings.Repeat("x", size)+`"`)
			o.Sensitive = rapid.Bool().Draw(t, "marked")
			if hidden[o.Name] = o.Sensitive; rapid.Bool().Draw(t, "listed") {
				listed, hidden[o.Name] = append(listed, o.Name), true
			}
			outputs = append(outputs, o)
		}
		shares := Split(outputs, listed)
		inSecret, inStatus := 0, 0
		for _, data := range shares.Secret {
			inSecret += len(data)
		}
		for name, value := range shares.Status {
			inStatus += len(value.Raw)
			g.Expect(hidden[name]).To(BeFalse())
		}
		g.Expect(inSecret).To(BeNumerically("<=", protocol.MaxOutputBytes))
		g.Expect(inStatus).To(BeNumerically("<=", maxStatusBytes))
		g.Expect(shares.Status).To(HaveKey("s"))
		g.Expect(len(shares.Secret) + len(shares.TooLarge)).To(Equal(len(outputs)))
	})
}

func TestAnOutputThatNoKeyCanNameIsInStatusAndNotCalledTooLarge(t *testing.T) {
	g := NewWithT(t)
	long, hidden := strings.Repeat("ö", 200), output("schlüssel", `"s"`)
	hidden.Sensitive = true
	shares := Split([]protocol.Output{
		output("größe", "3"), output(long, "4"), hidden, output("maß", "1e999"), output("id", "5"), {Name: "übergroß", TooLarge: true},
	}, nil)
	g.Expect(slices.Collect(maps.Keys(shares.Status))).To(ConsistOf("größe", long, "id"))
	g.Expect(shares.Secret).To(Equal(map[string][]byte{"id": []byte("5")}))
	g.Expect(shares.InvalidKeys).To(ConsistOf("größe", long[:252], "schlüssel", "maß", "übergroß"))
	g.Expect(shares).To(And(HaveField("TooLarge", BeEmpty()), HaveField("SecretOnly", BeEmpty())))
}
