package harness

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/gomega"
)

// varying is what differs from one test run to the next, and what golden files hold in its place.
var varying = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`), "UUID"},
	{regexp.MustCompile(`\b[0-9a-f]{40}\b`), "COMMIT"},
	{regexp.MustCompile(`\b[0-9a-f]{12}\b`), "ID"},
	{regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?Z?`), "TIME"},
	{regexp.MustCompile(`\b(\d+(\.\d+)?(ms|[smhd]))+\b`), "AGE"},
	// The end of a generated name, which has no vowels.
	{regexp.MustCompile(`-[bcdfghjklmnpqrstvwxz2456789]{5}\b`), "-XXXXX"},
	// Columns are as wide as what varies in them.
	{regexp.MustCompile(`(\S) {3,}`), "$1  "},
}

// Golden compares text with testdata/cli/NAME.golden. With UPDATE_GOLDEN=1 it writes that file first.
func (w *World) Golden(name, text string) {
	w.T.Helper()
	text = strings.NewReplacer(w.DemoEnv("GIT_URL"), "GIT", w.Namespace, "NS").Replace(text)
	for _, v := range varying {
		text = v.pattern.ReplaceAllString(text, v.with)
	}
	path := filepath.Join("testdata", "cli", name+".golden")
	if os.Getenv("UPDATE_GOLDEN") != "" {
		w.Must(os.MkdirAll(filepath.Dir(path), 0o755))
		w.Must(os.WriteFile(path, []byte(text), 0o644))
	}
	want, err := os.ReadFile(path)
	w.Must(err)
	w.Expect(text).To(BeComparableTo(string(want)), "%s; UPDATE_GOLDEN=1 rewrites it", path)
}
