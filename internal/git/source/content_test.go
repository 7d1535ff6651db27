package source

import (
	"context"
	"encoding/hex"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/problem"
)

// walk reads a whole tree into the form that commit takes.
func walk(g Gomega, from tree.Tree, dir string, into files) files {
	entries, err := from.List(dir)
	g.Expect(err).NotTo(HaveOccurred())
	for _, entry := range entries {
		name := path.Join(dir, entry.Name)
		if entry.Kind == tree.Dir {
			walk(g, from, name, into)
			continue
		}
		content, err := from.Read(name)
		g.Expect(err).NotTo(HaveOccurred())
		into[name] = map[tree.Kind]string{tree.Executable: "exec:", tree.Symlink: "link:"}[entry.Kind] + string(content)
	}
	return into
}

func (m *reader) expectContent(remote Remote, commit string, want files) {
	m.t.Helper()
	m.Expect(m.unpack(remote, commit)).To(Equal(want))
	m.Expect(walk(m, m.tree(remote, commit), ".", files{})).To(Equal(want))
}

func gitmodules(dir, url string) string {
	return fmt.Sprintf("[submodule \"a.name\"]\r\n\tpath = %s\r\n\turl = %s\r\n", dir, url)
}

func TestTreeAndBundleHoldWhatWasCommitted(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	want := files{
		".gitattributes": "hidden export-ignore\n", "hidden": "kept", "empty": "", "a.b": "sorts after a", "a/run.sh": "exec:#!/bin/sh",
		"a/up": "link:../hidden", "a/b/é ü.tf": "x\r\n", "long/" + strings.Repeat("n", 200): strings.Repeat("text\n", 100),
	}
	commit := r.commit("main", want)
	m.expectContent(r.Remote, commit, want)

	view := m.tree(r.Remote, commit)
	m.Expect(view.List(".")).To(ContainElement(HaveField("ID", r.git("", "rev-parse", commit+":hidden"))))
	for _, name := range []string{"none", "a/none/x", "hidden/x", "a/up/x", "../x"} {
		m.Expect(view.Read(name)).Error().To(MatchError(fs.ErrNotExist), name)
		m.Expect(view.List(name)).Error().To(MatchError(fs.ErrNotExist), name)
	}
	m.Expect(view.Read("a")).Error().To(MatchError(ContainSubstring("is a directory")))

	m.Expect(m.unpack(r.Remote, r.commit("main", want, commit))).To(Equal(want))
	m.Expect(os.ReadDir(m.fileDir)).To(HaveLen(1), "one bundle for one tree")

	t.Log("a warm read needs no process")
	for _, local := range m.mirrors {
		local.objectsPipe.close()
		m.Expect(os.RemoveAll(local.dir)).To(Succeed())
	}
	m.expectContent(r.Remote, commit, want)
}

func TestSubmodulesAreFolders(t *testing.T) {
	s, second, m := newServer(t), newServer(t), newReader(t)
	top, middle, far := s.repo("team/top"), s.repo("team/middle"), second.repo("far")
	farModules := gitmodules("far", strings.Replace(far.URL, "://", "://org@", 1))
	topModules := "\ufeff" + gitmodules("lib/middle", "../middle.git") + "[submodule \"off\"]\npath = off\nurl = ../none\nupdate = none\n"
	farCommit := far.commit("main", files{"big": second.upload("far away")})
	inner := middle.commit("main", files{"m.tf": "m", ".gitmodules": farModules, "far": "commit:" + farCommit})
	middle.commit("main", files{"m.tf": "later"}, inner)
	commit := top.commit("main", files{".gitmodules": topModules, "lib/middle": "commit:" + inner, "off": "commit:" + inner})

	m.Expect(m.tree(top.Remote, commit).Read("lib/middle/m.tf")).To(beText("m"))
	m.Expect(second.requests.Load()).To(BeZero(), "a submodule is fetched only when it is entered")

	both := Remote{URL: top.URL, Credentials: append(top.Credentials, second.credential())}
	m.expectContent(both, commit, files{
		".gitmodules": topModules, "lib/middle/m.tf": "m", "lib/middle/.gitmodules": farModules, "lib/middle/far/big": "far away",
	})

	t.Log("the first host's password, which is the same, is not tried on the second")
	both.Credentials[1].Password = ""
	m.Expect(m.unpack(both, commit)).Error().To(beProblem(problem.GitAuthFailed, "submodule lib/middle/far: "))

	shallow := newReader(t)
	shallow.limits.submoduleDepth = 1
	m.Expect(shallow.unpack(both, commit)).Error().To(beProblem(problem.TooLarge, "nested"))
}

func TestBrokenSubmodulesAreNeverEmptyFolders(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	for text, modules := range map[string]string{
		"no URL in .gitmodules": "",
		"cannot parse":          "[submodule",
		"must look like":        gitmodules("sub", "file://"+r.gitDir),
		"password":              gitmodules("sub", strings.Replace(r.URL, "://", "://u:canary@", 1)),
	} {
		commit := r.commit("main", files{".gitmodules": modules, "sub": "commit:" + strings.Repeat("1", 40)})
		m.Expect(m.unpack(r.Remote, commit)).Error().To(beProblem(problem.InvalidSource, text))
		m.Expect(m.tree(r.Remote, commit).List("sub")).Error().To(beProblem(problem.InvalidSource, text))
	}
}

func TestLFSFilesHaveTheirRealContent(t *testing.T) {
	s, store := newServer(t), newServer(t)
	r := s.repo("infra")
	committed, want := files{"twin": "exec:" + strings.ReplaceAll(s.upload("0"), "\n", "\r\n")}, files{"twin": "exec:0"}
	for i := range lfsBatchSize + 1 {
		committed[fmt.Sprint(i)], want[fmt.Sprint(i)] = s.upload(fmt.Sprint(i)), fmt.Sprint(i)
	}
	commit := r.commit("main", committed)
	newReader(t).expectContent(r.Remote, commit, want)
	r.Expect(newReader(t).tree(r.Remote, commit).Read("7")).To(beText("7"))

	config := "[lfs]\nurl = " + store.URL + "/store\n"
	commit = r.commit("main", files{".lfsconfig": config, "a": store.upload("elsewhere")})
	both := Remote{URL: r.URL, Credentials: append(r.Credentials, store.credential())}
	newReader(t).expectContent(both, commit, files{".lfsconfig": config, "a": "elsewhere"})
}

func TestLFSFailuresAreNeverPointers(t *testing.T) {
	s, other := newServer(t), newServer(t)
	r := s.repo("infra")
	commit := r.commit("main", files{"a.zip": s.upload("real")})
	remote := Remote{URL: r.URL, Credentials: append(r.Credentials, other.credential())}
	remote.Credentials[1].Password = ""
	expect := func(reason problem.Reason, text string) {
		t.Helper()
		m := newReader(t)
		m.Expect(m.unpack(remote, commit)).Error().To(beProblem(reason, text))
		m.Expect(m.tree(remote, commit).Read("a.zip")).Error().To(beProblem(reason, text))
	}
	redirectTo := func(url string) {
		s.setIntercept(func(w http.ResponseWriter, request *http.Request) bool {
			download := strings.HasPrefix(request.URL.Path, "/lfs/")
			if download {
				http.Redirect(w, request, url+request.RequestURI, http.StatusFound)
			}
			return download
		})
	}
	other.upload("real")
	redirectTo(other.URL)
	expect(problem.GitAuthFailed, "refused a.zip")
	other.Close()
	expect(problem.GitUnavailable, "a.zip")
	s.intercept.Store(nil)
	s.lfs.Store(oid("real"), "fake")
	expect(problem.InvalidSource, "other content for a.zip")
	s.lfs.Clear()
	expect(problem.InvalidSource, "git lfs push")
}

func TestUnsafeNamesAreRefused(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	blob, _ := hex.DecodeString(r.git("x", "hash-object", "-w", "--stdin"))
	for _, entries := range [][]string{{".."}, {".git"}, {".GIT"}, {"a/b"}, {"twice", "twice"}} {
		raw := ""
		for _, name := range entries {
			raw += "100644 " + name + "\x00" + string(blob)
		}
		commit := r.git("", "commit-tree", "-m", "m", r.git(raw, "hash-object", "-w", "-t", "tree", "--literally", "--stdin"))
		r.git("", "update-ref", "refs/heads/main", commit)
		m.Expect(m.unpack(r.Remote, commit)).Error().To(beProblem(problem.InvalidSource, "unsafe"), entries[0])
	}
}

func TestLimits(t *testing.T) {
	r := newServer(t).repo("infra")
	commit := r.commit("main", files{"large": strings.Repeat("x", 2000), "small": "s", "lfs": r.upload(strings.Repeat("y", 5000))})
	r.lfs.Clear() // Any download would give another problem.
	limited := func(change func(*limits)) *reader {
		m := newReader(t)
		change(&m.limits)
		return m
	}
	view := limited(func(l *limits) { l.fileBytes = 1999 }).tree(r.Remote, commit)
	r.Expect(view.Read("large")).Error().To(beProblem(problem.TooLarge, "large is larger than 1999 bytes"))
	r.Expect(view.Read("lfs")).Error().To(beProblem(problem.TooLarge, "lfs is larger"))
	r.Expect(view.Read("small")).To(beText("s"))
	r.Expect(limited(func(l *limits) { l.bundleBytes = 6000 }).unpack(r.Remote, commit)).Error().To(beProblem(problem.TooLarge, "6000 bytes"))
	r.Expect(limited(func(l *limits) { l.bundleEntries = 2 }).unpack(r.Remote, commit)).Error().
		To(beProblem(problem.TooLarge, "more than 2 files"))
	r.Expect(limited(func(l *limits) { l.bundleNameBytes = 10 }).unpack(r.Remote, commit)).Error().To(beProblem(problem.TooLarge, "paths"))

	m := limited(func(l *limits) { l.mirrorBytes = 100 })
	r.Expect(m.latest(r.Remote, Ref{})).Error().To(beProblem(problem.TooLarge, "with its history"))
	r.Expect(m.Tree(t.Context(), r.Remote, commit)).Error().To(beProblem(problem.TooLarge, "with its history"))
}

func TestEvictionFreesTheDiskAndBreaksNoTree(t *testing.T) {
	s, m := newServer(t), newReader(t)
	old, recent := s.repo("old"), s.repo("recent")
	view := m.tree(old.Remote, old.commit("main", files{"a": "1"}))
	commit := recent.commit("main", files{"a": "2"})
	m.Expect(m.unpack(recent.Remote, commit)).To(HaveLen(1))
	m.sweep()
	m.Expect(os.ReadDir(m.mirrorDir)).To(HaveLen(2))

	m.limits.diskBytes = 2000
	m.sweep()
	m.Expect(os.ReadDir(m.mirrorDir)).To(HaveLen(1))
	s.requests.Store(0)
	m.tree(recent.Remote, commit)
	m.Expect(s.requests.Load()).To(BeZero(), "the one used last stays")

	m.advance(mirrorIdle + time.Minute)
	m.sweep()
	m.Expect(os.ReadDir(m.mirrorDir)).To(BeEmpty())
	m.Expect(os.ReadDir(m.fileDir)).To(BeEmpty())
	m.Expect(view.Read("a")).To(beText("1"))

	stopped, stop := context.WithCancel(t.Context())
	stop()
	m.Expect(m.Start(stopped)).To(Succeed())
	m.Expect(m.work.Err()).To(HaveOccurred())
}

func TestTheCacheKeepsOwnersApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, c := NewWithT(t), newCache(8000)
		for range 100 {
			key := cacheKey{owner: rapid.StringMatching("[ab]").Draw(t, "owner"), id: rapid.StringMatching("[a-z]").Draw(t, "id")}
			bytes := rapid.Int64Range(0, 2000).Draw(t, "bytes")
			g.Expect(c.load(key, func() (cacheKey, int64, error) { return key, bytes, nil })).To(Equal(key))
		}
	})
}
