package v1alpha1

import "strings"

// Omissions says which outputs the Secret lacks, why, and what to do. A nil p has none.
func (p *PublishedOutputs) Omissions() (said []string) {
	if p == nil {
		return nil
	}
	if len(p.TooLarge) > 0 {
		said = append(said, "these outputs do not fit the Secret and are left out: "+strings.Join(p.TooLarge, ", "))
	}
	if len(p.InvalidKeys) > 0 {
		said = append(said, "these outputs are not in the Secret, whose keys have at most 253 characters of A-Za-z0-9_-, so rename those that you need there: "+
			strings.Join(p.InvalidKeys, ", "))
	}
	return said
}
