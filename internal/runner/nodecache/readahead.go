package nodecache

import (
	"bufio"
	"cmp"
	"io"
	"sync"
)

// readAhead reads the next block of source on another core while use works on the last. It has stopped reading when it returns.
func readAhead(source io.Reader, blockBytes int, use func(*bufio.Reader) error) error {
	out, in := io.Pipe()
	var reading sync.WaitGroup
	defer reading.Wait()
	defer out.Close()
	reading.Go(func() {
		blocks := bufio.NewWriterSize(in, blockBytes)
		_, err := blocks.ReadFrom(source)
		in.CloseWithError(cmp.Or(err, blocks.Flush()))
	})
	return use(bufio.NewReaderSize(out, blockBytes))
}
