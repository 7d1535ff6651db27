package source

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"
)

// readerIdle is how long a mirror's `git cat-file` waits for another request.
const readerIdle = 5 * time.Second

var (
	errNoObject       = errors.New("the mirror lacks a git object")
	errWrongType      = errors.New("a git object has the wrong type")
	errObjectTooLarge = errors.New("a git object is too large")
)

func isObjectID(id string) bool {
	return len(id) == 40 && strings.Trim(id, "0123456789abcdef") == ""
}

// pipe is a local git command that is read while it runs.
type pipe struct {
	*bufio.Reader
	input io.WriteCloser
	cmd   *exec.Cmd
}

func (m *mirror) startPipe(ctx context.Context, args ...string) (*pipe, error) {
	cmd := m.command(ctx, "git", args...)
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("running git: %w", err)
	}
	return &pipe{Reader: bufio.NewReaderSize(output, 64<<10), input: input, cmd: cmd}, nil
}

// close ends the command, which may be in the middle of an answer.
func (p *pipe) close() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

// nextObject reads one answer of `git cat-file --batch`, and gives its content to consume.
func (p *pipe) nextObject(kind string, consume func(size int64, content io.Reader) error) error {
	header, err := p.ReadString('\n')
	if err != nil {
		return fmt.Errorf("reading from git cat-file: %w", err)
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return errNoObject
	}
	if fields[1] != kind {
		return errWrongType
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if err != nil {
		return fmt.Errorf("reading from git cat-file: %w", err)
	}
	content := &io.LimitedReader{R: p.Reader, N: size}
	if err := consume(size, content); err != nil {
		return err
	}
	_, err = p.Discard(int(content.N) + len("\n"))
	return err
}

// objectReader is the `git cat-file` that a mirror's callers share.
type objectReader struct {
	mu   sync.Mutex
	pipe *pipe
	idle *time.Timer
}

func (m *mirror) readObject(id, kind string, limit int64) ([]byte, error) {
	reader := &m.objectsPipe
	reader.mu.Lock()
	defer reader.mu.Unlock()
	if reader.pipe == nil {
		started, err := m.startPipe(context.Background(), "cat-file", "--batch")
		if err != nil {
			return nil, err
		}
		reader.pipe = started
		reader.idle = time.AfterFunc(readerIdle, reader.close)
	}
	reader.idle.Reset(readerIdle)
	var data []byte
	_, err := io.WriteString(reader.pipe.input, id+"\n")
	if err == nil {
		err = reader.pipe.nextObject(kind, func(size int64, content io.Reader) error {
			if size > limit {
				return errObjectTooLarge
			}
			data = make([]byte, size)
			_, err := io.ReadFull(content, data)
			return err
		})
	}
	if err != nil && !errors.Is(err, errNoObject) {
		reader.closeLocked()
	}
	return data, err
}

func (r *objectReader) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closeLocked()
}

func (r *objectReader) closeLocked() {
	if r.pipe != nil {
		r.idle.Stop()
		r.pipe.close()
		r.pipe = nil
	}
}

// streamBlobs reads many blobs through a process of its own, without waiting for each in turn.
func (m *mirror) streamBlobs(ctx context.Context, ids []string, consume func(index int, content io.Reader) error) error {
	if len(ids) == 0 {
		return nil
	}
	batch, err := m.startPipe(ctx, "cat-file", "--batch", "--buffer")
	if err != nil {
		return err
	}
	defer batch.close()
	go func() {
		// A failure here shows as a missing answer.
		_, _ = io.WriteString(batch.input, strings.Join(ids, "\n")+"\n")
		_ = batch.input.Close()
	}()
	for index := range ids {
		if err := batch.nextObject("blob", func(_ int64, content io.Reader) error { return consume(index, content) }); err != nil {
			return err
		}
	}
	return nil
}
