package giturl

import "strings"

// Identity is the same for all addresses of one repository, and empty for an invalid one. Protocol, user, port, case,
// ".git" and a trailing slash do not count. Two repositories can share one, so it must not decide who may read what.
func Identity(raw string) string {
	u, err := Parse(raw)
	if err != nil {
		return ""
	}
	host, _ := u.HostPort()
	u.Path = strings.ToLower(u.Path)
	return host + "/" + strings.ToLower(u.barePath())
}
