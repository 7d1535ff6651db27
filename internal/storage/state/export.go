package state

import (
	"context"

	"github.com/loam-operator/loam/internal/problem"
)

// Choice picks one of the states that are kept for a location. The zero value picks the state itself.
type Choice struct {
	Version            *int64
	Displaced          *int
	Unsaved, Discarded bool
}

// Export returns the chosen state. A missing state is an error, so that an empty file is never mistaken for a backup.
func (e Embedded) Export(ctx context.Context, location string, choice Choice) (data []byte, err error) {
	what := "embedded state"
	switch {
	case choice.Version != nil:
		return e.ReadVersion(ctx, location, *choice.Version)
	case choice.Displaced != nil:
		what = "displaced state of that number"
		data, err = e.Displaced(ctx, location, *choice.Displaced)
	case choice.Unsaved:
		what = "unsaved state"
		data, err = e.Rescued(ctx, location)
	case choice.Discarded:
		what = "discarded state"
		data, err = e.Discarded(ctx, location)
	default:
		data, err = e.Read(ctx, location)
	}
	if err == nil && data == nil {
		return nil, problem.New(problem.StateMissing, "the store has no %s for %q; the location is the workspace's status.state.location, "+
			"such as embedded://NAMESPACE/NAME", what, location)
	}
	return data, err
}
