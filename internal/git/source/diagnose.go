package source

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/git/hostauth"
	"github.com/loam-operator/loam/internal/problem"
)

var (
	noise = regexp.MustCompile(`(?i)^(remote: )?(\w+ (objects|deltas)|total \d|checking connectivity|from |@|\* \[new|` +
		`fatal: could not read (from remote|username)|` +
		`please make sure you have|and the repository exists)`)

	overloaded      = regexp.MustCompile(`(?i)(returned error:|HTTP) (408|429|5\d\d)|rate limit`)
	hostKeyRejected = regexp.MustCompile(`Host key verification failed`)
	untrusted       = regexp.MustCompile(`(?i)certificate verification failed|SSL certificate problem|certificate subject name`)
	redirected      = regexp.MustCompile(`(returned error:|HTTP) 30\d|unable to update url base`)
	unauthorised    = regexp.MustCompile(`(returned error:|HTTP) 40[13]|could not read (Username|Password)|` +
		`Authentication failed|Permission denied \(|Permission to .* denied`)
	noRepository = regexp.MustCompile(`(?i)repository .*not found|returned error: 4(04|10)|` +
		`not (appear to be )?a git repository|is this a git repository|` +
		`could not be found|repository does not exist`)
	noObject = regexp.MustCompile(`not our ref|unadvertised object|couldn't find remote ref|no such remote ref|` +
		`Unable to find [0-9a-f]{40}`)
	localTrouble = regexp.MustCompile(`No space left|Disk quota|Read-only file system|No user exists for uid|ssh: not found`)
)

// diagnose turns what git or ssh printed into a problem.
func (r *repository) diagnose(stderr string) error {
	detail := summary(r.redact(stderr))
	switch {
	case localTrouble.MatchString(stderr):
		return problem.Retry(problem.InternalError, "git cannot work in the manager's container%s; check its disk space and its image", detail)
	case overloaded.MatchString(stderr):
		return r.unavailable(detail)
	case hostKeyRejected.MatchString(stderr) && r.own.SSHKey == "":
		return problem.New(problem.GitAuthFailed, "%s needs an SSH key, and there is none for %s; name a Secret with identity and known_hosts "+
			"in source.secretRef or in the environment's credentials", r.url, r.url.Host)
	case hostKeyRejected.MatchString(stderr):
		return problem.New(problem.HostKeyRejected, "the SSH host key of %s is not in the Secret's known_hosts; check the output of `%s` "+
			"against the host's published fingerprints, and store it there", r.url.Host, hostauth.KeyscanCommand(r.url.Host))
	case untrusted.MatchString(stderr):
		return untrustedHost(r.url.Host, detail)
	case redirected.MatchString(stderr):
		return problem.New(problem.InvalidSource, "%s redirects, and a credential follows no redirect; use the repository's own clone URL, "+
			"which usually ends in .git", r.url)
	case unauthorised.MatchString(stderr):
		return r.authFailed(detail)
	case noObject.MatchString(stderr):
		return problem.New(problem.RefNotFound, "%s does not serve the commit%s", r.url, detail)
	case noRepository.MatchString(stderr):
		return problem.New(problem.RepositoryNotFound, "there is no repository at %s%s; check the URL, and that the credential may read it",
			r.url, detail)
	}
	return r.unavailable(detail)
}

func (r *repository) unavailable(detail string) error {
	return problem.Retry(problem.GitUnavailable, "cannot read %s%s; check the server and the network. Loam tries again", r.url, detail)
}

func (r *repository) authFailed(detail string) error {
	if r.url.Scheme != giturl.SSH && hostauth.Authorization(r.own) == "" {
		return problem.New(problem.GitAuthFailed, "%s is private or does not exist, and there is no password or token for %s; check the URL, "+
			"or name a Secret in source.secretRef or in the environment's credentials", r.url, r.url.Host)
	}
	return problem.New(problem.GitAuthFailed, "%s refused the credential%s; check that it has not expired and may read the repository",
		r.url, detail)
}

func untrustedHost(host, detail string) error {
	return problem.New(problem.HostKeyRejected, "the TLS certificate of %s is not trusted%s; check the host's name, "+
		"and put its authority's certificate in the Secret's key ca.crt", host, detail)
}

// redact removes the secrets that a server could repeat.
func (r *repository) redact(text string) string {
	for _, cred := range r.all {
		_, encoded, _ := strings.Cut(hostauth.Authorization(cred), " ")
		for _, secret := range []string{encoded, cred.Password, cred.RegistryToken} {
			if secret != "" {
				text = strings.ReplaceAll(text, secret, "[redacted]")
			}
		}
	}
	return text
}

// summary is the last lines of git's stderr that are not progress or boilerplate, in brackets. It is empty if there are none.
func summary(text string) string {
	const maxLines, maxRunes = 3, 400
	var kept []string
	for line := range strings.FieldsFuncSeq(strings.ToValidUTF8(text, "?"), unicode.IsControl) {
		line = strings.TrimSpace(line)
		if line != "" && line != "remote:" && !noise.MatchString(line) {
			kept = append(kept, strings.TrimPrefix(line, "fatal: "))
		}
	}
	if len(kept) == 0 {
		return ""
	}
	joined := []rune(strings.Join(kept[max(0, len(kept)-maxLines):], "; "))
	return " (" + string(joined[max(0, len(joined)-maxRunes):]) + ")"
}
