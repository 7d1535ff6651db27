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
	// indexes has the index of each address in the plan's creates, and in own.
	indexes map[string]int

	mu  sync.Mutex
	own []protocol.Creation
}

// Begin adds the plan's creates to the record. The record must be off the pod before the engine starts.
func Begin(plan *Plan, record protocol.Creates) *Apply {
	a := &Apply{plan: plan, earlier: without(record, plan.finds), indexes: map[string]int{}}
	for i, change := range plan.creates {
		entry := Assumed(change.Address, change.Change.Before != nil)
		entry.ReplacedKey = change.idKey()
		a.own = append(a.own, entry)
		a.indexes[change.Address] = i
	}
	return a
}

// Reached notes that the create of address has come to a stage.
func (a *Apply) Reached(address string, stage protocol.Stage, id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if i, planned := a.indexes[address]; planned {
		a.own[i].Stage = stage
		a.own[i].ID = id
		a.own[i].IDKey = idKey(a.plan.creates[i].Type, id)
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
			own = append(own, entry)
			listed[entry.AddressKey] = true
		} else if entry.Stage == protocol.StageCreated {
			saved[entry.AddressKey] = true
		}
	}
	// Drop an earlier entry once this approved apply has created the address again and saved it.
	// Also drop one that was only planned, if this apply lists the same address.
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
