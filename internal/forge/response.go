package forge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"

	"github.com/loam-operator/loam/internal/problem"
)

// maxQuoted is how many characters of a server's text go into a message.
const maxQuoted = 200

// response is an HTTP response whose body has been read.
type response struct {
	status int
	header http.Header
	body   []byte
}

// apiError is a 4xx from the forge's API. What it means depends on the call.
type apiError struct {
	status int
	text   string
}

func (r *apiError) Error() string { return fmt.Sprintf("HTTP %d: %s", r.status, r.text) }

// refusedWith reports whether err is an apiError with that status, whose text holds part.
func refusedWith(err error, status int, part string) bool {
	r, ok := errors.AsType[*apiError](err)
	return ok && r.status == status && strings.Contains(r.text, part)
}

func notFound(err error) bool {
	return refusedWith(err, http.StatusNotFound, "") || refusedWith(err, http.StatusGone, "")
}

// redirects leaves out 303, which asks for a GET in place of the original POST or PUT.
func (a response) redirects() bool {
	return a.status == http.StatusMovedPermanently || a.status == http.StatusFound ||
		a.status == http.StatusTemporaryRedirect || a.status == http.StatusPermanentRedirect
}

func (a response) isJSON() bool {
	body := bytes.TrimSpace(a.body)
	return len(body) > 0 && (body[0] == '{' || body[0] == '[')
}

// asError is nil for a 2xx with JSON. A body that is not JSON may be a proxy's page, so it counts as an outage, even with a 4xx.
func (a response) asError(req *http.Request) error {
	switch class := a.status / 100; {
	case a.status == http.StatusRequestEntityTooLarge:
		return problem.New(problem.TooLarge, "%s refuses a call of this size (HTTP 413); raise the limit of the proxy in front of it",
			req.URL.Host)
	case class != 5 && !a.isJSON():
		return unavailable(req.URL.Host, "answered HTTP %d with something other than its API's JSON, such as a proxy's page", a.status)
	case class == 2:
		return nil
	case class == 4:
		return &apiError{a.status, quotable(req, a.message())}
	}
	return unavailable(req.URL.Host, "answered HTTP %d (%s)", a.status, quotable(req, a.message()))
}

// message gathers the fields in which the forges explain an error. Each may be a string, a list or an object.
func (a response) message() string {
	var said struct {
		Message, Errors, Error json.RawMessage
		Description            json.RawMessage `json:"error_description"`
	}
	_ = json.Unmarshal(a.body, &said) // A body of another shape leaves the fields empty.
	var parts []string
	for _, raw := range []json.RawMessage{said.Message, said.Errors, said.Error, said.Description} {
		var text string
		if json.Unmarshal(raw, &text) != nil {
			text = string(raw)
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	return cmp.Or(strings.Join(parts, ": "), http.StatusText(a.status))
}

// quotable is a server's text on one short line, without the credential that req carried.
func quotable(req *http.Request, text string) string {
	_, bearer, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	if secret := cmp.Or(bearer, req.Header.Get("Private-Token")); secret != "" {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return oneLine(text, maxQuoted)
}

// oneLine fits text into limit characters. It replaces four-byte characters, which GitHub refuses in a commit status.
func oneLine(text string, limit int) string {
	var line []rune
	for _, r := range strings.TrimSpace(text) {
		if len(line) == limit {
			line[limit-1] = '…'
			break
		}
		if !unicode.IsPrint(r) {
			r = ' '
		} else if r > 0xFFFF {
			r = unicode.ReplacementChar
		}
		line = append(line, r)
	}
	return string(line)
}

func unavailable(host, format string, args ...any) error {
	return problem.Retry(problem.ForgeUnavailable, "%s %s; Loam tries again, and if this lasts, check the forge's url, "+
		"its health and the way to it",
		host, fmt.Sprintf(format, args...))
}
