package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func file(w *Writer, name, content string) error {
	return w.File(name, 0o755, int64(len(content)), strings.NewReader(content))
}

// unpack returns the folder that holds the root, so that a test can look outside of it.
func unpack(t *testing.T, write func(*Writer) error, cut int) (string, error) {
	g, parent := NewWithT(t), t.TempDir()
	var packed bytes.Buffer
	w, err := NewWriter(&packed)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(errors.Join(write(w), w.Close(), os.Mkdir(filepath.Join(parent, "root"), 0o755))).To(Succeed())
	root, err := os.OpenRoot(filepath.Join(parent, "root"))
	g.Expect(err).NotTo(HaveOccurred())
	defer root.Close()
	packed.Truncate(packed.Len() - cut)
	return parent, Unpack(&packed, root, Limits{Bytes: 20, Entries: 6})
}

func TestLaterEntriesTakeThePlaceOfEarlierOnes(t *testing.T) {
	g := NewWithT(t)
	parent, err := unpack(t, func(w *Writer) error {
		return errors.Join(file(w, "a/b", "kept"), w.Symlink("link", "a/b"), file(w, "link", "own"), file(w, "c/d", ""), w.Remove("c"),
			w.Dir("a"))
	}, 0)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.ReadFile(parent + "/root/a/b")).To(BeEquivalentTo("kept"))
	g.Expect(os.ReadFile(parent + "/root/link")).To(BeEquivalentTo("own"))
	g.Expect(os.Lstat(parent + "/root/link")).To(HaveField("Mode()", os.FileMode(0o755)))
	g.Expect(parent + "/root/c").NotTo(BeAnExistingFile())
}

func TestBadArchivesAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		write func(*Writer) error
		cut   int
		says  string
	}{
		"path outside": {write: func(w *Writer) error { return file(w, "../x", "") }, says: "leaves the folder"},
		"link outside": {write: func(w *Writer) error { return errors.Join(w.Symlink("up", ".."), file(w, "up/x", "")) }, says: "escapes"},
		"too large":    {write: func(w *Writer) error { return file(w, "x", strings.Repeat("x", 21)) }, says: "more than"},
		"cut short":    {write: func(w *Writer) error { return file(w, "x", "x") }, cut: 2, says: "unexpected EOF"},
		"newer format": {says: `format "2"`, write: func(w *Writer) error {
			return w.tar.WriteHeader(&tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{formatRecord: "2"}})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			parent, err := unpack(t, c.write, c.cut)
			g.Expect(err).To(MatchError(ContainSubstring(c.says)))
			g.Expect(os.ReadDir(parent)).To(HaveLen(1))
		})
	}
}
