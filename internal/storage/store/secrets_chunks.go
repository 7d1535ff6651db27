package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	// abandonedAfter is far past writeTimeout, to allow for clocks that disagree.
	abandonedAfter = time.Hour
	maxChunks      = 2 * MaxBlobBytes / pieceBytes
)

// chunkSet is the chunks of one write. Its text is WRITE/COUNT, or empty when there are none.
type chunkSet struct {
	write string
	count int
}

func (c chunkSet) String() string {
	if c.count == 0 {
		return ""
	}
	return c.write + "/" + strconv.Itoa(c.count)
}

func parseChunks(text string) (chunkSet, bool) {
	if text == "" {
		return chunkSet{}, true
	}
	write, digits, _ := strings.Cut(text, "/")
	count, err := strconv.Atoi(digits)
	if err != nil || count < 1 || count > maxChunks {
		return chunkSet{}, false
	}
	return chunkSet{write: write, count: count}, true
}

func (c chunkSet) names(key Key) []string {
	chunks := make([]string, c.count)
	for i := range chunks {
		chunks[i] = fmt.Sprintf("%s-%s-%d", headName(key), c.write, i+1)
	}
	return chunks
}

// discard deletes chunks that no head will name again. What it cannot delete is left for Sweep.
func (s *Secrets) discard(ctx context.Context, key Key, chunks string) {
	set, _ := parseChunks(chunks)
	for _, name := range set.names(key) {
		if err := s.deleteSecret(ctx, name); err != nil {
			log.FromContext(ctx).Error(err, "Leaving unused chunks for the next sweep", "key", key.String())
			return
		}
	}
}

// Sweep deletes the chunks that interrupted writes and deletes left behind, once they are an hour old.
// It is safe beside any other call, on any replica.
func (s *Secrets) Sweep(ctx context.Context) error {
	old := map[Key][]string{}
	if err := s.eachMetadata(ctx, client.MatchingLabels{partLabel: chunkPart}, func(chunk *metav1.PartialObjectMetadata) {
		if s.now().Sub(chunk.CreationTimestamp.Time) > abandonedAfter {
			old[keyOf(chunk)] = append(old[keyOf(chunk)], chunk.Name)
		}
	}); err != nil {
		return err
	}
	var failures []error
	for key, candidates := range old {
		failures = append(failures, s.sweepKey(ctx, key, candidates))
	}
	return errors.Join(failures...)
}

func (s *Secrets) sweepKey(ctx context.Context, key Key, candidates []string) error {
	head, err := s.head(ctx, key)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	live, ok := parseChunks(string(head.Data[chunksKey]))
	if !ok {
		return nil // The head is corrupt. Keep the chunks, so that a person can repair it.
	}
	used := live.names(key)
	for _, name := range candidates {
		// The prefix is missing when a chunk's annotation was changed, and then its real head is unknown.
		if strings.HasPrefix(name, headName(key)) && !slices.Contains(used, name) {
			if err := s.deleteSecret(ctx, name); err != nil {
				return failed("sweeping", key, err)
			}
		}
	}
	return nil
}
