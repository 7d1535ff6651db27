package providers

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/loam-operator/loam/internal/text/bom"
)

const (
	tries            = 3
	maxRedirects     = 10
	maxDocumentBytes = 8 << 20
	maxZipBytes      = 1 << 30
)

var (
	errRefused = errors.New("is refused")
	errSilent  = errors.New("the server stopped answering")
)

// web downloads from the mirror's origins.
type web struct {
	client     *http.Client
	plainHosts map[string]bool
	// pause is the wait before the second try, and silence the longest wait for the next byte.
	pause, silence time.Duration
}

func newWeb(named []*url.URL) *web {
	w := &web{plainHosts: map[string]bool{}, pause: time.Second, silence: 30 * time.Second}
	for _, u := range named {
		if u != nil && u.Scheme == "http" {
			w.plainHosts[u.Host] = true
		}
	}
	w.client = &http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) >= maxRedirects {
			return fmt.Errorf("%s %w: it redirects without end", redacted(via[0].URL), errRefused)
		}
		return w.allow(next.URL)
	}}
	return w
}

func (w *web) allow(u *url.URL) error {
	if u.Scheme == "https" || u.Scheme == "http" && w.plainHosts[u.Host] {
		return nil
	}
	return fmt.Errorf("%s %w: it is not HTTPS, and no flag of the manager names that host with http://", redacted(u), errRefused)
}

// redacted drops the user and the query, which may hold a credential.
func redacted(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// get passes the response body to read, on every try. It returns the URL that answered, which relative links start from.
func (w *web) get(ctx context.Context, u *url.URL, limit int64, read func(io.Reader) error) (*url.URL, error) {
	if err := w.allow(u); err != nil {
		return nil, err
	}
	for try := 1; ; try++ {
		answered, err := w.try(ctx, u, limit, read)
		if !errors.Is(err, errOutage) || try == tries {
			return answered, err
		}
		select {
		case <-time.After(time.Duration(try) * w.pause):
		case <-ctx.Done():
			return nil, err
		}
	}
}

func (w *web) try(ctx context.Context, u *url.URL, limit int64, read func(io.Reader) error) (*url.URL, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(w.silence, func() { cancel(errSilent) })
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, classify(u, err)
	}
	response, err := w.client.Do(request)
	if err != nil {
		return nil, classify(u, err)
	}
	defer response.Body.Close()
	switch code := response.StatusCode; {
	case code == http.StatusNotFound, code == http.StatusGone:
		return nil, fmt.Errorf("%s %w", redacted(u), errMissing)
	case code >= http.StatusInternalServerError, code == http.StatusTooManyRequests, code == http.StatusRequestTimeout:
		return nil, fmt.Errorf("%s %w (HTTP %d)", redacted(u), errOutage, code)
	case code != http.StatusOK:
		return nil, fmt.Errorf("%s answered HTTP %d; the manager must be let in without a token", redacted(u), code)
	case response.ContentLength > limit:
		return nil, classify(u, &http.MaxBytesError{Limit: limit})
	}
	body := progressReader{http.MaxBytesReader(nil, response.Body, limit), func() { watchdog.Reset(w.silence) }}
	return response.Request.URL, classify(u, read(body))
}

func classify(u *url.URL, err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // Its own text has the whole URL.
	}
	if err == nil || errors.Is(err, errRefused) {
		return err
	}
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fmt.Errorf("%s is over the limit of %d MiB", redacted(u), large.Limit>>20)
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return onDisk(err)
	}
	return fmt.Errorf("%s %w (%w)", redacted(u), errOutage, err)
}

type progressReader struct {
	io.Reader
	alive func()
}

func (w progressReader) Read(p []byte) (int, error) {
	defer w.alive()
	return w.Reader.Read(p)
}

func (w *web) document(ctx context.Context, u *url.URL) (data []byte, answered *url.URL, err error) {
	answered, err = w.get(ctx, u, maxDocumentBytes, func(body io.Reader) (err error) {
		data, err = io.ReadAll(body)
		return err
	})
	return data, answered, err
}

func getJSON[T any](ctx context.Context, w *web, u *url.URL) (body T, answered *url.URL, err error) {
	data, answered, err := w.document(ctx, u)
	if err != nil {
		return body, nil, err
	}
	if err := json.Unmarshal(bom.Decode(data), &body); err != nil { // Such as a proxy's error page.
		return body, nil, fmt.Errorf("%s %w (its answer is not the JSON expected: %w)", redacted(u), errOutage, err)
	}
	return body, answered, nil
}

// save streams a zip file to disk, and returns its SHA-256.
func (w *web) save(ctx context.Context, u *url.URL, into *os.File) (string, error) {
	log.FromContext(ctx).Info("downloading a package", "url", redacted(u))
	hash := sha256.New()
	_, err := w.get(ctx, u, maxZipBytes, func(body io.Reader) error {
		hash.Reset()
		if err := into.Truncate(0); err != nil {
			return err
		}
		_, err := io.Copy(io.MultiWriter(io.NewOffsetWriter(into, 0), hash), body)
		return err
	})
	return hex.EncodeToString(hash.Sum(nil)), err
}

// link resolves a URL that a document names.
func link(document *url.URL, field, reference string) (*url.URL, error) {
	u, err := document.Parse(reference)
	if err != nil || reference == "" {
		return nil, fmt.Errorf("%s gives no valid %s; tell whoever runs that server", redacted(document), field)
	}
	return u, nil
}
