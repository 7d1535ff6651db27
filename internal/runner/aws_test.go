package runner

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
)

const s3Backend = `
terraform {
  backend "s3" {
    bucket                      = "state"
    key                         = "app"
    profile                     = "loam-state"
    use_path_style              = true
    skip_credentials_validation = true
    skip_requesting_account_id  = true
  }
}`

// useS3 keeps the state in a stand-in bucket, and returns the keys that signed its writes.
func (w *world) useS3() (writers *[]string) {
	writers = new([]string)
	bucket := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.change(func() {
			switch {
			case r.URL.Path != "/state/app":
				_, _ = io.WriteString(out, "<ListBucketResult></ListBucketResult>")
			case r.Method == http.MethodPut:
				w.state = body
				*writers = append(*writers, regexp.MustCompile(`Credential=[^/]*`).FindString(r.Header.Get("Authorization")))
			case w.state == nil:
				out.WriteHeader(http.StatusNotFound)
				_, _ = io.WriteString(out, "<Error><Code>NoSuchKey</Code></Error>")
			default:
				http.ServeContent(out, r, "", time.Time{}, strings.NewReader(string(w.state)))
			}
		})
	}))
	w.t.Cleanup(bucket.Close)
	w.assignment.EmbeddedState = false
	w.assignment.Module.Files[0].Content = []byte(s3Backend)
	w.assignment.AWS = &protocol.AWS{Region: "eu-west-1", Endpoint: bucket.URL,
		Profiles: []string{protocol.DefaultProfile, protocol.StateProfile}}
	return writers
}

func TestEngineSignsWithTheApplySessionOnly(t *testing.T) {
	eachEngine(t, func(w *world) {
		writers := w.useS3()
		w.config.Environ = append(w.config.Environ, "AWS_ACCESS_KEY_ID=inherited", "AWS_SECRET_ACCESS_KEY=inherited", "LOAM_RUN=inherited")
		w.repository["app/main.tf"] = slowModule(`env; sed -n 's/^credential_process = //p' $AWS_CONFIG_FILE | sh`)
		result := w.succeed(apply)
		w.Expect(*writers).To(HaveEach(HavePrefix("Credential=KEY-loam-state-apply-")))
		w.Expect(result.Log).To(ContainSubstring(`"SecretAccessKey":"[redacted]"`))
		w.Expect(result.Log).NotTo(MatchRegexp("inherited|KEY-|aws-secret|aws-token"))
	})
}

func TestSessionsRenewUntilTheyCannot(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "terraform")
	writers := w.useS3()
	w.sessionLife = 8 * time.Second
	w.repository["app/main.tf"] = slowModule("exec sleep 200")
	done := w.start(t.Context(), apply)
	w.Eventually(w.lastProgress).Should(ContainSubstring("creating terraform_data.slow"))
	sessions := func() (count int) {
		w.change(func() { count = w.sessions })
		return count
	}
	w.Eventually(sessions).Should(BeNumerically(">=", sessions()+2))
	w.change(func() { w.intercept = refuseSessions })
	w.expectProblem(w.wait(done), problem.AssumeRoleFailed, true, "could not be renewed", "the gateway says")
	w.Expect(*writers).To(HaveEach(ContainSubstring("-apply-")))
}

func refuseSessions(out http.ResponseWriter, call string) bool {
	return strings.Contains(call, protocol.CredentialsRoute) && refuse(out, http.StatusForbidden, problem.AssumeRoleFailed)
}

func TestRoleThatCannotBeAssumedFailsBeforeInit(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "terraform")
	w.useS3()
	w.intercept = refuseSessions
	result := w.run()
	w.expectProblem(result, problem.AssumeRoleFailed, true)
	w.Expect(result.Steps).To(HaveExactElements(HaveField("Name", "source")))
}
