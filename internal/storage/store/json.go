package store

import (
	"context"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"

	"github.com/loam-operator/loam/internal/limits/memory"
)

const jsonVersion = 1

type envelope[T any] struct {
	Version int `json:"version"`
	Value   T   `json:"value"`
}

// PutJSON stores a value. A json.RawMessage in it loses only the white space between its tokens.
func PutJSON[T any](ctx context.Context, s Store, key Key, value T) error {
	data, err := marshal(key, value)
	if err != nil {
		return err
	}
	return s.Put(ctx, key, data)
}

// CreateJSON is PutJSON for a key that is not in use. It fails with ErrExists.
func CreateJSON[T any](ctx context.Context, s Store, key Key, value T) error {
	data, err := marshal(key, value)
	if err != nil {
		return err
	}
	return s.Create(ctx, key, data)
}

// GetJSON reads what PutJSON or CreateJSON stored.
func GetJSON[T any](ctx context.Context, s Store, key Key) (T, error) {
	ctx, end := memory.Blobs.Begin(ctx, "")
	defer end()
	var none T
	data, err := s.Get(ctx, key)
	if err != nil {
		return none, err
	}
	var record envelope[T]
	// A value of the wrong shape does not keep the version from being read.
	err = json.Unmarshal(data, &record)
	if record.Version != 0 && record.Version != jsonVersion {
		return none, corrupt(key.String(), unknownVersion(record.Version, jsonVersion))
	}
	if err != nil || record.Version == 0 {
		// The decoder's own error can quote the content.
		return none, corrupt(key.String(), errors.New("it is not the kind of record that belongs there"))
	}
	return record.Value, nil
}

func marshal[T any](key Key, value T) ([]byte, error) {
	data, err := jsonv2.Marshal(envelope[T]{Version: jsonVersion, Value: value},
		json.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.EscapeForJS(false))
	if err != nil {
		return nil, fmt.Errorf("encoding %s: %w", key, err)
	}
	return data, nil
}
