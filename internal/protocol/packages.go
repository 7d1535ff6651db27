package protocol

import "path"

// The routes of the manager's mirror. Each answers GET, and with 204 for what Loam does not mirror.
const (
	// ProviderVersionsRoute plus HOST/NAMESPACE/TYPE/PLATFORM answers with ProviderVersions.
	ProviderVersionsRoute = "/provider-versions/"
	// ProviderHashesRoute plus a ProviderPackage's Path answers with ProviderHashes.
	ProviderHashesRoute = "/provider-hashes/"
	// ProviderZipRoute plus a ProviderPackage's Path answers with its zip file.
	ProviderZipRoute = "/provider-zip/"
	// ProviderStreamRoute plus a ProviderPackage's Path answers with its zip file as a ZipStream.
	ProviderStreamRoute = "/provider-stream/"
	// EngineRoute plus NAME/VERSION/PLATFORM answers with the zip file that holds the engine's executable.
	EngineRoute = "/engine/"
)

// ProviderPackage is one build of a provider.
type ProviderPackage struct {
	// Address is HOST/NAMESPACE/TYPE.
	Address string `json:"address"`
	Version string `json:"version"`
	// Platform is OS_ARCH.
	Platform string `json:"platform"`
}

// Path is where the package is, in a route and in an unpacked mirror.
func (p ProviderPackage) Path() string { return path.Join(p.Address, p.Version, p.Platform) }

// ProviderVersions are the versions that a provider has for one platform.
type ProviderVersions struct {
	Versions []string `json:"versions"`
}

// ProviderHashes are a package's hashes, as a lock file writes them. The manager has checked the zip file against
// its registry's signed checksums. A lock file that has either one vouches for the package.
type ProviderHashes struct {
	// Zip is the zh: hash of the zip file.
	Zip string `json:"zip"`
	// Content is the h1: hash of what is in it.
	Content string `json:"content"`
}

// EnvNodeCache, if set, names the node's read-only folder of unpacked providers.
const EnvNodeCache = "LOAM_NODE_CACHE"
