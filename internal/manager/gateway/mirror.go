package gateway

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/manager/providers"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const (
	addressPattern = "{host}/{publisher}/{type}"
	buildPattern   = "/{version}/{platform}"
)

func (c *call) providerPackage() protocol.ProviderPackage {
	return protocol.ProviderPackage{
		Address: c.PathValue("host") + "/" + c.PathValue("publisher") + "/" + c.PathValue("type"),
		Version: c.PathValue("version"), Platform: c.PathValue("platform"),
	}
}

func (g *Gateway) providerVersions(ctx context.Context, c *call) error {
	p := c.providerPackage()
	versions, err := g.Packages.Versions(ctx, p.Address, p.Platform)
	if err != nil {
		return c.withoutPackage(err)
	}
	return reply(c, protocol.ProviderVersions{Versions: versions})
}

func (g *Gateway) providerHashes(ctx context.Context, c *call) error {
	return g.withProvider(ctx, c, func(found *providers.Package) error { return reply(c, found.Hashes) })
}

func (g *Gateway) providerZip(ctx context.Context, c *call) error {
	return g.withProvider(ctx, c, c.sendZip)
}

func (g *Gateway) providerStream(ctx context.Context, c *call) error {
	return g.withProvider(ctx, c, func(found *providers.Package) error {
		info, err := found.Stat()
		if err != nil {
			return err
		}
		c.response.Header().Set("Content-Type", "application/octet-stream")
		c.response.Header().Set("Content-Length", strconv.FormatInt(protocol.ZipStreamHeaderBytes+info.Size(), 10))
		_, _ = io.Copy(c.response, protocol.EncodeZipStream(found.File, info.Size())) // The runner notices a stream that is cut short.
		return nil
	})
}

func (g *Gateway) withProvider(ctx context.Context, c *call, answer func(*providers.Package) error) error {
	p := c.providerPackage()
	found, err := g.Packages.Provider(ctx, p)
	if err != nil {
		return c.withoutPackage(err)
	}
	defer found.Close()
	if found.OpenTofuOnly {
		in, err := g.Records.Of(c.run).Inputs(ctx)
		if err != nil {
			return err
		}
		if in.Engine.Name != v1alpha1.OpenTofu {
			return problem.New(problem.ChecksumMismatch,
				"provider %s %s has no signature that Terraform accepts; take it from a registry that signs it, or use OpenTofu", p.Address, p.Version)
		}
	}
	return answer(found)
}

func (g *Gateway) engineZip(ctx context.Context, c *call) error {
	found, err := g.Packages.Engine(ctx, c.PathValue("engine"), c.PathValue("version"), c.PathValue("platform"))
	if err != nil {
		return c.withoutPackage(err)
	}
	defer found.Close()
	return c.sendZip(found)
}

// sendZip states the length, so that half a file never looks like a whole one.
func (c *call) sendZip(found *providers.Package) error {
	c.response.Header().Set("Content-Type", "application/zip")
	http.ServeContent(c.response, c.Request, "", time.Time{}, found.File)
	return nil
}

// withoutPackage answers even an outage with 422, which ends the run and frees its slot. The problem stays
// transient, so the workspace tries again with its back-off.
func (c *call) withoutPackage(err error) error {
	if errors.Is(err, providers.ErrNotMirrored) {
		return c.send(nil)
	}
	c.response.WriteHeader(http.StatusUnprocessableEntity)
	_ = reply(c, problem.From(err)) // The runner is gone, or will ask again.
	return nil
}
