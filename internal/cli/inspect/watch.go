package inspect

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/client"
	"github.com/loam-operator/loam/internal/rules/health"
)

const (
	drawInterval = 250 * time.Millisecond
	clearScreen  = "\x1b[H\x1b[2J"
)

type view = map[ctrlclient.ObjectKey]*workspace

func viewOf(list *v1alpha1.TerraformWorkspaceList) view {
	all := make(view, len(list.Items))
	for i := range list.Items {
		all[ctrlclient.ObjectKeyFromObject(&list.Items[i])] = &list.Items[i]
	}
	return all
}

// observe calls draw with the workspaces, and again after changes, until ctx ends. It says when changes do not arrive.
func (s *scope) observe(ctx context.Context, draw func(view) error, options ...ctrlclient.ListOption) error {
	list, err := s.list(ctx, options...)
	if err != nil {
		return err
	}
	c, err := s.Client()
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	events := client.Watch(ctx, c, list.ResourceVersion, s.options(options...)...)
	current := viewOf(list)
	live := true
	var due <-chan time.Time
	for err = draw(current); err == nil; {
		select {
		case <-due:
			due = nil
			err = draw(current)
		case event, open := <-events:
			if !open {
				return nil
			}
			current = updated(current, event)
			live = s.noteOutage(event, live)
			if !live {
				due = nil // Drawing would wipe the warning off the screen.
			} else if due == nil {
				due = time.After(drawInterval)
			}
		}
	}
	return err
}

func updated(current view, event client.Event) view {
	switch {
	case event.All != nil:
		return viewOf(event.All)
	case event.Deleted:
		delete(current, ctrlclient.ObjectKeyFromObject(event.Changed))
	case event.Changed != nil:
		current[ctrlclient.ObjectKeyFromObject(event.Changed)] = event.Changed
	}
	return current
}

// noteOutage prints a line when the watch breaks and when it recovers, and reports whether it is live.
func (s *scope) noteOutage(event client.Event, wasLive bool) bool {
	switch {
	case wasLive && event.Outage != nil:
		s.Note("Warning: not live, so what is shown may be old: %v", s.Explain(event.Outage))
	case !wasLive && event.Live():
		s.Note("Live again.")
	}
	return event.Live()
}

// redraws reports whether a watch has the screen to itself. Elsewhere it appends what changed.
func (c *statusCommand) redraws() bool { return !c.output.JSON && term.For(c.Out).Color }

func (c *statusCommand) watchOne(ctx context.Context, name string) error {
	var last detail
	return c.observe(ctx, func(current view) error {
		ws := current[ctrlclient.ObjectKey{Namespace: c.Namespace(), Name: name}]
		if ws == nil {
			return fmt.Errorf("workspace %s was deleted", name)
		}
		now := describe(ws)
		switch {
		case reflect.DeepEqual(now, last):
			return nil
		case c.redraws():
			fmt.Fprint(c.Out, clearScreen)
		case last.Name != "":
			fmt.Fprintln(c.Out)
		}
		last = now
		return c.printDetail(now)
	}, ctrlclient.MatchingFields{"metadata.name": name})
}

func (c *statusCommand) watchFleet(ctx context.Context) error {
	var last map[ctrlclient.ObjectKey]summary
	return c.observe(ctx, func(current view) error {
		now := make(map[ctrlclient.ObjectKey]summary, len(current))
		for key, ws := range current {
			now[key] = summarise(ws)
		}
		first := last == nil
		changed := changes(last, now)
		last = now
		switch {
		case c.redraws():
			c.drawScreen(slices.SortedFunc(maps.Values(now), troubleFirst))
		case c.output.JSON:
			for _, s := range changed {
				if err := c.PrintJSON(s); err != nil {
					return err
				}
			}
		default:
			fmt.Fprint(c.Out, c.table(changed, first))
		}
		if first {
			c.WarnIfStopped(ctx, "")
		}
		return nil
	})
}

func changes(before, now map[ctrlclient.ObjectKey]summary) (changed []summary) {
	for key, s := range now {
		if before[key] != s {
			changed = append(changed, s)
		}
	}
	for key, s := range before {
		if _, kept := now[key]; !kept {
			deleted := health.Diagnosis{Health: health.Ready, Reason: reasonDeleted}
			changed = append(changed, summary{Namespace: s.Namespace, Name: s.Name, Environment: s.Environment, Diagnosis: deleted})
		}
	}
	slices.SortFunc(changed, troubleFirst)
	return changed
}

// drawScreen leaves out what does not fit, which is what needs the least attention.
func (c *statusCommand) drawScreen(fleet []summary) {
	const otherLines = 4
	shown := fleet
	if _, height := term.Size(c.Out); height > otherLines {
		shown = fleet[:min(len(fleet), height-otherLines)]
	}
	fmt.Fprint(c.Out, clearScreen, c.table(shown, true), "\n", tally(fleet), "\n")
}
