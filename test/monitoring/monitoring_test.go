package monitoring

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/loam-operator/loam/test/tools"
)

func TestEveryAlertPassesItsPromtoolTest(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	rules, err := ReadRules()
	g.Expect(err).NotTo(HaveOccurred())
	groups, err := yaml.Marshal(rules)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.CopyFS(dir, os.DirFS(Dir))).To(Succeed())
	g.Expect(os.WriteFile(filepath.Join(dir, "groups.yaml"), groups, 0o600)).To(Succeed())
	for _, args := range [][]string{{"check", "rules", "groups.yaml"}, {"test", "rules", "rules_test.yaml"}} {
		promtool := exec.CommandContext(t.Context(), tools.Path(t, "promtool"), args...)
		promtool.Dir = dir
		out, err := promtool.CombinedOutput()
		g.Expect(err).NotTo(HaveOccurred(), "%s", out)
	}
	for _, rule := range rules.Groups[0].Rules {
		g.Expect(os.ReadFile(filepath.Join(dir, "rules_test.yaml"))).To(ContainSubstring("- alertname: %s\n", rule.Alert))
	}
}

func TestMetricsAreFoundWhateverTheirNames(t *testing.T) {
	NewWithT(t).Expect(MetricsIn(`histogram_quantile(0.5, sum by (le, step) (rate(typo_bucket{a="b"}[1m]))) / max(up) or vector(0)`)).
		To(Equal([]string{"typo_bucket", "up"}))
}
