package providers

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestOneDownloadServesAllAndOutlivesItsFirstCaller(t *testing.T) {
	f := newFixture(t)
	first, giveUp := context.WithCancel(t.Context())
	gone := make(chan struct{})
	f.handle(zipPath, func(w http.ResponseWriter, _ *http.Request) {
		giveUp()
		<-gone
		_, _ = io.WriteString(w, f.zip)
	})
	m := f.mirror()
	_, err := m.Provider(first, thing)
	var callers errgroup.Group
	for range 20 {
		callers.Go(func() error { _, err := f.facts(m, thing); return err })
	}
	close(gone)
	f.Expect(err).To(HaveOccurred())
	f.Expect(callers.Wait()).To(Succeed())
	f.Expect(f.facts(f.mirror(), thing)).NotTo(BeZero(), "after a restart")
	f.Expect(f.asked(zipPath)).To(Equal(1))
}

func TestABrokenDownloadStartsAgain(t *testing.T) {
	f := newFixture(t)
	f.handle(zipPath, func(w http.ResponseWriter, _ *http.Request) {
		f.put(zipPath, f.zip)
		_, _ = w.Write(make([]byte, 1<<16))
		panic(http.ErrAbortHandler)
	})
	f.Expect(f.facts(f.mirror(), thing)).NotTo(BeZero())
}

func TestASilentServerIsAnOutage(t *testing.T) {
	f := newFixture(t)
	f.handle(zipPath, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	m := f.mirror()
	m.web.silence = 100 * time.Millisecond
	_, err := f.facts(m, thing)
	f.Expect(err).To(MatchError(ContainSubstring("stopped answering")))
	f.Expect(problem.From(err).Transient).To(BeTrue())
}

func TestTheLeastRecentlyUsedPackageGoes(t *testing.T) {
	f := newFixture(t)
	f.publish("1.0.1")
	f.publish("1.0.2")
	f.config.MaxBytes = int64(2 * len(f.zip))
	m := f.mirror()
	for _, version := range []string{"1.0.0", "1.0.1", "1.0.0", "1.0.2", "1.0.0", "1.0.1"} {
		f.Expect(f.facts(m, protocol.ProviderPackage{Address: address, Version: version, Platform: platform})).NotTo(BeZero())
	}
	f.Expect([]int{f.asked(zipPath), f.asked("/1.0.1/thing.zip")}).To(Equal([]int{1, 2}))
	f.Expect(os.ReadDir(m.disk.kept)).To(HaveLen(2))
}

func TestADamagedEntryIsReplacedEvenInACacheThatIsTooSmall(t *testing.T) {
	f := newFixture(t)
	f.config.MaxBytes = 1
	m := f.mirror()
	f.Expect(f.facts(m, thing)).NotTo(BeZero())
	files, _ := filepath.Glob(filepath.Join(m.disk.kept, "*", factsName))
	f.Expect(files).To(HaveLen(1))
	f.Expect(os.Truncate(files[0], 0)).To(Succeed())
	f.Expect(f.facts(m, thing)).NotTo(BeZero())
}

func TestVersionsAreRememberedAndOutlastAnOutage(t *testing.T) {
	f := newFixture(t)
	m, clock := f.mirror(), clocktesting.NewFakeClock(time.Now())
	m.lists.clock = clock
	versions := func() ([]string, error) { return m.Versions(t.Context(), address, platform) }
	f.Expect(versions()).To(ConsistOf("1.0.0"))
	f.Expect(versions()).To(ConsistOf("1.0.0"))
	f.Expect(f.asked(versionsPath)).To(Equal(1))

	f.fail(versionsPath, http.StatusBadGateway)
	clock.Step(listTTL)
	f.Expect(versions()).To(ConsistOf("1.0.0"))

	f.put(versionsPath, `{"versions":[{"version":"3.0.0"}]}`)
	clock.Step(listTTL)
	f.Expect(versions()).To(ConsistOf("3.0.0"))
}

func TestBadNamesReachNoServer(t *testing.T) {
	f := newFixture(t)
	m := f.mirror()
	for _, p := range []protocol.ProviderPackage{
		{Address: TerraformRegistry + "/../thing", Version: "1.0.0", Platform: platform},
		{Address: address + "/more", Version: "1.0.0", Platform: platform},
		{Address: address + "%2f", Version: "1.0.0", Platform: platform},
		{Address: address, Version: "1.0.0/..", Platform: platform},
		{Address: address, Version: "1.0.0\n", Platform: platform},
		{Address: address, Version: "1.0.0", Platform: "linux_.."},
	} {
		_, err := f.facts(m, p)
		f.Expect(err).To(MatchError(ContainSubstring("is not a")), p.Path())
	}
	_, err := m.Engine(t.Context(), "terraform", "..", platform)
	f.Expect(err).To(MatchError(ContainSubstring("is not a release")))
	_, err = m.Versions(t.Context(), "unlisted.invalid/acme/thing", platform)
	f.Expect(err).To(MatchError(ErrNotMirrored))
	f.Expect(f.hits).To(BeEmpty())
}
