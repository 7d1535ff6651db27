package runner

import (
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/test/tools"
)

// serveOnLoopback runs a server until the test ends, and returns its URL once it answers.
func (w *world) serveOnLoopback(command func(port int) *exec.Cmd) (url string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(listener.Close()).To(Succeed())
	server := command(listener.Addr().(*net.TCPAddr).Port)
	w.Expect(server.Start()).To(Succeed())
	w.t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	url = "http://" + listener.Addr().String()
	w.Eventually(func() error {
		response, err := http.Get(url)
		if err != nil {
			return err
		}
		return response.Body.Close()
	}).WithPolling(100 * time.Millisecond).Should(Succeed())
	return url
}

// withAWS points the AWS provider at an emulator of the world's own.
func withAWS(w *world) (own []string) {
	url := w.serveOnLoopback(func(port int) *exec.Cmd {
		return exec.Command(tools.Path(w.t, "moto_server"), "--host", "127.0.0.1", "--port", fmt.Sprint(port))
	})
	w.assignment.Deadline = time.Now().Add(15 * time.Minute) // The provider's whole schema is slow on a busy machine.
	w.config.Environ = append(w.config.Environ, "AWS_ENDPOINT_URL="+url, "AWS_ACCESS_KEY_ID=made-up", "AWS_SECRET_ACCESS_KEY=made-up")
	return nil
}

var awsAliases = difference{
	name: "aliases in two regions and accounts", prepare: withAWS,
	main: `
provider "aws" {
  region = "eu-west-1"
  assume_role { role_arn = "arn:aws:iam::111111111111:role/deploy" }
}
provider "aws" {
  alias  = "far"
  region = "us-east-2"
  assume_role { role_arn = "arn:aws:iam::222222222222:role/deploy" }
}
resource "aws_ssm_parameter" "near" {
  name  = "same"
  type  = "String"
  value = "near"
}
resource "aws_ssm_parameter" "far" {
  provider = aws.far
  name     = "same"
  type     = "String"
  value    = "far"
}`,
	state: []string{"arn:aws:ssm:eu-west-1:111111111111:parameter/same", "arn:aws:ssm:us-east-2:222222222222:parameter/same"},
}

// Each run of the AWS provider without the fast path takes long, so the other cases are behind the build tag fastpath.
func TestFastPathKeepsAWSAccountsApart(t *testing.T) {
	onTerraform := awsAliases
	onTerraform.only = "terraform"
	compareBothWays(t, []difference{onTerraform})
}
