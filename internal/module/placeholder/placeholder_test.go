package placeholder_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	. "github.com/onsi/gomega"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/internal/module/placeholder"
	"github.com/loam-operator/loam/internal/problem"
)

var values = map[string]string{
	"ENV": "dev", "SERVICE": "orders", "ACCOUNT": "012345678901", "VERSION": "1.10", "NO": "no", "N": "3", "AGAIN": "$ENV", "ODD": `a"${b}`,
}

func TestExpand(t *testing.T) {
	for _, c := range []struct{ name, file, template, want string }{
		{"both spellings", "a.tf", `a = "$ENV-${ENV}x"`, `a = "dev-devx"`},
		{"the engine's own syntax", "a.tf", `a = "${var.x} $${ENV} $Latest $1 $"`, `a = "${var.x} $${ENV} $Latest $1 $"`},
		{"escape", "a.tf", `a = "$$HOME"`, `a = "$HOME"`},
		{"one pass", "a.tf", `a = "$AGAIN"`, `a = "$ENV"`},
		{"text that looks like more", "a.tf", `a = ["$ACCOUNT", "$VERSION", "$NO"]`, `a = ["012345678901", "1.10", "no"]`},
		{"bare values", "a.tf", `a = [$ACCOUNT, $VERSION, $NO, $N]`, `a = ["012345678901", "1.10", "no", 3]`},
		{"names", "a.tf", `$ENV = module.${SERVICE}_$ENV.id`, `dev = module.orders_dev.id`},
		{"inside an expression in a string", "a.tf", `a = "${f("$ENV", $NO)}$ENV"`, `a = "${f("dev", "no")}dev"`},
		{"comments", "a.tf", "# $ENV \"$HOME\na = $NO /* $ENV */", "# dev \"$HOME\na = \"no\" /* dev */"},
		{"heredoc with CRLF", "a.tf", "a = <<X\r\n\"$ENV\r\nX\r\nb = $NO", "a = <<X\r\n\"dev\r\nX\r\nb = \"no\""},
		{"JSON", "a.tfvars.json", `{"a": "$ODD", "b": $ACCOUNT, "c": $N}`, `{"a": "a\"${b}", "b": "012345678901", "c": 3}`},
		{"other files", "a.sh", `echo $ODD`, `echo a"${b}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			out, err := placeholder.Expand(c.file, []byte(c.template), values)
			NewWithT(t).Expect(string(out), err).To(Equal(c.want))
		})
	}
}

func TestExpandRefuses(t *testing.T) {
	for _, c := range []struct{ file, template, want string }{
		{"a.tf", "\nkey = \"$EVN\"", "a.tf:2: the placeholder EVN is not set"},
		{"a.tf", `a = "$SERVICE_$ENV"`, `add SERVICE_: "" to placeholders. In new code, write ${SERVICE}_`},
		{"a.tf", `a = "$ENV_bucket"`, `write ${ENV}_bucket`},
		{"a.tf", `a = module.$ODD`, "part of a name"},
		{"a.tf.json", `{"a": "$ODD"}`, "would open"},
		{"a.tf.json", `{"a": "${f(\"$AGAIN\")}"}`, "part of a name"},
	} {
		NewWithT(t).Expect(placeholder.Expand(c.file, []byte(c.template), values)).Error().To(MatchError(ContainSubstring(c.want)))
	}
}

func TestExpandBoundsItsOutput(t *testing.T) {
	_, err := placeholder.Expand("a.txt", []byte(strings.Repeat("$A ", 1000)), map[string]string{"A": strings.Repeat("a", 1<<19)})
	NewWithT(t).Expect(problem.Is(err, problem.TooLarge)).To(BeTrue())
}

const everyPlace = `# $A$B
/* *$A/ $B*/
quoted = "$A$B{x}${A}${"!"}$B"
nested = "<${"$A"}>"
bare   = $A
doc    = <<EOT
$A$B
x$A{$B${"!"}
EOT
`

// staysText has HCL's and Go's own parsers read the values back.
func staysText(g Gomega, a, b string) {
	set := map[string]string{"A": a, "B": b}
	out, err := placeholder.Expand("a.tf", []byte(everyPlace), set)
	g.Expect(err).NotTo(HaveOccurred())
	file, diags := hclsyntax.ParseConfig(out, "a.tf", hcl.InitialPos)
	g.Expect(diags).To(BeEmpty(), string(out))
	attributes, _ := file.Body.JustAttributes()
	want := map[string]string{
		"quoted": a + b + "{x}" + a + "!" + b, "nested": "<" + a + ">", "bare": a, "doc": a + b + "\nx" + a + "{" + b + "!\n",
	}
	g.Expect(attributes).To(HaveLen(len(want)), string(out))
	for name, text := range want {
		value, diags := attributes[name].Expr.Value(nil)
		g.Expect(diags).To(BeEmpty(), string(out))
		value, err := convert.Convert(value, cty.String)
		g.Expect(value.AsString(), err).To(Equal(cty.NormalizeString(text)), string(out))
	}

	out, err = placeholder.Expand("a.json", []byte(`["$A$B"]`), set)
	g.Expect(err).NotTo(HaveOccurred())
	var decoded []string
	g.Expect(json.Unmarshal(out, &decoded)).To(Succeed())
	g.Expect(decoded).To(Equal([]string{a + b}))
}

func TestAValueStaysText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"$", "%", "{", "}", `"`, `\`, "\n", "\r", " ", "*", "/", "#", "EOT", "E", "OT", "0", "1", ".", "-", "é", "\u00a0", "true",
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.SliceOfN(pieces, 0, 4).Draw(t, "a"), rapid.SliceOfN(pieces, 0, 4).Draw(t, "b")
		staysText(NewWithT(t), strings.Join(a, ""), strings.Join(b, ""))
	})
}

func FuzzAValueStaysText(f *testing.F) {
	for _, seed := range [][2]string{
		{"E", "OT"}, {"$", "{a}"}, {"%", "{if a}"}, {"\"\nb = \"", "*/"}, {"1.10", ""}, {"", ""}, {"\nEOT\n", `\`},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		if utf8.ValidString(a) && utf8.ValidString(b) && len(a)+len(b) < 1000 {
			staysText(NewWithT(t), a, b)
		}
	})
}
