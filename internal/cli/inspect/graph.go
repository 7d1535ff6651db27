package inspect

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/rules/health"
	"github.com/loam-operator/loam/internal/text/printable"
)

// node is a workspace in the graph. One that is only referred to has no status.
type node struct {
	Workspace    string   `json:"workspace"`
	Status       string   `json:"status,omitempty"`
	DependsOn    []string `json:"dependsOn,omitempty"`
	PromotedFrom string   `json:"promotedFrom,omitempty"`

	health       health.Level
	above, below []string
}

// graph holds nodes by NAMESPACE/NAME.
type graph map[string]*node

func newGraph(s *session.Session) *cobra.Command {
	in := &scope{Session: s}
	command := &cobra.Command{
		Use: "graph [NAME]", Short: "Draw which workspaces follow which: all, or those above and below one",
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: s.CompleteWorkspace,
	}
	in.addFlag(command)
	output := session.OutputFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		g, err := in.graph(command.Context(), args)
		switch {
		case err != nil:
			return err
		case output.JSON:
			return s.PrintJSON(g.sorted())
		case len(g) == 0:
			in.noteEmpty()
		}
		local := s.Namespace() + "/"
		if in.all {
			local = ""
		}
		_, err = fmt.Fprint(s.Out, g.draw(term.For(s.Out), local))
		return err
	}
	return command
}

func (s *scope) graph(ctx context.Context, names []string) (graph, error) {
	list, err := s.list(ctx)
	if err != nil {
		return nil, err
	}
	g := graphOf(list.Items)
	if len(names) == 0 {
		return g, nil
	}
	ws, err := s.Workspace(ctx, names[0])
	if err != nil {
		return nil, err
	}
	return g.around(client.ObjectKeyFromObject(ws).String()), nil
}

func graphOf(workspaces []workspace) graph {
	g := graph{}
	for i := range workspaces {
		ws := &workspaces[i]
		n := g.node(client.ObjectKeyFromObject(ws).String())
		s := summarise(ws)
		n.Status = s.state()
		n.health = s.Health
		for _, key := range ws.Upstreams() {
			n.DependsOn = append(n.DependsOn, key.String())
			g.link(key.String(), n)
		}
		if from := ws.Spec.Source.Ref.PromoteFrom; from != nil {
			n.PromotedFrom = from.From(ws.Namespace).String()
			g.link(n.PromotedFrom, n)
		}
	}
	return g
}

func (g graph) node(key string) *node {
	if g[key] == nil {
		g[key] = &node{Workspace: key}
	}
	return g[key]
}

func (g graph) link(above string, n *node) {
	if !slices.Contains(n.above, above) {
		upstream := g.node(above)
		n.above = append(n.above, above)
		upstream.below = append(upstream.below, n.Workspace)
	}
}

// around keeps a workspace, all that it follows, and all that follow it.
func (g graph) around(key string) graph {
	kept := g.reach(key, func(n *node) []string { return n.above })
	maps.Copy(kept, g.reach(key, func(n *node) []string { return n.below }))
	return kept
}

func (g graph) reach(from string, next func(*node) []string) graph {
	reached := graph{}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		if key := queue[0]; reached[key] == nil {
			reached[key] = g.node(key)
			queue = append(queue, next(g[key])...)
		}
	}
	return reached
}

func (g graph) sorted() []*node {
	nodes := make([]*node, 0, len(g))
	for _, key := range slices.Sorted(maps.Keys(g)) {
		nodes = append(nodes, g[key])
	}
	return nodes
}

// draw puts each workspace below those that it follows, and leaves local off their names.
func (g graph) draw(style term.Style, local string) string {
	d := drawing{graph: g, style: style, local: local, drawn: map[string]bool{}}
	for _, n := range g.sorted() {
		if len(n.above) == 0 {
			d.add(n, "", "", "")
		}
	}
	// Workspaces in a cycle have no root to be drawn under.
	for _, n := range g.sorted() {
		if !d.drawn[n.Workspace] {
			d.add(n, "", "", "")
		}
	}
	return d.text.String()
}

type drawing struct {
	graph graph
	style term.Style
	local string
	drawn map[string]bool
	text  strings.Builder
}

func (d *drawing) add(n *node, parent, branch, indent string) {
	status := paint(n.health, d.style)(printable.Line(n.Status))
	switch {
	case d.drawn[n.Workspace]:
		status = d.style.Dim("(see above)")
	case n.Status == "":
		status = d.style.Dim("(not listed)")
	}
	if parent != "" && parent == n.PromotedFrom {
		status += d.style.Dim(" (by promotion)")
	}
	fmt.Fprintf(&d.text, "%s%s  %s\n", branch, strings.TrimPrefix(n.Workspace, d.local), status)
	if d.drawn[n.Workspace] {
		return
	}
	d.drawn[n.Workspace] = true
	below := slices.DeleteFunc(slices.Sorted(slices.Values(n.below)), func(key string) bool { return d.graph[key] == nil })
	for i, key := range below {
		if i == len(below)-1 {
			d.add(d.graph[key], n.Workspace, indent+"└─ ", indent+"   ")
		} else {
			d.add(d.graph[key], n.Workspace, indent+"├─ ", indent+"│  ")
		}
	}
}
