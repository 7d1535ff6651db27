package inputs

import (
	"fmt"
	"maps"
	"slices"

	"github.com/loam-operator/loam/internal/text/names"
	"github.com/loam-operator/loam/internal/text/redact"
)

const (
	maxChanged   = 20
	maxNameBytes = 256
)

// Changed names the first inputs that differ from earlier ones. It gives no value away.
func (in Inputs) Changed(earlier Inputs) []string {
	now, then := in.parts(), earlier.parts()
	all := maps.Clone(then)
	maps.Copy(all, now)
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if now[name] != then[name] {
			changed = append(changed, redact.Clip(name, maxNameBytes))
		}
	}
	if more := len(changed) - maxChanged; more > 0 {
		return append(changed[:maxChanged], fmt.Sprintf("and %d more", more))
	}
	if len(changed) == 0 && in.Fingerprint != earlier.Fingerprint {
		return []string{"the environment's roles or endpoint"}
	}
	return changed
}

func (in Inputs) parts() map[string]string {
	parts := map[string]string{
		"source": fmt.Sprint(in.Source.URL, in.Source.Sparse, in.Module.Dir), "engine": fmt.Sprint(in.Engine), "region": in.Region,
		"state": fmt.Sprint(in.Backend), "varFiles": fmt.Sprint(in.Module.VarFiles),
	}
	for _, file := range in.Files {
		parts["file "+file.Path] = fmt.Sprint(file.Kind, file.ID)
	}
	for _, file := range in.Module.Files {
		parts["file "+file.Path] = names.Digest(string(file.Content))
	}
	for name, value := range in.Module.Variables {
		parts["variable "+name] = string(value)
	}
	for name, value := range in.Module.Env {
		parts["envFrom "+name] = "=" + value
	}
	return parts
}
