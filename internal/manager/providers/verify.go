package providers

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/bom"
)

const (
	keyHeader        = "-----BEGIN PGP PUBLIC KEY BLOCK-----"
	maxUnpackedBytes = 4 << 30
	maxIndexBytes    = 2 << 20
)

// readKeys reads every armored block in a text.
func readKeys(text string) (keys openpgp.EntityList, err error) {
	blocks := strings.Split(text, keyHeader)[1:]
	if len(blocks) == 0 {
		return nil, errors.New("it holds no armored public key")
	}
	for _, block := range blocks {
		more, err := openpgp.ReadArmoredKeyRing(strings.NewReader(keyHeader + block))
		if err != nil {
			return nil, err
		}
		keys = append(keys, more...)
	}
	return keys, nil
}

// checkSignature wraps the error of openpgp, which reports an expiry only for a signature that is otherwise valid.
func (w *web) checkSignature(ctx context.Context, sums []byte, at *url.URL, keys openpgp.EntityList) error {
	signature, _, err := w.document(ctx, at)
	if errors.Is(err, errMissing) {
		return fmt.Errorf("%w: its signature %w", errMismatch, err)
	}
	if err != nil {
		return err
	}
	if _, err := openpgp.CheckDetachedSignature(keys, bytes.NewReader(sums), bytes.NewReader(signature), nil); err != nil {
		return fmt.Errorf("%w: %s is not a good signature of its checksums by a trusted key (%w)", errMismatch, redacted(at), err)
	}
	return nil
}

// listedSum finds a file's checksum in a SHA256SUMS file.
func listedSum(sums []byte, name string) (string, error) {
	for line := range strings.Lines(bom.Decode(string(sums))) {
		if fields := strings.Fields(line); len(fields) == 2 && strings.TrimPrefix(fields[1], "*") == name {
			return strings.ToLower(fields[0]), nil
		}
	}
	return "", fmt.Errorf("%.200q %w in the release's checksums", name, errMissing)
}

func (w *web) saveChecked(ctx context.Context, u *url.URL, want string, into *os.File) error {
	got, err := w.save(ctx, u, into)
	if err == nil && got != want {
		return fmt.Errorf("%w: %s has the SHA-256 %s, but its checksums say %.64s", errMismatch, redacted(u), got, want)
	}
	return err
}

// hashesOf hashes a package as an engine hashes the folder that it unpacks to. dirhash.HashZip would count folders too.
func hashesOf(file *os.File, sum string) (protocol.ProviderHashes, error) {
	files, err := filesOf(file)
	if err != nil {
		return protocol.ProviderHashes{}, fmt.Errorf("its zip file cannot be used (%w); tell its publisher", err)
	}
	content, err := dirhash.Hash1(slices.Collect(maps.Keys(files)), func(name string) (io.ReadCloser, error) { return files[name].Open() })
	if err != nil {
		return protocol.ProviderHashes{}, fmt.Errorf("its zip file is damaged (%w); tell its publisher", err)
	}
	return protocol.ProviderHashes{Zip: "zh:" + sum, Content: content}, nil
}

func filesOf(file *os.File) (map[string]*zip.File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	source := &limitedReaderAt{file, maxIndexBytes}
	archive, err := zip.NewReader(source, info.Size())
	if err != nil {
		return nil, err
	}
	source.left = math.MaxInt64
	files := map[string]*zip.File{}
	room := uint64(maxUnpackedBytes)
	for _, entry := range archive.File {
		name := path.Clean(entry.Name)
		switch {
		case !filepath.IsLocal(name):
			return nil, fmt.Errorf("%.200q is outside its folder", entry.Name)
		case entry.FileInfo().IsDir():
			continue
		case files[name] != nil:
			return nil, fmt.Errorf("it holds %.200q twice", name)
		case entry.UncompressedSize64 > room:
			return nil, fmt.Errorf("it unpacks to over %d GiB", maxUnpackedBytes>>30)
		}
		files[name] = entry
		room -= entry.UncompressedSize64
	}
	return files, nil
}

// limitedReaderAt bounds a zip file's index, which archive/zip reads into memory.
type limitedReaderAt struct {
	io.ReaderAt
	left int64
}

func (r *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	r.left -= int64(len(p))
	if r.left < 0 {
		return 0, fmt.Errorf("its list of files is over %d MiB", maxIndexBytes>>20)
	}
	return r.ReaderAt.ReadAt(p, offset)
}
