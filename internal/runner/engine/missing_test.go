package engine

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

func TestAMissingProgramNamesTheImage(t *testing.T) {
	message := func(details ...string) string {
		failure := &Failure{Command: "apply"}
		for _, detail := range details {
			failure.Diagnostics = append(failure.Diagnostics, Diagnostic{Summary: "local-exec provisioner error", Detail: detail})
		}
		return redact.Clip(failure.Problem(Site{Reason: problem.ApplyFailed}).Message, protocol.MaxMessageBytes)
	}
	for detail, want := range map[string]string{
		"Error running command 'jq .': exit status 127. Output: /bin/sh: 1: jq: not found\n":             "the program jq",
		"Error running command 'jq .': exit status 127. Output: bash: line 1: jq: command not found\n":   "the program jq",
		"Error running command './x': exit status 127. Output: env: 'ruby': No such file or directory\n": "the program ruby",
		`Error running command 'x': exec: "pwsh": executable file not found in $PATH. Output: `:          "the program pwsh",
		"Error running command 'x': fork/exec /bin/zsh: no such file or directory. Output: ":             "the program /bin/zsh",
		"getting credentials: exec: executable aws not found":                                            "the program aws",
		"error downloading 'https://example.com/a.git': git must be available and on the PATH":           "the program git",
		"Error running command '" + strings.Repeat("long; ", 1000) + "': exit status 127":                "a program",
	} {
		NewWithT(t).Expect(message("exit status 1", detail)).To(And(ContainSubstring(want+" was not found"), ContainSubstring("runner.image")))
	}
	NewWithT(t).Expect(message("Error running command 'curl x': exit status 22. Output: bucket: not found")).
		NotTo(ContainSubstring("runner.image"))
}
