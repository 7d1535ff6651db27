//go:build cluster

package soak

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	. "github.com/loam-operator/loam/test/harness"
	"github.com/loam-operator/loam/test/testbed/control"
)

type soakFault struct {
	name string
	// share is how many of a hundred faults are of this kind.
	share int
	// inject reports whether it found something to hit.
	inject func() bool
}

type outageEnd struct {
	at   time.Time
	lift func()
}

// deal draws count faults: one of each kind, and the rest by their shares.
func (s *soak) deal(count int) []soakFault {
	kinds := []soakFault{
		{"kill an applying runner", 12, func() bool { return s.killRunner(v1alpha1.PhaseApplying) }},
		{"kill a planning runner", 6, func() bool { return s.killRunner(v1alpha1.PhasePlanning) }},
		{"evict a runner", 12, func() bool { return s.deleteRunner(false) }},
		{"force-delete a runner", 6, func() bool { return s.deleteRunner(true) }},
		{"delete the manager", 7, s.deleteManager},
		{"stop the API server", 2, s.pauseAPIServer},
		{"stop git", 9, s.outage(control.Git, http.StatusServiceUnavailable)},
		{"throttle STS", 9, s.outage(control.STS, http.StatusTooManyRequests)},
		{"stop S3", 9, s.outage(control.S3, http.StatusServiceUnavailable)},
		{"edit mid-run", 22, s.editMidRun},
		{"delete mid-run", 6, s.deleteMidRun},
	}
	var pool []soakFault
	for _, kind := range kinds {
		pool = append(pool, slices.Repeat([]soakFault{kind}, kind.share)...)
	}
	faults := kinds
	for len(faults) < count {
		faults = append(faults, pick(s, pool))
	}
	s.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	return faults[:count]
}

func pick[T any](s *soak, from []T) T { return from[s.random.IntN(len(from))] }

// inject makes one more fault due at each tick. A fault that finds nothing to hit stays due, so each one counts.
func (s *soak) inject(faults []soakFault) {
	const looksPerFault = 3
	var due []soakFault
	ticks := time.NewTicker(soakPace / looksPerFault)
	lastHit := time.Now()
	defer ticks.Stop()
	for tick := 0; len(faults)+len(due)+len(s.lifts) > 0; tick++ {
		<-ticks.C
		s.endOutages()
		s.ApproveUnaccounted(s.approver, s.history.in(v1alpha1.PhaseAwaitingApproval))
		if tick%looksPerFault == 0 && len(faults)+len(due) > 0 {
			s.keepBusy()
			next := min(1, len(faults))
			due, faults = append(due, faults[:next]...), faults[next:]
		}
		due = slices.DeleteFunc(due, func(fault soakFault) bool {
			hit := fault.inject()
			if hit {
				s.injected[fault.name]++
				lastHit = time.Now()
			}
			return hit
		})
		s.Expect(time.Since(lastHit)).To(BeNumerically("<", 2*WaitTimeout), "no run is at work any more")
	}
}

func (s *soak) keepBusy() {
	if len(s.history.in(v1alpha1.PhaseQueued, v1alpha1.PhasePlanning, v1alpha1.PhaseApplying)) < min(busyWorkspaces, len(s.live)/2) {
		s.revise(pick(s, s.live))
	}
}

// runner picks a pod that is at work in one of the phases, and is undisturbed so far.
func (s *soak) runner(phases ...v1alpha1.RunPhase) *corev1.Pod {
	runs := slices.DeleteFunc(s.history.in(phases...), func(run v1alpha1.TerraformRun) bool {
		job := run.Status.Job
		return job.Pod == "" || job.Report != nil || s.killed[job.Pod]
	})
	if len(runs) == 0 {
		return nil
	}
	pod := &corev1.Pod{}
	err := Cluster.Get(s.Ctx, client.ObjectKey{Namespace: RunsNamespace, Name: pick(s, runs).Status.Job.Pod}, pod)
	if s.Must(client.IgnoreNotFound(err)); pod.Status.Phase != corev1.PodRunning || pod.DeletionTimestamp != nil {
		return nil
	}
	return pod
}

func (s *soak) killRunner(phase v1alpha1.RunPhase) bool {
	pod := s.runner(phase)
	// The command fails when the container has ended meanwhile.
	script := filepath.Join(ProjectRoot, ClusterScript)
	if pod == nil || exec.CommandContext(s.Ctx, script, "kill-container", pod.Namespace, pod.Name).Run() != nil {
		return false
	}
	s.killed[pod.Name] = true
	return true
}

// deleteRunner evicts as a preemption does: the eviction API itself is refused for these pods.
func (s *soak) deleteRunner(force bool) bool {
	pod := s.runner(v1alpha1.PhasePlanning, v1alpha1.PhaseApplying)
	if pod == nil {
		return false
	}
	options := &client.DeleteOptions{}
	if force {
		options.GracePeriodSeconds = new(int64(0))
		s.killed[pod.Name] = true
	}
	err := Cluster.Delete(s.Ctx, pod, options)
	s.Must(client.IgnoreNotFound(err))
	return err == nil
}

// deleteManager deletes the leader's pod, since a container that is killed again and again meets the kubelet's back-off.
func (s *soak) deleteManager() bool {
	leader := s.Leader()
	for _, pod := range s.ManagerPods() {
		if pod.Name == leader && pod.DeletionTimestamp == nil {
			s.Must(Cluster.Delete(s.Ctx, &pod))
			return true
		}
	}
	return false
}

func (s *soak) pauseAPIServer() bool {
	if len(s.history.in(v1alpha1.PhaseApplying)) == 0 {
		return false
	}
	s.StopAPIServer(func() {}) // Its start takes some seconds.
	return true
}

func (s *soak) outage(service control.Service, status int) func() bool {
	return func() bool {
		length := time.Second + time.Duration(s.random.Int64N(int64(6*time.Second)))
		s.lifts = append(s.lifts, outageEnd{time.Now().Add(length), s.Fault(control.Fault{Service: service, Status: status})})
		return true
	}
}

func (s *soak) endOutages() {
	s.lifts = slices.DeleteFunc(s.lifts, func(end outageEnd) bool {
		over := time.Now().After(end.at)
		if over {
			end.lift()
		}
		return over
	})
}

// midRun picks a live workspace whose run has a Job.
func (s *soak) midRun() *soaked {
	runs := s.history.in(v1alpha1.PhasePlanning, v1alpha1.PhaseApplying)
	busy := slices.DeleteFunc(slices.Clone(s.live), func(ws *soaked) bool {
		return !slices.ContainsFunc(runs, func(run v1alpha1.TerraformRun) bool { return run.Spec.Workspace == ws.Name })
	})
	if len(busy) == 0 {
		return nil
	}
	return pick(s, busy)
}

func (s *soak) editMidRun() bool {
	ws := s.midRun()
	if ws != nil {
		s.revise(ws)
	}
	return ws != nil
}

// deleteMidRun puts a new workspace in the place of the one that it deletes.
func (s *soak) deleteMidRun() bool {
	ws := s.midRun()
	if ws == nil {
		return false
	}
	ws.BeginDeletion(pick(s, []client.PropagationPolicy{InForeground, "Background"}))
	s.live = slices.DeleteFunc(s.live, func(other *soaked) bool { return other == ws })
	s.addWorkspace()
	return true
}
