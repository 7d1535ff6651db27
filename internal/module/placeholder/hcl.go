package placeholder

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/loam-operator/loam/internal/text/letters"
)

type context uint8

const (
	code context = iota
	quoted
	heredoc
	lineComment
	blockComment
)

type frame struct {
	context context
	// marker ends a heredoc, on a line of its own.
	marker string
	// lineStart and outStart are where the heredoc's current line starts, in the template and in the output.
	lineStart, outStart int
}

// hclSyntax follows HCL's lexical structure. HCL's own lexer cannot, since a template is not yet valid HCL.
type hclSyntax struct{ open []frame }

var (
	heredocStart = regexp.MustCompile(`^<<-?([\pL_][\pL\pN_-]*)\r?\n`)
	// A number with a leading or trailing zero, such as 007 or 1.10, would change.
	bareValue  = regexp.MustCompile(`^(true|false|0|-?[1-9][0-9]{0,37}|-?(0|[1-9][0-9]{0,18})\.[0-9]{0,18}[1-9])$`)
	identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)
	wordPart   = regexp.MustCompile(`^[A-Za-z0-9_-]*$`)
	assignment = regexp.MustCompile(`^[ \t]*=[^=>]`)
)

const (
	notAWord     = "is part of a name here, so it may hold only letters, digits, _ and -"
	opensCommand = "would open a ${…} or %{…} sequence here"
)

func (h *hclSyntax) context() context {
	if len(h.open) == 0 {
		return code
	}
	return h.open[len(h.open)-1].context
}

func (h *hclSyntax) inComment() bool { return h.context() >= lineComment }

func (h *hclSyntax) push(e *expansion, n int, c context, marker string) {
	e.take(n)
	h.open = append(h.open, frame{context: c, marker: marker, lineStart: e.at, outStart: len(e.out)})
}

func (h *hclSyntax) pop(e *expansion, n int) {
	e.take(n)
	h.open = h.open[:max(len(h.open)-1, 0)]
}

func (h *hclSyntax) advance(e *expansion) {
	switch rest, in := e.rest(), h.context(); {
	case in == code:
		h.advanceCode(e)
	case in == lineComment && rest[0] == '\n', in == quoted && rest[0] == '"':
		h.pop(e, 1)
	case in == blockComment && strings.HasPrefix(rest, "*/"):
		h.pop(e, 2)
	case strings.HasPrefix(rest, "$${"), strings.HasPrefix(rest, "%%{"):
		e.take(3)
	case h.inComment():
		e.take(1)
	case strings.HasPrefix(rest, "${"), strings.HasPrefix(rest, "%{"):
		h.push(e, 2, code, "")
	case in == quoted && rest[0] == '\\':
		e.take(2)
	case in == heredoc && rest[0] == '\n':
		h.endHeredocLine(e)
	default:
		e.take(1)
	}
}

func (h *hclSyntax) advanceCode(e *expansion) {
	switch rest := e.rest(); {
	case rest[0] == '"':
		h.push(e, 1, quoted, "")
	case rest[0] == '{':
		h.push(e, 1, code, "")
	case rest[0] == '}':
		h.pop(e, 1)
	case rest[0] == '#', strings.HasPrefix(rest, "//"):
		h.push(e, 1, lineComment, "")
	case strings.HasPrefix(rest, "/*"):
		h.push(e, 2, blockComment, "")
	case rest[0] == '<' && heredocStart.MatchString(rest):
		match := heredocStart.FindStringSubmatch(rest)
		h.push(e, len(match[0]), heredoc, match[1])
	default:
		e.take(1)
	}
}

func (h *hclSyntax) endHeredocLine(e *expansion) {
	doc := &h.open[len(h.open)-1]
	if strings.TrimSpace(e.text[doc.lineStart:e.at]) == doc.marker {
		h.pop(e, 1)
		return
	}
	// Filled-in values made this line equal to the heredoc's marker. Written as an interpolation, it does not end the heredoc.
	if line := e.out[doc.outStart:]; string(bytes.TrimSpace(line)) == doc.marker {
		e.out = append(e.out[:doc.outStart], strings.Replace(string(line), doc.marker, interpolated(doc.marker), 1)...)
	}
	e.take(1)
	doc.lineStart, doc.outStart = e.at, len(e.out)
}

func (h *hclSyntax) encode(e *expansion, value, rest string) (text, refusal string) {
	switch in := h.context(); {
	case in == code:
		return encodeBare(e.last(), value, rest)
	case h.inComment():
		joins := e.last() == '*' && (value == "" || value[0] == '/')
		closesBlock := in == blockComment && (joins || strings.Contains(value, "*"))
		if strings.ContainsFunc(value, unicode.IsControl) || closesBlock {
			return "", "would end the comment"
		}
		return value, ""
	case followsPercent(e.last(), value, rest):
		return "", opensCommand
	case in == quoted:
		return escape(value), ""
	case hasOpener(value) || strings.ContainsFunc(value, isUnprintable) || strings.HasPrefix(value, " "):
		return interpolated(value), ""
	}
	return value, ""
}

func encodeBare(before byte, value, rest string) (text, refusal string) {
	_, following := referenceAt(rest)
	wordFollows := following != "" || rest != "" && continuesWord(rest[0])
	switch {
	case continuesWord(before) || wordFollows:
		if !wordPart.MatchString(value) {
			return "", notAWord
		}
		return value, ""
	case bareValue.MatchString(value), identifier.MatchString(value) && assignment.MatchString(rest):
		return value, ""
	}
	return `"` + escape(value) + `"`, ""
}

func continuesWord(c byte) bool {
	return c == '.' || c == '_' || c == '-' || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
}

// followsPercent reports whether the value could join a % of the template into %{ or %%{.
func followsPercent(before byte, value, rest string) bool {
	next := value
	if next == "" {
		next = rest
	}
	return before == '%' && next != "" && strings.IndexByte("{%$", next[0]) >= 0
}

// hasOpener reports whether value holds ${ or %{, or could form one with what follows it.
func hasOpener(value string) bool {
	return strings.Contains(value, "${") || strings.Contains(value, "%{") || strings.HasSuffix(value, "$") || strings.HasSuffix(value, "%")
}

func isUnprintable(r rune) bool { return !letters.IsPrint(r) }

func interpolated(value string) string { return `${"` + escape(value) + `"}` }

// escape writes value for the inside of a quoted HCL string.
func escape(value string) string {
	var text strings.Builder
	opener := hasOpener(value)
	for _, r := range value {
		switch {
		case r == '"', r == '\\':
			text.WriteString(`\` + string(r))
		case r == '\n':
			text.WriteString(`\n`)
		case r > 0xFFFF && isUnprintable(r):
			fmt.Fprintf(&text, `\U%08x`, r)
		case isUnprintable(r), opener && (r == '$' || r == '%'):
			fmt.Fprintf(&text, `\u%04x`, r)
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}
