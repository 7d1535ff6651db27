package gateway

import (
	"errors"
	"io"
	"os"
)

// inMemoryBytes is how much of a call or an answer stays in memory while the gateway waits for a pod, or for room.
const inMemoryBytes = 256 << 10

// spool is content on the manager's disk. Its file is unlinked, so a crash leaves nothing behind.
type spool struct {
	file *os.File
	size int64
}

// errNoDisk is no reason to fail a call: a state must be stored even when the disk is full.
var errNoDisk = errors.New("the disk takes no more")

// Write takes all of data or none.
func (s *spool) Write(data []byte) (int, error) {
	if s.file == nil {
		file, err := os.CreateTemp("", "spool")
		if err != nil {
			return 0, errNoDisk
		}
		s.file = file
		_ = os.Remove(file.Name()) // At worst it goes with the pod.
	}
	if _, err := s.file.WriteAt(data, s.size); err != nil {
		return 0, errNoDisk
	}
	s.size += int64(len(data))
	return len(data), nil
}

// reader never touches the file of an empty spool, which may have none.
func (s *spool) reader() io.Reader { return io.NewSectionReader(s.file, 0, s.size) }

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // Nobody can read it again.
	}
}
