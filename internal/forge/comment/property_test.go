package comment

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	gfm "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// -rapid.seed on the command line picks other cases.
func init() { _ = flag.Set("rapid.seed", "1") }

// inBlock is put at the end of each plan and failure, where it shows a fence that closed early.
const inBlock = "INBLOCK"

var (
	fragments = []string{
		"`", "``", "```", "````", "` `", "1", "www", "\n```\n", "\n   ```\n", "\n\t```\n",
		"\n~~~\n", "\n", "\n\n", "\r", "\r\n", " ", "    ", "\t", "|", `\`, `\|`, "\\`",
		"</details>", "<details>", "<img src=x>", "<!--", "-->", "<", ">", "\n>>>\n", "&#64;ada",
		"&commat;", "@ada", "@acme/team", "@", "#1", "!1", "GH-1", "%1", "$1", "~bug", "&1",
		"![a](https://a.example/i.png)", "[a](b)", "[a]: b", "[^1]",
		"https://git.example.com/a/b/pull/1", "www.example.com", "a@example.com", ":tada:", ":",
		"/merge", "\n/merge\n", "\r/merge", "loam apply", "\x00", "\xff",
		"\xe2\x80", "\x1b[31m", "\u202e", "\u2066", "\u2028", "\u0085", "\ufeff",
		"*", "**", "_", "# ", "- ", "+ ", "~ ", "1. ", "1)", "---", "===", "$$", "{+", "(", ")", `"`, ".", "!", "a", "é", "<<-EOT\n", "EOT",
	}
	hostile = rapid.Custom(func(t *rapid.T) string {
		pieces := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(fragments), rapid.SampledFrom(fragments), rapid.StringN(0, 3, -1)), 0, 12).
			Draw(t, "pieces")
		return strings.Repeat(strings.Join(pieces, ""), rapid.SampledFrom([]int{1, 1, 1, 1, 2, 200}).Draw(t, "times"))
	})
	hostiles = rapid.SliceOfN(hostile, 0, 3)
)

// expectInert holds the comment to the few kinds of Markdown that Render means to write, and returns its table's rows.
func expectInert(g Gomega, comment string) (rows int) {
	g.Expect(utf8.ValidString(comment)).To(BeTrue())
	g.Expect(comment).NotTo(MatchRegexp(`(?m)^/|[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202a}-\x{202e}\x{2066}-\x{2069}]`))
	_, isCommand := Parse(comment)
	g.Expect(isCommand).To(BeFalse())

	source := []byte(comment)
	var html, outside strings.Builder
	var tables int
	document := parser.New(parser.WithExtensions(extension.NewGFMParser(), extension.NewFootnoteParser())).Parse(source)
	g.Expect(ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		if node.Kind() != ast.KindText {
			outside.WriteString(" ")
		}
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			outside.WriteString(node.Value.Str(source))
		case *ast.HTMLBlock:
			html.WriteString(node.Value.Str(source))
		case *ast.CodeBlock:
			g.Expect(node.Info.Str(source)).To(BeElementOf("diff", "text"))
		case *gfm.Table:
			tables++
		case *gfm.TableRow:
			rows++
			g.Expect(node.FirstChild().FirstChild().Kind()).To(Equal(ast.KindCodeSpan))
			destroys := node.LastChild().PreviousSibling().(*gfm.TableCell).Source()[0]
			g.Expect(comment[destroys.Start:destroys.Stop]).To(MatchRegexp(`^(–|\d+|\*\*\d+\*\*)$`), "no cell has moved")
		case *ast.List:
			g.Expect(node.IsOrdered()).To(BeFalse())
		case *ast.Document, *ast.Heading, *ast.Paragraph, *ast.ListItem, *ast.Strong,
			*ast.ThematicBreak, *gfm.TableHeader, *gfm.TableBody, *gfm.TableCell:
		default:
			return ast.WalkStop, fmt.Errorf("the comment has a %s", node.Kind())
		}
		return ast.WalkContinue, nil
	})).To(Succeed())
	g.Expect(tables).To(BeNumerically("<=", 1))
	g.Expect(html.String()).To(MatchRegexp(`^<!-- loam report v1 [\w%+.~-]* -->\n(<details><summary>Plan</summary>\n</details>\n)*$`))
	g.Expect(outside.String()).NotTo(MatchRegexp("[@#$%&~^*_<>\\[\\]{}|/`]|!\\d|\\w-\\d|:\\w|www\\.\\w|" + inBlock))
	return rows
}

func drawWorkspace(t *rapid.T) Workspace {
	w := Workspace{
		Namespace: hostile.Draw(t, "namespace"), Name: hostile.Draw(t, "name"), Environment: hostile.Draw(t, "environment"),
		State: hostile.Draw(t, "state"), Failed: rapid.Bool().Draw(t, "failed"), Notes: hostiles.Draw(t, "notes"), Run: hostile.Draw(t, "run"),
	}
	if rapid.Bool().Draw(t, "planned") {
		w.Counts = &v1alpha1.ChangeCounts{Add: rapid.Int32Min(0).Draw(t, "add"), Destroy: rapid.Int32Range(0, 2).Draw(t, "destroy")}
	}
	return w
}

func drawDetail(t *rapid.T) Detail {
	plan := &v1alpha1.Plan{ChangeCounts: v1alpha1.ChangeCounts{Destroy: rapid.Int32Range(0, 5).Draw(t, "destroy")}}
	for _, name := range hostiles.Draw(t, "names") {
		action := rapid.SampledFrom([]string{"delete", "replace", "update", "forget", "move", "import", "invoke", "unknown"}).Draw(t, "action")
		plan.Changes = append(plan.Changes, v1alpha1.ResourceChange{
			Address: name, From: name, Action: action, Attributes: hostiles.Draw(t, "attributes"),
		})
		plan.Policies = append(plan.Policies, v1alpha1.PolicyVerdict{Name: name, Message: hostile.Draw(t, "message")})
	}
	return Detail{
		Plan: plan, Approval: hostile.Draw(t, "approval"),
		Text: hostile.Draw(t, "plan") + "\n" + inBlock, Failure: hostile.Draw(t, "failure") + "\n" + inBlock,
	}
}

func TestNoTextEscapesItsPlaceOrTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		report := Report{
			Name: clip(hostile.Draw(t, "name"), 40), Headline: hostile.Draw(t, "headline"),
			Notes: hostiles.Draw(t, "notes"), Advice: hostiles.Draw(t, "advice"),
			Workspaces: rapid.SliceOfN(rapid.Custom(drawWorkspace), 0, 5).Draw(t, "workspaces"),
		}
		limit := rapid.OneOf(rapid.IntRange(200, 8000), rapid.SampledFrom([]int{githubLimit, gitlabLimit})).Draw(t, "limit")
		var calls int
		comment := Render(report, limit, func(w Workspace) Detail {
			calls++
			g.Expect(w.Run).NotTo(BeEmpty())
			return drawDetail(t)
		})
		g.Expect(len(comment)).To(BeNumerically("<=", min(limit, maxBytes)))
		g.Expect(calls).To(BeNumerically("<=", len(report.Workspaces)))
		g.Expect(IsReport(comment, report.Name)).To(BeTrue())
		if rows := expectInert(g, comment); limit == gitlabLimit {
			g.Expect(rows).To(Equal(len(report.Workspaces)))
		}
	})
}

func TestASpanJoinsNoReferenceOrLink(t *testing.T) {
	expectInert(NewWithT(t), Render(Report{
		Notes: []string{"!` `1", ":` `tada:", "www.` `com", "a`@example.com`", "www.example.com`@ada`"},
	}, githubLimit, nil))
}

func TestNoSentenceIsMoreThanText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		notes := rapid.SliceOfN(hostile, 20, 20).Draw(t, "notes")
		expectInert(NewWithT(t), Render(Report{Notes: notes}, gitlabLimit, nil))
	})
}
