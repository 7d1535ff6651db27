package nodecache

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"os"

	"github.com/loam-operator/loam/internal/protocol"
)

var errOutOfOrder = errors.New("the zip file's members are not in the order of its index")

// UnpackStream unpacks a protocol.ZipStream into dir while it arrives. It can check want.Zip only at the end,
// so nothing may use dir until it has returned. It removes dir when it fails.
func UnpackStream(wire io.Reader, dir string, want protocol.ProviderHashes) (err error) {
	defer func() {
		if err != nil {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}()
	stream, err := protocol.DecodeZipStream(wire)
	if err != nil {
		return err
	}
	digest := sha256.New()
	err = readAhead(io.TeeReader(stream.Whole, digest), copyBufferBytes, func(whole *bufio.Reader) error {
		file := &arrivingFile{whole: whole, end: bytes.NewReader(stream.End), endOffset: stream.Size - int64(len(stream.End))}
		if err := extractAll(file, stream.Size, dir, admitAny); err != nil {
			return err
		}
		_, err := whole.WriteTo(io.Discard)
		return err
	})
	if err != nil {
		return err
	}
	return checkDigest(digest, want)
}

// arrivingFile can be read anywhere in its end, and only forwards before that.
type arrivingFile struct {
	whole     *bufio.Reader
	consumed  int64
	end       io.ReaderAt
	endOffset int64
}

func (f *arrivingFile) ReadAt(into []byte, offset int64) (int, error) {
	if offset >= f.endOffset {
		return f.end.ReadAt(into, offset-f.endOffset)
	}
	if offset < f.consumed {
		return 0, errOutOfOrder
	}
	skipped, err := f.whole.Discard(int(offset - f.consumed))
	f.consumed += int64(skipped)
	if err != nil {
		return 0, err
	}
	read, err := io.ReadFull(f.whole, into)
	f.consumed += int64(read)
	return read, err
}
