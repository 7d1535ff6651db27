package forgeserver

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-operator/loam/test/testbed/control"
)

var defaultPageSize = map[control.ForgeKind]int{control.GitHub: 30, control.GitLab: 20}

// page answers with the part of a list that was asked for.
func page[In, Out any](c *call, all []In, view func(In) Out) reply {
	size := min(c.positive("per_page", defaultPageSize[c.repo.Kind]), cmp.Or(c.repo.MaxPageSize, 100))
	number := c.positive("page", 1)
	last := max(1, (len(all)+size-1)/size)
	var links []string
	link := func(wanted bool, relation string, to int) string {
		if !wanted {
			return ""
		}
		query := c.URL.Query()
		query.Set("page", strconv.Itoa(to))
		links = append(links, fmt.Sprintf("<%s%s?%s>; rel=%q", c.origin(), c.URL.EscapedPath(), query.Encode(), relation))
		return strconv.Itoa(to)
	}
	isGitLab := c.repo.Kind == control.GitLab
	previous, next := link(number > 1, "prev", number-1), link(number < last, "next", number+1)
	link(isGitLab || number > 1, "first", 1)
	link(isGitLab || number < last, "last", last)
	if len(links) > 0 {
		c.header.Set("Link", strings.Join(links, ", "))
	}
	if isGitLab {
		c.header.Set("X-Page", strconv.Itoa(number))
		c.header.Set("X-Per-Page", strconv.Itoa(size))
		c.header.Set("X-Prev-Page", previous)
		c.header.Set("X-Next-Page", next)
		c.header.Set("X-Total", strconv.Itoa(len(all)))
		c.header.Set("X-Total-Pages", strconv.Itoa(last))
	}
	start := min(min(number-1, last)*size, len(all))
	return jsonReply(http.StatusOK, each(all[start:min(start+size, len(all))], view))
}

func (c *call) query(name, otherwise string) string {
	return cmp.Or(c.URL.Query().Get(name), otherwise)
}

func (c *call) positive(name string, otherwise int) int {
	if n, err := strconv.Atoi(c.query(name, "")); err == nil && n > 0 {
		return n
	}
	return otherwise
}

// since is the zero time unless the parameter holds one.
func (c *call) since(name string) time.Time {
	t, _ := time.Parse(time.RFC3339, c.query(name, ""))
	return t
}

// order sorts a list that is in the order of its ids, which break ties.
func order[T any](all []T, direction string, key func(T) time.Time) {
	slices.SortStableFunc(all, func(a, b T) int { return key(a).Compare(key(b)) })
	if direction == "desc" {
		slices.Reverse(all)
	}
}
