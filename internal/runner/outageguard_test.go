package runner

import (
	"context"
	"net/http"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/problem"
)

// impatientWorld has Jobs that give up at the second call in a row that gets no answer.
func impatientWorld(t *testing.T) *world {
	t.Parallel()
	w := newWorld(t, "terraform")
	w.repository["app/main.tf"] = `resource "terraform_data" "a" {}`
	w.config.StartPatience, w.config.PlanPatience, w.config.GitPatience, w.config.Grace = 1, 1, 1, time.Hour
	return w
}

// vanishAt makes the gateway drop every call from the first of that kind on, until it has dropped count.
func (w *world) vanishAt(first string, count int) {
	dropped := 0
	w.intercept = func(_ http.ResponseWriter, call string) bool {
		if (call == first || dropped > 0) && dropped < count {
			dropped++
			panic(http.ErrAbortHandler)
		}
		return false
	}
}

func TestAJobThatHasChangedNothingLeavesWithoutAGateway(t *testing.T) {
	t.Parallel()
	for _, call := range []string{"GET /assignment", "POST /plan"} {
		t.Run(call, func(t *testing.T) {
			w := impatientWorld(t)
			w.vanishAt(call, 1<<30)
			w.Eventually(w.start(t.Context(), apply)).Should(Receive(MatchError(ErrNoGateway)))
			w.Expect(os.ReadFile(w.config.TerminationLog)).To(ContainSubstring("before it had changed anything"))
		})
	}
}

func TestAnEvictedJobThatNeverBeganDoesNotWaitOutItsGrace(t *testing.T) {
	w := impatientWorld(t)
	w.vanishAt("POST /result", 1<<30)
	shutdown, evict := context.WithCancel(t.Context())
	dropsResult := w.intercept
	w.intercept = func(out http.ResponseWriter, call string) bool {
		evict()
		return dropsResult(out, call) || refuse(out, http.StatusServiceUnavailable, problem.InternalError)
	}
	w.Eventually(w.start(shutdown)).Should(Receive(MatchError(ErrNoGateway)))
}

func TestAnApplyOutwaitsTheGateway(t *testing.T) {
	w := impatientWorld(t)
	w.vanishAt("PUT /state", 5)
	w.Expect(w.succeed(apply).State.Resources).To(BeEquivalentTo(1))
}

func TestAJobDoesNotKeepItsPlaceForAGitServerThatIsDown(t *testing.T) {
	w := impatientWorld(t)
	w.intercept = func(out http.ResponseWriter, call string) bool {
		return call == "GET /source" && refuse(out, http.StatusServiceUnavailable, problem.GitUnavailable)
	}
	w.expectProblem(w.run(), problem.GitUnavailable, true)
}
