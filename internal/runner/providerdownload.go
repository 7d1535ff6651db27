package runner

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/nodecache"
)

// fromManager unpacks a package in the pod, for this Job alone.
func (i *installer) fromManager(ctx context.Context, p protocol.ProviderPackage) (dir string, hashes protocol.ProviderHashes, err error) {
	if err := i.gateway.get(ctx, protocol.ProviderHashesRoute+p.Path(), into(&hashes)); err != nil {
		return "", hashes, err
	}
	if hashes == (protocol.ProviderHashes{}) {
		return "", hashes, errDeclined
	}
	if err := i.verify(p, hashes); err != nil {
		return "", hashes, err
	}
	dir = i.checkout.private(path.Join("providers", p.Path()))
	zipFile := dir + ".zip"
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(filepath.Dir(dir), 0o700)); err != nil {
		return "", hashes, err
	}
	defer os.Remove(zipFile)
	found, err := i.gateway.download(ctx, protocol.ProviderZipRoute+p.Path(), zipFile)
	if err != nil {
		return "", hashes, err
	}
	if !found {
		return "", hashes, errDeclined
	}
	return dir, hashes, nodecache.Unpack(zipFile, dir, hashes)
}
