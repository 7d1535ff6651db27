package nodecache

import (
	"archive/zip"
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/protocol"
)

// largeZip has members before, across and within the end that a stream sends first. Their names are equally long.
func largeZip(g *WithT) (packed []byte, members map[string][]byte) {
	var out bytes.Buffer
	writer, members := zip.NewWriter(&out), map[string][]byte{}
	for i, size := range []int{100, 0, 3 << 20, 3 << 20, 100} {
		name := fmt.Sprint("docs/", i)
		members[name] = make([]byte, size)
		rand.Read(members[name][:size/2])
		member, err := writer.CreateHeader(&zip.FileHeader{Name: name, Method: []uint16{zip.Deflate, zip.Store}[i%2]})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(member.Write(members[name])).To(Equal(size))
	}
	g.Expect(writer.Close()).To(Succeed())
	return out.Bytes(), members
}

func wireOf(packed []byte) io.Reader {
	return protocol.EncodeZipStream(bytes.NewReader(packed), int64(len(packed)))
}

func zipHash(packed []byte) protocol.ProviderHashes {
	return protocol.ProviderHashes{Zip: fmt.Sprintf("zh:%x", sha256.Sum256(packed))}
}

func TestAStreamUnpacksToItsMembers(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	packed, members := largeZip(g)
	g.Expect(UnpackStream(wireOf(packed), dir, zipHash(packed))).To(Succeed())
	for name, want := range members {
		got, err := os.ReadFile(filepath.Join(dir, name))
		g.Expect(bytes.Equal(got, want), err).To(BeTrue(), name)
	}
}

func TestAStreamThatFailsLeavesNothing(t *testing.T) {
	g := NewWithT(t)
	packed, _ := largeZip(g)
	other, _ := largeZip(g)
	renamed := slices.Clone(packed)
	copy(renamed[bytes.LastIndex(packed, []byte("docs/0")):], "docs/9")
	const indexEntry, indexEntryBytes = "PK\x01\x02", 46 + len("docs/0")
	reordered := slices.Clone(packed)
	first := bytes.LastIndex(packed, []byte(indexEntry)) - 4*indexEntryBytes
	second := first + indexEntryBytes
	copy(reordered[first:], slices.Concat(packed[second:second+indexEntryBytes], packed[first:second]))
	outside, _ := zipOf(g, "../beside", program, 0o755)
	link, _ := zipOf(g, "link", program, fs.ModeSymlink)
	for name, c := range map[string]struct {
		wire    io.Reader
		signed  []byte
		message string
	}{
		"another package": {wireOf(other), packed, "it was not used"},
		"another index":   {wireOf(renamed), packed, "it was not used"},
		"cut short":       {io.LimitReader(wireOf(packed), 3<<20), packed, "unpacking"},
		"a negative size": {bytes.NewReader(bytes.Repeat([]byte{0xff}, 8)), packed, "not the size"},
		"out of order":    {wireOf(reordered), reordered, errOutOfOrder.Error()},
		"a name outside":  {wireOf(outside), outside, "not a plain file"},
		"a symbolic link": {wireOf(link), link, "not a plain file"},
	} {
		parent := t.TempDir()
		g.Expect(UnpackStream(c.wire, parent+"/out", zipHash(c.signed))).To(MatchError(ContainSubstring(c.message)), name)
		g.Expect(os.ReadDir(parent)).To(BeEmpty(), name)
	}
}
