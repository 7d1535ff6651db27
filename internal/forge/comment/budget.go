package comment

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// part writes whole Markdown blocks in at most room bytes, or nothing.
type part func(room int) string

// share divides room equally among the parts. What a short part does not use goes to the longer ones.
func share(room int, parts ...part) string {
	texts := make([]string, len(parts))
	order := make([]int, len(parts))
	for i, write := range parts {
		texts[i] = write(room)
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(texts[a]), len(texts[b])) })
	for done, i := range order {
		if fair := room / (len(parts) - done); len(texts[i]) > fair {
			texts[i] = parts[i](fair)
		}
		room -= len(texts[i])
	}
	return strings.Join(texts, "")
}

// listing is lines between an opening and a closing. Those that do not fit are left off its end.
type listing struct {
	opening, closing string
	lines            []string
	// unlisted is how many are left off already.
	unlisted int
	// rest is the paragraph that stands for those left off.
	rest func(count int) string
}

func (l listing) write(room int) string {
	total := len(l.lines) + l.unlisted
	if total == 0 {
		return ""
	}
	room -= len(l.opening) + len(l.closing)
	if l.unlisted == 0 && l.fitting(room) == total {
		return l.first(total)
	}
	shown := l.fitting(room - len(l.rest(total)))
	if text := l.first(shown) + l.rest(total-shown); len(text) <= room+len(l.opening)+len(l.closing) {
		return text
	}
	return ""
}

func (l listing) fitting(room int) int {
	for i, line := range l.lines {
		room -= len(line) + 1
		if room < 0 {
			return i
		}
	}
	return len(l.lines)
}

func (l listing) first(count int) string {
	if count == 0 {
		return ""
	}
	return l.opening + strings.Join(l.lines[:count], "\n") + "\n" + l.closing
}

// paragraphs renders each text as a paragraph.
func paragraphs(texts ...string) part {
	l := listing{rest: notShown("note", "notes")}
	for _, text := range texts {
		if line := prose(text); line != "" {
			l.lines = append(l.lines, line+"\n")
		}
	}
	return l.write
}

func notShown(one, many string) func(int) string {
	return func(count int) string {
		if count == 1 {
			return fmt.Sprintf("Not shown: 1 %s.\n\n", one)
		}
		return fmt.Sprintf("Not shown: %d %s.\n\n", count, many)
	}
}

func ifItFits(text string, room int) string {
	if len(text) > room {
		return ""
	}
	return text
}
