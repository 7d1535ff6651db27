package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
)

var (
	key   = Key{Group: "group", Name: "name"}
	small = []byte("small")
	large = noise(1, 3<<20)
	other = noise(2, 1<<20+1)
)

// noise does not compress.
func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// expectHolds keeps megabytes out of the failure message.
func expectHolds(t *testing.T, s Store, key Key, want []byte) {
	t.Helper()
	if got, err := s.Get(t.Context(), key); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("%s: got %d bytes and error %v, want the %d that were written", key, len(got), err, len(want))
	}
}

// testStore is what every Store must do.
func testStore(t *testing.T, empty func(*testing.T) Store) {
	for name, behaviour := range map[string]func(*testing.T, *WithT, Store){
		"any size replaces any other":           replaces,
		"a missing blob is not found":           missing,
		"of many creates one wins":              createsOnce,
		"readers see only whole blobs":          readsWhole,
		"a large read waits for room":           waitsForRoom,
		"lists by group":                        lists,
		"refuses bad keys and too large a blob": refuses,
		"JSON keeps digits and text":            keepsJSON,
		"JSON of another format is refused":     refusesForeignJSON,
	} {
		t.Run(name, func(t *testing.T) { behaviour(t, NewWithT(t), empty(t)) })
	}
}

func replaces(t *testing.T, g *WithT, s Store) {
	g.Expect(s.Create(t.Context(), key, other)).To(Succeed())
	for _, data := range [][]byte{small, {}, large, other, small, other} {
		g.Expect(s.Put(t.Context(), key, data)).To(Succeed())
		expectHolds(t, s, key, data)
	}
}

func waitsForRoom(t *testing.T, g *WithT, s Store) {
	zeros, pool := make([]byte, memory.MiddleBytes), memory.NewPool()
	g.Expect(s.Put(t.Context(), key, zeros)).To(Succeed())
	busy, free := pool.Begin(t.Context(), "busy")
	defer free()
	g.Expect(memory.Use(busy, memory.MiddleBytes+1)).To(Succeed())

	read := make(chan int, 1)
	go func() {
		ctx, end := pool.Begin(t.Context(), "other")
		defer end()
		data, _ := s.Get(ctx, key)
		read <- len(data)
	}()
	g.Eventually(pool.Waiting, time.Minute).Should(Equal(1))
	free()
	g.Expect(<-read).To(Equal(len(zeros)))
}

func missing(t *testing.T, g *WithT, s Store) {
	g.Expect(s.Get(t.Context(), key)).Error().To(MatchError(ErrNotFound))
	g.Expect(s.Delete(t.Context(), key)).To(Succeed())
	g.Expect(s.Put(t.Context(), key, other)).To(Succeed())
	g.Expect(s.Delete(t.Context(), key)).To(Succeed())
	g.Expect(s.Get(t.Context(), key)).Error().To(MatchError(ErrNotFound))
}

func createsOnce(t *testing.T, g *WithT, s Store) {
	candidates := [][]byte{large, other, noise(3, 1<<20), noise(4, 1<<20)}
	results := make([]error, len(candidates))
	var writers sync.WaitGroup
	for i, data := range candidates {
		writers.Go(func() { results[i] = s.Create(t.Context(), key, data) })
	}
	writers.Wait()
	g.Expect(results).To(ConsistOf(BeNil(), MatchError(ErrExists), MatchError(ErrExists), MatchError(ErrExists)))
	for i, err := range results {
		if err == nil {
			expectHolds(t, s, key, candidates[i])
		}
	}
}

func readsWhole(t *testing.T, g *WithT, s Store) {
	g.Expect(s.Put(t.Context(), key, small)).To(Succeed())
	var clients sync.WaitGroup
	for _, data := range [][]byte{small, large, other} {
		clients.Go(func() {
			for range 3 {
				err := s.Put(t.Context(), key, data)
				got, readErr := s.Get(t.Context(), key)
				whole := bytes.Equal(got, small) || bytes.Equal(got, large) || bytes.Equal(got, other)
				if err = errors.Join(err, readErr); err != nil || !whole {
					t.Errorf("read %d bytes, error %v", len(got), err)
				}
			}
		})
	}
	clients.Wait()
}

func lists(t *testing.T, g *WithT, s Store) {
	odd := Key{Group: "A_b.c", Name: "Ünïcode/" + strings.Repeat("long ", 100)}
	second := Key{Group: key.Group, Name: "second"}
	for at, data := range map[Key][]byte{key: other, second: make([]byte, 5<<20), odd: small} {
		g.Expect(s.Put(t.Context(), at, data)).To(Succeed())
	}
	g.Expect(s.List(t.Context(), key.Group)).To(HaveExactElements(
		And(HaveField("Key", key), HaveField("Size", BeNumerically("~", len(other), 1000))),
		And(HaveField("Key", second), HaveField("Size", BeNumerically("<", 10_000)),
			HaveField("Created", BeTemporally("~", time.Now(), time.Hour))),
	))
	g.Expect(s.List(t.Context(), "")).To(HaveExactElements(HaveField("Key", odd), HaveField("Key", key), HaveField("Key", second)))
	g.Expect(s.List(t.Context(), "unused")).To(BeEmpty())
}

func refuses(t *testing.T, g *WithT, s Store) {
	for _, bad := range []Key{{Name: "name"}, {Group: "group"}, {Group: "a/b", Name: "name"}} {
		g.Expect(s.Put(t.Context(), bad, small)).To(MatchError(ContainSubstring("store key")))
	}
	g.Expect(problem.From(s.Put(t.Context(), key, make([]byte, MaxBlobBytes+1)))).To(HaveField("Reason", problem.TooLarge))
	g.Expect(s.List(t.Context(), "")).To(BeEmpty())
}

func keepsJSON(t *testing.T, g *WithT, s Store) {
	values := map[string]json.RawMessage{"v": json.RawMessage(`{"z":1.10,"a":[12345678901234567890123,null,"<a & b>\u00e9` + "\u2028" + `"]}`)}
	g.Expect(PutJSON(t.Context(), s, key, values)).To(Succeed())
	g.Expect(GetJSON[map[string]json.RawMessage](t.Context(), s, key)).To(Equal(values))
	g.Expect(CreateJSON(t.Context(), s, key, values)).To(MatchError(ErrExists))
}

func refusesForeignJSON(t *testing.T, g *WithT, s Store) {
	for stored, why := range map[string]string{
		`{"version":2,"value":[]}`: "format version 2",
		`{"version":1,"value":[]}`: "not the kind of record",
		`{"value":"canary"}`:       "not the kind of record",
		`canary`:                   "not the kind of record",
	} {
		g.Expect(s.Put(t.Context(), key, []byte(stored))).To(Succeed())
		_, err := GetJSON[string](t.Context(), s, key)
		g.Expect(problem.From(err)).To(And(HaveField("Reason", problem.StoreCorrupt), MatchError(ContainSubstring(why))))
		g.Expect(err.Error()).NotTo(ContainSubstring("canary"))
	}
}
