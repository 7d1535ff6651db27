package source

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

var abbreviatedID = regexp.MustCompile(`^[0-9a-f]{7,40}$`)

// Contains reports whether tip, or a commit in its history, has an id that starts with prefix.
func (m *Mirrors) Contains(ctx context.Context, remote Remote, tip, prefix string) (bool, error) {
	if !abbreviatedID.MatchString(prefix) {
		return false, nil
	}
	if strings.HasPrefix(tip, prefix) {
		return true, nil
	}
	r, err := m.repository(remote)
	if err != nil {
		return false, err
	}
	return r.objects.load(cacheKey{r.key, "contains", tip + prefix}, func() (found bool, _ int64, err error) {
		err = r.use(func(local *mirror) error {
			if _, err := r.rootTree(ctx, local, pinned(tip), m.now().Add(-recentAge)); err != nil {
				return err
			}
			found, err = r.contains(ctx, local, tip, prefix)
			return err
		})
		return found, 0, err
	})
}

func (r *repository) contains(ctx context.Context, local *mirror, tip, prefix string) (bool, error) {
	candidates, err := local.command(ctx, "git", "rev-parse", "--disambiguate="+prefix).Output()
	if err != nil {
		return false, fmt.Errorf("searching the history of %s: %w", r.url, err)
	}
	for id := range strings.FieldsSeq(string(candidates)) {
		if found, err := r.isAncestor(local, id, []string{tip}); found || err != nil {
			return found, err
		}
	}
	return false, nil
}
