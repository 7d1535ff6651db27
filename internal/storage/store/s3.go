package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/klauspost/compress/zstd"

	"github.com/loam-operator/loam/internal/limits/memory"
)

const (
	s3Timeout = 2 * time.Minute
	// maxStoredBytes allows for content that does not compress.
	maxStoredBytes = MaxBlobBytes + 1<<20
)

// S3 is a Store in a bucket. A blob is the object PREFIX/GROUP/NAME, with its name escaped.
type S3 struct {
	client         *s3.Client
	bucket, prefix string
}

var _ Store = (*S3)(nil)

// NewS3 needs a valid place in S3. It makes no call.
func NewS3(place Place, credentials aws.CredentialsProvider) *S3 {
	options := s3.Options{
		Region: place.Region, Credentials: credentials,
		// S3 gives this answer to the loser of two creates at once, before it knows whether the winner succeeds.
		Retryer: retry.AddWithErrorCodes(retry.NewStandard(), "ConditionalRequestConflict"),
		// Blobs carry their own checksum.
		RequestChecksumCalculation: aws.RequestChecksumCalculationWhenRequired,
		ResponseChecksumValidation: aws.ResponseChecksumValidationWhenRequired,
	}
	if place.Endpoint != "" {
		options.BaseEndpoint = &place.Endpoint
		options.UsePathStyle = true
	}
	bucket, prefix, _ := strings.Cut(strings.TrimPrefix(place.URL, "s3://"), "/")
	return &S3{client: s3.New(options), bucket: bucket, prefix: prefix + "/"}
}

func (s *S3) object(key Key) string { return s.prefix + key.Group + "/" + url.PathEscape(key.Name) }

func (s *S3) describe(key Key) string {
	return fmt.Sprintf("%s (s3://%s/%s)", key, s.bucket, s.object(key))
}

func (s *S3) failed(doing string, key Key, err error) error {
	if err == nil {
		return nil
	}
	if answer, ok := errors.AsType[smithy.APIError](err); ok {
		switch answer.ErrorCode() {
		case "NoSuchKey":
			err = ErrNotFound
		case "PreconditionFailed":
			err = ErrExists
		}
	}
	return fmt.Errorf("%s %s: %w", doing, s.describe(key), err)
}

// Put implements Store.
func (s *S3) Put(ctx context.Context, key Key, data []byte) error {
	return s.write(ctx, key, data, nil)
}

// Create implements Store.
func (s *S3) Create(ctx context.Context, key Key, data []byte) error {
	return s.write(ctx, key, data, new("*"))
}

func (s *S3) write(ctx context.Context, key Key, data []byte, ifNoneMatch *string) error {
	stored, err := encode(key, data)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, s3Timeout)
	defer cancel()
	_, err = s.client.PutObject(ctx, &s3.PutObjectInput{
		Bucket: &s.bucket, Key: new(s.object(key)), Body: bytes.NewReader(stored), IfNoneMatch: ifNoneMatch,
	})
	return s.failed("storing", key, err)
}

// Get implements Store.
func (s *S3) Get(ctx context.Context, key Key) ([]byte, error) {
	ctx, end := memory.Blobs.Begin(ctx, "")
	defer end()
	// S3 drops a connection that is left waiting, so a large blob is asked for again once there is room for it.
	stored, cost, err := s.read(ctx, key, unreservedBytes)
	for err == nil && stored == nil {
		err = reserve(ctx, cost)
		if err == nil {
			stored, cost, err = s.read(ctx, key, cost)
		}
	}
	if err != nil {
		return nil, s.failed("reading", key, err)
	}
	data, err := decode(stored)
	if err != nil {
		return nil, corrupt(s.describe(key), err)
	}
	return data, nil
}

// read returns the blob, or nil if reading it would take more memory than room. It returns that cost in both cases.
func (s *S3) read(ctx context.Context, key Key, room int) (stored []byte, cost int, err error) {
	ctx, cancel := context.WithTimeout(ctx, s3Timeout)
	defer cancel()
	object, err := s.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &s.bucket, Key: new(s.object(key))})
	if err != nil {
		return nil, 0, err
	}
	defer object.Body.Close()
	start, err := io.ReadAll(io.LimitReader(object.Body, int64(headerLength+zstd.HeaderMaxSize)))
	size := int(min(max(aws.ToInt64(object.ContentLength), 0), maxStoredBytes))
	cost = readingCost(start, size)
	if err != nil || cost > room {
		return nil, cost, err
	}
	whole := bytes.NewBuffer(slices.Grow(start, size+bytes.MinRead))
	_, err = whole.ReadFrom(io.LimitReader(object.Body, maxStoredBytes))
	return whole.Bytes(), cost, err
}

// Delete implements Store.
func (s *S3) Delete(ctx context.Context, key Key) error {
	ctx, cancel := context.WithTimeout(ctx, s3Timeout)
	defer cancel()
	_, err := s.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &s.bucket, Key: new(s.object(key))})
	return s.failed("deleting", key, err)
}

// List implements Store. It passes over objects that are not named like blobs.
func (s *S3) List(ctx context.Context, group string) ([]Item, error) {
	ctx, cancel := context.WithTimeout(ctx, s3Timeout)
	defer cancel()
	prefix := s.prefix
	if group != "" {
		prefix += group + "/"
	}
	var items []Item
	for pages := s3.NewListObjectsV2Paginator(s.client, &s3.ListObjectsV2Input{Bucket: &s.bucket, Prefix: &prefix}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, fmt.Errorf("listing the store at s3://%s/%s: %w", s.bucket, prefix, err)
		}
		for _, object := range page.Contents {
			if key, ok := s.keyOf(aws.ToString(object.Key)); ok {
				items = append(items, Item{Key: key, Size: aws.ToInt64(object.Size), Created: aws.ToTime(object.LastModified)})
			}
		}
	}
	return sorted(items), nil
}

func (s *S3) keyOf(object string) (Key, bool) {
	group, escaped, _ := strings.Cut(strings.TrimPrefix(object, s.prefix), "/")
	name, err := url.PathUnescape(escaped)
	key := Key{Group: group, Name: name}
	return key, err == nil && key.validate() == nil && s.object(key) == object
}
