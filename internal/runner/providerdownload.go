package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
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
	dir = i.checkout.packageDir(p)
	found, err := i.streamPackage(ctx, p, dir, hashes)
	if found && err == nil {
		return dir, hashes, nil
	}
	if err != nil && ctx.Err() == nil {
		i.journal.Log(fmt.Sprintf("Downloading all of %s first, since it could not be unpacked as it arrived: %v", p.Address, err))
	}
	return dir, hashes, i.downloadPackage(ctx, p, dir, hashes)
}

// streamPackage downloads, hashes and unpacks at once, and keeps no zip file.
func (i *installer) streamPackage(
	ctx context.Context, p protocol.ProviderPackage, dir string, hashes protocol.ProviderHashes,
) (found bool, err error) {
	err = i.gateway.get(ctx, protocol.ProviderStreamRoute+p.Path(), func(body io.Reader) error {
		found = true
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		return nodecache.UnpackStream(body, dir, hashes)
	})
	return found, err
}

// downloadPackage is slower, but takes a zip file in any order, and tells a damaged download from a bad package.
func (i *installer) downloadPackage(ctx context.Context, p protocol.ProviderPackage, dir string, hashes protocol.ProviderHashes) error {
	zipFile := dir + ".zip"
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(filepath.Dir(dir), 0o700)); err != nil {
		return err
	}
	defer os.Remove(zipFile)
	found, err := i.gateway.download(ctx, protocol.ProviderZipRoute+p.Path(), zipFile)
	if err != nil {
		return err
	}
	if !found {
		return errDeclined
	}
	return nodecache.Unpack(zipFile, dir, hashes)
}
