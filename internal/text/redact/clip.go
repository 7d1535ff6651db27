package redact

import (
	"strings"
	"unicode/utf8"
)

const gap = "\n[... cut ...]\n"

// Clip fits text into limit bytes by dropping its middle, and splits no rune.
// Redact first: half a secret is no longer recognised.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	marker := gap
	if limit < len(gap) {
		marker = ""
	}
	room := max(limit-len(marker), 0)
	head := room - room/2
	tail := len(text) - room/2
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return text[:head] + marker + text[tail:]
}

// WasClipped reports whether Clip made text out of a longer one, for that limit.
func WasClipped(text string, limit int) bool {
	return len(text) > limit-2*utf8.UTFMax && strings.Contains(text, gap)
}
