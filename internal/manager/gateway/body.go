package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	// copiesOfABody counts what a request holds in memory: the body, its decoded form, and the store's encoding of that.
	copiesOfABody = 3
	// maxReportItems bounds a report's changes or outputs. An item of three bytes of JSON can decode to a hundred.
	maxReportItems = 500_000
)

// upload is a call's body. It has arrived before the call waits for memory, so a slow pod keeps nobody waiting.
type upload struct {
	spool
	// rest is what follows the spool: the body's last bytes or, if the disk is full, all that is still to come.
	rest  io.Reader
	bytes int64
	what  string
}

func (c *call) receive(what string, limit int64) (*upload, error) {
	u := &upload{what: what}
	if c.ContentLength > limit {
		return nil, u.explain(&http.MaxBytesError{Limit: limit})
	}
	body := http.MaxBytesReader(c.response, c.Body, limit)
	var piece bytes.Buffer
	for {
		piece.Reset()
		n, err := io.CopyN(&piece, body, inMemoryBytes)
		if errors.Is(err, io.EOF) {
			u.rest, u.bytes = &piece, u.size+n
			return u, nil
		}
		if err != nil {
			u.close()
			return nil, u.explain(err)
		}
		if _, err := u.Write(piece.Bytes()); err != nil {
			u.rest, u.bytes = io.MultiReader(&piece, body), limit
			return u, nil //nolint:nilerr // The rest waits in the connection.
		}
	}
}

// load waits for room, and returns the whole body.
func (u *upload) load(ctx context.Context) ([]byte, error) {
	if err := memory.Use(ctx, copiesOfABody*int(u.bytes)); err != nil {
		return nil, err
	}
	whole := bytes.NewBuffer(make([]byte, 0, u.bytes+bytes.MinRead))
	_, err := whole.ReadFrom(io.MultiReader(u.reader(), u.rest))
	return whole.Bytes(), u.explain(err)
}

func (u *upload) explain(err error) error {
	if over, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return problem.New(problem.TooLarge, "the %s is over the limit of %d MiB; split the workspace into smaller ones", u.what, over.Limit>>20)
	}
	return err
}

func (c *call) body(what string, limit int64) ([]byte, error) {
	received, err := c.receive(what, limit)
	if err != nil {
		return nil, err
	}
	defer received.close()
	return received.load(c.Context())
}

func decode[T any](c *call) (T, error) {
	var report T
	data, err := c.body("report", protocol.MaxReportBytes)
	if err != nil {
		return report, err
	}
	values, items := memory.JSONValues(data)
	if items > maxReportItems {
		return report, problem.New(problem.TooLarge,
			"the report lists over %d changes or outputs; split the workspace into smaller ones", maxReportItems)
	}
	err = memory.Use(c.Context(), values*memory.BytesPerJSONValue)
	if err == nil && json.Unmarshal(data, &report) != nil {
		err = refusal{http.StatusBadRequest, problem.InternalError, "the report cannot be read"}
	}
	return report, err
}

func reply[T any](c *call, body T) error {
	data, err := json.Marshal(body)
	return c.sendResult(append(data, '\n'), err)
}

// sendResult sends what a read returned, unless it failed.
func (c *call) sendResult(data []byte, err error) error {
	if err != nil {
		return err
	}
	return c.send(data)
}

// send answers with data, or says that there is none. It gives up the call's memory before it waits for the pod to read.
func (c *call) send(data []byte) error {
	if data == nil {
		c.response.WriteHeader(http.StatusNoContent)
		return nil
	}
	c.response.Header().Set("Content-Length", strconv.Itoa(len(data)))
	var parked spool
	defer parked.close()
	if len(data) > inMemoryBytes {
		if _, err := parked.Write(data); err != nil {
			return c.stream(bytes.NewReader(data))
		}
		c.release()
		return c.stream(parked.reader())
	}
	c.release()
	return c.stream(bytes.NewReader(data))
}

func (c *call) stream(content io.Reader) error {
	if _, err := io.Copy(c.response, content); err != nil {
		panic(http.ErrAbortHandler) // Half an answer must never look like a whole one.
	}
	return nil
}
