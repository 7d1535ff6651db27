package forge

import "github.com/loam-operator/loam/internal/problem"

const (
	perPage         = 100
	maxOpenRequests = 1000
	maxComments     = 3000
	maxReviews      = 3000
	maxEvents       = 3000
	maxChecks       = 3000
	maxRules        = 1000
	// recentCount is how many of the requests that ended last are looked at.
	recentCount = 30
)

// allPages reads a list by page numbers, so it never goes where a Link header points.
// keep converts an entry, or leaves it out. Up to limit entries are kept, from pages that hold about twice as many.
func allPages[Entry, Kept any](
	what string, limit int, read func(page int) (entries []*Entry, more bool, err error), keep func(*Entry) (Kept, bool),
) ([]Kept, error) {
	var all []Kept
	for page := 1; page <= 2*limit/perPage+1; page++ {
		entries, more, err := read(page)
		if err != nil {
			return nil, err
		}
		all = append(all, convert(entries, keep)...)
		if len(all) > limit {
			break
		}
		// After a full page the next is always read: a 304 for the full one would not show that a new page has begun.
		if !more && len(entries) < perPage {
			return all, nil
		}
	}
	return nil, problem.New(problem.TooLarge, "there are more than %d %s, which is all that Loam reads; close or delete some", limit, what)
}

// whole keeps every entry as it is.
func whole[Entry any](entry *Entry) (Entry, bool) { return *entry, true }

func convert[Entry, Kept any](entries []*Entry, keep func(*Entry) (Kept, bool)) []Kept {
	var all []Kept
	for _, entry := range entries {
		if entry == nil {
			continue
		}
		if kept, ok := keep(entry); ok {
			all = append(all, kept)
		}
	}
	return all
}
