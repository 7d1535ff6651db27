package protocol

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestReservedEnv(t *testing.T) {
	for name, want := range map[string]bool{
		"PATH": true, "TF_CLI_ARGS_plan": true, "TF_VAR_x": true, "TF_HTTP_ADDRESS": true, "AWS_PROFILE": true, "https_proxy": true,
		"LD_PRELOAD": true,
		"DD_API_KEY": false, "GITHUB_TOKEN": false, "TF_ENCRYPTION": false, "LDAP_URL": false,
	} {
		NewWithT(t).Expect(ReservedEnv(name)).To(Equal(want), name)
	}
}
