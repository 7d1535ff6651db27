package hostauth

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// The empty helper switches off those of the system's configuration.
const baseGitConfig = "[credential]\n\thelper =\n"

// ssh puts the host and the port in place of %h and %p, so each finds only its own key and host keys.
const sshConfig = `IdentityFile "DIR/%h_%p.key"
UserKnownHostsFile "DIR/%h_%p.known_hosts"
GlobalKnownHostsFile /dev/null
StrictHostKeyChecking yes
UpdateHostKeys no
CheckHostIP no
IdentitiesOnly yes
IdentityAgent none
PreferredAuthentications publickey
BatchMode yes
ConnectTimeout 10
ServerAliveInterval 10
LogLevel ERROR
`

var quoteGitValue = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// GitEnv writes git's and ssh's configuration under dir, and returns the KEY=VALUE entries that make git use it.
// The first credential for a host counts. ssh also needs its user id to be in /etc/passwd.
func GitEnv(dir string, creds []protocol.HostCredential) ([]string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if strings.ContainsAny(dir, "\"'\\$%\n") {
		return nil, fmt.Errorf("ssh cannot keep its configuration in %q: choose a folder without quotes, \\, $ or %%", dir)
	}
	files := configFiles{"gitconfig": baseGitConfig, "ssh_config": strings.ReplaceAll(sshConfig, "DIR", dir)}
	for _, cred := range creds {
		if err := files.addHTTPS(dir, creds, cred.Host); err != nil {
			return nil, err
		}
		if err := files.addSSH(creds, cred.Host); err != nil {
			return nil, err
		}
	}
	if err := files.write(dir); err != nil {
		return nil, fmt.Errorf("writing git's credentials: %w", err)
	}
	return []string{
		"GIT_CONFIG_GLOBAL=" + filepath.Join(dir, "gitconfig"),
		"GIT_SSH_COMMAND=ssh -F '" + filepath.Join(dir, "ssh_config") + "'",
		"GIT_SSH_VARIANT=ssh",
		"GIT_ALLOW_PROTOCOL=https:http:ssh",
		"GIT_TERMINAL_PROMPT=0",
		"GIT_ASKPASS=",
	}, nil
}

// Authorization is the value of the header for cred's host, or empty.
func Authorization(cred protocol.HostCredential) string {
	switch {
	case cred.BearerToken != "":
		return "Bearer " + cred.BearerToken
	case cred.Password != "":
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(cred.Username+":"+cred.Password))
	}
	return ""
}

// configFiles maps names to contents.
type configFiles map[string]string

func (f configFiles) addHTTPS(dir string, creds []protocol.HostCredential, host string) error {
	u, err := hostURL(giturl.HTTPS, host)
	if err != nil {
		return err
	}
	cred := For(creds, u)
	header := Authorization(cred)
	section := fmt.Sprintf("[http \"https://%s/\"]\n", u.Host)
	if header == "" && cred.CA == "" || strings.Contains(f["gitconfig"], section) {
		return nil
	}
	if strings.ContainsFunc(header, unicode.IsControl) {
		return invalid(host, "has a line break or a control character in bearerToken; store the value alone, on one line")
	}
	// git would carry the header, a helper's password and the CA along to a redirect's target.
	section += "\tfollowRedirects = false\n"
	if header != "" {
		section += "\textraHeader = \"Authorization: " + quoteGitValue.Replace(header) + "\"\n"
	}
	if cred.CA != "" {
		name := fileName(u, "crt")
		f[name] = cred.CA
		section += "\tsslCAInfo = \"" + filepath.Join(dir, name) + "\"\n"
	}
	f["gitconfig"] += section
	return nil
}

func (f configFiles) addSSH(creds []protocol.HostCredential, host string) error {
	u, err := hostURL(giturl.SSH, host)
	if err != nil {
		return err
	}
	if cred := For(creds, u); cred.SSHKey != "" {
		f[fileName(u, "key")] = cred.SSHKey
		f[fileName(u, "known_hosts")] = cred.KnownHosts
	}
	return nil
}

func (f configFiles) write(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for name, content := range f {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func hostURL(scheme, host string) (giturl.URL, error) {
	u, err := giturl.Parse(scheme + "://" + host + "/any")
	if err != nil || !u.OnHost(host) {
		return u, problem.New(problem.InvalidCredential, "a credential's host is not valid; "+
			"give one such as git.example.com or git.example.com:8443")
	}
	return u, nil
}

func fileName(u giturl.URL, extension string) string {
	host, port := u.HostPort()
	return host + "_" + port + "." + extension
}
