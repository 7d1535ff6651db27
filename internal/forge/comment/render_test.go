package comment

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

const (
	githubLimit = 65_536
	gitlabLimit = 1_000_000

	samplePlan = `
Terraform will perform the following actions:

  # aws_db_instance.main must be replaced
-/+ resource "aws_db_instance" "main" {
      ~ engine = "mysql" -> "postgres" # forces replacement
      ~ notes  = <<-EOT
            - kept
          - dropped
          + added
        EOT
      + port   = 5432
    }

  # aws_s3_bucket.old["logs"] will be destroyed
  - resource "aws_s3_bucket" "old" {
      - bucket = "logs" -> null
    }

Plan: 1 to add, 0 to change, 2 to destroy.
`
)

func TestTheSampleReadsAsItShould(t *testing.T) {
	g := NewWithT(t)
	report := Report{
		Name: "loam", Headline: "Planned 4 workspaces at `3f9c2a71d0b4`",
		Notes:  []string{"@ada asked for `loam apply`, but https://git.example.com/acme/infra/pull/7 (#7) holds shop/db."},
		Advice: []string{"Comment `loam apply` to apply these plans, or `loam plan` to make them again."},
		Workspaces: []Workspace{
			{Namespace: "shop", Name: "cache", Environment: "dev", State: "planning"},
			{Namespace: "shop", Name: "app", Environment: "prod", State: "planned", Run: "app-3", Counts: &v1alpha1.ChangeCounts{Change: 1}},
			{Namespace: "shop", Name: "dns", Environment: "prod", State: "failed", Run: "dns-2", Failed: true},
			{
				Namespace: "shop", Name: "db", Environment: "prod", State: "denied", Run: "db-1",
				Counts: &v1alpha1.ChangeCounts{Add: 1, Destroy: 2, Forget: 1, Move: 1, Import: 1, Invoke: 1},
				Notes:  []string{"Another request holds it."},
			},
		},
	}
	details := map[string]Detail{
		"app": {Plan: &v1alpha1.Plan{}, Text: "  ~ resource \"aws_instance\" \"app\" {}\r\n", Approval: "environment prod requires it."},
		"dns": {Failure: "main.tf:3: Unsupported argument\n/merge\n```"},
		"db": {Text: samplePlan, Plan: &v1alpha1.Plan{
			ChangeCounts: v1alpha1.ChangeCounts{Add: 1, Destroy: 2, Forget: 1, Move: 1, Import: 1, Invoke: 1},
			Changes: []v1alpha1.ResourceChange{
				{Address: "aws_db_instance.main", Action: "replace", Attributes: []string{"engine"}},
				{Address: `aws_s3_bucket.old["logs"]`, Action: "delete"}, {Address: "aws_vpc.new", Action: "import"},
				{Address: "aws_iam_role.shared", Action: "forget"}, {Address: "aws_subnet.b", Action: "move", From: "aws_subnet.a"},
				{Address: "action.aws_lambda_invoke.migrate", Action: "invoke"},
			},
			Policies: []v1alpha1.PolicyVerdict{
				{Name: "keep-data", Action: v1alpha1.PolicyDeny, Message: "Databases stay."},
				{Name: "tags", Action: v1alpha1.PolicyRequireApproval, Message: "no such key: tags", Errored: true},
			},
		}},
	}
	text := Render(report, githubLimit, func(w Workspace) Detail { return details[w.Name] })
	const golden = "testdata/sample.md"
	if os.Getenv("UPDATE_GOLDEN") != "" {
		g.Expect(os.WriteFile(golden, []byte(text), 0o600)).To(Succeed())
	}
	want, err := os.ReadFile(golden)
	g.Expect(string(want), err).To(BeComparableTo(text), "UPDATE_GOLDEN=1 rewrites it")
	expectInert(g, text)
}

func TestAReportIsKnownByItsWholeName(t *testing.T) {
	g, text := NewWithT(t), Render(Report{Name: "loam-eu"}, githubLimit, nil)
	g.Expect(IsReport(strings.TrimSpace(text), "loam-eu")).To(BeTrue())
	g.Expect(IsReport(text, "loam")).To(BeFalse())
	g.Expect(IsReport("> "+text, "loam-eu")).To(BeFalse())
}

func fleet(size int) Report {
	report := Report{Name: "loam", Headline: "Planned", Advice: []string{"The end."}}
	for i := range size {
		name := fmt.Sprintf("w%04d", i)
		report.Workspaces = append(report.Workspaces,
			Workspace{
				Namespace: "shop", Name: name, Environment: "prod", State: "planned", Run: name + "-1", Counts: &v1alpha1.ChangeCounts{Add: 1},
			})
	}
	return report
}

func TestShortPlansAreWholeAndLongOnesShareTheRest(t *testing.T) {
	for _, limit := range []int{githubLimit, gitlabLimit} {
		g := NewWithT(t)
		lines := map[string]int{"w0000": 100_000, "w0001": 100, "w0002": 30_000}
		text := Render(fleet(3), limit, func(w Workspace) Detail { return Detail{Text: strings.Repeat("line of "+w.Name+"\n", lines[w.Name])} })
		shown := func(name string) int { return strings.Count(text, "line of "+name+"\n") }
		g.Expect(len(text)).To(And(BeNumerically("<=", min(limit, maxBytes)), BeNumerically(">", min(limit, maxBytes)-200)))
		g.Expect(shown("w0001")).To(Equal(100))
		g.Expect(shown("w0000")).To(BeNumerically("~", shown("w0002"), 2))
		g.Expect(strings.Count(text, "line of ")).To(Equal(shown("w0000")+shown("w0001")+shown("w0002")), "no line is cut in two")
		g.Expect(text).To(And(ContainSubstring("`loam show w0000 -n shop --run w0000-1`"), Not(ContainSubstring("loam show w0001"))))
	}
}

func TestAPlanThatIsNotAllThereSaysSoAndHowToReadIt(t *testing.T) {
	for name, text := range map[string]string{
		"no text":              "",
		"one endless line":     strings.Repeat("x", protocol.MaxTextBytes),
		"cut before it got in": redact.Clip(strings.Repeat("a line\n", protocol.MaxTextBytes), protocol.MaxTextBytes),
	} {
		t.Run(name, func(t *testing.T) {
			g, report := NewWithT(t), fleet(1)
			comment := Render(report, gitlabLimit, func(Workspace) Detail { return Detail{Plan: &v1alpha1.Plan{HasChanges: true}, Text: text} })
			g.Expect(comment).To(ContainSubstring("The plan is cut short. See all of it with `loam show w0000 -n shop --run w0000-1`."))
			g.Expect(HasWholePlan(comment, report.Workspaces[0])).To(BeFalse())
		})
	}
}

func TestAThousandWorkspacesAreCutWithACountAndDeletesSurvive(t *testing.T) {
	for _, limit := range []int{githubLimit, gitlabLimit} {
		g, report := NewWithT(t), fleet(1000)
		report.Workspaces[999].Counts.Destroy, report.Workspaces[998].Failed = 30, true
		var read []string
		text := Render(report, limit, func(w Workspace) Detail {
			read = append(read, w.Name)
			plan := &v1alpha1.Plan{ChangeCounts: *w.Counts}
			if plan.Destroy > 0 {
				plan.Changes = []v1alpha1.ResourceChange{{Address: "aws_db_instance.main", Action: "delete"}}
			}
			return Detail{Plan: plan, Text: strings.Repeat(samplePlan, 20)}
		})
		g.Expect(len(text)).To(BeNumerically("<=", limit))
		g.Expect(read).To(HaveLen(maxDetails))
		g.Expect(read[:3]).To(Equal([]string{"w0999", "w0998", "w0000"}))
		g.Expect(strings.Count(text, "<details>")).To(Equal(maxDetails))
		for _, want := range []string{
			"Not shown: 800 more workspaces.", "Not shown: 950 workspaces' details.", "- **Deletes** `aws_db_instance.main`",
			"Not shown: 29 deletes or replacements.", "The end.", "`loam show WORKSPACE -n NAMESPACE --run RUN`",
		} {
			g.Expect(text).To(ContainSubstring(want))
		}
		expectInert(g, text)
	}
}
