package store

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	. "github.com/onsi/gomega"
)

var (
	inSecrets = Place{URL: InSecrets}
	laterKey  = Key{Group: key.Group, Name: "later"}
)

func newCluster(t *testing.T) Selector {
	credentials := func(context.Context, string, string) (aws.CredentialsProvider, error) { return testKeys, nil }
	return Selector{Secrets: emptySecrets(t), Credentials: credentials}
}

func open(t *testing.T, s Selector, place Place) Store {
	t.Helper()
	opened, err := s.Open(t.Context(), place)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return opened
}

func TestPlacesAreCleanedOrRefused(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Place{URL: "s3://acme/a/b/\r\n", Region: "r"}.Clean()).To(Equal(Place{URL: "s3://acme/a/b", Region: "r"}))
	for place, why := range map[Place]string{
		{}:                                  "s3://BUCKET/PREFIX",
		{URL: "s3://acme/", Region: "r"}:    "with a prefix",
		{URL: "s3://acme/..", Region: "r"}:  "with a prefix",
		{URL: "s3://acme/a"}:                "needs --store-region",
		{URL: InSecrets, Region: "r"}:       "are for S3",
		{"s3://acme/a", "r", "host:90", ""}: "--store-endpoint must",
		{"s3://acme/a", "r", "", "name"}:    "--store-role-arn is",
	} {
		g.Expect(place.Clean()).Error().To(MatchError(ContainSubstring(why)))
	}
}

func refusesSwitch(t *testing.T, g *WithT, m moto) {
	unmarked, inS3, bucket := newCluster(t), newCluster(t), m.place(t, nil)
	g.Expect(unmarked.Secrets.Put(t.Context(), key, small)).To(Succeed())
	g.Expect(unmarked.Open(t.Context(), bucket)).Error().To(MatchError(ContainSubstring("move-store " + bucket.Flags())))
	expectHolds(t, open(t, unmarked, inSecrets), key, small)

	g.Expect(open(t, inS3, bucket).Put(t.Context(), key, other)).To(Succeed())
	for _, place := range []Place{inSecrets, m.place(t, nil)} {
		g.Expect(inS3.Open(t.Context(), place)).Error().To(MatchError(ContainSubstring("Start the manager with " + bucket.Flags())))
	}
	bucket.Endpoint = m.place(t, nil).Endpoint
	expectHolds(t, open(t, inS3, bucket), key, other)
	g.Expect(inS3.marker(t.Context())).To(HaveField("Place", bucket))
	found, err := inS3.InUse(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	expectHolds(t, found, key, other)
}

func refusesEmptied(t *testing.T, g *WithT, m moto) {
	s, bucket := newCluster(t), m.place(t, nil)
	running := open(t, s, bucket)
	g.Expect(running.Delete(t.Context(), idKey)).To(Succeed())
	g.Expect(s.Open(t.Context(), bucket)).Error().To(MatchError(ContainSubstring("was emptied")))
	g.Expect(s.Secrets.Delete(t.Context(), markerKey)).To(Succeed())
	g.Expect(running.Put(t.Context(), key, small)).To(And(MatchError(ContainSubstring("is gone")), Not(MatchError(ErrNotFound))))
}

func refusesUnconditional(t *testing.T, g *WithT, m moto) {
	careless := m.place(t, func(r *http.Request) int { r.Header.Del("If-None-Match"); return 0 })
	g.Expect(newCluster(t).Open(t.Context(), careless)).Error().To(MatchError(ContainSubstring("ignores If-None-Match")))
}

func movesAndBack(t *testing.T, g *WithT, m moto) {
	s, bucket := newCluster(t), m.place(t, nil)
	old := open(t, s, inSecrets)
	g.Expect(old.Put(t.Context(), key, other)).To(Succeed())
	for range 2 {
		g.Expect(s.Move(t.Context(), bucket)).To(Succeed())
	}
	moved := MatchError(ContainSubstring("restart the manager with " + bucket.Flags()))
	g.Expect(old.Get(t.Context(), key)).Error().To(moved)
	g.Expect(old.List(t.Context(), "")).Error().To(moved)
	g.Expect(old.Put(t.Context(), laterKey, small)).To(moved)
	g.Expect(contents(t.Context(), s.Secrets)).To(BeEmpty())

	g.Expect(open(t, s, bucket).Put(t.Context(), laterKey, small)).To(Succeed())
	g.Expect(s.Move(t.Context(), inSecrets)).To(Succeed())
	expectHolds(t, open(t, s, inSecrets), key, other)
	expectHolds(t, open(t, s, inSecrets), laterKey, small)
}

func repeatsMove(t *testing.T, g *WithT, m moto) {
	s := newCluster(t)
	running := open(t, s, inSecrets)
	g.Expect(running.Put(t.Context(), key, small)).To(Succeed())
	g.Expect(running.Put(t.Context(), laterKey, small)).To(Succeed())
	var denied, writeRefused atomic.Bool
	bucket := m.place(t, func(r *http.Request) int {
		if strings.HasSuffix(r.URL.Path, key.String()) && !denied.Swap(true) {
			writeRefused.Store(running.Put(r.Context(), key, small) != nil)
			return http.StatusForbidden
		}
		return 0
	})
	g.Expect(s.Move(t.Context(), bucket)).To(MatchError(ContainSubstring("403")))
	g.Expect(writeRefused.Load()).To(BeTrue(), "a write during the move was confirmed")
	g.Expect(running.Delete(t.Context(), laterKey)).To(Succeed())
	g.Expect(s.Move(t.Context(), bucket)).To(Succeed())
	g.Expect(open(t, s, bucket).List(t.Context(), key.Group)).To(HaveExactElements(HaveField("Key", key)))
}

func callsOffMove(t *testing.T, g *WithT, _ moto) {
	s := newCluster(t)
	open(t, s, inSecrets)
	closed, err := s.marker(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	closed.Move = "interrupted"
	g.Expect(PutJSON(t.Context(), s.Secrets, markerKey, closed)).To(Succeed())
	restarted := open(t, s, inSecrets)
	g.Expect(restarted.Put(t.Context(), key, small)).To(MatchError(ContainSubstring("call it off")))
	g.Expect(s.Move(t.Context(), inSecrets)).To(Succeed())
	g.Expect(restarted.Put(t.Context(), key, small)).To(Succeed())
}

func neverMerges(t *testing.T, g *WithT, m moto) {
	bucket, s := m.place(t, nil), newCluster(t)
	g.Expect(open(t, newCluster(t), bucket).Put(t.Context(), key, other)).To(Succeed())
	running := open(t, s, inSecrets)
	g.Expect(running.Put(t.Context(), key, small)).To(Succeed())
	g.Expect(s.Move(t.Context(), bucket)).To(MatchError(ContainSubstring("cannot be merged")))
	g.Expect(running.Delete(t.Context(), key)).To(Succeed())
	g.Expect(s.Move(t.Context(), bucket)).To(Succeed())
	expectHolds(t, open(t, s, bucket), key, other)
	expectHolds(t, open(t, newCluster(t), bucket), key, other)
}
