package fingerprint

import (
	"path"
	"slices"
	"strings"

	"github.com/loam-operator/loam/internal/module/tfconfig"
)

// selection is the path of attributes and indexes from a collection to the members that are wanted.
type selection []string

// Steps of a selection, beside the names of attributes.
const (
	anyMember = "\x00*"
	anyKey    = "\x00key"
)

func (s selection) under(steps ...string) selection { return slices.Concat(steps, s) }

// scope is a module, and the names that loops or a template's call have bound in it.
type scope struct {
	module *module
	parent *scope
	// name is a loop's variable, such as each. It stands for the keys or the members of collections, which are evaluated in parent.
	// step says which of the two. If step is empty, the attribute after name does, as in each.key.
	name        string
	collections []expression
	step        string
	// template is set where every free name is an attribute of the collections.
	template bool
}

func (m *module) scopeOf(address string) *scope {
	return (&scope{module: m}).iterating("each", field("for_each", m.declared[address]...))
}

func (s *scope) iterating(name string, collections []expression) *scope {
	return s.binding(name, "", collections...)
}

func (s *scope) binding(name, step string, collections ...expression) *scope {
	return &scope{module: s.module, parent: s, name: name, step: step, collections: collections}
}

// refer evaluates a reference, given as its name and attributes.
func (p *program) refer(steps selection, s *scope) value {
	for ; s.parent != nil; s = s.parent {
		switch {
		case s.template:
			return p.evalAll(s.collections, s.parent, steps)
		case s.name != steps[0]:
		case s.step != "":
			return p.evalAll(s.collections, s.parent, steps[1:].under(s.step))
		case len(steps) > 1 && steps[1] == "key":
			return p.evalAll(s.collections, s.parent, selection{anyKey})
		default:
			return p.evalAll(s.collections, s.parent, steps[min(2, len(steps)):].under(anyMember))
		}
	}
	m := s.module
	key := strings.Join(steps, root)
	if _, ok := m.known[key]; !ok {
		p.knownBytes += len(key)
		if p.knownBytes > maxKnownBytes {
			p.giveUp()
			return unknown()
		}
		p.files.fail(p.files.parser.Use(len(key)))
		m.known[key] = unknown() // A reference that depends on itself finds this, and ends.
		m.known[key] = p.declaration(m, steps).distinct()
	}
	return m.known[key]
}

func (p *program) declaration(m *module, steps selection) value {
	if len(steps) < 2 {
		return unknown()
	}
	address := steps[0] + "." + steps[1]
	switch steps[0] {
	case "path":
		if steps[1] == "module" {
			return inRepository(m.dir)
		}
		return inRepository(p.root.dir)
	case "local":
		return p.evalAll(m.declared[address], &scope{module: m}, steps[2:])
	case "var":
		return p.variable(m, steps[1], steps[2:])
	case "module":
		return p.output(m.callees[address], steps[2:])
	case "data", "ephemeral":
		if len(steps) > 2 {
			return p.attribute(m, address+"."+steps[2], steps[3:])
		}
	}
	return p.attribute(m, "resource."+address, steps[2:])
}

// attribute is what the code sets a resource's attribute to, such as an archive's output_path.
func (p *program) attribute(m *module, address string, steps selection) value {
	hasInstances := len(field("for_each", m.declared[address]...))+len(field("count", m.declared[address]...)) > 0
	if len(steps) > 0 && hasInstances {
		steps = steps[1:]
	}
	if len(steps) == 0 || steps[0] == anyKey {
		return unknown()
	}
	return p.evalAll(m.declared[address], m.scopeOf(address), steps)
}

func (p *program) output(callees []*module, steps selection) value {
	var found value
	for _, callee := range callees {
		// The name comes first, or second after an instance's key.
		for i := range min(2, len(steps)) {
			if outputs := callee.declared["output."+steps[i]]; outputs != nil {
				found = append(found, p.evalAll(field("value", outputs...), &scope{module: callee}, steps[i+1:])...)
			}
		}
	}
	if found == nil {
		return unknown()
	}
	return found
}

func (p *program) variable(m *module, name string, steps selection) value {
	var found value
	own := &scope{module: m}
	defaults := field("default", m.declared["var."+name]...)
	if m == p.root {
		if raw, set := p.settings.Variables[name]; set && string(raw) != "null" {
			return p.eval(p.parseValue(name, raw), own, steps)
		}
		found = p.evalAll(slices.Concat(defaults, field(name, p.varFiles()...)), own, steps)
		if _, set := p.settings.Env["TF_VAR_"+name]; set {
			found = append(found, p.settings.Env["TF_VAR_"+name], unknownText)
		}
		return found
	}
	if len(defaults) > 0 {
		found = p.evalAll(defaults, own, steps)
	}
	for _, caller := range m.callers {
		if arguments := field(name, caller.from.declared[caller.name]...); arguments != nil {
			found = append(found, p.evalAll(arguments, caller.from.scopeOf(caller.name), steps)...)
		}
	}
	return found
}

func (p *program) varFiles() []expression {
	if p.values != nil {
		return p.values
	}
	names := slices.Clone(p.settings.VarFiles)
	for _, entry := range p.files.list(p.root.dir) {
		if len(tfconfig.AutoVarFiles([]string{entry.Name})) > 0 {
			names = append(names, path.Join(p.root.dir, entry.Name))
		}
	}
	for _, name := range names {
		p.values = append(p.values, p.parseFile(name, literal))
	}
	return p.values
}
