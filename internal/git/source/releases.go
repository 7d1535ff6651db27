package source

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/text/spelling"
)

var (
	// releaseTag finds the shortest prefix that leaves a version, and does not cut a number in two.
	releaseTag = regexp.MustCompile(`^(|.*?[^0-9.]|.*?[^0-9]\.)v?[0-9]+\.[0-9]+\.[0-9]+(?:[-+][0-9A-Za-z.+-]+)?$`)
	// firstVersion finds what a range is about.
	firstVersion = regexp.MustCompile(`[0-9]+(\.[0-9]+){0,2}`)
)

// release is a tag that is a prefix and a version.
type release struct {
	tag     string
	version *semver.Version
}

// parseVersion wants all three numbers: a tag such as v1 is an alias that moves.
func parseVersion(text string) (*semver.Version, bool) {
	version, err := semver.StrictNewVersion(strings.TrimPrefix(text, "v"))
	return version, err == nil
}

func inferPrefix(tag string) (string, bool) {
	parts := releaseTag.FindStringSubmatch(tag)
	if parts == nil {
		return "", false
	}
	return parts[1], true
}

// tags gives the short names that start with prefix, in order.
func (known *refs) tags(prefix string) (found []string) {
	prefix = tagPrefix + prefix
	first, _ := slices.BinarySearch(known.names, prefix)
	for _, name := range known.names[first:] {
		if !strings.HasPrefix(name, prefix) {
			break
		}
		found = append(found, name[len(tagPrefix):])
	}
	return found
}

// releases gives those with the prefix, the highest first.
func (known *refs) releases(prefix string) []release {
	return known.byPrefix.GetOrCompute(prefix, func() (found []release) {
		for _, tag := range known.tags(prefix) {
			if version, ok := parseVersion(tag[len(prefix):]); ok {
				found = append(found, release{tag, version})
			}
		}
		slices.SortFunc(found, func(a, b release) int { return cmp.Or(b.version.Compare(a.version), cmp.Compare(b.tag, a.tag)) })
		return found
	})
}

func (known *refs) findRelease(versions, prefix, url string) (choice, error) {
	wanted, err := semver.NewConstraint(versions)
	if err != nil {
		return choice{}, problem.New(problem.InvalidSource,
			"source.ref.semver %q is not a range of versions; give one such as ~1.2 or \">=1.0.0 <3\", and any prefix in source.ref.tagPrefix",
			versions)
	}
	releases := known.releases(prefix)
	if len(releases) == 0 {
		return choice{}, problem.New(problem.RefNotFound, "%s has no tag like %q; push one or correct source.ref%s",
			url, prefix+"v1.2.3", known.suggestPrefix(prefix))
	}
	for _, r := range releases {
		if wanted.Check(r.version) {
			return choice{target: known.byName[tagPrefix+r.tag], name: tagPrefix + r.tag, newer: above(releases, r.version)}, nil
		}
	}
	return choice{}, problem.New(problem.RefNotFound, "%s has no release in the range %q; "+
		"push a tag or correct source.ref.semver. Nearest: %s",
		url, versions, nearestReleases(releases, versions))
}

// newerThan is empty for a tag that is no release.
func (known *refs) newerThan(tag string) string {
	if prefix, ok := inferPrefix(tag); ok {
		if version, ok := parseVersion(tag[len(prefix):]); ok {
			return above(known.releases(prefix), version)
		}
	}
	return ""
}

// above names the highest stable release, if that is higher than version.
func above(releases []release, version *semver.Version) string {
	for _, r := range releases {
		if r.version.Prerelease() == "" && r.version.GreaterThan(version) {
			return r.tag
		}
	}
	return ""
}

// nearestReleases names those on either side of the first version in a range.
func nearestReleases(releases []release, versions string) string {
	const eachSide = 2
	at := 0
	if pivot, err := semver.NewVersion(firstVersion.FindString(versions)); err == nil {
		at, _ = slices.BinarySearchFunc(releases, pivot, func(r release, pivot *semver.Version) int { return pivot.Compare(r.version) })
	}
	var tags []string
	for _, r := range releases[max(at-eachSide, 0):min(at+eachSide, len(releases))] {
		tags = append(tags, r.tag)
	}
	return strings.Join(tags, ", ")
}

func (known *refs) prefixesInUse() (found []string) {
	for _, tag := range known.tags("") {
		if prefix, ok := inferPrefix(tag); ok {
			found = append(found, prefix)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (known *refs) suggestPrefix(wanted string) string {
	for _, match := range spelling.Rank(wanted, known.prefixes()) {
		switch match.Name {
		case wanted:
		case "":
			return ". Did you mean to leave out tagPrefix?"
		default:
			return fmt.Sprintf(". Did you mean the tagPrefix %q?", match.Name)
		}
	}
	return ""
}
