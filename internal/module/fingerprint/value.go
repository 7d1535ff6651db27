package fingerprint

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// Marks in the text of a value.
const (
	// unknownText stands for text that only a run can know.
	unknownText = "\x00"
	// root stands for the repository's place on the runner's disk.
	root = "\x01"
)

// maxCombinations bounds the texts that joining two values makes.
const maxCombinations = 1024

// value is every text that an expression may yield. For a collection, it is those of all its members.
type value []string

func unknown() value { return value{unknownText} }

func inRepository(dir string) value { return value{root + "/" + dir} }

func (v value) distinct() value {
	return slices.Compact(slices.Sorted(slices.Values(v)))
}

func (v value) each(change func(string) string) value {
	changed := make(value, len(v))
	for i, text := range v {
		changed[i] = change(text)
	}
	return changed
}

// then is each text of v followed by each text of next.
func (v value) then(next value) value {
	next = next.distinct()
	if len(next) == 0 || len(next) > 1 && len(v)*len(next) > maxCombinations {
		next = next.generalised()
	}
	joined := make(value, 0, len(v)*len(next))
	for _, left := range v {
		for _, right := range next {
			joined = append(joined, left+right)
		}
	}
	return joined
}

// generalised replaces all of v by one unknown text, which may be any path if v holds a path.
func (v value) generalised() value {
	if len(v.paths()) > 0 {
		return value{unknownText + "/../" + unknownText}
	}
	return unknown()
}

func (v value) paths() value {
	return slices.DeleteFunc(slices.Clone(v), func(text string) bool { return !namesPath(text) })
}

// transformed is the result of passing v to a function that is not modelled: an unknown text, and the paths in v, which it may keep.
func (v value) transformed() value {
	anything := unknownText
	if slices.ContainsFunc(v, func(text string) bool { return strings.Contains(text, "..") }) {
		anything = unknownText + ".." + unknownText
	}
	return append(v.paths().each(func(text string) string { return " " + text + " " }), anything)
}

func namesPath(text string) bool {
	return strings.Contains(text, root) || strings.Contains(text, "../")
}

// words splits a command or a document into what may be paths.
func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(strings.ReplaceAll(text, root, " "+root), func(r rune) bool {
		return strings.ContainsRune(" \t\r\n\"'`;&|<>()=,:", r)
	})
}

func isOneWord(text string) bool {
	count := 0
	for range words(text) {
		count++
	}
	return count == 1
}

// place is where a text points in the repository.
type place struct {
	// path is the file or folder. If partial is set, only a run knows the whole name, and path is a folder that holds it.
	path    string
	partial bool
	// ending is the known suffix of a partial name.
	ending string
}

// locate resolves text against dir. It reports false for a place outside the repository.
func locate(text, dir, checkout string) (place, bool) {
	if strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~") {
		return place{}, false
	}
	if rest, ok := strings.CutPrefix(text, root); ok {
		text, dir = rest, "."
	}
	var found place
	if known, rest, partial := strings.Cut(text, unknownText); partial {
		found = place{partial: true, ending: text[strings.LastIndex(text, unknownText)+1:]}
		var begun string
		text, begun = path.Split(known)
		mayClimb := begun == "." || begun == ".." || strings.Contains(rest, "..") || strings.Contains(rest, root)
		if known == "" || mayClimb {
			text, dir = "", "."
		}
	}
	found.path = path.Join(dir, text)
	if rest, ok := strings.CutPrefix(found.path+"/", "../"+checkout+"/"); ok {
		found.path = path.Clean(rest)
	}
	if found.partial && strings.Trim(found.path, "./") == "" {
		found.path = "."
	}
	return found, found.path != ".." && !strings.HasPrefix(found.path, "../")
}

// coverage is how much of the folder counts for a partial name. Markdown counts only if the name may be that of a Markdown file.
func (p place) coverage() coverage {
	if path.Ext(p.ending) == "" || isMarkdown(p.ending) {
		return allButManifests
	}
	return allButDocs
}
