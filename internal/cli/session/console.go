package session

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/text/bom"
	"github.com/loam-operator/loam/internal/text/printable"
)

// ErrNoAnswer means that a question met the end of the input.
var ErrNoAnswer = errors.New("there is no terminal to ask on, and no answer on standard input")

// Confirm asks on Err. As with Terraform, only "yes" agrees.
func (s *Session) Confirm(question string) (bool, error) {
	if s.In == nil {
		return false, ErrNoAnswer
	}
	if s.answers == nil {
		s.answers = bufio.NewReader(s.In)
	}
	fmt.Fprintf(s.Err, "%s Only \"yes\" agrees: ", term.For(s.Err).Bold(printable.Clean(question)))
	lines := make(chan string, 1)
	go func() {
		line, _ := s.answers.ReadString('\n') // The last line needs no end.
		lines <- line
	}()
	defer fmt.Fprintln(s.Err)
	select {
	case <-s.Interrupted:
		return false, context.Canceled
	case line := <-lines:
		if line == "" {
			return false, ErrNoAnswer
		}
		return strings.TrimSpace(bom.Decode(line)) == "yes", nil
	}
}

// RequireYes asks, and returns declined unless the answer is yes. Where nobody can answer, it adds advice to ErrNoAnswer.
func (s *Session) RequireYes(question, advice string, declined error) error {
	agreed, err := s.Confirm(question)
	switch {
	case errors.Is(err, ErrNoAnswer):
		return fmt.Errorf("%w; %s", err, advice)
	case err == nil && !agreed:
		return declined
	}
	return err
}

// Say writes a cleaned line to Out.
func (s *Session) Say(format string, args ...any) {
	fmt.Fprintln(s.Out, printable.Clean(fmt.Sprintf(format, args...)))
}

// Note writes a cleaned line to Err.
func (s *Session) Note(format string, args ...any) {
	fmt.Fprintln(s.Err, printable.Clean(fmt.Sprintf(format, args...)))
}

// Output is the value of a command's -o flag.
type Output struct{ JSON bool }

// OutputFlag gives the command -o json.
func OutputFlag(command *cobra.Command) *Output {
	output := &Output{}
	command.Flags().VarP(output, "output", "o", "text or json")
	formats := cobra.FixedCompletions([]string{"text", "json"}, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(command.RegisterFlagCompletionFunc("output", formats))
	return output
}

// Set implements pflag.Value.
func (o *Output) Set(format string) error {
	o.JSON = format == "json"
	if !o.JSON && format != "text" {
		return errors.New("the formats are text and json")
	}
	return nil
}

// Type implements pflag.Value.
func (*Output) Type() string { return "format" }

func (o *Output) String() string {
	if o.JSON {
		return "json"
	}
	return "text"
}

// PrintJSON writes one indented document to Out.
func (s *Session) PrintJSON(value any) error {
	var document strings.Builder
	encoder := json.NewEncoder(&document)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := fmt.Fprint(s.Out, printable.CleanJSON(document.String()))
	return err
}
