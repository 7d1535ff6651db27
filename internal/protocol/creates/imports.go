package creates

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/loam-operator/loam/internal/module/address"
	"github.com/loam-operator/loam/internal/protocol"
)

// Imports has the HCL that imports each listed create. A block that needs a person's edit is commented out,
// so that all of them can be committed as they are.
func Imports(record protocol.Creates) []string {
	var all []string
	taken := map[string]bool{}
	for _, entry := range record.Listed {
		block, err := address.ImportBlock(entry.Address, entry.ID)
		if err != nil {
			block = fmt.Appendf(nil, "import {\n  to = %s\n  id = %q\n}\n", entry.Address, entry.ID)
		}
		var lack string
		switch {
		case entry.ID == "":
			lack = certainty[entry.Stage] + " If it exists, fill in its id."
		case entry.Altered || err != nil:
			lack = "Created. Fill in what is redacted or cut."
		case taken[entry.AddressKey]:
			lack = "Created too, but an address takes only one import. Delete this one, or give it another address."
		}
		var text string
		if entry.Replaces {
			text = comment("A replacement. While the state holds the old object, the engine ignores this block: `loam state rm` that first.")
		}
		if lack == "" {
			text += string(block)
			taken[entry.AddressKey] = true
		} else {
			text += comment(lack) + comment(string(block))
		}
		all = append(all, text)
	}
	return all
}

var certainty = map[protocol.Stage]string{
	protocol.StagePlanned: "Planned, and not seen to start.",
	protocol.StageStarted: "Started, and not seen to succeed.",
	protocol.StageCreated: "Created, and the engine gave no id.",
}

// comment turns text into HCL comment lines. It replaces unprintable characters, which could end a comment early.
func comment(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString("# " + strings.Map(printable, strings.TrimSuffix(line, "\n")) + "\n")
	}
	return out.String()
}

func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return '?'
}

// Notice goes before the text of a plan. It is valid HCL, and empty when all is accounted for.
func Notice(record protocol.Creates) string {
	if record.Count() == 0 {
		return ""
	}
	parts := []string{comment(fmt.Sprintf("An interrupted apply may have created resources that the state lacks: %d in all.\n"+
		"Commit these blocks to import those that exist. Approving this plan gives them up, and can create them twice.", record.Count()))}
	parts = append(parts, Imports(record)...)
	if record.Unlisted > 0 {
		parts = append(parts, comment(fmt.Sprintf("Loam cannot name %d of them. Check each resource that this plan creates.", record.Unlisted)))
	}
	return strings.Join(parts, "\n") + "\n"
}
