// Package chunked carries content between the command line and the manager through Kubernetes objects:
// compressed, in parts that fit an object, and pinned by a digest that is kept on the run.
package chunked

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"golang.org/x/crypto/nacl/box"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/names"
)

const (
	// Key is where an object holds its part. It names the format's version.
	Key = "parcel-v1"
	// SecretType marks the only Secrets that a run may name as parts.
	SecretType = "loam.dev/parcel"

	partBytes      = 768 << 10
	maxPackedBytes = 8 << 20
)

// Pack compresses content.
func Pack(content []byte) ([]byte, error) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(content)
	if err := errors.Join(err, writer.Close()); err != nil {
		return nil, err
	}
	if len(content) > protocol.MaxArtifactBytes || packed.Len() > maxPackedBytes {
		return nil, tooLarge()
	}
	return packed.Bytes(), nil
}

// Unpack undoes Pack.
func Unpack(packed []byte) ([]byte, error) {
	var content []byte
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		content, err = io.ReadAll(io.LimitReader(reader, protocol.MaxArtifactBytes+1))
	}
	switch {
	case err != nil:
		return nil, problem.New(problem.InvalidRequest, "what was sent cannot be unpacked (%v); use the loam command of the manager's version",
			err)
	case len(content) > protocol.MaxArtifactBytes:
		return nil, tooLarge()
	}
	return content, nil
}

func tooLarge() error {
	return problem.New(problem.TooLarge,
		"the state is over the limit of %d MiB, or %d MiB compressed, for passing through the cluster; use the backend's own tools",
		protocol.MaxArtifactBytes>>20, maxPackedBytes>>20)
}

// Split hands each part of data to put, under a name that starts with prefix.
func Split(prefix string, data []byte, put func(name string, part []byte) error) (*v1alpha1.ChunkedData, error) {
	sent := &v1alpha1.ChunkedData{Digest: digest(data)}
	for part := range slices.Chunk(data, partBytes) {
		name := names.Derive(names.Object, prefix, sent.Digest[:10], strconv.Itoa(len(sent.Parts)+1))
		if err := put(name, part); err != nil {
			return nil, err
		}
		sent.Parts = append(sent.Parts, name)
	}
	return sent, nil
}

// Join concatenates the parts that get returns, and refuses any but those that were sent.
func Join(sent *v1alpha1.ChunkedData, get func(name string) ([]byte, error)) ([]byte, error) {
	var data []byte
	for _, name := range sent.Parts {
		part, err := get(name)
		if err != nil {
			return nil, err
		}
		data = append(data, part...)
		if len(data) > maxPackedBytes+box.AnonymousOverhead {
			return nil, tooLarge()
		}
	}
	if digest(data) != sent.Digest {
		return nil, problem.New(problem.InvalidRequest,
			"the content of %v does not have the digest that the run names, so it was not used; run the command again", sent.Parts)
	}
	return data, nil
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
