package fingerprint

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/git/tree"
	"github.com/loam-operator/loam/internal/protocol"
)

// program is the working folder's module and the local modules that it calls.
type program struct {
	files     *collector
	settings  protocol.Module
	root      *module
	modules   []*module
	byDir     map[string]*module
	templates map[string]expression
	values    []expression
	variables map[string]expression
	// tokens counts the code that is held, and knownBytes the keys of all modules' known values.
	tokens, knownBytes int
	steps              int
	depth              int
	// incomplete is set when some code could not be followed. The whole repository then goes into the fingerprint.
	incomplete bool
}

// module is one folder of code. All its calls share it, so a variable has the values of them all.
type module struct {
	dir string
	// declared holds blocks and locals by the way that code refers to them, such as var.name or data.type.name.
	declared map[string][]expression
	callers  []call
	callees  map[string][]*module
	known    map[string]value
}

type call struct {
	from *module
	name string
}

func newProgram(files *collector, settings protocol.Module) *program {
	return &program{
		files: files, settings: settings,
		byDir: map[string]*module{}, templates: map[string]expression{}, variables: map[string]expression{},
	}
}

// follow covers the modules, and all that their code reads or names.
func (p *program) follow() {
	p.root = p.load(p.settings.Dir)
	if p.root == nil {
		return
	}
	for i := 0; i < len(p.modules); i++ {
		p.link(p.modules[i])
	}
	for _, m := range p.modules {
		clear(m.known) // These values were cached before all of the module's callers were linked.
	}
	for _, m := range p.modules {
		for _, address := range slices.Sorted(maps.Keys(m.declared)) {
			p.inspect(m, address)
		}
	}
	if p.incomplete {
		p.files.add(".", allButManifests)
	}
}

func (p *program) spend(steps int) bool {
	if p.steps <= maxSteps {
		p.files.fail(p.files.parser.Use(steps * bytesPerStep))
	}
	p.steps += steps
	p.incomplete = p.incomplete || p.steps > maxSteps
	return p.steps <= maxSteps
}

// giveUp uses up the steps, for code that would take too much memory to follow.
func (p *program) giveUp() {
	p.steps = maxSteps + 1
	p.incomplete = true
}

func (p *program) load(name string) *module {
	dir, entry, ok := p.files.resolve(name)
	if !ok || entry.Kind != tree.Dir {
		return nil
	}
	if m, loaded := p.byDir[dir]; loaded {
		return m
	}
	if len(p.modules) == maxModules {
		p.incomplete = true
		return nil
	}
	m := &module{dir: dir, declared: map[string][]expression{}, callees: map[string][]*module{}, known: map[string]value{}}
	p.byDir[dir] = m
	p.modules = append(p.modules, m)
	p.files.add(dir, ownFiles)
	for _, entry := range p.files.list(dir) {
		if isCode(entry) {
			m.declare(p.parseFile(path.Join(dir, entry.Name), p.parseString))
		}
	}
	return m
}

func (m *module) declare(file expression) {
	for kind, content := range fields(file) {
		switch kind {
		case "locals":
			m.index("local.", content, 1)
		case "variable":
			m.index("var.", content, 1)
		case "module", "output":
			m.index(kind+".", content, 1)
		case "resource", "data", "ephemeral":
			m.index(kind+".", content, 2)
		default:
			m.declared[kind] = append(m.declared[kind], content)
		}
	}
}

func (m *module) index(prefix string, content expression, labels int) {
	for name, inner := range fields(content) {
		if labels > 1 {
			m.index(prefix+name+".", inner, labels-1)
		} else {
			m.declared[prefix+name] = append(m.declared[prefix+name], inner)
		}
	}
}

// link loads the local modules that m calls.
func (p *program) link(m *module) {
	for _, address := range slices.Sorted(maps.Keys(m.declared)) {
		if !strings.HasPrefix(address, "module.") {
			continue
		}
		for _, source := range p.evalAll(field("source", m.declared[address]...), m.scopeOf(address), nil) {
			source = strings.ReplaceAll(source, `\`, "/")
			if !strings.HasPrefix(source, "./") && !strings.HasPrefix(source, "../") && !namesRoot(source) {
				continue
			}
			at, inside := locate(source, m.dir, p.settings.Checkout)
			p.incomplete = p.incomplete || at.partial
			if at.partial || !inside {
				continue
			}
			if callee := p.load(at.path); callee != nil {
				m.callees[address] = append(m.callees[address], callee)
				p.addCaller(callee, call{from: m, name: address})
			}
		}
	}
}

func (p *program) addCaller(callee *module, caller call) {
	callee.callers = append(callee.callers, caller)
	// A computed source that was already followed may have other values now.
	p.incomplete = p.incomplete || p.hasComputedSource(callee)
}

func (p *program) hasComputedSource(m *module) bool {
	for address := range m.callees {
		for _, source := range field("source", m.declared[address]...) {
			if _, plain := constant(source); !plain {
				return true
			}
		}
	}
	return false
}

// namesRoot reports whether text starts at the repository, or may.
func namesRoot(text string) bool {
	return strings.HasPrefix(text, root) || strings.HasPrefix(text, unknownText)
}
