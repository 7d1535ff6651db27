// Package giturl parses the URLs of git repositories, and matches them against an environment's patterns.
package giturl

import (
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/bom"
)

// The schemes. An scp-style address has the scheme SSH.
const (
	HTTPS = "https"
	HTTP  = "http"
	SSH   = "ssh"
)

const maxLength = 1024

var (
	usualPorts = map[string]string{HTTPS: "443", HTTP: "80", SSH: "22"}

	userSyntax = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9._-]*$`)
	hostSyntax = regexp.MustCompile(`^([a-z0-9_*][a-z0-9._*-]*|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?$`)
	// Only spaces, brackets and non-ASCII bytes may be escaped, so no escape can hide a separator, a dot or another escape.
	segmentSyntax = regexp.MustCompile(`^(?:[A-Za-z0-9._~+=,()*-]|%2[089]|%[89A-Fa-f][0-9A-Fa-f])+$`)
)

// URL is the address of a repository.
type URL struct {
	Scheme string
	// User is set only for SSH.
	User string
	// Host is in lower case, and has a port unless that is the scheme's usual one.
	Host string
	// Path keeps its ".git" and has no trailing slash. It starts with a slash, unless an scp-style address gave none.
	Path string
}

// Parse reads an https, http, ssh or scp-style address. Its error is an InvalidSource problem that never repeats raw.
func Parse(raw string) (URL, error) {
	u, fault := parse(raw)
	if fault == "" && strings.Contains(raw, "*") {
		fault = "holds a *; name one repository"
	}
	if fault != "" {
		return URL{}, problem.New(problem.InvalidSource, "the git URL %s", fault)
	}
	return u, nil
}

// String is the address to give to git.
func (u URL) String() string {
	authority := u.Host
	if u.User != "" {
		authority = u.User + "@" + authority
	}
	if !strings.HasPrefix(u.Path, "/") {
		return authority + ":" + u.Path
	}
	return u.Scheme + "://" + authority + u.Path
}

// RepoName is the path's last part, without ".git".
func (u URL) RepoName() string { return path.Base(u.barePath()) }

// HostPort splits Host, and fills in the scheme's usual port.
func (u URL) HostPort() (host, port string) {
	parsed := url.URL{Host: u.Host}
	if parsed.Port() == "" {
		return parsed.Hostname(), usualPorts[u.Scheme]
	}
	return parsed.Hostname(), parsed.Port()
}

// OnHost reports whether u is at host, which may spell out the usual port.
func (u URL) OnHost(host string) bool {
	normal, ok := normalHost(u.Scheme, host)
	return ok && normal == u.Host
}

// barePath is the same for all spellings of a repository's path.
func (u URL) barePath() string {
	decoded, _ := url.PathUnescape(u.Path) // segmentSyntax admits only valid escapes.
	return strings.Trim(strings.TrimSuffix(decoded, ".git"), "/")
}

// parse allows wildcards. fault says what is wrong, in words that follow "the git URL".
func parse(raw string) (u URL, fault string) {
	const forms = "must look like https://host/repo.git, ssh://git@host/repo.git or git@host:repo.git"
	raw = strings.TrimSpace(bom.Decode(raw))
	if len(raw) > maxLength {
		return u, "is longer than " + strconv.Itoa(maxLength) + " bytes"
	}
	var authority string
	if scheme, rest, found := strings.Cut(raw, "://"); found {
		u.Scheme = strings.ToLower(scheme)
		authority, u.Path, _ = strings.Cut(rest, "/")
		u.Path = "/" + u.Path
	} else {
		authority, u.Path, found = strings.Cut(raw, ":")
		if found && strings.Contains(authority, "@") {
			u.Scheme = SSH
		}
	}
	if usualPorts[u.Scheme] == "" {
		return u, forms
	}
	if user, host, found := strings.Cut(authority, "@"); found {
		if u.Scheme != SSH || !userSyntax.MatchString(user) {
			return u, "must not hold a password, nor a user unless it is for SSH; put them in a Secret"
		}
		u.User = user
		authority = host
	}
	var ok bool
	u.Host, ok = normalHost(u.Scheme, authority)
	if !ok {
		return u, "has no valid host and port; it " + forms
	}
	u.Path = strings.TrimRight(u.Path, "/")
	return u, u.pathFault()
}

func normalHost(scheme, authority string) (string, bool) {
	if strings.ContainsFunc(authority, func(r rune) bool { return r > '~' }) {
		return "", false
	}
	parts := hostSyntax.FindStringSubmatch(strings.ToLower(authority))
	if parts == nil {
		return "", false
	}
	host := parts[1]
	if host[0] == '[' {
		if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err != nil || !address.Is6() {
			return "", false
		}
	}
	if parts[2] == "" {
		return host, true
	}
	number, _ := strconv.Atoi(parts[2])
	if port := strconv.Itoa(number); port != usualPorts[scheme] {
		host += ":" + port
	}
	return host, number > 0 && number < 1<<16
}

func (u URL) pathFault() string {
	relative := strings.TrimPrefix(u.Path, "/")
	switch {
	case strings.ContainsAny(relative, "?#"):
		return "must not have a query or a fragment; a ref goes in source.ref"
	case strings.Contains(u.Path, "//"):
		return "must not hold // in its path; a folder goes in source.path"
	case relative == "" || relative == ".git":
		return "names no repository; add the path after the host"
	case relative[0] == '-':
		return "has a path that starts with -, which git would take for an option"
	}
	for segment := range strings.SplitSeq(relative, "/") {
		if !segmentSyntax.MatchString(segment) {
			return "has a character or an escape that is not allowed in its path; use letters, digits, ._~+=,()- and %20"
		}
		if name := strings.TrimSuffix(segment, ".git"); name == "." || name == ".." {
			return "must not have . or .. in its path"
		}
	}
	return ""
}
