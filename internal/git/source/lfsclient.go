package source

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/git/hostauth"
	"github.com/loam-operator/loam/internal/problem"
)

const (
	lfsMediaType      = "application/vnd.git-lfs+json"
	maxLFSAnswerBytes = 4 << 20
)

// lfsLink is an address with the headers that a server issued for it. Both can hold secrets.
type lfsLink struct {
	Href   string            `json:"href"`
	Header map[string]string `json:"header"`
}

// lfsClient speaks the LFS batch API.
type lfsClient struct {
	repo       *repository
	mu         sync.Mutex
	transports map[string]*http.Transport
}

func newLFSClient(r *repository) *lfsClient {
	return &lfsClient{repo: r, transports: map[string]*http.Transport{}}
}

func (l *lfsClient) close() {
	for _, transport := range l.transports {
		transport.CloseIdleConnections()
	}
}

// locate asks where the files are, and returns a link for each OID.
func (l *lfsClient) locate(ctx context.Context, endpoint lfsLink, pointers []pointer) (map[string]lfsLink, error) {
	question, err := json.Marshal(struct {
		Operation string    `json:"operation"`
		Objects   []pointer `json:"objects"`
	}{"download", pointers})
	if err != nil {
		return nil, err
	}
	var answer struct {
		Objects []struct {
			OID     string             `json:"oid"`
			Actions map[string]lfsLink `json:"actions"`
		} `json:"objects"`
	}
	endpoint.Href = strings.TrimSuffix(endpoint.Href, "/") + "/objects/batch"
	err = l.exchange(ctx, endpoint, question, pointers[0], func(body io.Reader) error {
		return json.NewDecoder(io.LimitReader(body, maxLFSAnswerBytes)).Decode(&answer)
	})
	links := map[string]lfsLink{}
	for _, object := range answer.Objects {
		links[object.OID] = object.Actions["download"]
	}
	return links, err
}

func (l *lfsClient) download(ctx context.Context, link lfsLink, p pointer, file string) error {
	if link.Href == "" {
		return l.failure(p, http.StatusNotFound)
	}
	return l.exchange(ctx, link, nil, p, func(body io.Reader) error {
		return writeAtomically(file, func(w io.Writer) error {
			hash := sha256.New()
			written, err := io.Copy(io.MultiWriter(w, hash), io.LimitReader(body, p.Size+1))
			if err == nil && (written != p.Size || hex.EncodeToString(hash.Sum(nil)) != p.OID) {
				return problem.New(problem.InvalidSource, "the LFS server of %s sent other content for %s than its pointer names; "+
					"upload it again with `git lfs push --all origin`", l.repo.url, p.path)
			}
			return err
		})
	})
}

// exchange posts question, or gets the link if there is none. Its errors name p.
func (l *lfsClient) exchange(ctx context.Context, link lfsLink, question []byte, p pointer, consume func(io.Reader) error) error {
	watch := l.repo.watch(ctx, "the LFS server of "+l.repo.url.String())
	defer watch.stop()
	response, err := l.send(watch.ctx, link, question)
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		if response.StatusCode != http.StatusOK {
			return l.failure(p, response.StatusCode)
		}
		err = consume(io.TeeReader(response.Body, watch))
	}
	if err == nil {
		return nil
	}
	if found, ok := errors.AsType[*problem.Problem](cmp.Or(context.Cause(watch.ctx), err)); ok {
		return found
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // The URL may be signed.
	}
	detail := summary(l.repo.redact(err.Error()))
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return untrustedHost("the LFS server for "+p.path, detail)
	}
	return problem.Retry(problem.GitUnavailable, "cannot get the LFS file %s of %s%s; check the LFS server. Loam tries again",
		p.path, l.repo.url, detail)
}

func (l *lfsClient) send(ctx context.Context, link lfsLink, question []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link.Href, bytes.NewReader(question))
	if err != nil {
		return nil, err
	}
	if question != nil {
		request.Method = http.MethodPost
		request.Header.Set("Accept", lfsMediaType)
		request.Header.Set("Content-Type", lfsMediaType)
	}
	client := http.Client{Transport: roundTripper(func(hop *http.Request) (*http.Response, error) {
		hop = hop.Clone(hop.Context())
		if hop.URL.Scheme == request.URL.Scheme && hop.URL.Host == request.URL.Host {
			for name, value := range link.Header {
				hop.Header.Set(name, value)
			}
		}
		hop.Header.Del("Referer")
		return l.roundTrip(hop)
	})}
	return client.Do(request)
}

// roundTrip chooses the credential and the CA anew for each hop, so that neither follows a redirect.
func (l *lfsClient) roundTrip(hop *http.Request) (*http.Response, error) {
	if hop.URL.Scheme != giturl.HTTPS {
		return l.transport("").RoundTrip(hop)
	}
	cred := hostauth.For(l.repo.all, giturl.URL{Scheme: giturl.HTTPS, Host: strings.TrimSuffix(strings.ToLower(hop.URL.Host), ":443")})
	if header := hostauth.Authorization(cred); header != "" && hop.Header.Get("Authorization") == "" {
		hop.Header.Set("Authorization", header)
	}
	return l.transport(cred.CA).RoundTrip(hop)
}

func (l *lfsClient) transport(ca string) *http.Transport {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.transports[ca] == nil {
		config := &tls.Config{MinVersion: tls.VersionTLS12}
		if ca != "" {
			config.RootCAs = x509.NewCertPool()
			config.RootCAs.AppendCertsFromPEM([]byte(ca))
		}
		l.transports[ca] = &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, MaxIdleConnsPerHost: lfsDownloads}
	}
	return l.transports[ca]
}

func (l *lfsClient) failure(p pointer, status int) error {
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return problem.New(problem.GitAuthFailed, "the LFS server of %s refused %s (HTTP %d); give its host a credential that may read LFS files",
			l.repo.url, p.path, status)
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		return problem.Retry(problem.GitUnavailable, "the LFS server of %s answered HTTP %d for %s. Loam tries again", l.repo.url, status, p.path)
	}
	return problem.New(problem.InvalidSource, "%s is an LFS pointer, and the LFS server of %s does not have its content (HTTP %d); "+
		"upload it with `git lfs push --all origin`", p.path, l.repo.url, status)
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }
