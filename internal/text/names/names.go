// Package names makes every name that Loam derives from other names.
package names

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/loam-operator/loam/internal/text/letters"
)

// Length limits of derived names.
const (
	Object = 253
	Label  = 63
	// Job leaves room for the pod's suffix, so that a pod's name starts with its Job's.
	Job = 56
	// Session is the limit of an STS session name.
	Session = 64
)

const digestLength = 10

// Derive joins parts with dashes. Past limit, a digest of the whole takes the place of the end.
func Derive(limit int, parts ...string) string {
	name := strings.Join(parts, "-")
	if len(name) <= limit {
		return name
	}
	return strings.TrimRight(name[:limit-digestLength-1], "-.") + "-" + Digest(parts...)[:digestLength]
}

// Digest is 32 hex digits that differ for different lists of parts. Stored names hold it, so it never changes.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(letters.EscapeNew(fmt.Sprintf("%q", parts))))
	return hex.EncodeToString(sum[:16])
}
