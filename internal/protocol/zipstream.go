package protocol

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
)

// zipEndBytes has room for the index of any zip file that the mirror accepts.
const zipEndBytes = 2 << 20

// ZipStreamHeaderBytes is how much longer a stream is than its file.
const ZipStreamHeaderBytes = 8

// ZipStream is a zip file whose end, and so its index, has arrived before the rest. On the wire it is the file's size
// as a big-endian number, the file's last zipEndBytes, and then what comes before them.
type ZipStream struct {
	Size int64
	End  []byte
	// Whole yields the file from its first byte to its last. Its end is End itself, so a hash of Whole covers End.
	Whole io.Reader
}

// EncodeZipStream yields a zip file as DecodeZipStream reads it.
func EncodeZipStream(file io.ReaderAt, size int64) io.Reader {
	split := max(size-zipEndBytes, 0)
	header := binary.BigEndian.AppendUint64(nil, uint64(size))
	return io.MultiReader(bytes.NewReader(header), io.NewSectionReader(file, split, size-split), io.NewSectionReader(file, 0, split))
}

// DecodeZipStream reads only as far as the file's end.
func DecodeZipStream(wire io.Reader) (ZipStream, error) {
	var size int64
	if err := binary.Read(wire, binary.BigEndian, &size); err != nil {
		return ZipStream{}, err
	}
	if size < 0 {
		return ZipStream{}, fmt.Errorf("%d is not the size of a file", size)
	}
	end := make([]byte, min(size, zipEndBytes))
	if _, err := io.ReadFull(wire, end); err != nil {
		return ZipStream{}, err
	}
	start := io.LimitReader(wire, size-int64(len(end)))
	return ZipStream{Size: size, End: end, Whole: io.MultiReader(start, bytes.NewReader(end))}, nil
}
