package store

import (
	"bytes"
	"encoding/hex"
	"testing"

	. "github.com/onsi/gomega"
)

func TestVersionOneStaysReadable(t *testing.T) {
	const sumOfABC, frameOfABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", "28b52ffd2003190000616263"
	g := NewWithT(t)
	rest, err := hex.DecodeString(sumOfABC + frameOfABC)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(decode(append([]byte("LOAM\x01"), rest...))).To(BeEquivalentTo("abc"))
	g.Expect(decode(append([]byte("LOAM\x02"), rest...))).Error().To(MatchError(ContainSubstring("format version 2")))
}

// FuzzFormat checks that content survives, and that damage gives an error or the same content, never other content.
func FuzzFormat(f *testing.F) {
	f.Add([]byte{}, uint(0), []byte("X"))
	f.Add([]byte("some content"), uint(headerLength+10), []byte{0xff})
	f.Add(bytes.Repeat([]byte("again "), 100), uint(headerLength), []byte{})
	f.Add(bytes.Repeat([]byte("large "), smallBlobBytes), uint(headerLength+10), []byte{0})
	f.Fuzz(func(t *testing.T, content []byte, at uint, damage []byte) {
		stored, err := encode(key, content)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := decode(stored); err != nil || !bytes.Equal(got, content) {
			t.Fatalf("got %q and error %v, want %q", got, err, content)
		}
		at %= uint(len(stored))
		copy(stored[at:], damage)
		for _, damaged := range [][]byte{stored, stored[:at]} {
			if got, err := decode(damaged); err == nil && !bytes.Equal(got, content) {
				t.Fatalf("damage turned %q into %q", content, got)
			}
		}
	})
}
