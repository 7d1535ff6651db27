package fingerprint

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/loam-operator/loam/internal/git/tree"
)

var formatVerb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`)

func (p *program) evalCall(e *hclsyntax.FunctionCallExpr, s *scope, wanted selection) value {
	name := strings.TrimPrefix(e.Name, "core::")
	args := e.Args
	switch {
	case len(args) == 0:
		return unknown()
	case e.ExpandFinal:
		// The arguments cannot be told apart.
		p.incomplete = p.incomplete || strings.HasPrefix(name, "file") || name == "templatefile"
		return p.evalAll(args, s, nil).transformed()
	case name == "fileset" && len(args) == 2:
		return p.fileset(p.eval(args[0], s, nil), p.eval(args[1], s, nil))
	case name == "templatefile":
		p.evalAll(args[1:], s, nil)
		return p.templatefile(p.eval(args[0], s, nil), &scope{module: s.module, parent: s, collections: args[1:], template: true})
	case strings.HasPrefix(name, "file") || strings.HasSuffix(name, "::direxists"):
		for _, text := range p.eval(args[0], s, nil).distinct() {
			p.coverText(text, p.root.dir, allButManifests, true)
		}
		return unknown()
	}
	return p.evalPure(name, args, s, wanted)
}

// evalPure knows the functions that paths are commonly built with.
func (p *program) evalPure(name string, args []expression, s *scope, wanted selection) value {
	switch name {
	case "try", "coalesce", "coalescelist", "concat", "merge", "setunion", "flatten", "compact", "distinct", "sort", "reverse",
		"toset", "tolist", "tomap", "tostring", "sensitive", "nonsensitive", "pathexpand":
		return p.evalAll(args, s, wanted)
	case "keys":
		return p.evalPart(args[0], s, selection{anyKey})
	case "lookup", "element", "one":
		p.evalAll(args[1:], s, nil)
		found := p.evalPart(args[0], s, wanted.under(anyMember))
		if len(args) == 3 {
			return slices.Concat(found, p.eval(args[2], s, wanted))
		}
		return found
	case "abspath":
		return p.eval(args[0], s, nil).each(p.absolute)
	case "dirname":
		return p.eval(args[0], s, nil).each(dirname)
	case "format":
		return p.format(args, s)
	case "join":
		if list, ok := args[len(args)-1].(*tuple); ok && len(args) == 2 {
			return p.joinList(p.eval(args[0], s, nil), list, s)
		}
	case "basename", "length", "split", "regex", "regexall", "can", "md5", "sha1", "sha256":
		// These functions inspect a path's text, but their result is not a path.
		p.evalAll(args, s, nil)
		return unknown()
	}
	return p.evalAll(args, s, nil).transformed()
}

func (p *program) absolute(text string) string {
	if namesRoot(text) || strings.HasPrefix(text, "/") {
		return text
	}
	return inRepository(p.root.dir + "/" + text)[0]
}

func dirname(text string) string {
	if strings.HasSuffix(text, "/") {
		return text
	}
	return text + "/.."
}

func (p *program) format(args []expression, s *scope) value {
	layout, plain := constant(args[0])
	verbs := formatVerb.FindAllString(layout, -1)
	hasOtherVerb := slices.ContainsFunc(verbs, func(verb string) bool { return verb != "%s" && verb != "%v" && verb != "%d" })
	if !plain || len(verbs) != len(args)-1 || hasOtherVerb {
		return p.evalAll(args, s, nil).transformed()
	}
	between := formatVerb.Split(layout, -1)
	joined := value{between[0]}
	for i, arg := range args[1:] {
		joined = p.join(p.join(joined, p.eval(arg, s, nil)), value{between[i+1]})
	}
	return joined
}

func (p *program) joinList(separator value, list *tuple, s *scope) value {
	joined := value{""}
	for i, member := range list.Exprs {
		if i > 0 {
			joined = p.join(joined, separator)
		}
		joined = p.join(joined, p.eval(member, s, nil))
	}
	return joined
}

func (p *program) fileset(dirs, patterns value) value {
	var found value
	for _, dir := range dirs.distinct() {
		from, _ := p.locate(dir)
		for _, pattern := range patterns.distinct() {
			at, inside := p.locate(cmp.Or(dir, ".") + "/" + pattern)
			if !inside {
				found = append(found, unknownText)
				continue
			}
			if at.partial {
				p.files.add(at.path, at.coverage())
				found = append(found, unknownText+at.ending[strings.LastIndexAny(at.ending, "*?]}/")+1:])
				continue
			}
			// The pattern itself is a result too. Otherwise a path built from a fileset without matches would be unknown,
			// and would pull a whole folder into the fingerprint.
			found = append(found, pattern)
			for _, match := range p.glob(at.path) {
				relative, _ := filepath.Rel(from.path, match)
				found = append(found, cmp.Or(relative, unknownText))
			}
		}
	}
	return found
}

// templatefile covers templates, and follows their code.
func (p *program) templatefile(names value, s *scope) value {
	var rendered value
	for _, text := range names.distinct() {
		p.coverText(text, p.root.dir, allButManifests, true)
		at, inside := p.locate(text)
		switch {
		case !inside:
		case !at.partial:
			rendered = append(rendered, p.render(at.path, s)...)
		case at.path != ".":
			for _, name := range p.filesEndingIn(at) {
				rendered = append(rendered, p.render(name, s)...)
			}
		}
	}
	return rendered.transformed()
}

// filesEndingIn lists the collected files that a partly known path may name.
func (p *program) filesEndingIn(at place) []string {
	var names []string
	dir, _, _ := p.files.resolve(at.path)
	p.spend(len(p.files.inputs))
	for name := range p.files.inputs {
		if strings.HasPrefix(name, dir+"/") && strings.HasSuffix(name, at.ending) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (p *program) render(name string, s *scope) value {
	target, entry, ok := p.files.resolve(name)
	if !ok || entry.Kind == tree.Dir {
		return nil
	}
	if _, parsed := p.templates[target]; !parsed {
		p.templates[target] = p.parseTemplate(target)
	}
	return p.eval(p.templates[target], s, nil)
}
