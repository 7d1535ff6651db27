package source

import (
	"context"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/problem"
)

const (
	lfsSettingsFile = ".lfsconfig"
	minPointerBytes = 100
	maxPointerBytes = 1024
	lfsBatchSize    = 100
	lfsDownloads    = 4
)

var pointerSyntax = regexp.MustCompile(`^\x{feff}?\s*version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n` +
	`(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize ([0-9]{1,18})\s*$`)

// pointer stands in git for a file that lies on an LFS server.
type pointer struct {
	OID  string `json:"oid"`
	Size int64  `json:"size"`
	path string
}

func parsePointer(content []byte, path string) (pointer, bool) {
	if len(content) > maxPointerBytes {
		return pointer{}, false
	}
	parts := pointerSyntax.FindSubmatch(content)
	if parts == nil {
		return pointer{}, false
	}
	size, _ := strconv.ParseInt(string(parts[2]), 10, 64)
	return pointer{OID: string(parts[1]), Size: size, path: path}, true
}

func (c *checkout) lfsFile(p pointer) string {
	return c.cachedFile("lfs", p.OID+" "+strconv.FormatInt(p.Size, 10))
}

func (c *checkout) readLFS(ctx context.Context, p pointer) ([]byte, error) {
	if p.Size > c.limits.fileBytes {
		return nil, c.fileTooLarge(p.path)
	}
	file := c.lfsFile(p)
	if !c.touch(file) {
		err := c.use(func(local *mirror) error {
			return c.await(ctx, &local.download, file+c.root, c.now().Add(-recentAge), func() error { return c.downloadLFS(c.work, []pointer{p}) })
		})
		if err != nil {
			return nil, err
		}
	}
	if err := memory.Use(ctx, int(p.Size)); err != nil {
		return nil, err
	}
	return os.ReadFile(file)
}

// downloadLFS brings those files into the cache that are not there yet.
func (c *checkout) downloadLFS(ctx context.Context, pointers []pointer) error {
	seen := map[string]bool{}
	missing := slices.DeleteFunc(slices.Clone(pointers), func(p pointer) bool {
		file := c.lfsFile(p)
		done := seen[file] || c.touch(file)
		seen[file] = true
		return done
	})
	if len(missing) == 0 {
		return nil
	}
	settings, err := c.settings(ctx, lfsSettingsFile)
	if err != nil {
		return err
	}
	client := newLFSClient(c.repository)
	defer client.close()
	return c.use(func(local *mirror) error {
		return local.download.try(c.now, func() error {
			endpoint, err := c.lfsEndpoint(ctx, settings["lfs.url"])
			if err != nil {
				return err
			}
			for batch := range slices.Chunk(missing, lfsBatchSize) {
				if err := c.downloadBatch(ctx, client, endpoint, batch); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func (c *checkout) downloadBatch(ctx context.Context, client *lfsClient, endpoint lfsLink, batch []pointer) error {
	links, err := client.locate(ctx, endpoint, batch)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(lfsDownloads)
	for _, p := range batch {
		group.Go(func() error { return client.download(ctx, links[p.OID], p, c.lfsFile(p)) })
	}
	return group.Wait()
}

// lfsEndpoint finds the LFS server as git-lfs does. configured is lfs.url from .lfsconfig.
func (c *checkout) lfsEndpoint(ctx context.Context, configured string) (lfsLink, error) {
	r := c.repository
	if configured != "" {
		var err error
		r, err = c.Mirrors.repository(Remote{URL: httpUser.ReplaceAllString(configured, "$1"), Credentials: c.all})
		if err != nil {
			return lfsLink{}, problem.New(problem.InvalidSource, "lfs.url in the .lfsconfig of %s: %v", c.url, err)
		}
	}
	switch {
	case r.url.Scheme == giturl.SSH:
		return r.authenticateLFS(ctx)
	case configured != "":
		return lfsLink{Href: r.url.String()}, nil
	}
	return lfsLink{Href: strings.TrimSuffix(r.url.String(), ".git") + ".git/info/lfs"}, nil
}

// authenticateLFS asks an SSH server for its LFS server's address and a token.
func (r *repository) authenticateLFS(ctx context.Context) (link lfsLink, err error) {
	host, port := r.url.HostPort()
	if r.url.User != "" {
		host = r.url.User + "@" + host
	}
	err = r.use(func(local *mirror) error {
		// giturl admits no quote in a path.
		answer, err := r.call(ctx, local, "sh", "-c", `eval "exec $GIT_SSH_COMMAND"' "$@"'`, "ssh",
			"-p", port, "--", host, "git-lfs-authenticate '"+r.url.Path+"' download")
		if err == nil && (json.Unmarshal(answer, &link) != nil || link.Href == "") {
			return problem.New(problem.InvalidSource, "%s names no LFS server over SSH; use an https URL, or set lfs.url in .lfsconfig", r.url)
		}
		return err
	})
	return link, err
}
