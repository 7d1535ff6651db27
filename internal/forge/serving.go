package forge

import (
	"net/url"
	"strings"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/git/giturl"
)

// Serving is the first of env's forges with the git URL's host name. Protocol, port and case do not count.
func Serving(env *v1alpha1.TerraformEnvironment, sourceURL string) (v1alpha1.Forge, bool) {
	if len(env.Spec.Forges) == 0 {
		return v1alpha1.Forge{}, false
	}
	source, err := giturl.Parse(sourceURL)
	if err != nil {
		return v1alpha1.Forge{}, false
	}
	host, _ := source.HostPort()
	for _, f := range env.Spec.Forges {
		if web, err := url.Parse(f.WebURL()); err == nil && strings.EqualFold(web.Hostname(), host) {
			return f, true
		}
	}
	return v1alpha1.Forge{}, false
}
