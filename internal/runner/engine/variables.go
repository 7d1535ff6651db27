package engine

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
)

var (
	variableBlocks     = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "variable", LabelNames: []string{"name"}}}}
	ephemeralAttribute = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "ephemeral"}}}
)

// declaresEphemeralVariable ignores errors: the engine has already planned this module.
func declaresEphemeralVariable(dir string) bool {
	entries, _ := os.ReadDir(dir)
	parser := hclparse.NewParser()
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if extension := filepath.Ext(name); extension != ".tf" && extension != ".tofu" {
			continue
		}
		parse := parser.ParseHCLFile
		if isJSON {
			parse = parser.ParseJSONFile
		}
		file, _ := parse(filepath.Join(dir, entry.Name()))
		if file == nil {
			continue
		}
		content, _, _ := file.Body.PartialContent(variableBlocks)
		for _, block := range content.Blocks {
			if variable, _, _ := block.Body.PartialContent(ephemeralAttribute); len(variable.Attributes) > 0 {
				return true
			}
		}
	}
	return false
}
