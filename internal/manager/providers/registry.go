package providers

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"

	"github.com/loam-operator/loam/internal/protocol"
)

// The engines' own registries.
const (
	TerraformRegistry = "registry.terraform.io"
	OpenTofuRegistry  = "registry.opentofu.org"
)

// registry speaks the provider registry protocol.
type registry struct {
	*web
	host string
	base *url.URL
}

type build struct {
	OS   string `json:"os"`
	Arch string `json:"arch"`
}

func buildOf(platform string) build {
	system, arch, _ := strings.Cut(platform, "_")
	return build{system, arch}
}

type release struct {
	build
	Filename     string `json:"filename"`
	DownloadURL  string `json:"download_url"`
	SumsURL      string `json:"shasums_url"`
	SignatureURL string `json:"shasums_signature_url"`
	Sum          string `json:"shasum"`
	SigningKeys  struct {
		GPG []struct {
			Armor string `json:"ascii_armor"`
		} `json:"gpg_public_keys"`
	} `json:"signing_keys"`
}

func (r registry) String() string { return "registry " + redacted(r.base) }

// discover finds a provider's URL.
func (r registry) discover(ctx context.Context, address string) (*url.URL, error) {
	at := r.base.JoinPath(".well-known/terraform.json")
	services, answered, err := getJSON[struct {
		Providers string `json:"providers.v1"`
	}](ctx, r.web, at)
	if errors.Is(err, errMissing) {
		return nil, fmt.Errorf("there is no registry at %s; check the manager's --registry", redacted(at))
	}
	if err != nil {
		return nil, err
	}
	root, err := link(answered, "providers.v1", services.Providers)
	if err != nil {
		return nil, err
	}
	return root.JoinPath(strings.TrimPrefix(address, r.host)), nil
}

func (r registry) versions(ctx context.Context, address, platform string) (versions []string, err error) {
	provider, err := r.discover(ctx, address)
	if err != nil {
		return nil, err
	}
	listing, _, err := getJSON[struct {
		Versions []struct {
			Version   string  `json:"version"`
			Platforms []build `json:"platforms"`
		} `json:"versions"`
	}](ctx, r.web, provider.JoinPath("versions"))
	for _, entry := range listing.Versions {
		// A registry need not list platforms.
		supported := len(entry.Platforms) == 0 || slices.Contains(entry.Platforms, buildOf(platform))
		if supported && versionPattern.MatchString(entry.Version) {
			versions = append(versions, entry.Version)
		}
	}
	return versions, err
}

func (r registry) download(ctx context.Context, p protocol.ProviderPackage, into *os.File) (facts Facts, err error) {
	provider, err := r.discover(ctx, p.Address)
	if err != nil {
		return facts, err
	}
	want := buildOf(p.Platform)
	found, at, err := getJSON[release](ctx, r.web, provider.JoinPath(p.Version, "download", want.OS, want.Arch))
	if err != nil {
		return facts, err
	}
	if found.build != want {
		return facts, fmt.Errorf("%s describes a build for %.20q on %.20q; tell whoever runs that registry", redacted(at), found.OS, found.Arch)
	}
	zipURL, badZip := link(at, "download_url", found.DownloadURL)
	sumsURL, badSums := link(at, "shasums_url", found.SumsURL)
	if err := errors.Join(badZip, badSums); err != nil {
		return facts, err
	}
	sums, _, err := r.document(ctx, sumsURL)
	if err != nil {
		return facts, err
	}
	facts.OpenTofuOnly, err = r.authenticate(ctx, found, at, sums)
	if err != nil {
		return facts, err
	}
	sum, err := listedSum(sums, found.Filename)
	if err != nil || !strings.EqualFold(sum, found.Sum) {
		return facts, fmt.Errorf("%w: the registry's checksum of %.200q is not the one in %s", errMismatch, found.Filename, redacted(sumsURL))
	}
	if err := r.saveChecked(ctx, zipURL, sum, into); err != nil {
		return facts, err
	}
	facts.Hashes, err = hashesOf(into, sum)
	return facts, err
}

// authenticate follows the engines. Both accept an expired key. OpenTofu also accepts an expired signature,
// and a provider for which its own registry has no key.
func (r registry) authenticate(ctx context.Context, found release, at *url.URL, sums []byte) (openTofuOnly bool, err error) {
	if len(found.SigningKeys.GPG) == 0 {
		if r.host == OpenTofuRegistry {
			return true, nil
		}
		return false, fmt.Errorf("%w: %s names no signing key", errMismatch, redacted(at))
	}
	var keys openpgp.EntityList
	for _, key := range found.SigningKeys.GPG {
		more, _ := readKeys(key.Armor) // Skip an unreadable key: another may have made the signature.
		keys = append(keys, more...)
	}
	signatureURL, err := link(at, "shasums_signature_url", found.SignatureURL)
	if err != nil {
		return false, fmt.Errorf("%w: %s names no signature", errMismatch, redacted(at))
	}
	switch err := r.checkSignature(ctx, sums, signatureURL, keys); {
	case errors.Is(err, pgperrors.ErrKeyExpired):
		return false, nil
	case errors.Is(err, pgperrors.ErrSignatureExpired):
		return true, nil
	default:
		return false, err
	}
}
