// Package providers is the manager's pull-through mirror of providers and engines. It downloads each package once,
// verifies it, and keeps it on disk.
//
// It retries a failed request itself, so a transient problem means that the retries failed too.
package providers

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

// ErrNotMirrored is the answer for a registry that is not listed, and for an unknown engine.
var ErrNotMirrored = errors.New("not mirrored")

// Config says where packages come from. Plain HTTP is spoken only to a host that one of its URLs names that way.
type Config struct {
	Dir      string
	MaxBytes int64
	// Registries maps the host in a provider's address to where its service discovery starts.
	Registries map[string]*url.URL
	// NetworkMirror, if set, is asked in place of every registry.
	NetworkMirror                       *url.URL
	TerraformReleases, OpenTofuReleases *url.URL
	// EngineKeys are armored public keys that may sign engines, besides their makers'.
	EngineKeys string
}

// Package is a verified zip file. The caller closes it; until then, eviction does not disturb it.
type Package struct {
	*os.File
	Facts
}

// Facts are what verifying a package has found out.
type Facts struct {
	Hashes protocol.ProviderHashes `json:"hashes"`
	// OpenTofuOnly marks a package that lacks a valid signature in a way that only OpenTofu accepts.
	OpenTofuOnly bool `json:"openTofuOnly,omitempty"`
}

// origin is where one host's providers come from.
type origin interface {
	fmt.Stringer
	versions(ctx context.Context, address, platform string) ([]string, error)
	download(ctx context.Context, p protocol.ProviderPackage, into *os.File) (Facts, error)
}

// Mirror is safe for concurrent use.
type Mirror struct {
	origins map[string]origin
	engines map[string]releases
	web     *web
	disk    *disk
	lists   *lists
}

// New opens the cache. It asks no server.
func New(config Config) (*Mirror, error) {
	named := append(slices.Collect(maps.Values(config.Registries)), config.NetworkMirror, config.TerraformReleases, config.OpenTofuReleases)
	m := &Mirror{origins: map[string]origin{}, web: newWeb(named), lists: newLists()}
	for host, base := range config.Registries {
		m.origins[host] = registry{m.web, host, base}
		if config.NetworkMirror != nil {
			m.origins[host] = networkMirror{m.web, config.NetworkMirror}
		}
	}
	var err error
	m.engines, err = engineReleases(m.web, config)
	if err != nil {
		return nil, err
	}
	m.disk, err = openDisk(config.Dir, config.MaxBytes)
	return m, err
}

// Registries are the hosts whose providers are mirrored.
func (m *Mirror) Registries() []string { return slices.Sorted(maps.Keys(m.origins)) }

// Versions lists a provider's versions.
func (m *Mirror) Versions(ctx context.Context, address, platform string) ([]string, error) {
	address = strings.ToLower(address)
	from, err := m.originOf(address, platform)
	if err != nil {
		return nil, err
	}
	versions, err := m.lists.get(ctx, address+"/"+platform, func(ctx context.Context) ([]string, error) {
		return from.versions(ctx, address, platform)
	})
	if err == nil && len(versions) == 0 {
		err = fmt.Errorf("it has no version for %s; run it on another kind of node", platform)
	}
	return versions, explain(err, problem.InitFailed, "provider "+address, "check the source in required_providers")
}

// Provider opens a provider's package.
func (m *Mirror) Provider(ctx context.Context, p protocol.ProviderPackage) (*Package, error) {
	p.Address = strings.ToLower(p.Address)
	from, err := m.originOf(p.Address, p.Platform)
	if err != nil {
		return nil, err
	}
	if !versionPattern.MatchString(p.Version) {
		return nil, problem.New(problem.InitFailed, "%.80q is not a version of provider %s; check the lock file", p.Version, p.Address)
	}
	found, err := m.disk.get(ctx, from.String(), from.String()+" "+p.Path(), func(ctx context.Context, into *os.File) (Facts, error) {
		return from.download(ctx, p, into)
	})
	return found, explain(err, problem.InitFailed, fmt.Sprintf("provider %s %s for %s", p.Address, p.Version, p.Platform),
		"check the source and version in required_providers and in the lock file")
}

// Engine opens the zip file of an engine's release.
func (m *Mirror) Engine(ctx context.Context, name, version, platform string) (*Package, error) {
	from, known := m.engines[name]
	if !known {
		return nil, ErrNotMirrored
	}
	if !versionPattern.MatchString(version) || !platformPattern.MatchString(platform) {
		return nil, problem.New(problem.EngineUnavailable, "%.80q for %.40q is not a release of %s; check spec.engine.version",
			version, platform, name)
	}
	found, err := m.disk.get(ctx, name, from.file(version, platform+".zip").String(), func(ctx context.Context, into *os.File) (Facts, error) {
		return Facts{}, from.download(ctx, version, platform, into)
	})
	return found, explain(err, problem.EngineUnavailable, fmt.Sprintf("%s %s for %s", name, version, platform), "check spec.engine.version")
}

// Module code chooses these, and they become parts of URLs.
var (
	addressPattern  = regexp.MustCompile(`^[^/]+(/[a-z0-9][a-z0-9_-]{0,127}){2}$`)
	versionPattern  = regexp.MustCompile(`^\d{1,18}\.\d{1,18}\.\d{1,18}([-+][0-9A-Za-z.+-]{1,100})?$`)
	platformPattern = regexp.MustCompile(`^[a-z0-9]{1,16}_[a-z0-9]{1,16}$`)
)

func (m *Mirror) originOf(address, platform string) (origin, error) {
	host, _, _ := strings.Cut(address, "/")
	from, listed := m.origins[host]
	if !listed {
		return nil, ErrNotMirrored
	}
	if !addressPattern.MatchString(address) || !platformPattern.MatchString(platform) {
		return nil, problem.New(problem.InitFailed, "%.200q for %.40q is not a provider; check the source in required_providers",
			address, platform)
	}
	return from, nil
}

// The failures that explain gives their own message. Any other is permanent, and its text already says what to do.
var (
	errMissing  = errors.New("was not found")
	errOutage   = errors.New("is unavailable")
	errMismatch = errors.New("failed verification")
	errDisk     = errors.New("the manager's cache cannot be used")
)

func explain(err error, reason problem.Reason, subject, ifMissing string) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errMismatch):
		return problem.New(problem.ChecksumMismatch, "%s %v. Nothing of it was kept or run; tell whoever publishes or mirrors it", subject, err)
	case errors.Is(err, errMissing):
		return problem.New(reason, "%s does not exist: %v; %s", subject, err, ifMissing)
	case errors.Is(err, errOutage):
		return problem.Retry(reason, "cannot download %s: %v. Loam will try again; check that the manager can reach that server", subject, err)
	case errors.Is(err, errDisk), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return problem.Retry(reason, "cannot download %s: %v. Loam will try again", subject, err)
	}
	return problem.New(reason, "cannot download %s: %v", subject, err)
}

const downloadTimeout = time.Hour

// share runs work once for concurrent callers with one key. The work continues when they time out, so that their retry finds it done.
func share(ctx context.Context, flights *singleflight.Group, key string, work func(context.Context) error) error {
	done := flights.DoChan(key, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), downloadTimeout)
		defer cancel()
		return nil, work(ctx)
	})
	select {
	case result := <-done:
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}
