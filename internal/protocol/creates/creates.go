// Package creates accounts for the resources that an apply creates. An engine saves its state only now and then,
// so one that is killed leaves resources that the next apply would create again.
package creates

import (
	"cmp"
	"slices"

	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/names"
	"github.com/loam-operator/loam/internal/text/redact"
)

const (
	// MaxBytes bounds a record. It holds about 8,000 creates with addresses and ids of the usual length.
	MaxBytes = 2 << 20
	// framingBytes is about what an entry takes beside its address and id.
	framingBytes = 150
	maxTextBytes = 2 << 10
	maxUnlisted  = 1 << 24
	keyLength    = 20
)

// byCertainty are the stages, the most certain first.
var byCertainty = []protocol.Stage{protocol.StageCreated, protocol.StageStarted, protocol.StagePlanned}

func addressKey(address string) string { return names.Digest(address)[:keyLength] }

// idKey covers the type, since an id means something only within one.
func idKey(resourceType, id string) string {
	if id == "" {
		return ""
	}
	return names.Digest(resourceType, id)[:keyLength]
}

// Assumed is the create of a plan whose apply recorded nothing.
func Assumed(address string, replaces bool) protocol.Creation {
	return protocol.Creation{Stage: protocol.StagePlanned, Address: address, AddressKey: addressKey(address), Replaces: replaces}
}

// Redact hides secrets in what is shown.
func Redact(record protocol.Creates, secrets *redact.Redactor) protocol.Creates {
	record.Listed = slices.Clone(record.Listed)
	for i := range record.Listed {
		alter(&record.Listed[i], secrets.Text)
	}
	return record
}

func alter(entry *protocol.Creation, change func(string) string) {
	address, id := change(entry.Address), change(entry.ID)
	entry.Altered = entry.Altered || address != entry.Address || id != entry.ID
	entry.Address, entry.ID = address, id
}

// Fit bounds a redacted record, and puts the most certain creates first. Those that do not fit are still counted.
func Fit(record protocol.Creates) protocol.Creates {
	entries := slices.Clone(record.Listed)
	for i := range entries {
		entry := &entries[i]
		alter(entry, func(text string) string { return redact.Clip(text, maxTextBytes) })
		for _, key := range []*string{&entry.AddressKey, &entry.IDKey, &entry.ReplacedKey} {
			*key = redact.Clip(*key, keyLength)
		}
		if !slices.Contains(byCertainty, entry.Stage) {
			entry.Stage = protocol.StagePlanned
		}
	}
	slices.SortStableFunc(entries, func(a, b protocol.Creation) int {
		return cmp.Compare(slices.Index(byCertainty, a.Stage), slices.Index(byCertainty, b.Stage))
	})
	fitted := protocol.Creates{Unlisted: min(max(record.Unlisted, 0), maxUnlisted)}
	budget := MaxBytes
	for _, entry := range entries {
		budget -= framingBytes + len(entry.Address) + len(entry.ID)
		if budget >= 0 {
			fitted.Listed = append(fitted.Listed, entry)
		} else {
			fitted.Unlisted++
		}
	}
	return fitted
}
