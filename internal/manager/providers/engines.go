package providers

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"

	"github.com/ProtonMail/go-crypto/openpgp"

	"github.com/loam-operator/loam/api/v1alpha1"
)

// The makers' public keys, as hashicorp/hc-install v0.10.0 and opentofu/tofudl v0.0.1 pin them.
var (
	//go:embed keys/hashicorp.asc
	hashiCorpKey string
	//go:embed keys/opentofu.asc
	openTofuKey string
)

// releases is where one engine is published.
type releases struct {
	*web
	base *url.URL
	// The files of a version are at folder+VERSION/product_VERSION_*.
	folder, product, signature string
	keys                       openpgp.EntityList
}

func engineReleases(w *web, config Config) (map[string]releases, error) {
	var own openpgp.EntityList
	if config.EngineKeys != "" {
		var err error
		own, err = readKeys(config.EngineKeys)
		if err != nil {
			return nil, fmt.Errorf("--engine-signing-key: %w; write it with gpg --armor --export", err)
		}
	}
	hashiCorp, badHashiCorp := readKeys(hashiCorpKey)
	openTofu, badOpenTofu := readKeys(openTofuKey)
	return map[string]releases{
		string(v1alpha1.Terraform): {w, config.TerraformReleases, "terraform/", "terraform", "SHA256SUMS.sig", append(hashiCorp, own...)},
		string(v1alpha1.OpenTofu):  {w, config.OpenTofuReleases, "v", "tofu", "SHA256SUMS.gpgsig", append(openTofu, own...)},
	}, errors.Join(badHashiCorp, badOpenTofu)
}

func (r releases) file(version, suffix string) *url.URL {
	return r.base.JoinPath(r.folder+version, r.product+"_"+version+"_"+suffix)
}

func (r releases) download(ctx context.Context, version, platform string, into *os.File) error {
	sums, _, err := r.document(ctx, r.file(version, "SHA256SUMS"))
	if err != nil {
		return err
	}
	if err := r.checkSignature(ctx, sums, r.file(version, r.signature), r.keys); err != nil {
		return err
	}
	zip := r.file(version, platform+".zip")
	sum, err := listedSum(sums, path.Base(zip.Path))
	if err != nil {
		return err
	}
	return r.saveChecked(ctx, zip, sum, into)
}
