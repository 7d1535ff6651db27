package setup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/loam-operator/loam/internal/cli/session"
	"github.com/loam-operator/loam/internal/cli/term"
	"github.com/loam-operator/loam/internal/text/printable"
)

// The outcomes of a check.
const (
	healthy   = "ok"
	broken    = "broken"
	unchecked = "unknown"
)

// diagnosis is one line of the doctor's report.
type diagnosis struct {
	Check   string `json:"check"`
	Outcome string `json:"outcome"`
	Message string `json:"message"`
	Next    string `json:"next,omitempty"`
}

func passing(message string) []diagnosis { return []diagnosis{{Outcome: healthy, Message: message}} }

func fault(next, format string, args ...any) []diagnosis {
	return []diagnosis{{Outcome: broken, Message: fmt.Sprintf(format, args...), Next: next}}
}

func faultsOrPassing(faults []diagnosis, message string) []diagnosis {
	if len(faults) > 0 {
		return faults
	}
	return passing(message)
}

func newDoctor(s *session.Session) *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor [ENV...]",
		Short: "Find what is wrong with the install",
		Long: "Doctor checks Loam's parts and its environments, all of them or those named, and says what to do about each fault.\n" +
			"It only reads. It exits with 1 on a fault, and not for a check that you lack the permission for.",
	}
	output := session.OutputFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		cluster, err := s.Client()
		if err != nil {
			return err
		}
		report, err := examination{cluster: cluster, environments: args, now: time.Now()}.run(command.Context(), s.Explain)
		if err != nil {
			return err
		}
		if output.JSON {
			return errors.Join(s.PrintJSON(report), conclusion(report))
		}
		printReport(s, report)
		return conclusion(report)
	}
	return command
}

func (e examination) run(ctx context.Context, explain func(error) error) ([]diagnosis, error) {
	var report []diagnosis
	for _, check := range []struct {
		name string
		run  func(context.Context) ([]diagnosis, error)
	}{
		{"CRDs", e.crds}, {"manager", e.manager}, {"leader", e.leader}, {"gateway", e.gateway}, {"admission", e.admission},
		{"pod security", e.podSecurity}, {"network policy", e.networkPolicy}, {"AWS identity", e.awsIdentity},
		{"environments", e.readyEnvironments}, {"node cache", e.nodeCache},
	} {
		found, err := check.run(ctx)
		switch {
		case apierrors.IsForbidden(err):
			found = []diagnosis{{Outcome: unchecked, Message: "cannot check: permission", Next: explain(err).Error()}}
		case meta.IsNoMatchError(err):
			found = []diagnosis{
				{Outcome: unchecked, Message: "cannot check: " + err.Error(), Next: "install the CRDs, on a version of Kubernetes that Loam supports"},
			}
		case err != nil:
			return nil, err
		}
		for _, d := range found {
			d.Check = check.name
			report = append(report, d)
		}
	}
	return report, nil
}

func count(report []diagnosis, outcome string) (number int) {
	for _, d := range report {
		if d.Outcome == outcome {
			number++
		}
	}
	return number
}

func conclusion(report []diagnosis) error {
	if faults := count(report, broken); faults > 0 {
		return fmt.Errorf("found %s", counted(faults, "fault"))
	}
	return nil
}

func printReport(s *session.Session, report []diagnosis) {
	const row = "%s %-15s %s\n"
	style := term.For(s.Out)
	paints := map[string]func(string) string{healthy: style.Green, broken: style.Red, unchecked: style.Yellow}
	for _, d := range report {
		fmt.Fprintf(s.Out, row, paints[d.Outcome](fmt.Sprintf("%-8s", d.Outcome)), d.Check, printable.Line(d.Message))
		if d.Next != "" {
			fmt.Fprintf(s.Out, "%24s Next: %s\n", "", printable.Line(d.Next))
		}
	}
	if skipped := count(report, unchecked); skipped > 0 {
		fmt.Fprintf(s.Out, "\n%s could not be made.\n", counted(skipped, "check"))
	}
}
