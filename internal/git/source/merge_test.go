package source

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/problem"
)

// request makes a commit that only a pull request's ref reaches.
func (r *repo) request(content files, parents ...string) string {
	commit := r.commit("proposed", content, parents...)
	r.git("", "update-ref", "refs/pull/"+commit+"/head", commit)
	r.git("", "update-ref", "-d", "refs/heads/proposed")
	return commit
}

func (m *reader) merge(r *repo, base, head string) (string, error) {
	return m.Merge(m.t.Context(), r.Remote, base, head)
}

func incompressible(seed byte, bytes int) string {
	content := make([]byte, bytes)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(content)
	return fmt.Sprintf("%x", content)
}

func TestAMergeIsTheSameEverywhereAndReadsLikeAnyCommit(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	first := r.commit("main", files{"a": "1\n2\n3\n4\n5\n"})
	base := r.commit("main", files{"a": "one\n2\n3\n4\n5\n", "b": "main"}, first)
	head := r.request(files{"a": "1\n2\n3\n4\nfive\n", "c": "topic"}, first)
	commit, err := m.merge(r, base, head)
	m.Expect(err).NotTo(HaveOccurred())
	expectReadable := func(m *reader) {
		m.Expect(m.merge(r, base, head)).To(Equal(commit))
		m.Expect(m.latest(r.Remote, Ref{Commit: commit})).To(beAt(commit))
		m.Expect(m.unpack(r.Remote, commit)).To(Equal(files{"a": "one\n2\n3\n4\nfive\n", "b": "main", "c": "topic"}))
		m.Expect(m.Changes(t.Context(), r.Remote, base, commit)).To(HaveField("Files", []string{"a", "c"}))
	}
	expectReadable(m)

	repacked := newReader(t)
	repacked.Expect(repacked.merge(r, base, head)).To(Equal(commit))
	for _, local := range repacked.mirrors {
		local.newPacks.Store(packsPerRepack)
	}
	repacked.repack(t.Context())
	expectReadable(repacked)

	m.advance(mirrorIdle + time.Hour)
	m.sweep()
	m.Expect(m.latest(r.Remote, Ref{Commit: commit})).Error().To(beProblem(problem.RefNotFound, commit))
	expectReadable(m)
}

func TestACommitThatIncludesTheOtherIsTheMerge(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	first := r.commit("main", files{"a": "1"})
	base := r.commit("main", files{"a": "2"}, first)
	head := r.request(files{"a": "3"}, base)
	m.Expect(m.merge(r, base, strings.ToUpper(head)+"\n")).To(Equal(head))
	m.Expect(m.merge(r, base, first)).To(Equal(base))
	m.Expect(m.merge(r, base, base)).To(Equal(base))
	m.Expect(m.merge(r, base, "--all")).Error().To(beProblem(problem.InvalidSource, "40 hex digits"))
	m.Expect(m.merge(r, "main", head)).Error().To(beProblem(problem.InvalidSource, "40 hex digits"))
	m.Expect(m.merge(r, base, r.git("", "rev-parse", head+"^{tree}"))).Error().To(beProblem(problem.RefNotFound, "not a usable commit"))
}

func TestAConflictNamesItsFirstFilesWhateverTheAttributesSay(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	all := func(text string) files {
		content := files{".gitattributes": "* merge=union\n"}
		for _, name := range strings.Fields("a b c d e f g") {
			content[name] = text
		}
		return content
	}
	first := r.commit("main", all("1\n"))
	base := r.commit("main", all("2\n"), first)
	m.Expect(m.merge(r, base, r.request(all("3\n"), first))).Error().
		To(beProblem(problem.MergeConflict, `in "a", "b", "c", "d", "e" and 2 more; merge the base branch`))
	m.Expect(m.merge(r, base, r.request(files{"z": "1"}))).Error().To(beProblem(problem.MergeConflict, "no history in common"))
}

func TestManyCallersShareOneFetchOfAHead(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	first := r.commit("main", files{"a": "1"})
	base := r.commit("main", files{"a": "2"}, first)
	m.Expect(m.latest(r.Remote, Ref{})).To(beAt(base))
	var fetches atomic.Int32
	r.setIntercept(func(_ http.ResponseWriter, request *http.Request) bool {
		if _, _, signed := request.BasicAuth(); signed && strings.HasSuffix(request.URL.Path, "/info/refs") {
			fetches.Add(1)
		}
		return false
	})
	for i, head := range []string{r.request(files{"a": "1", "b": "1"}, first), r.request(files{"a": "3"}, first), strings.Repeat("1", 40)} {
		var callers sync.WaitGroup
		for range 600 {
			callers.Go(func() { _, _ = m.merge(r, base, head) })
		}
		callers.Wait()
		m.Expect(fetches.Load()).To(BeEquivalentTo(i + 1))
	}
}

func TestABadHeadTroublesNeitherBranchesNorOtherRequests(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	m.limits.mirrorBytes, m.limits.headBytes = 200<<10, 64<<10
	large := incompressible(0, 100<<10)
	base := r.commit("main", files{"large": large})
	expectOthersWork := func(change string) {
		base = r.commit("main", files{"large": large, "a": change}, base)
		m.Expect(m.latest(r.Remote, Ref{})).To(beAt(base))
		head := r.request(files{"large": large, "b": change}, base)
		m.Expect(m.merge(r, base, head)).To(Equal(head), "only what the mirror lacks counts")
	}
	huge := r.request(files{"huge": incompressible(1, 300<<10)}, base)
	m.Expect(m.merge(r, base, huge)).Error().To(beProblem(problem.TooLarge, "take the large files out"))
	expectOthersWork("after a huge one")
	before := r.requests.Load()
	m.Expect(m.merge(r, base, huge)).Error().To(beProblem(problem.TooLarge, "take the large files out"))
	m.Expect(r.requests.Load()).To(Equal(before))

	m.Expect(m.merge(r, base, strings.Repeat("1", 40))).Error().To(beProblem(problem.RefNotFound, "pushed away"))
	expectOthersWork("after one that is gone")

	r.setIntercept(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusBadGateway); return true })
	m.Expect(m.merge(r, base, strings.Repeat("2", 40))).Error().To(beProblem(problem.GitUnavailable, "502"))
	r.intercept.Store(nil)
	expectOthersWork("after a failure")

	for seed := range byte(4) {
		head := r.request(files{"more": incompressible(2+seed, 40<<10)}, base)
		m.Expect(m.merge(r, base, head)).To(Equal(head))
	}
	expectOthersWork("after many that fit")
	m.sweep()
	m.Expect(os.ReadDir(m.mirrorDir)).To(HaveLen(1))
	m.limits.headsBytes = 100 << 10
	m.sweep()
	m.Expect(os.ReadDir(m.mirrorDir)).To(BeEmpty())
}

func TestASlowHeadDoesNotHoldUpABranch(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	base := r.commit("main", files{"a": "1"})
	head := r.request(files{"a": "2"}, base)
	m.Expect(m.latest(r.Remote, Ref{})).To(beAt(base))
	arrived, release, done := make(chan struct{}), make(chan struct{}), make(chan string)
	var held atomic.Bool
	r.setIntercept(func(http.ResponseWriter, *http.Request) bool {
		if !held.Swap(true) {
			close(arrived)
			<-release
		}
		return false
	})
	go func() {
		commit, _ := m.merge(r, base, head)
		done <- commit
	}()
	<-arrived
	next := r.commit("main", files{"a": "3"}, base)
	revision, err := m.latest(r.Remote, Ref{})
	close(release)
	m.Expect(revision, err).To(beAt(next))
	m.Expect(<-done).To(Equal(head))
}

func TestAMergeThatTakesTooLongIsRefused(t *testing.T) {
	r, m := newServer(t).repo("infra"), newReader(t)
	m.limits.merging = 0
	base := r.commit("main", files{"a": "1"})
	m.Expect(m.merge(r, base, r.request(files{"a": "2"}, base))).Error().To(beProblem(problem.TooLarge, "took over"))
}
