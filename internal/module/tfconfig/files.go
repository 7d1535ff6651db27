package tfconfig

import (
	"slices"
	"strings"
)

// ConfigFiles picks, from a folder's sorted file names, those that the engine loads, in the order in which it merges
// them: overrides come last. OpenTofu reads x.tofu in the place of x.tf.
func ConfigFiles(names []string, openTofu bool) []string {
	var primary, overrides []string
	for _, name := range names {
		stem, language, format := splitName(name)
		readable := language == ".tf" || language == ".tofu" && openTofu
		if !readable || strings.HasPrefix(name, ".") {
			continue
		}
		if _, shadowed := slices.BinarySearch(names, stem+".tofu"+format); shadowed && openTofu && language == ".tf" {
			continue
		}
		if IsOverride(name) {
			overrides = append(overrides, name)
		} else {
			primary = append(primary, name)
		}
	}
	return append(primary, overrides...)
}

// AutoVarFiles picks, from a folder's sorted file names, the variable files that the engine loads by itself. A later one wins.
func AutoVarFiles(names []string) []string {
	var defaults, automatic []string
	for _, name := range names {
		switch plain := strings.TrimSuffix(name, ".json"); {
		case plain == "terraform.tfvars":
			defaults = append(defaults, name)
		case strings.HasSuffix(plain, ".auto.tfvars"):
			automatic = append(automatic, name)
		}
	}
	return append(defaults, automatic...)
}

// IsOverride reports whether the engine merges a configuration file of this name into the others.
func IsOverride(name string) bool {
	stem, _, _ := splitName(name)
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// splitName splits main.tf.json into main, .tf and .json. The language is empty for any other kind of file.
func splitName(name string) (stem, language, format string) {
	plain := strings.TrimSuffix(name, ".json")
	for _, language := range []string{".tf", ".tofu"} {
		if stem, ok := strings.CutSuffix(plain, language); ok {
			return stem, language, name[len(plain):]
		}
	}
	return name, "", ""
}
