package nodecache

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnEntryOfTheReleaseIsFound(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.CopyFS(dir, os.DirFS("testdata/499bdae"))).To(Succeed())
	unpacked, hashes, found := Lookup(dir, null("1.0.0"))
	g.Expect(found).To(BeTrue())
	g.Expect(hashes).To(And(HaveField("Zip", HavePrefix("zh:")), HaveField("Content", HavePrefix("h1:"))))
	g.Expect(os.ReadFile(filepath.Join(unpacked, "provider"))).To(BeEquivalentTo(program))
}
