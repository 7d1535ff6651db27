// Package gitrepo gives a test a real git repository, served over HTTP on loopback.
package gitrepo

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/loam-operator/loam/test/testbed/gitserver"
	"github.com/loam-operator/loam/test/testbed/journal"
)

// Files are contents by path.
type Files map[string]string

// Repository is a bare repository whose default branch is main.
type Repository struct {
	URL string
	// Root is the served folder. The repository is Name plus .git in it.
	Root, Name string

	t testing.TB
}

// New serves a repository with one commit, until the test ends.
func New(t testing.TB, name string, files Files) *Repository {
	t.Helper()
	r := &Repository{Root: t.TempDir(), Name: name, t: t}
	server := httptest.NewServer((&gitserver.Server{Dir: r.Root, Journal: journal.New()}).Anonymous())
	t.Cleanup(server.Close)
	r.URL = server.URL + "/" + name + ".git"
	r.git("", "init", "--bare", "--initial-branch=main", filepath.Join(r.Root, name+".git"))
	r.commit("main", "", files)
	return r
}

// Push adds a commit to a branch, and returns its hash.
func (r *Repository) Push(branch string, files Files) string {
	r.t.Helper()
	return r.commit(branch, branch, files)
}

// Branch starts a branch with one commit on top of main, and returns that commit's hash.
func (r *Repository) Branch(branch string, files Files) string {
	r.t.Helper()
	return r.commit(branch, "main", files)
}

// Tip is the hash of a branch's last commit.
func (r *Repository) Tip(branch string) string {
	r.t.Helper()
	return r.git("", "rev-parse", branch)
}

func (r *Repository) commit(branch, parent string, files Files) string {
	r.t.Helper()
	var stream strings.Builder
	fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter Test <test@example.com> 1700000000 +0000\ndata 0\n", branch)
	if parent != "" {
		fmt.Fprintf(&stream, "from refs/heads/%s^0\n", parent)
	}
	for path, content := range files {
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(content), content)
	}
	r.git(stream.String(), "fast-import", "--quiet")
	return r.Tip(branch)
}

func (r *Repository) git(input string, args ...string) string {
	r.t.Helper()
	command := exec.CommandContext(r.t.Context(), "git", args...)
	command.Stdin = strings.NewReader(input)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_DIR=" + filepath.Join(r.Root, r.Name+".git")}
	output, err := command.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v: %s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}
