package fingerprint

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// inspect evaluates a declaration for what it reads. A path that is merely passed on counts where it is used.
func (p *program) inspect(m *module, address string) {
	kind, _, _ := strings.Cut(address, ".")
	s := m.scopeOf(address)
	switch {
	case kind == "var":
		p.evalAll(field("validation", m.declared[address]...), s, nil)
	case kind == "local" || kind == "output" || len(m.callees[address]) > 0:
		p.evalAll(m.declared[address], s, nil)
	default:
		for _, block := range m.declared[address] {
			p.inspectArgument("", block, s, []string{p.root.dir})
		}
	}
}

// inspectArgument covers the paths in what is handed to a provider or a remote module. They are relative to dirs.
func (p *program) inspectArgument(name string, e expression, s *scope, dirs []string) {
	switch e := e.(type) {
	case *tuple:
		for _, member := range e.Exprs {
			p.inspectArgument(name, member, s, dirs)
		}
	case *object:
		for _, text := range p.evalAll(field("working_dir", e), s, nil) {
			if at, inside := p.locate(text); inside && !at.partial {
				dirs = append(slices.Clip(dirs), at.path)
			}
		}
		for _, member := range e.Items {
			p.eval(member.KeyExpr, s, nil)
			if key, _ := constant(member.KeyExpr); key == "dynamic" && len(blocks(member.ValueExpr)) > 0 {
				p.inspectDynamic(member.ValueExpr, s, dirs)
			} else {
				p.inspectArgument(key, member.ValueExpr, s, dirs)
			}
		}
	default:
		for _, text := range p.eval(e, s, nil).distinct() {
			for _, dir := range dirs {
				p.coverArgument(name, text, dir)
			}
		}
	}
}

func (p *program) inspectDynamic(dynamic expression, s *scope, dirs []string) {
	for name, block := range fields(dynamic) {
		for _, iterator := range field("iterator", block) {
			name = hcl.ExprAsKeyword(iterator)
			if name == "" {
				name, _ = constant(iterator)
			}
		}
		p.inspectArgument("", block, s.iterating(name, field("for_each", block)), dirs)
	}
}

// coverArgument covers the paths in the text of one argument.
func (p *program) coverArgument(argument, text, dir string) {
	switch {
	case argument == "for_each" || argument == "description" || argument == "error_message":
		return
	case argument == "working_dir":
		p.coverText(text, dir, ownFiles, namesPath(text))
		return
	case argument == "source_dir" || argument == "source_file":
		p.coverText(text, dir, everything, true)
	case takesPath(argument):
		p.coverText(text, dir, everything, namesPath(text))
	case namesPath(text):
		p.coverText(text, dir, allButManifests, isOneWord(text))
	}
	command := argument == "command" || argument == "program" || argument == "interpreter"
	if !command && !namesPath(text) {
		return
	}
	for word := range words(text) {
		if wildcard := strings.IndexAny(word, "*?[{$"); wildcard >= 0 {
			word = word[:wildcard] + unknownText
		}
		if namesPath(word) || command && word != "." {
			p.coverText(word, dir, allButManifests, namesPath(word))
		}
	}
}

func takesPath(argument string) bool {
	return hasSuffix(argument, "source", "filename", "file", "files", "path", "paths", "dir", "directory", "chart", "context")
}

// coverText collects the file or folder that text names. If part of text is unknown, it collects the enclosing folder,
// but only if text surely is a path.
func (p *program) coverText(text, dir string, r coverage, surely bool) {
	switch at, inside := locate(text, dir, p.settings.Checkout); {
	case !inside || text == "":
	case !at.partial:
		p.files.add(at.path, r)
	case surely:
		p.files.add(at.path, at.coverage())
	}
}

// locate resolves text as the engine does: against the working folder.
func (p *program) locate(text string) (place, bool) {
	return locate(text, p.root.dir, p.settings.Checkout)
}
