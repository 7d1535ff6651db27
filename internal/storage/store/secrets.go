package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/text/names"
)

// A blob's head is a Secret named for its key. It holds the first piece and names the chunks, which are Secrets
// that hold the other pieces. Chunks are written first and never changed, so writing the head commits the blob.
const (
	secretType = corev1.SecretType("loam.dev/blob")
	pieceBytes = 1000 << 10
	pageSize   = 5000

	dataKey   = "data"
	chunksKey = "chunks"

	partLabel  = "store.loam.dev/part"
	groupLabel = "store.loam.dev/group"
	headPart   = "head"
	chunkPart  = "chunk"

	nameAnnotation    = "store.loam.dev/name"
	sizeAnnotation    = "store.loam.dev/size"
	writtenAnnotation = "store.loam.dev/written"
	// chunksAnnotation names the chunks of the last write that had any. A write without chunks leaves it unchanged,
	// so the API server's response tells that write which old chunks to delete.
	chunksAnnotation = "store.loam.dev/chunks"
)

// Secrets is a Store in the Secrets of one namespace. They have no owners, so they outlive Loam and its CRDs.
type Secrets struct {
	client    client.Client
	namespace string
	now       func() time.Time
}

var _ Store = (*Secrets)(nil)

// NewSecrets needs a client without a cache, which may get, list, create, update, patch and delete Secrets in namespace.
func NewSecrets(c client.Client, namespace string) *Secrets {
	return &Secrets{client: c, namespace: namespace, now: time.Now}
}

func headName(key Key) string { return "blob-" + names.Digest(key.Group, key.Name) }

func keyOf(secret metav1.Object) Key {
	return Key{Group: secret.GetLabels()[groupLabel], Name: secret.GetAnnotations()[nameAnnotation]}
}

// Get implements Store.
func (s *Secrets) Get(ctx context.Context, key Key) ([]byte, error) {
	ctx, end := memory.Blobs.Begin(ctx, "")
	defer end()
	head, err := s.head(ctx, key)
	for err == nil {
		stored, readErr := s.join(ctx, key, head)
		if readErr == nil {
			data, err := decode(stored)
			if err != nil {
				return nil, s.corrupt(key, err)
			}
			return data, nil
		}
		if !apierrors.IsNotFound(readErr) {
			return nil, readErr
		}
		// A chunk is missing: the blob was replaced meanwhile, or else it is damaged.
		seen := head.ResourceVersion
		head, err = s.head(ctx, key)
		if err == nil && head.ResourceVersion == seen {
			return nil, s.corrupt(key, readErr)
		}
	}
	return nil, err
}

func (s *Secrets) corrupt(key Key, cause error) error {
	return corrupt(fmt.Sprintf("%s (Secret %s/%s)", key, s.namespace, headName(key)), cause)
}

func (s *Secrets) head(ctx context.Context, key Key) (*corev1.Secret, error) {
	var head corev1.Secret
	err := s.client.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: headName(key)}, &head)
	if apierrors.IsNotFound(err) {
		err = ErrNotFound
	}
	return &head, failed("reading", key, err)
}

// headMetadata returns the API server's own error.
func (s *Secrets) headMetadata(ctx context.Context, key Key) (*metav1.PartialObjectMetadata, error) {
	head := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
	return head, s.client.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: headName(key)}, head)
}

func (s *Secrets) join(ctx context.Context, key Key, head *corev1.Secret) ([]byte, error) {
	chunks, ok := parseChunks(string(head.Data[chunksKey]))
	if !ok {
		return nil, s.corrupt(key, errors.New("its list of chunks is damaged"))
	}
	first := head.Data[dataKey]
	size := len(first) + chunks.count*pieceBytes
	if err := reserve(ctx, readingCost(first, size)); err != nil {
		return nil, failed("reading", key, err)
	}
	stored := slices.Grow(first, size-len(first))
	for _, name := range chunks.names(key) {
		var chunk corev1.Secret
		if err := s.client.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: name}, &chunk); err != nil {
			return nil, failed("reading", key, err)
		}
		stored = append(stored, chunk.Data[dataKey]...)
	}
	return stored, nil
}

// Delete implements Store.
func (s *Secrets) Delete(ctx context.Context, key Key) error {
	head, err := s.headMetadata(ctx, key)
	if err == nil {
		// Should a write come in between, its chunks are left for Sweep.
		err = s.deleteSecret(ctx, headName(key))
	}
	if err != nil {
		return failed("deleting", key, client.IgnoreNotFound(err))
	}
	s.discard(ctx, key, head.Annotations[chunksAnnotation])
	return nil
}

func (s *Secrets) deleteSecret(ctx context.Context, name string) error {
	return client.IgnoreNotFound(s.client.Delete(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: name}}))
}

// List implements Store.
func (s *Secrets) List(ctx context.Context, group string) ([]Item, error) {
	selector := client.MatchingLabels{partLabel: headPart}
	if group != "" {
		selector[groupLabel] = group
	}
	var items []Item
	if err := s.eachMetadata(ctx, selector, func(head *metav1.PartialObjectMetadata) { items = append(items, itemOf(head)) }); err != nil {
		return nil, err
	}
	return sorted(items), nil
}

// itemOf tolerates damaged annotations: one bad Secret must not hide the others.
func itemOf(head *metav1.PartialObjectMetadata) Item {
	item := Item{Key: keyOf(head), Created: head.CreationTimestamp.Time}
	if size, err := strconv.ParseInt(head.Annotations[sizeAnnotation], 10, 64); err == nil {
		item.Size = size
	}
	if written, err := time.Parse(time.RFC3339Nano, head.Annotations[writtenAnnotation]); err == nil {
		item.Created = written
	}
	return item
}

// eachMetadata reads in pages: a fleet's store has tens of thousands of Secrets, too many to hold at once.
func (s *Secrets) eachMetadata(ctx context.Context, selector client.MatchingLabels, visit func(*metav1.PartialObjectMetadata)) error {
	for next := ""; ; {
		page := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
		if err := s.client.List(ctx, page, client.InNamespace(s.namespace), selector, client.Limit(pageSize), client.Continue(next)); err != nil {
			return fmt.Errorf("listing the store: %w", err)
		}
		for i := range page.Items {
			visit(&page.Items[i])
		}
		next = page.Continue
		if next == "" {
			return nil
		}
	}
}

func failed(doing string, key Key, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %s: %w", doing, key, err)
}
