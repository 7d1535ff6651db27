// Package redact hides secrets in text, and fits text into a limit.
package redact

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

// shortBytes is the length below which a secret is hidden only as a whole word.
const shortBytes = 4

// Redactor knows secrets in their usual encodings. The zero value knows none. It is safe for concurrent use.
type Redactor struct {
	mu    sync.RWMutex
	known map[string]bool
	// byPrefix files each form under its first bytes, so that text is read once however many there are.
	byPrefix map[string][]string
	short    []string
}

// Add makes the secrets known.
func (r *Redactor) Add(secrets ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.known == nil {
		r.known = map[string]bool{}
		r.byPrefix = map[string][]string{}
	}
	for _, secret := range secrets {
		for _, form := range forms(secret) {
			if r.known[form] || strings.TrimSpace(form) == "" {
				continue
			}
			r.known[form] = true
			if len(form) < shortBytes {
				r.short = append(r.short, form)
			} else {
				r.byPrefix[form[:shortBytes]] = append(r.byPrefix[form[:shortBytes]], form)
			}
		}
	}
}

// Text replaces every secret in text with Mask. Secrets that overlap share one.
func (r *Redactor) Text(text string) string {
	var out strings.Builder
	done := 0
	for start, end := range r.matches(text) {
		if start >= done {
			out.WriteString(text[done:start])
			out.WriteString(Mask)
		}
		done = max(done, end)
	}
	out.WriteString(text[done:])
	return out.String()
}

// Contains reports whether text holds a secret.
func (r *Redactor) Contains(text string) bool {
	for range r.matches(text) {
		return true
	}
	return false
}

// ContainsJSON reports whether a key or a value, at any depth, holds a secret.
func (r *Redactor) ContainsJSON(document []byte) bool {
	return slices.ContainsFunc(scalars(document, false), r.Contains)
}

// matches yields the start and end of each occurrence, ordered by start.
func (r *Redactor) matches(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		r.mu.RLock()
		defer r.mu.RUnlock()
		for at := range len(text) {
			rest := text[at:]
			for _, form := range r.byPrefix[rest[:min(shortBytes, len(rest))]] {
				if strings.HasPrefix(rest, form) && !yield(at, at+len(form)) {
					return
				}
			}
			for _, form := range r.short {
				end := at + len(form)
				if strings.HasPrefix(rest, form) && !inWord(text, at-1) && !inWord(text, end) && !yield(at, end) {
					return
				}
			}
		}
	}
}

func inWord(text string, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	c := text[at]
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
