package v1alpha1

import (
	"fmt"
	"strings"
)

// ChangeCounts counts a plan's changes as the engine does: a replacement is one add and one destroy.
type ChangeCounts struct {
	// Resources to create.
	Add int32 `json:"add"`
	// Resources to update in place.
	Change int32 `json:"change"`
	// Resources to delete.
	Destroy int32 `json:"destroy"`
	// Resources to drop from the state, which go on to exist.
	// +optional
	Forget int32 `json:"forget,omitempty"`
	// Resources to give another address.
	// +optional
	Move int32 `json:"move,omitempty"`
	// Resources to import.
	// +optional
	Import int32 `json:"import,omitempty"`
	// Actions to invoke.
	// +optional
	Invoke int32 `json:"invoke,omitempty"`
	// Changes of a kind that Loam does not know.
	// +optional
	Unknown int32 `json:"unknown,omitempty"`
}

// Destructive reports whether the plan deletes, replaces or forgets something, or may do so.
func (c ChangeCounts) Destructive() bool { return c.Destroy > 0 || c.Forget > 0 || c.Unknown > 0 }

// Plus counts two plans together.
func (c ChangeCounts) Plus(other ChangeCounts) ChangeCounts {
	return ChangeCounts{
		Add: c.Add + other.Add, Change: c.Change + other.Change, Destroy: c.Destroy + other.Destroy,
		Forget: c.Forget + other.Forget, Move: c.Move + other.Move, Import: c.Import + other.Import,
		Invoke: c.Invoke + other.Invoke, Unknown: c.Unknown + other.Unknown,
	}
}

// Words is the summary of a plan, such as "1 to add, 0 to change, 0 to destroy, 2 to move".
func (c ChangeCounts) Words() string {
	return c.withRare(fmt.Sprintf("%d to add, %d to change, %d to destroy", c.Add, c.Change, c.Destroy), false)
}

// Signs is Words for a table, such as "+1 ~0 -0, 2 to move".
func (c ChangeCounts) Signs() string {
	return c.withRare(fmt.Sprintf("+%d ~%d -%d", c.Add, c.Change, c.Destroy), false)
}

// Done is Words for a plan that was applied, such as "1 added, 0 changed, 0 destroyed, 2 moved".
func (c ChangeCounts) Done() string {
	return c.withRare(fmt.Sprintf("%d added, %d changed, %d destroyed", c.Add, c.Change, c.Destroy), true)
}

// Rare is what Words says after its first three counts, such as "2 to move". It is often empty.
func (c ChangeCounts) Rare() string { return strings.TrimPrefix(c.withRare("", false), ", ") }

func (c ChangeCounts) withRare(text string, done bool) string {
	for _, kind := range []struct {
		count         int32
		planned, done string
	}{
		{c.Forget, "to forget", "forgotten"},
		{c.Move, "to move", "moved"},
		{c.Import, "to import", "imported"},
		{c.Invoke, "to invoke", "invoked"},
		{c.Unknown, "of an unknown kind", "of an unknown kind"},
	} {
		switch {
		case kind.count > 0 && done:
			text += fmt.Sprintf(", %d %s", kind.count, kind.done)
		case kind.count > 0:
			text += fmt.Sprintf(", %d %s", kind.count, kind.planned)
		}
	}
	return text
}
