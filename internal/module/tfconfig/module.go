package tfconfig

import (
	"cmp"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/loam-operator/loam/internal/problem"
)

// Module is what Loam needs to know of one folder's configuration. Whatever else is wrong with it is for the engine to say.
type Module struct {
	// Blocks counts the top-level blocks.
	Blocks    int
	Variables map[string]*Variable
	Outputs   map[string]bool
	Calls     map[string]Call
	// Backend is the backend or cloud block that counts, or nil.
	Backend *Backend
	// Sources gives the source address of each required provider, by local name.
	Sources map[string]string
	// Uses holds the local names of the providers that are required, or that resources belong to.
	Uses map[string]bool
	// Configures holds the local names of the providers with a default configuration.
	Configures map[string]bool

	parser *Parser
}

// Call is a module block.
type Call struct {
	// Source is empty unless it is a literal.
	Source string
	At     hcl.Range
}

// IsLocal reports whether the module is in the same repository.
func (c Call) IsLocal() bool {
	return strings.HasPrefix(c.Source, "./") || strings.HasPrefix(c.Source, "../")
}

// NewModule is a module without files, which p will parse.
func (p *Parser) NewModule() *Module {
	return &Module{
		parser:    p,
		Variables: map[string]*Variable{}, Outputs: map[string]bool{}, Calls: map[string]Call{},
		Sources: map[string]string{}, Uses: map[string]bool{}, Configures: map[string]bool{},
	}
}

var (
	oneLabel   = []string{"name"}
	twoLabels  = []string{"type", "name"}
	fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "terraform"}, {Type: "locals"}, {Type: "import"}, {Type: "moved"}, {Type: "removed"},
		{Type: "variable", LabelNames: oneLabel}, {Type: "output", LabelNames: oneLabel}, {Type: "check", LabelNames: oneLabel},
		{Type: "module", LabelNames: oneLabel}, {Type: "provider", LabelNames: oneLabel},
		{Type: "resource", LabelNames: twoLabels}, {Type: "data", LabelNames: twoLabels}, {Type: "ephemeral", LabelNames: twoLabels},
	}}
	settingsSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "backend", LabelNames: oneLabel}, {Type: "cloud"}, {Type: "required_providers"}, {Type: "state_store", LabelNames: oneLabel},
	}}
)

// Add merges one file into the module. Files come in the order of ConfigFiles. Errors are problems.
func (m *Module) Add(name string, content []byte) error {
	file, err := m.parser.File(name, content)
	if err != nil {
		return err
	}
	body, _, diags := file.Body.PartialContent(fileSchema)
	if diags.HasErrors() {
		return Invalid(diags)
	}
	override := IsOverride(path.Base(name))
	for _, block := range body.Blocks {
		m.Blocks++
		switch block.Type {
		case "terraform":
			err = m.addSettings(block, content, override)
		case "variable":
			err = m.addVariable(block, override)
		case "output":
			m.Outputs[block.Labels[0]] = true
		case "module":
			if source := attribute(block, "source"); source != nil {
				text, _ := LiteralString(source.Expr)
				m.Calls[block.Labels[0]] = Call{Source: text, At: source.Range}
			}
		case "provider":
			if attribute(block, "alias") == nil {
				m.Configures[block.Labels[0]] = true
			}
		case "resource", "data", "ephemeral":
			provider, _, _ := strings.Cut(block.Labels[0], "_")
			m.Uses[provider] = true
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *Module) addSettings(settings *hcl.Block, source []byte, override bool) error {
	body, _, diags := settings.Body.PartialContent(settingsSchema)
	if diags.HasErrors() {
		return Invalid(diags)
	}
	for _, block := range body.Blocks {
		if block.Type == "required_providers" {
			m.addRequirements(block)
			continue
		}
		if m.Backend != nil && !override {
			return problem.New(problem.InvalidBackend, "%s: a second backend, after the one at %s; keep one",
				Place(block.DefRange), Place(m.Backend.At))
		}
		backend, err := readBackend(block, source)
		if err != nil {
			return err
		}
		m.Backend = backend
	}
	return nil
}

func (m *Module) addRequirements(block *hcl.Block) {
	requirements, _ := block.Body.JustAttributes()
	for name, requirement := range requirements {
		m.Uses[name] = true
		delete(m.Sources, name)
		pairs, _ := hcl.ExprMap(requirement.Expr) // The legacy form is a version string, which gives no pairs.
		for _, pair := range pairs {
			if key, _ := LiteralString(pair.Key); key == "source" {
				m.Sources[name], _ = LiteralString(pair.Value)
			}
		}
	}
}

// SourceOf gives NAMESPACE/TYPE of the provider with that local name.
func (m *Module) SourceOf(name string) string {
	parts := strings.Split("hashicorp/"+strings.ToLower(cmp.Or(m.Sources[name], name)), "/")
	return strings.Join(parts[len(parts)-2:], "/")
}

func attribute(block *hcl.Block, name string) *hcl.Attribute {
	if native, ok := block.Body.(*hclsyntax.Body); ok {
		if found := native.Attributes[name]; found != nil {
			return found.AsHCLAttribute()
		}
		return nil
	}
	body, _, _ := block.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	return body.Attributes[name]
}
