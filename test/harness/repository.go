package harness

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/test/testbed/control"
)

// Files are contents by path. "-> TARGET" is a link, and a file that starts with #! is executable.
type Files map[string]string

// Repository is a bare repository on the git server, and a clone of it.
type Repository struct {
	w          *World
	Name       string
	Bare, Work string
}

func (w *World) Repository(name string, content Files) *Repository {
	w.T.Helper()
	r := &Repository{w: w, Name: w.Namespace + "-" + name, Work: w.T.TempDir()}
	r.Bare = filepath.Join(w.DemoEnv("GIT_DIR"), r.Name+".git")
	w.Exec("", "git", "init", "--quiet", "--bare", "--initial-branch=main", r.Bare)
	w.AtEnd(func() { w.Must(os.RemoveAll(r.Bare)) })
	r.Git("init", "--quiet", "--initial-branch=main")
	r.Git("remote", "add", "origin", r.Bare)
	r.Push(content)
	return r
}

// URL is the repository's anonymous address.
func (r *Repository) URL() string { return r.URLAt("GIT_URL") }

// URLAt is its address on the server that a DEMO_ variable names.
func (r *Repository) URLAt(server string) string { return r.w.DemoEnv(server) + "/" + r.Name + ".git" }

func (r *Repository) Git(args ...string) string {
	r.w.T.Helper()
	return r.w.Exec(r.Work, "git", append([]string{"-c", "user.name=e2e", "-c", "user.email=e2e@example.com"}, args...)...)
}

// Push commits content to the current branch and force-pushes it. It returns the commit.
func (r *Repository) Push(content Files) string {
	r.w.T.Helper()
	for name, text := range content {
		r.write(filepath.Join(r.Work, name), text)
	}
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", "Change")
	r.Git("push", "--quiet", "--force", "origin", "HEAD")
	return r.Head()
}

func (r *Repository) Head() string { return r.Git("rev-parse", "HEAD") }

func (r *Repository) write(name, text string) {
	r.w.Must(os.MkdirAll(filepath.Dir(name), 0o755))
	r.w.Must(os.RemoveAll(name))
	switch target, isLink := strings.CutPrefix(text, "-> "); {
	case isLink:
		r.w.Must(os.Symlink(target, name))
	case strings.HasPrefix(text, "#!"):
		r.w.Must(os.WriteFile(name, []byte(text), 0o755))
	default:
		r.w.Must(os.WriteFile(name, []byte(text), 0o644))
	}
}

// LFS puts content on the LFS server, and returns the pointer to commit.
func (r *Repository) LFS(content string) string {
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	r.write(filepath.Join(r.Bare, "lfs", "objects", id[:2], id[2:4], id), content)
	return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", id, len(content))
}

// Calls are the requests for this repository that reached the git server.
func (r *Repository) Calls() []control.GitCall {
	calls, err := Testbed.GitCalls(r.w.Ctx)
	r.w.Must(err)
	return slices.DeleteFunc(calls, func(call control.GitCall) bool { return call.Repo != r.Name })
}

func (w *World) HostOf(address string) string {
	parsed, err := url.Parse(address)
	w.Must(err)
	if parsed.Scheme == "ssh" && parsed.Port() == "22" {
		return parsed.Hostname()
	}
	return parsed.Host
}

func (w *World) HTTPSLogin() Data {
	return Data{"username": w.DemoEnv("GIT_USER"), "password": w.DemoEnv("GIT_PASSWORD"), "ca.crt": w.DemoFile("GIT_CA_FILE")}
}

func (w *World) SSHLogin() Data {
	return Data{"identity": w.DemoFile("GIT_SSH_KEY_FILE"), "known_hosts": w.DemoFile("GIT_KNOWN_HOSTS_FILE")}
}

func (r *Repository) Tag(name string) { r.Git("push", "--quiet", "origin", "HEAD:refs/tags/"+name) }

// Lookups counts how often the git server was asked for the repository's refs.
func (r *Repository) Lookups() (count int) {
	for _, call := range r.Calls() {
		if call.Path == "/info/refs" {
			count++
		}
	}
	return count
}

// WaitPolls waits until the manager has polled the repository twice more. Call it before asserting that no run started.
func (r *Repository) WaitPolls() {
	r.w.T.Helper()
	seen := len(r.Calls())
	r.w.Eventually(func() int { return len(r.Calls()) }).Should(BeNumerically(">", seen+3))
}

// SendWebhook sends the generic webhook, signed with token, and returns the answer's status.
func (r *Repository) SendWebhook(token string) int {
	r.w.T.Helper()
	body := fmt.Sprintf(`{"url": %q}`, r.URL())
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte(body))
	request, err := http.NewRequestWithContext(r.w.Ctx, http.MethodPost, r.w.DemoEnv("WEBHOOK_URL"), strings.NewReader(body))
	r.w.Must(err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Loam-Signature", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	// A new connection may reach another replica.
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	r.w.Must(err)
	r.w.Must(response.Body.Close())
	return response.StatusCode
}
