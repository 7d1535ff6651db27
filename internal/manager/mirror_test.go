package manager

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestMirrorFlags(t *testing.T) {
	for args, want := range map[string]string{
		"":                "map[registry.opentofu.org:https://registry.opentofu.org/ registry.terraform.io:https://registry.terraform.io/]",
		"--registry=none": "map[]",
		"--registry=A.invalid/ --registry=b.invalid=http://c.invalid:81/x//": "map[a.invalid:https://a.invalid/ " +
			"b.invalid:http://c.invalid:81/x/]",
		"--registry=none --registry=a.invalid":      "must stand alone",
		"--registry=a.invalid --registry=a.invalid": "twice",
		"--registry=https://a.invalid":              "takes HOST or HOST=URL",
		"--provider-network-mirror=a.invalid":       "needs a URL",
		"--package-cache-size=4":                    "give 1Mi or more",
		"--engine-signing-key=absent.asc":           "no such file",
	} {
		t.Run(args, func(t *testing.T) {
			g, options, flags := NewWithT(t), MirrorOptions{}, flag.NewFlagSet("", flag.ContinueOnError)
			options.Bind(flags)
			g.Expect(flags.Parse(strings.Fields(args))).To(Succeed())
			config, err := options.config()
			got := fmt.Sprint(config.Registries)
			if err != nil {
				got = err.Error()
			}
			g.Expect(got).To(ContainSubstring(want))
		})
	}
}
