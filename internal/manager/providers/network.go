package providers

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/loam-operator/loam/internal/protocol"
)

// networkMirror speaks the provider network mirror protocol, which has no signatures.
type networkMirror struct {
	*web
	base *url.URL
}

func (n networkMirror) String() string { return "mirror " + redacted(n.base) }

// versions are those of every platform: the protocol's index names none.
func (n networkMirror) versions(ctx context.Context, address, _ string) ([]string, error) {
	index, _, err := getJSON[struct {
		Versions map[string]json.RawMessage `json:"versions"`
	}](ctx, n.web, n.base.JoinPath(address, "index.json"))
	return slices.DeleteFunc(slices.Sorted(maps.Keys(index.Versions)), func(version string) bool {
		return !versionPattern.MatchString(version)
	}), err
}

func (n networkMirror) download(ctx context.Context, p protocol.ProviderPackage, into *os.File) (facts Facts, err error) {
	listing, at, err := getJSON[struct {
		Archives map[string]struct {
			URL    string   `json:"url"`
			Hashes []string `json:"hashes"`
		} `json:"archives"`
	}](ctx, n.web, n.base.JoinPath(p.Address, p.Version+".json"))
	if err != nil {
		return facts, err
	}
	archive, listed := listing.Archives[p.Platform]
	if !listed {
		return facts, fmt.Errorf("%s %w in %s", p.Platform, errMissing, redacted(at))
	}
	zipURL, err := link(at, "url", archive.URL)
	if err != nil {
		return facts, err
	}
	sum, err := n.save(ctx, zipURL, into)
	if err != nil {
		return facts, err
	}
	facts.Hashes, err = hashesOf(into, sum)
	if len(archive.Hashes) > 0 && (err != nil || !matchesListedHash(archive.Hashes, facts.Hashes, into)) {
		return facts, fmt.Errorf("%w: %s has none of the hashes in %s", errMismatch, redacted(zipURL), redacted(at))
	}
	return facts, err
}

func matchesListedHash(listed []string, hashes protocol.ProviderHashes, zip *os.File) bool {
	if slices.Contains(listed, hashes.Zip) || slices.Contains(listed, hashes.Content) {
		return true
	}
	// A mirror's h1: may have been taken from the zip file, with its folders.
	withFolders, err := dirhash.HashZip(zip.Name(), dirhash.Hash1)
	return err == nil && slices.Contains(listed, withFolders)
}
