package render_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/test/tools"
)

// emptyBucket is an S3 with nothing in it. It records each call with the access key that signed it.
type emptyBucket struct {
	mutex sync.Mutex
	calls []string
}

func (b *emptyBucket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	key, _, _ := strings.Cut(credential, "/")
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.calls = append(b.calls, key+" "+r.URL.Path)
	if r.URL.Query().Has("list-type") {
		fmt.Fprint(w, "<ListBucketResult/>")
		return
	}
	w.WriteHeader(http.StatusNotFound)
	fmt.Fprint(w, "<Error><Code>NoSuchKey</Code></Error>")
}

func TestEnginesReachTheBucketOnlyThroughTheStateProfile(t *testing.T) {
	for _, engine := range []string{"terraform", "tofu"} {
		t.Run(engine, func(t *testing.T) {
			g := NewWithT(t)
			s3 := &emptyBucket{}
			server := httptest.NewServer(s3)
			defer server.Close()
			repository := files{
				"app/a.tf": resource + backend("s3", `key = "loses"`),
				"app/zzz_override.tf": backend("s3", `access_key = "OWN"; secret_key = "x"; `+
					`skip_credentials_validation = true; skip_requesting_account_id = true`),
			}
			result := mustRender(t, request(t, repository, "", strings.Replace(bucket, "aws: {", "aws: {endpoint: '"+server.URL+"', ", 1)))
			for _, file := range result.Module.Files {
				repository[file.Path] = string(file.Content)
			}
			repository[".aws/credentials"] = "[default]\naws_access_key_id=RUN\naws_secret_access_key=x\n" +
				"[loam-state]\naws_access_key_id=STATE\naws_secret_access_key=x\n"
			home := t.TempDir()
			for name, content := range repository {
				g.Expect(os.MkdirAll(filepath.Join(home, filepath.Dir(name)), 0o755)).To(Succeed())
				g.Expect(os.WriteFile(filepath.Join(home, name), []byte(content), 0o600)).To(Succeed())
			}
			run := func(args ...string) string {
				command := exec.CommandContext(t.Context(), tools.Path(t, engine), args...)
				command.Dir = filepath.Join(home, result.Module.Dir)
				command.Env = []string{"HOME=" + home, "AWS_ENDPOINT_URL=" + server.URL, "AWS_EC2_METADATA_DISABLED=true", "CHECKPOINT_DISABLE=1"}
				out, err := command.CombinedOutput()
				g.Expect(err).NotTo(HaveOccurred(), string(out))
				return string(out)
			}
			run("init", "-input=false")
			g.Expect(run("plan", "-no-color", "-lock=false")).To(ContainSubstring("1 to add"))
			server.Close()
			g.Expect(s3.calls).To(And(HaveEach(HavePrefix("STATE ")), ContainElement("STATE /acme/dev/shop/orders.tfstate")))
		})
	}
}
