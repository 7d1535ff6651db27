package store

import (
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// writeTimeout bounds a write, so that Sweep can tell an interrupted one from a slow one.
const writeTimeout = 10 * time.Minute

// Put implements Store.
func (s *Secrets) Put(ctx context.Context, key Key, data []byte) error {
	return s.write(ctx, key, data, s.replaceHead)
}

// Create implements Store.
func (s *Secrets) Create(ctx context.Context, key Key, data []byte) error {
	return s.write(ctx, key, data, s.createHead)
}

func (s *Secrets) write(ctx context.Context, key Key, data []byte, commit func(context.Context, *corev1.Secret) error) error {
	stored, err := encode(key, data)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()

	pieces := slices.Collect(slices.Chunk(stored, pieceBytes))
	chunks := chunkSet{write: strings.ToLower(rand.Text()), count: len(pieces) - 1}
	for i, name := range chunks.names(key) {
		if err := s.client.Create(ctx, s.secret(key, name, chunkPart, pieces[i+1])); err != nil {
			s.discard(ctx, key, chunks.String())
			return failed("storing", key, err)
		}
	}

	head := s.secret(key, headName(key), headPart, pieces[0])
	head.Data[chunksKey] = []byte(chunks.String())
	head.Annotations[sizeAnnotation] = strconv.Itoa(len(stored))
	head.Annotations[writtenAnnotation] = s.now().UTC().Format(time.RFC3339Nano)
	if chunks.count > 0 {
		head.Annotations[chunksAnnotation] = chunks.String()
	}
	// After an error the head may have been written all the same, so the chunks stay until Sweep knows.
	return failed("storing", key, commit(ctx, head))
}

func (s *Secrets) secret(key Key, name, part string, piece []byte) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   s.namespace,
			Name:        name,
			Labels:      map[string]string{partLabel: part, groupLabel: key.Group},
			Annotations: map[string]string{nameAnnotation: key.Name},
		},
		Type: secretType,
		Data: map[string][]byte{dataKey: piece},
	}
}

func (s *Secrets) createHead(ctx context.Context, head *corev1.Secret) error {
	err := s.client.Create(ctx, head)
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	s.discardUnused(ctx, head)
	return ErrExists
}

// discardUnused drops the chunks of a head that was refused, unless a repeat of the same request put it there.
func (s *Secrets) discardUnused(ctx context.Context, refused *corev1.Secret) {
	key := keyOf(refused)
	chunks := refused.Annotations[chunksAnnotation]
	if chunks == "" {
		return
	}
	if current, err := s.headMetadata(ctx, key); err == nil && current.Annotations[chunksAnnotation] != chunks {
		s.discard(ctx, key, chunks)
	}
}

func (s *Secrets) replaceHead(ctx context.Context, head *corev1.Secret) error {
	if head.Annotations[chunksAnnotation] == "" {
		return s.applyHead(ctx, head)
	}
	for {
		if err := s.swapHead(ctx, head); !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
}

// applyHead creates or replaces a small blob in one call.
func (s *Secrets) applyHead(ctx context.Context, head *corev1.Secret) error {
	applied := corev1apply.Secret(head.Name, head.Namespace).
		WithLabels(head.Labels).WithAnnotations(head.Annotations).WithType(head.Type).WithData(head.Data)
	if err := s.client.Apply(ctx, applied, client.FieldOwner("loam-store"), client.ForceOwnership); err != nil {
		return err
	}
	s.discard(ctx, keyOf(head), applied.Annotations[chunksAnnotation])
	return nil
}

// swapHead writes the head by compare-and-swap, to know exactly which chunks it makes useless.
func (s *Secrets) swapHead(ctx context.Context, head *corev1.Secret) error {
	key := keyOf(head)
	old, err := s.headMetadata(ctx, key)
	head.ResourceVersion = old.ResourceVersion
	switch {
	case apierrors.IsNotFound(err):
		return s.client.Create(ctx, head)
	case err != nil:
		return err
	case old.Annotations[chunksAnnotation] == head.Annotations[chunksAnnotation]:
		return nil // A repeat of the last request put it there.
	}
	if err := s.client.Update(ctx, head); apierrors.IsNotFound(err) {
		return s.swapHead(ctx, head)
	} else if err != nil {
		return err
	}
	s.discard(ctx, key, old.Annotations[chunksAnnotation])
	return nil
}
