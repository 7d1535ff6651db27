// Package address reads and writes the addresses of resources and modules.
package address

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/loam-operator/loam/internal/problem"
)

func parse(text string) (hcl.Traversal, error) {
	traversal, diagnostics := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diagnostics.HasErrors() || len(traversal) < 2 {
		return nil, problem.New(problem.InvalidRequest,
			`%.200q is not an address; `+
				`write one such as aws_s3_bucket.logs or 'module.app.aws_sqs_queue.main["jobs"]', in single quotes if it has a key`, text)
	}
	return traversal, nil
}

// Normal returns the addresses as the engines write them. None can pass for a flag.
func Normal(texts []string) ([]string, error) {
	var all []string
	for _, text := range texts {
		traversal, err := parse(text)
		if err != nil {
			return nil, err
		}
		all = append(all, string(hclwrite.TokensForTraversal(traversal).Bytes()))
	}
	return all, nil
}

// Key is what follows a resource's address for its instance of that for_each key.
func Key(key string) string {
	return "[" + string(hclwrite.TokensForValue(cty.StringVal(key)).Bytes()) + "]"
}

// Covers reports whether instance is the normal address outer, or lies inside it.
func Covers(outer, instance string) bool {
	rest, found := strings.CutPrefix(instance, outer)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// ImportBlock is the block that imports id to the address. Whatever id holds stays text.
func ImportBlock(to, id string) ([]byte, error) {
	traversal, err := parse(to)
	if err != nil {
		return nil, err
	}
	file := hclwrite.NewEmptyFile()
	block := file.Body().AppendNewBlock("import", nil).Body()
	block.SetAttributeTraversal("to", traversal)
	block.SetAttributeValue("id", cty.StringVal(id))
	return file.Bytes(), nil
}
