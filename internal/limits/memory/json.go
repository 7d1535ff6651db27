package memory

// BytesPerJSONValue is about what a decoder allocates for one value, beside its text.
const BytesPerJSONValue = 128

// JSONValues counts a document's values without decoding it: all of them, and those in its two outer levels.
// It can count too many, and never too few.
func JSONValues(document []byte) (all, outer int) {
	depth, quoted := 0, false
	for i := 0; i < len(document); i++ {
		switch c := document[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == ']', c == '}':
			depth--
		case c == '[', c == '{', c == ',':
			if c != ',' {
				depth++
			}
			all++
			if depth <= 2 {
				outer++
			}
		}
	}
	return all + 1, outer + 1
}
