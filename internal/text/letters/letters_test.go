package letters

import (
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func TestOnlyNewLettersAreEscaped(t *testing.T) {
	NewWithT(t).Expect(EscapeNew("größe \U0001F600 \U0001FAE9 \u1C89")).To(Equal("größe \U0001F600" + ` \U0001fae9 \u1c89`))
}

func TestEscapedTextReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		NewWithT(t).Expect(strconv.Unquote(EscapeNew(strconv.Quote(text)))).To(Equal(text))
	})
}
