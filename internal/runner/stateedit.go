package runner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loam-operator/loam/internal/module/address"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
)

func (j *job) removeFromState() error {
	check := func(inState, requested []string) error { return requireInState(inState, requested...) }
	return j.editAddresses(check, func(requested []string) error {
		for _, at := range outermost(requested) {
			if err := j.engine.RemoveFromState(j.work, at); err != nil {
				return err
			}
			j.journal.Log("Removed " + at)
		}
		return nil
	})
}

func (j *job) moveInState() error {
	check := func(inState, requested []string) error { return requireInState(inState, requested[0]) }
	return j.editAddresses(check, func(requested []string) error {
		return j.engine.MoveInState(j.work, requested[0], requested[1])
	})
}

// editAddresses makes a change at the request's addresses, if they pass a check against those that the state holds.
func (j *job) editAddresses(check func(inState, requested []string) error, change func(requested []string) error) error {
	requested, err := address.Normal(j.assignment.State.Addresses)
	if err != nil {
		return err
	}
	state, inState, err := j.openState()
	if err != nil {
		return err
	}
	if err := check(inState, requested); err != nil {
		return err
	}
	return j.edit(state, func() error { return change(requested) })
}

func requireInState(inState []string, requested ...string) error {
	for _, outer := range requested {
		if !slices.ContainsFunc(inState, func(instance string) bool { return address.Covers(outer, instance) }) {
			return problem.New(problem.InvalidRequest, "the state has nothing at %s, so nothing was changed; see `loam state list`", outer)
		}
	}
	return nil
}

// outermost drops each address that another one covers: the engine fails when asked to remove what is already gone.
func outermost(addresses []string) (kept []string) {
	for _, inner := range slices.Sorted(slices.Values(addresses)) {
		if !slices.ContainsFunc(kept, func(outer string) bool { return address.Covers(outer, inner) }) {
			kept = append(kept, inner)
		}
	}
	return kept
}

func (j *job) pushUpload() error {
	document, err := j.gateway.fetch(j.work, artifactRoute(protocol.Upload))
	if err != nil {
		return err
	}
	pushed, err := engine.ParseState(document)
	if err != nil || pushed.Lineage == "" {
		return refusedPush("it is not an unencrypted state file with a lineage; start from `loam state pull`")
	}
	j.journal.hideSensitive(pushed.Outputs)
	current, _, err := j.openState()
	if err != nil {
		return err
	}
	if why := whyNotPush(pushed, current, j.assignment.State.Lineage); why != "" {
		return refusedPush(why)
	}
	return j.edit(current, func() error { return j.pushOver(current, pushed) })
}

// whyNotPush is empty when pushed may replace current. If current is empty, the recorded lineage is compared instead of its own.
func whyNotPush(pushed, current *engine.State, recorded string) string {
	lineage := current.Lineage
	if current.Empty {
		lineage = recorded
	}
	switch {
	case lineage != "" && lineage != pushed.Lineage:
		return fmt.Sprintf("it has lineage %.64s, and the workspace's state has %s; check that it is this workspace's file",
			pushed.Lineage, lineage)
	case current.Lineage == pushed.Lineage && pushed.Serial <= current.Serial:
		return fmt.Sprintf("it has serial %d, and the state is at serial %d; if it should replace that state, set its serial to %d",
			pushed.Serial, current.Serial, current.Serial+1)
	}
	return ""
}

func refusedPush(why string) error {
	return problem.New(problem.InvalidRequest, "the file was not pushed, because %s", why)
}

// edit backs up the state, then changes it. If the change fails and leaves the state as it was, the previous backup is put back.
func (j *job) edit(before *engine.State, change func() error) error {
	defer j.journal.step("edit")()
	earlier, err := j.gateway.fetch(j.work, artifactRoute(protocol.StateBefore))
	if err == nil && before.Lineage != "" {
		err = j.gateway.store(j.work, protocol.StateBefore, before.Document)
	}
	if err != nil {
		return err
	}
	j.result.State = nil
	failure := j.explain(change(), problem.InvalidRequest)
	after, err := j.readFinalState(failure == nil)
	unchanged := failure != nil && err == nil && after.State == before.State
	if unchanged && len(earlier) > 0 {
		ctx, cancel := j.withGrace(j.services)
		defer cancel()
		err = j.gateway.store(ctx, protocol.StateBefore, earlier)
	}
	return cmp.Or(failure, err)
}
