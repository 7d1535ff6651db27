package chunked

import (
	"bytes"
	"math/rand/v2"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/problem"
)

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestOnlyTheRecipientReadsWhatWasSentInParts(t *testing.T) {
	for size, parts := range map[int]int{0: 1, 100: 1, 2 * partBytes: 3} {
		g := NewWithT(t)
		recipient, _ := NewRecipient()
		stranger, _ := NewRecipient()
		content, objects := noise(size), map[string][]byte{}
		get := func(name string) ([]byte, error) { return objects[name], nil }

		sealed, err := Seal(content, recipient.PublicKey())
		g.Expect(err).NotTo(HaveOccurred())
		sent, err := Split("run", sealed, func(name string, part []byte) error {
			objects[name] = bytes.Clone(part)
			return nil
		})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(objects).To(HaveLen(parts))

		received, err := Join(sent, get)
		g.Expect(err).NotTo(HaveOccurred())
		opened, err := recipient.Open(received)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(bytes.Equal(opened, content)).To(BeTrue())
		g.Expect(stranger.Open(received)).Error().To(HaveOccurred())

		objects[sent.Parts[0]][0]++
		g.Expect(Join(sent, get)).Error().To(MatchError(ContainSubstring("digest")))
	}
}

func TestBadContentIsRefused(t *testing.T) {
	g := NewWithT(t)
	_, err := Pack(noise(maxPackedBytes))
	g.Expect(problem.Is(err, problem.TooLarge)).To(BeTrue())
	g.Expect(Unpack([]byte("{}"))).Error().To(MatchError(ContainSubstring("cannot be unpacked")))
	g.Expect(Seal(nil, "abcd")).Error().To(MatchError(ContainSubstring("publicKey")))
}
