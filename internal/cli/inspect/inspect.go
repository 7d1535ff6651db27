// Package inspect holds the commands that only read.
package inspect

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/loam-operator/loam/internal/cli/session"
)

// Commands are status, show, logs, history, outputs and graph.
func Commands(s *session.Session) []*cobra.Command {
	return []*cobra.Command{newStatus(s), newShow(s), newLogs(s), newHistory(s), newOutputs(s), newGraph(s)}
}

func orDash(text string) string { return cmp.Or(text, "-") }

func shortCommit(commit string) string { return fmt.Sprintf("%.12s", commit) }

func age(since *metav1.Time) string {
	if since.IsZero() {
		return ""
	}
	return duration.HumanDuration(max(time.Since(since.Time), 0))
}
