package forge

import (
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

// idleLimit is how long an unused account is kept. It is longer than any rate limit pause, so dropping an account forgets none.
const idleLimit = 3 * longestPause

// Clients opens repositories, which share their state by forge and credential. Its zero value is ready for use.
type Clients struct {
	mu       sync.Mutex
	accounts map[accountKey]*account
	cache    *cache
}

type accountKey struct {
	api        string
	credential Credential
}

// account is what the repositories of one forge and credential share.
type account struct {
	*transport
	credential    Credential
	installations installations

	selfMu sync.Mutex
	// self is who Loam is on the forge, once known. An app has no id here.
	self v1alpha1.ForgeUser
}

// Open is cheap, and makes no network call. The identity is a giturl.Identity.
func (c *Clients) Open(f v1alpha1.Forge, credential Credential, identity string) (Repository, error) {
	web, err := url.Parse(strings.TrimRight(f.WebURL(), "/"))
	if err != nil || web.Scheme != "https" || web.Hostname() == "" || web.User != nil {
		return nil, problem.New(problem.EnvironmentInvalid, "a forge's url must be its web address, such as https://git.example.com")
	}
	web.Host = strings.TrimSuffix(strings.ToLower(web.Host), ":443")
	path, err := repositoryPath(f.Type, web, identity)
	if err != nil {
		return nil, err
	}
	r := &repository{name: identity, account: c.account(apiURL(f.Type, web), credential)}
	if f.Type == v1alpha1.GitLab {
		r.api, err = newGitLab(r.account, path)
	} else {
		r.api, err = newGitHub(r.account, path)
	}
	if err != nil {
		return nil, problem.New(problem.EnvironmentInvalid, "the forge's url %s cannot be used: %v", web, err)
	}
	return r, nil
}

func (c *Clients) account(api *url.URL, credential Credential) *account {
	key := accountKey{api.String(), credential}
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.accounts[key]; known != nil {
		known.idle.Reset(idleLimit)
		return known
	}
	if c.accounts == nil {
		c.accounts = map[accountKey]*account{}
		c.cache = newCache()
	}
	a := &account{transport: newTransport(api, credential.ca, c.cache), credential: credential}
	a.idle = time.AfterFunc(idleLimit, func() { c.drop(key, a) })
	c.accounts[key] = a
	return a
}

func (c *Clients) drop(key accountKey, a *account) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.accounts[key] == a {
		delete(c.accounts, key)
	}
	c.cache.entries.DeleteFunc(func(entry cacheKey) bool { return entry.owner == a.transport })
}

func apiURL(forgeType v1alpha1.ForgeType, web *url.URL) *url.URL {
	switch {
	case forgeType == v1alpha1.GitLab:
		return &url.URL{Scheme: web.Scheme, Host: web.Host, Path: web.Path + "/api/v4/"}
	case web.Host == "github.com" || strings.HasSuffix(web.Host, ".ghe.com"):
		return &url.URL{Scheme: web.Scheme, Host: "api." + web.Host, Path: "/"}
	}
	return &url.URL{Scheme: web.Scheme, Host: web.Host, Path: web.Path + "/api/v3/"}
}

// repositoryPath is what the forge calls the repository.
func repositoryPath(forgeType v1alpha1.ForgeType, web *url.URL, identity string) (string, error) {
	host, path, _ := strings.Cut(identity, "/")
	if host != web.Hostname() {
		return "", problem.New(problem.InvalidSource, "the repository %q is not on the forge %s; correct source.url or the forge's url",
			identity, web)
	}
	// A relative URL root is part of an https address, but not of one for SSH.
	if rest, found := strings.CutPrefix("/"+path, strings.ToLower(web.Path)+"/"); found && strings.Contains(rest, "/") {
		path = rest
	}
	if depth := strings.Count(path, "/"); depth == 0 || depth > 1 && forgeType != v1alpha1.GitLab {
		return "", problem.New(problem.InvalidSource, "%s is no repository's address on %s, which looks like %s/OWNER/NAME; "+
			"correct source.url or the forge's type",
			identity, forgeType, web)
	}
	return path, nil
}
