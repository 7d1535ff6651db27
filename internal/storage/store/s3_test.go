package store

import (
	"bufio"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/test/tools"
)

var testKeys = credentials.NewStaticCredentialsProvider("test", "test", "")

// moto is an emulator of S3 with one bucket.
type moto struct{ http.Handler }

func startMoto(t *testing.T) moto {
	g := NewWithT(t)
	ctx, stop := context.WithTimeout(t.Context(), 10*time.Minute)
	command := exec.CommandContext(ctx, tools.Path(t, "moto_server"), "--host", "127.0.0.1", "--port", "0")
	output, err := command.StderrPipe()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(command.Start()).To(Succeed())
	t.Cleanup(func() { stop(); _ = command.Wait() })
	address, pattern := "", regexp.MustCompile(`127\.0\.0\.1:[1-9]\d*`)
	for lines := bufio.NewScanner(output); address == "" && lines.Scan(); {
		address = pattern.FindString(lines.Text())
	}
	g.Expect(address).NotTo(BeEmpty(), "moto_server did not start")
	go func() { _, _ = io.Copy(io.Discard, output) }()

	// S3's calls are atomic. Moto's are only when they come one at a time.
	var turn sync.Mutex
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	m := moto{http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		turn.Lock()
		defer turn.Unlock()
		proxy.ServeHTTP(w, r)
	})}
	g.Expect(NewS3(m.place(t, nil), testKeys).client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: new("loam")})).Error().To(Succeed())
	return m
}

// place is an empty prefix. A request for which intercept gives a status is answered with that.
func (m moto) place(t *testing.T, intercept func(*http.Request) int) Place {
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept != nil {
			if status := intercept(r); status != 0 {
				w.WriteHeader(status)
				return
			}
		}
		m.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	return Place{URL: "s3://loam/stores/" + rand.Text(), Region: "us-east-1", Endpoint: front.URL}
}

func TestS3(t *testing.T) {
	m := startMoto(t)
	testStore(t, func(t *testing.T) Store { return NewS3(m.place(t, nil), testKeys) })
	for name, behaviour := range map[string]func(*testing.T, *WithT, moto){
		"damage is named and strangers are passed over": s3Damage,
		"a missing bucket is not a missing blob":        s3NoBucket,
		"a flag alone does not change stores":           refusesSwitch,
		"an emptied store is refused":                   refusesEmptied,
		"a service that creates twice is refused":       refusesUnconditional,
		"a move there and back loses nothing":           movesAndBack,
		"a failed move reopens and can be repeated":     repeatsMove,
		"an interrupted move can be called off":         callsOffMove,
		"a full store is taken over but never merged":   neverMerges,
	} {
		t.Run(name, func(t *testing.T) { behaviour(t, NewWithT(t), m) })
	}
}

func s3Damage(t *testing.T, g *WithT, m moto) {
	s := NewS3(m.place(t, nil), testKeys)
	for _, object := range []string{s.object(key), s.prefix + "README", s.prefix + "another/store/id"} {
		g.Expect(s.client.PutObject(t.Context(), &s3.PutObjectInput{Bucket: &s.bucket, Key: &object, Body: strings.NewReader("x")})).
			Error().To(Succeed())
	}
	_, err := s.Get(t.Context(), key)
	g.Expect(problem.From(err)).To(And(HaveField("Reason", problem.StoreCorrupt), MatchError(ContainSubstring(s.object(key)))))
	g.Expect(s.List(t.Context(), "")).To(HaveExactElements(HaveField("Key", key)))
}

func s3NoBucket(t *testing.T, g *WithT, m moto) {
	place := m.place(t, nil)
	place.URL = "s3://absent/loam"
	g.Expect(NewS3(place, testKeys).Get(t.Context(), key)).
		Error().To(And(MatchError(ContainSubstring("NoSuchBucket")), Not(MatchError(ErrNotFound))))
}
