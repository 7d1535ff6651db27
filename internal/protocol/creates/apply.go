package creates

import (
	"slices"
	"sync"

	"github.com/loam-operator/loam/internal/protocol"
)

// Apply keeps the record while a plan is applied. It is safe for concurrent use, and redacts nothing.
type Apply struct {
	plan *Plan
	// earlier is what earlier applies left, and the state lacks.
	earlier protocol.Creates
	// places has the index of each address in the plan's creates, and in own.
	places map[string]int

	mu  sync.Mutex
	own []protocol.Creation
}

// Begin adds the plan's creates to the record. The record must be off the pod before the engine starts.
func Begin(plan *Plan, record protocol.Creates) *Apply {
	a := &Apply{plan: plan, earlier: without(record, plan.finds), places: map[string]int{}}
	for i, change := range plan.creates {
		entry := Assumed(change.Address, change.Change.Before != nil)
		entry.ReplacedKey = change.idKey()
		a.own, a.places[change.Address] = append(a.own, entry), i
	}
	return a
}

// Reached notes that the create of address has come to a stage.
func (a *Apply) Reached(address string, stage protocol.Stage, id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if i, planned := a.places[address]; planned {
		a.own[i].Stage, a.own[i].ID, a.own[i].IDKey = stage, id, idKey(a.plan.creates[i].Type, id)
	}
}

// Record is what must be accounted for if the engine is killed now.
func (a *Apply) Record() protocol.Creates { return a.Failed(byCertainty...) }

// Failed is the record after an apply that did not succeed, and whose creates at those stages the state may lack.
func (a *Apply) Failed(doubtful ...protocol.Stage) protocol.Creates {
	a.mu.Lock()
	defer a.mu.Unlock()
	var own []protocol.Creation
	listed, saved := map[string]bool{}, map[string]bool{}
	for _, entry := range a.own {
		if slices.Contains(doubtful, entry.Stage) {
			own, listed[entry.AddressKey] = append(own, entry), true
		} else if entry.Stage == protocol.StageCreated {
			saved[entry.AddressKey] = true
		}
	}
	// What a person agreed to create again is settled once that is saved. An entry that only repeats a newer one says nothing.
	record := without(a.earlier, func(entry protocol.Creation) bool {
		return saved[entry.AddressKey] || listed[entry.AddressKey] && entry.Stage == protocol.StagePlanned
	})
	record.Listed = append(own, record.Listed...)
	return record
}

// Succeeded is the record after a complete apply. The gate let it through only with the earlier creates imported or approved.
func (a *Apply) Succeeded() protocol.Creates {
	record := without(a.earlier, func(entry protocol.Creation) bool { return a.plan.covers(entry) || a.plan.imports(entry) })
	if !a.plan.Partial {
		record.Unlisted = 0
	}
	return record
}
