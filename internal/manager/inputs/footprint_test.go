package inputs

import (
	"context"
	"encoding/json"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/module/fingerprint"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/protocol"
)

func TestAFootprintIsTouchedOnlyByWhatWasSeen(t *testing.T) {
	g := NewWithT(t)
	seen := &tracer{Tree: tree.FromFS(fstest.MapFS{
		"app/main.tf":   {Data: []byte(`locals { a = file("../shared/a.txt") }`)},
		"shared/a.txt":  {},
		"shared/b.txt":  {},
		"other/main.tf": {},
	})}
	files, err := fingerprint.Files(tfconfig.NewParser(context.Background()), seen, "app", protocol.Module{Dir: "app"})
	g.Expect(err).NotTo(HaveOccurred())
	touched := seen.footprint(files).touchedBy

	g.Expect(touched(tree.Changes{Files: []string{"app/main.tf"}})).To(BeTrue())
	g.Expect(touched(tree.Changes{Files: []string{"shared/a.txt"}})).To(BeTrue())
	g.Expect(touched(tree.Changes{Files: []string{"app/new.tf"}, Listings: []string{"app"}})).To(BeTrue())
	g.Expect(touched(tree.Changes{Files: []string{"shared/b.txt", "other/main.tf", "other/new.tf"}, Listings: []string{"other"}})).
		To(BeFalse())
}

func TestChangedNamesInputsAndNoValues(t *testing.T) {
	version := func(id, password string) Inputs {
		return Inputs{
			Files:  []fingerprint.Input{{Path: "app/main.tf", ID: id}, {Path: "app/same.tf", ID: "same"}},
			Module: protocol.Module{Variables: map[string]json.RawMessage{"password": json.RawMessage(password)}},
		}
	}
	earlier := version("1", `"old"`)
	earlier.Module.Env = map[string]string{"EMPTY": ""}
	NewWithT(t).Expect(version("2", `"new"`).Changed(earlier)).To(Equal([]string{"envFrom EMPTY", "file app/main.tf", "variable password"}))
}
