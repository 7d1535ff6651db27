package registry

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/loam-operator/loam/test/testbed/control"
)

type (
	target struct {
		OS   string `json:"os"`
		Arch string `json:"arch"`
	}
	listedVersion struct {
		Version   string   `json:"version"`
		Protocols []string `json:"protocols"`
		Platforms []target `json:"platforms"`
	}
	download struct {
		target
		Protocols    []string                `json:"protocols"`
		Filename     string                  `json:"filename"`
		URL          string                  `json:"download_url"`
		SumsURL      string                  `json:"shasums_url"`
		SignatureURL string                  `json:"shasums_signature_url"`
		Sum          string                  `json:"shasum"`
		SigningKeys  map[string][]signingKey `json:"signing_keys"`
	}
	signingKey struct {
		ID    string `json:"key_id"`
		Armor string `json:"ascii_armor"`
	}
)

var (
	served    = target{platformOS, platformArch}
	protocols = []string{"5.0"}
	plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*$`)
)

// home is the folder that holds a namespace, and the one for its zip files.
func (s *Server) home(namespace string) (providers, zips string) {
	if _, err := os.Stat(path.Join(s.Providers, namespace)); err == nil {
		return path.Join(s.Providers, namespace), s.Zips
	}
	return path.Join(s.Published, namespace), path.Join(s.Published, ".zips")
}

func (s *Server) provider(namespace, kind, version string) release {
	providers, zips := s.home(namespace)
	return release{
		name: "terraform-provider-" + kind + "_" + version, source: path.Join(providers, kind, version, platform),
		zips: zips, signature: ".sig",
	}
}

func (s *Server) serveVersions(w http.ResponseWriter, r *http.Request) {
	providers, _ := s.home(r.PathValue("namespace"))
	entries, err := os.ReadDir(path.Join(providers, r.PathValue("type")))
	if err != nil {
		fail(w, err)
		return
	}
	var versions []listedVersion
	for _, entry := range entries {
		versions = append(versions, listedVersion{Version: entry.Name(), Protocols: protocols, Platforms: []target{served}})
	}
	answer(w, map[string][]listedVersion{"versions": versions})
}

func (s *Server) serveDownload(w http.ResponseWriter, r *http.Request) {
	namespace, kind, version := r.PathValue("namespace"), r.PathValue("type"), r.PathValue("version")
	of := s.provider(namespace, kind, version)
	built, err := s.archive(of)
	if err != nil {
		fail(w, err)
		return
	}
	key, err := PublicKey(s.Key)
	if err != nil {
		fail(w, err)
		return
	}
	files := "http://" + r.Host + path.Join("/files", namespace, kind, version) + "/"
	answer(w, download{
		target: served, Protocols: protocols, Filename: of.zipName(), Sum: built.sha256,
		URL: files + of.zipName(), SumsURL: files + of.sumsName(), SignatureURL: files + of.signatureName(),
		SigningKeys: map[string][]signingKey{"gpg_public_keys": {{ID: s.Key.PrimaryKey.KeyIdString(), Armor: string(key)}}},
	})
}

// Prepare builds the providers' zip files, so that the first run does not wait for a large one.
func (s *Server) Prepare() error {
	sources, err := filepath.Glob(path.Join(s.Providers, "*/*/*"))
	for _, source := range sources {
		parts := strings.Split(strings.TrimPrefix(source, path.Clean(s.Providers)+"/"), "/")
		_, failed := s.archive(s.provider(parts[0], parts[1], parts[2]))
		err = errors.Join(err, failed)
	}
	return err
}

// Publish serves control.ProvidersPath.
func (s *Server) Publish(w http.ResponseWriter, r *http.Request) {
	var p control.Provider
	if json.NewDecoder(r.Body).Decode(&p) != nil || !plainName.MatchString(p.Namespace) || !plainName.MatchString(p.Version) {
		http.Error(w, "give a namespace and a version, of lower-case letters, digits, dots and hyphens", http.StatusBadRequest)
		return
	}
	originals, _ := filepath.Glob(path.Join(s.Providers, "hashicorp/null/*", platform, "terraform-provider-null*"))
	if len(originals) == 0 {
		http.Error(w, "there is no provider hashicorp/null to copy", http.StatusInternalServerError)
		return
	}
	dir := path.Join(s.Published, p.Namespace, "null", p.Version, platform)
	link := path.Join(dir, "terraform-provider-null_v"+p.Version)
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.Symlink(originals[0], link)); err != nil {
		fail(w, err)
		return
	}
	answer(w, struct{}{})
}
