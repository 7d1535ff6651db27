package state

import (
	"encoding/json"

	"github.com/loam-operator/loam/internal/problem"
)

// header is what identifies a state file. OpenTofu's encrypted state has no version, and may hide the rest too.
type header struct {
	Version           int    `json:"version"`
	Lineage           string `json:"lineage"`
	Serial            uint64 `json:"serial"`
	EncryptionVersion string `json:"encryption_version"`
	EncryptedData     string `json:"encrypted_data"`
}

func parseHeader(data []byte) (header, bool) {
	var h header
	if err := json.Unmarshal(data, &h); err != nil {
		return header{}, false
	}
	plain := h.Version > 0 && h.Lineage != ""
	encrypted := h.EncryptionVersion != "" && h.EncryptedData != ""
	return h, plain || encrypted
}

func (h header) follows(current header, location string) error {
	const next = "The stored state is unchanged; find out what else wrote it, then plan again"
	switch {
	case h.Lineage == "" || current.Lineage == "":
		return nil
	case h.Lineage != current.Lineage:
		return problem.New(problem.StateChanged, "the state at %s has lineage %.64q, and the run sent lineage %.64q. %s",
			location, current.Lineage, h.Lineage, next)
	case h.Serial < current.Serial:
		return problem.New(problem.StateChanged, "the state at %s has serial %d, and the run sent the older serial %d. %s",
			location, current.Serial, h.Serial, next)
	}
	return nil
}
