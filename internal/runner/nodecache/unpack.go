package nodecache

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/klauspost/compress/zip"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	maxPackageBytes = 4 << 30
	maxFiles        = 10_000
	copyBufferBytes = 1 << 20
)

// Unpack checks a zip file against want.Zip, and only then unpacks it into dir, which it makes.
func Unpack(zipFile, dir string, want protocol.ProviderHashes) error {
	return unpack(zipFile, dir, want, admitAny)
}

func admitAny(int64) error { return nil }

// unpack lets admit refuse the unpacked size before anything is written.
func unpack(zipFile, dir string, want protocol.ProviderHashes, admit func(bytes int64) error) error {
	file, err := os.Open(zipFile)
	if err != nil {
		return err
	}
	defer file.Close()
	digest := sha256.New()
	length, err := io.Copy(digest, file)
	if err != nil {
		return err
	}
	if err := checkDigest(digest, want); err != nil {
		return err
	}
	return extractAll(file, length, dir, admit)
}

func checkDigest(digest hash.Hash, want protocol.ProviderHashes) error {
	if got := fmt.Sprintf("zh:%x", digest.Sum(nil)); got != want.Zip {
		return problem.New(problem.ChecksumMismatch, "the downloaded package has the checksum %s, but its registry signed %s; it was not used. "+
			"Check the registry, and what lies between it and Loam", got, want.Zip)
	}
	return nil
}

func extractAll(file io.ReaderAt, length int64, dir string, admit func(bytes int64) error) error {
	archive, err := zip.NewReader(file, length)
	if err != nil {
		return unusable("is not a zip file (%v)", err)
	}
	size, err := measure(archive.File)
	if err != nil {
		return err
	}
	if err := admit(size); err != nil {
		return err
	}
	for _, member := range archive.File {
		if err := extract(member, dir); err != nil {
			return fmt.Errorf("unpacking %q: %w", member.Name, err)
		}
	}
	return nil
}

// measure refuses all but files and folders inside the package. The zip reader holds each file to its declared size.
func measure(members []*zip.File) (int64, error) {
	if len(members) == 0 || len(members) > maxFiles {
		return 0, unusable("has %d files, where 1 to %d are allowed", len(members), maxFiles)
	}
	var total uint64
	for _, member := range members {
		if mode := member.Mode(); !filepath.IsLocal(member.Name) || (!mode.IsRegular() && !mode.IsDir()) {
			return 0, unusable("holds %.200q, which is not a plain file inside the package", member.Name)
		}
		if member.UncompressedSize64 > maxPackageBytes-total {
			return 0, unusable("unpacks to more than %d GiB", maxPackageBytes>>30)
		}
		total += member.UncompressedSize64
	}
	return int64(total), nil
}

func unusable(format string, args ...any) error {
	return problem.New(problem.InitFailed,
		"the downloaded package %s; choose another version, and tell its publisher", fmt.Sprintf(format, args...))
}

// extract makes every file executable, since a zip file made on Windows has no modes.
func extract(member *zip.File, dir string) error {
	if member.Mode().IsDir() {
		return os.MkdirAll(filepath.Join(dir, member.Name), 0o755)
	}
	if err := os.MkdirAll(filepath.Join(dir, path.Dir(member.Name)), 0o755); err != nil {
		return err
	}
	from, err := member.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(filepath.Join(dir, member.Name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	err = readAhead(from, int(min(member.UncompressedSize64, copyBufferBytes)), func(inflated *bufio.Reader) error {
		// The wrapper hides ReadFrom, which would write in small pieces.
		_, err := inflated.WriteTo(struct{ io.Writer }{to})
		return err
	})
	return errors.Join(err, to.Close())
}
