package forgeserver

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/loam-operator/loam/test/testbed/control"
)

// dialect is what the two APIs do differently around each call.
type dialect interface {
	authenticate(*Server, *http.Request) (credential, bool)
	unauthorized() reply
	noRoute() reply
	// refuse is the answer to a call that the credential may not make.
	refuse(*call) (reply, bool)
	// throttle is the answer to a call that a rate limit stops.
	throttle(*call) (reply, bool)
	// charge counts a call against the quota, and sets the headers that tell of it.
	charge(c *call, status int)
}

// call is one authenticated request, under its repository's lock.
type call struct {
	*http.Request
	credential
	header http.Header
}

type reply struct {
	status      int
	contentType string
	body        []byte
}

type routes map[string]func(*call) reply

func jsonReply[T any](status int, value T) reply {
	return reply{status: status, contentType: "application/json; charset=utf-8", body: encode(value)}
}

func encode[T any](value T) []byte {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return body
}

func (s *Server) route(mux *http.ServeMux, d dialect, prefix string, tables ...routes) {
	mux.Handle(prefix+"/", s.endpoint(d, func(*call) reply { return d.noRoute() }))
	for _, table := range tables {
		for pattern, answer := range table {
			mux.Handle(strings.Replace(pattern, " ", " "+prefix, 1), s.endpoint(d, answer))
		}
	}
}

func (s *Server) endpoint(d dialect, answer func(*call) reply) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		arrived := s.Now()
		result := d.unauthorized()
		if signedIn, ok := d.authenticate(s, r); ok {
			c := &call{Request: r, credential: signedIn, header: http.Header{}}
			hooks := c.repo.change(func() { result = c.serve(d, answer) })
			c.repo.calls.Add(control.ForgeCall{Time: arrived, Method: r.Method, Path: r.URL.RequestURI(), Status: result.status})
			maps.Copy(w.Header(), c.header)
			go func() {
				if err := c.repo.send(hooks); err != nil {
					log.Print(err)
				}
			}()
		}
		w.Header().Set("Date", s.Now().UTC().Format(http.TimeFormat))
		w.Header().Set("Content-Type", result.contentType)
		w.WriteHeader(result.status)
		_, _ = w.Write(result.body)
	}
}

func (c *call) serve(d dialect, answer func(*call) reply) reply {
	if f := c.repo.fault; f.Status != 0 && (f.Method == "" || f.Method == c.Method) && strings.Contains(c.URL.RequestURI(), f.PathContains) {
		if f.AfterEffect {
			answer(c)
		}
		// A forge that is down answers through its proxy, and not in JSON.
		page := fmt.Appendf(nil, "<html><h1>%d %s</h1></html>\n", f.Status, http.StatusText(f.Status))
		return reply{status: f.Status, contentType: "text/html", body: page}
	}
	c.repo.limits.renew(c.repo)
	result, stopped := d.throttle(c)
	if stopped {
		return result
	}
	result, stopped = d.refuse(c)
	if !stopped {
		result = c.conditional(answer(c))
	}
	d.charge(c, result.status)
	return result
}

// conditional tags the body alone, so a page that is unchanged gets 304 even if more pages follow it now.
func (c *call) conditional(result reply) reply {
	if c.Method != http.MethodGet || result.status != http.StatusOK {
		return result
	}
	digest := sha256.New()
	if c.repo.Kind == control.GitHub {
		digest.Write([]byte(c.Header.Get("Authorization")))
		c.header.Set("Vary", "Accept, Authorization, Cookie, X-GitHub-OTP")
		c.header.Set("Cache-Control", "private, max-age=60, s-maxage=60")
	} else {
		c.header.Set("Cache-Control", "max-age=0, private, must-revalidate")
	}
	digest.Write(result.body)
	tag := fmt.Sprintf(`"%x"`, digest.Sum(nil))
	c.header.Set("ETag", "W/"+tag)
	if strings.TrimPrefix(c.Header.Get("If-None-Match"), "W/") == tag {
		return reply{status: http.StatusNotModified}
	}
	return result
}

// origin is the forge's web address, as the caller knows it.
func (c *call) origin() string {
	if c.TLS == nil {
		return "http://" + c.Host
	}
	return "https://" + c.Host
}

// number parses a path segment. An invalid one gives 0, which matches no object.
func (c *call) number(name string) int64 {
	n, _ := strconv.ParseInt(c.PathValue(name), 10, 64)
	return n
}

// withRequest answers for the request that the path names.
func withRequest(missing reply, answer func(*call, *request) reply) func(*call) reply {
	return func(c *call) reply {
		q, err := c.repo.request(c.number("number"))
		if err != nil {
			return missing
		}
		return answer(c, q)
	}
}
