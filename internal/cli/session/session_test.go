package session

import (
	"context"
	"io"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyYesAgrees(t *testing.T) {
	for input, want := range map[string]bool{
		"yes\n": true, "yes": true, "\ufeff yes\r\n": true, "y\n": false, "\n": false, "no\nyes\n": false,
	} {
		s := &Session{In: strings.NewReader(input), Err: io.Discard}
		NewWithT(t).Expect(s.Confirm("Go?")).To(Equal(want), "%q", input)
	}
}

func TestAQuestionEndsWithoutInputOrOnAnInterrupt(t *testing.T) {
	g := NewWithT(t)
	_, err := (&Session{In: strings.NewReader(""), Err: io.Discard}).Confirm("Go?")
	g.Expect(err).To(MatchError(ErrNoAnswer))

	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	interrupted := make(chan struct{})
	close(interrupted)
	_, err = (&Session{In: silent, Err: io.Discard, Interrupted: interrupted}).Confirm("Go?")
	g.Expect(err).To(MatchError(context.Canceled))
}

func TestNearNamesAreMisspellingsAndParts(t *testing.T) {
	names := []string{"orders-prod", "orders", "billing", "db"}
	for name, want := range map[string][]string{
		"odrers": {"orders"}, "ORDERS": {"orders", "orders-prod"}, "prod": {"orders-prod"}, "network": nil, "x": nil, "": nil,
	} {
		NewWithT(t).Expect(Nearest(name, names)).To(HaveExactElements(want), name)
	}
}

func TestAFollowedLogShowsEachLineOnce(t *testing.T) {
	tail := strings.Repeat("x", 300) + "\n"
	for name, c := range map[string]struct{ shown, log, want string }{
		"it grew":                  {"a\n", "a\nb\n", "b\n"},
		"it is the same":           {"a\n", "a\n", ""},
		"its middle was cut":       {"a\nb\nc\nd\n" + tail, "a\n[cut]\n" + tail + "e\n", "e\n"},
		"a secret was learnt late": {"a\nhunter2\n", "a\n***\nb\n", "b\n"},
		"another took its place":   {"a\nb\nc\n", "d\n", "d\n"},
	} {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(unseen(c.shown, c.log)).To(Equal(c.want)) })
	}
}
