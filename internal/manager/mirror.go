package manager

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/loam-operator/loam/internal/manager/providers"
)

const noRegistry = "none"

var hostPattern = regexp.MustCompile(`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:\d{1,5})?$`)

// MirrorOptions say where providers and engines come from.
type MirrorOptions struct {
	Registries        []string
	NetworkMirror     string
	TerraformReleases string
	OpenTofuReleases  string
	EngineKeyFile     string
	CacheSize         string
}

// Bind declares the options as flags.
func (o *MirrorOptions) Bind(flags *flag.FlagSet) {
	flags.Func("registry", "`HOST[=URL]` of a registry whose providers are mirrored, or "+noRegistry+"; repeatable (default: "+
		providers.TerraformRegistry+" and "+providers.OpenTofuRegistry+")", func(value string) error {
		o.Registries = append(o.Registries, value)
		return nil
	})
	flags.StringVar(&o.NetworkMirror, "provider-network-mirror", "", "the URL of a provider network mirror to ask in place of the registries")
	flags.StringVar(&o.TerraformReleases, "terraform-releases-url", "https://releases.hashicorp.com", "where Terraform is downloaded from")
	flags.StringVar(&o.OpenTofuReleases, "opentofu-releases-url", "https://github.com/opentofu/opentofu/releases/download",
		"where OpenTofu is downloaded from")
	flags.StringVar(&o.EngineKeyFile, "engine-signing-key", "", "a file of armored public keys that may sign engines, besides their makers'")
	flags.StringVar(&o.CacheSize, "package-cache-size", "4Gi", "how much of --cache-dir providers and engines may fill")
}

func openMirror(o MirrorOptions, cacheDir string) (*providers.Mirror, error) {
	config, err := o.config()
	if err != nil {
		return nil, err
	}
	config.Dir = filepath.Join(cacheDir, "packages")
	return providers.New(config)
}

func (o MirrorOptions) config() (config providers.Config, err error) {
	size, err := resource.ParseQuantity(strings.TrimSpace(o.CacheSize))
	config.MaxBytes = size.Value()
	if err != nil || config.MaxBytes < 1<<20 {
		return config, fmt.Errorf("--package-cache-size is %q; give 1Mi or more, such as 4Gi", o.CacheSize)
	}
	var badRegistry, badTerraform, badOpenTofu error
	config.Registries, badRegistry = registries(o.Registries)
	config.TerraformReleases, badTerraform = webURL("--terraform-releases-url", o.TerraformReleases)
	config.OpenTofuReleases, badOpenTofu = webURL("--opentofu-releases-url", o.OpenTofuReleases)
	if err := cmp.Or(badRegistry, badTerraform, badOpenTofu); err != nil {
		return config, err
	}
	if o.NetworkMirror != "" {
		if len(config.Registries) == 0 {
			return config, errors.New("--provider-network-mirror serves the hosts in --registry, which is none; drop one of the two")
		}
		config.NetworkMirror, err = webURL("--provider-network-mirror", o.NetworkMirror)
		if err != nil {
			return config, err
		}
	}
	if o.EngineKeyFile != "" {
		keys, err := os.ReadFile(o.EngineKeyFile)
		if err != nil {
			return config, fmt.Errorf("--engine-signing-key: %w", err)
		}
		config.EngineKeys = string(keys)
		if len(keys) == 0 {
			return config, fmt.Errorf("--engine-signing-key: %s is empty", o.EngineKeyFile)
		}
	}
	return config, nil
}

func registries(values []string) (map[string]*url.URL, error) {
	if len(values) == 0 {
		values = []string{providers.TerraformRegistry, providers.OpenTofuRegistry}
	}
	found := map[string]*url.URL{}
	for _, value := range values {
		host, start, overridden := strings.Cut(value, "=")
		host = strings.TrimSuffix(strings.ToLower(strings.TrimRight(strings.TrimSpace(host), "/")), ":443")
		switch {
		case host == noRegistry && (len(values) > 1 || overridden):
			return nil, errors.New("--registry=none must stand alone")
		case host == noRegistry:
			return nil, nil
		case !hostPattern.MatchString(host):
			return nil, errors.New("--registry takes HOST or HOST=URL, where HOST is as in a provider's source, such as registry.terraform.io")
		case found[host] != nil:
			return nil, fmt.Errorf("--registry names %s twice", host)
		case !overridden:
			start = "https://" + host
		}
		var err error
		found[host], err = webURL("--registry "+host, start)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// webURL does not repeat a bad value, which may hold a password.
func webURL(name, value string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(value), "/") + "/")
	isHTTP := err == nil && u.Host != "" && (u.Scheme == "https" || u.Scheme == "http")
	if !isHTTP || u.RawQuery != "" || u.Fragment != "" {
		return nil, fmt.Errorf("%s needs a URL that starts with https:// or http:// and has no query", name)
	}
	return u, nil
}
