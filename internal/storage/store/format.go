package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
)

// MaxBlobBytes is the size of the largest blob, before compression.
const MaxBlobBytes = 256 << 20

// A stored blob is the magic, the version, the SHA-256 of the content, and the content as one zstd frame.
const (
	magic        = "LOAM"
	blobVersion  = 1
	headerLength = len(magic) + 1 + sha256.Size
)

// Most blobs are small, and gain little from the default level, whose tables take five times the memory.
const smallBlobBytes = 32 << 10

var smallEncoders, largeEncoders = encoderPool(zstd.SpeedFastest), encoderPool(zstd.SpeedDefault)

// encoderPool lets the garbage collector free the encoders' tables while nothing is written.
func encoderPool(level zstd.EncoderLevel) *sync.Pool {
	return &sync.Pool{New: func() any {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(level), // Constants are valid.
			zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true))
		return encoder
	}}
}

var decompressor = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxBlobBytes))
})

// unreservedBytes is what a call may allocate without telling package memory, so that no small record ever waits.
const unreservedBytes = 1 << 20

func reserve(ctx context.Context, size int) error {
	if size <= unreservedBytes {
		return nil
	}
	return memory.Use(ctx, size)
}

// readingCost is the memory that it takes to read a blob of size stored bytes that begins with start, and to use it.
func readingCost(start []byte, size int) int {
	var frame zstd.Header
	if len(start) < headerLength || frame.Decode(start[headerLength:]) != nil {
		return size // Decoding will say what is wrong.
	}
	return size + 2*int(min(frame.FrameContentSize, MaxBlobBytes))
}

func encode(key Key, data []byte) ([]byte, error) {
	if err := key.validate(); err != nil {
		return nil, err
	}
	if len(data) > MaxBlobBytes {
		return nil, problem.New(problem.TooLarge, "%s has %d bytes, and the store takes at most %d MiB in one piece; split the workspace",
			key, len(data), MaxBlobBytes>>20)
	}
	encoders := largeEncoders
	if len(data) <= smallBlobBytes {
		encoders = smallEncoders
	}
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	sum := sha256.Sum256(data)
	// Growing step by step would take over twice as much.
	stored := make([]byte, 0, headerLength+encoder.MaxEncodedSize(len(data)))
	stored = append(append(append(stored, magic...), blobVersion), sum[:]...)
	return encoder.EncodeAll(data, stored), nil
}

// decode's errors complete the sentence "the blob cannot be read: ".
func decode(stored []byte) ([]byte, error) {
	if len(stored) < headerLength || !bytes.HasPrefix(stored, []byte(magic)) {
		return nil, errors.New("it is not in Loam's format")
	}
	if version := stored[len(magic)]; version != blobVersion {
		return nil, unknownVersion(int(version), blobVersion)
	}
	decoder, err := decompressor()
	if err != nil {
		return nil, err
	}
	data, err := decoder.DecodeAll(stored[headerLength:], []byte{})
	if err != nil {
		return nil, fmt.Errorf("it does not decompress (%w)", err)
	}
	if sum := sha256.Sum256(data); !bytes.Equal(sum[:], stored[len(magic)+1:headerLength]) {
		return nil, errors.New("its checksum does not match")
	}
	return data, nil
}

func unknownVersion(found, known int) error {
	return fmt.Errorf("it has format version %d, and this release of Loam reads only version %d", found, known)
}

func corrupt(what string, cause error) error {
	return problem.New(problem.StoreCorrupt,
		"the stored %s cannot be read: %v; restore it from a backup, or run the release of Loam that wrote it", what, cause)
}
