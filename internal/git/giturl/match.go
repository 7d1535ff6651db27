package giturl

import (
	"regexp"
	"strings"

	"github.com/loam-operator/loam/internal/problem"
)

const anyRepository = "*"

var wildcards = strings.NewReplacer(`/\*\*/`, `/(?:.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`)

// ValidatePattern returns an EnvironmentInvalid problem if Match could not use pattern.
func ValidatePattern(pattern string) error {
	_, err := Match(pattern, URL{})
	return err
}

// Match reports whether pattern admits u. Host and path decide: * matches within a segment, ** across segments, and
// "*" alone admits everything. The protocol does not count, except that only an http pattern admits plain http.
func Match(pattern string, u URL) (bool, error) {
	if strings.TrimSpace(pattern) == anyRepository {
		return true, nil
	}
	want, fault := parse(pattern)
	if fault != "" {
		return false, problem.New(problem.EnvironmentInvalid, "a pattern in allow.repositories %s", fault)
	}
	if u.Scheme == HTTP && want.Scheme != HTTP {
		return false, nil
	}
	return glob(want.Host, u.Host) && glob("/"+want.barePath(), "/"+u.barePath()), nil
}

func glob(pattern, text string) bool {
	if !strings.Contains(pattern, "*") {
		return pattern == text
	}
	// Only escapes that are not UTF-8 fail to compile, and they match nothing.
	matched, _ := regexp.MatchString("^"+wildcards.Replace(regexp.QuoteMeta(pattern))+"$", text)
	return matched
}
