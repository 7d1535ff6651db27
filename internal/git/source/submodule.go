package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"regexp"
	"strings"

	"github.com/loam-operator/loam/internal/git/giturl"
	"github.com/loam-operator/loam/internal/problem"
)

const submodulesFile = ".gitmodules"

// errSkippedSubmodule is for `update = none`, which a recursive clone leaves empty too.
var errSkippedSubmodule = errors.New("the submodule is not checked out")

// httpUser is the user name that the clone URLs of Azure DevOps and Bitbucket carry. The host's credential takes its place.
var httpUser = regexp.MustCompile(`^(https?://)[^/:@]+@`)

// submodule fetches the submodule at mount, which is a path in the outermost repository.
func (c *checkout) submodule(ctx context.Context, mount, commit string) (*checkout, error) {
	inner, err := c.openSubmodule(ctx, mount, commit)
	if found, ok := errors.AsType[*problem.Problem](err); ok {
		return nil, &problem.Problem{Reason: found.Reason, Transient: found.Transient, Message: "submodule " + mount + ": " + found.Message}
	}
	return inner, err
}

func (c *checkout) openSubmodule(ctx context.Context, mount, commit string) (*checkout, error) {
	settings, err := c.settings(ctx, submodulesFile)
	if err != nil {
		return nil, err
	}
	section := submoduleSection(settings, strings.TrimPrefix(mount, c.mount+"/"))
	switch {
	case settings[section+".update"] == "none":
		return nil, errSkippedSubmodule
	case settings[section+".url"] == "":
		return nil, problem.New(problem.InvalidSource, "it has no URL in .gitmodules; add one, or remove the entry with `git rm --cached`")
	case c.depth >= c.limits.submoduleDepth:
		return nil, problem.New(problem.TooLarge, "submodules are nested more than %d deep; flatten them", c.limits.submoduleDepth)
	}
	inner, err := c.checkout(ctx, Remote{URL: submoduleURL(c.url, settings[section+".url"]), Credentials: c.all}, commit)
	if err != nil {
		return nil, err
	}
	inner.mount = mount
	inner.depth = c.depth + 1
	return inner, nil
}

// submoduleSection finds the section for dir. Of several, it is always the same one.
func submoduleSection(settings map[string]string, dir string) (found string) {
	for key, value := range settings {
		if section, ok := strings.CutSuffix(key, ".path"); ok && strings.HasPrefix(key, "submodule.") && path.Clean(value) == dir {
			found = max(found, section)
		}
	}
	return found
}

func submoduleURL(parent giturl.URL, raw string) string {
	if !strings.HasPrefix(raw, "./") && !strings.HasPrefix(raw, "../") {
		return httpUser.ReplaceAllString(raw, "$1")
	}
	parent.Path = path.Join(parent.Path, raw)
	return parent.String()
}

// settings reads a file in git's configuration format from the checkout's root. A missing file has none.
func (c *checkout) settings(ctx context.Context, name string) (map[string]string, error) {
	root, err := c.folder(ctx, c.root, c.mount)
	file, found := root.find(name)
	if !found {
		return nil, err
	}
	return c.objects.load(cacheKey{c.key, "settings", file.ID}, func() (map[string]string, int64, error) {
		name := path.Join(c.mount, name)
		content, err := c.object(ctx, file.ID, "blob", name)
		if err != nil {
			return nil, 0, err
		}
		var listing []byte
		err = c.use(func(local *mirror) error {
			cmd := local.command(ctx, "git", "config", "--no-includes", "--null", "--list", "--file", "-")
			cmd.Stdin = bytes.NewReader(content)
			listing, err = cmd.Output()
			return err
		})
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
			return nil, 0, problem.New(problem.InvalidSource, "git cannot parse %s%s; correct it", name, summary(string(exit.Stderr)))
		} else if err != nil {
			return nil, 0, fmt.Errorf("reading %s: %w", name, err)
		}
		settings := map[string]string{}
		for item := range strings.SplitSeq(string(listing), "\x00") {
			key, value, _ := strings.Cut(item, "\n")
			settings[key] = value
		}
		return settings, 4 * int64(len(listing)), nil
	})
}
