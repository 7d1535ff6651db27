package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/storage/state"
	"github.com/loam-operator/loam/internal/storage/store"
	"github.com/loam-operator/loam/test/testbed/control"
)

// settling allows for the longest back-off that a few failures in a row can bring.
const settling = 6 * time.Minute

// runHistory holds the last version of each of a world's runs, also of those that were deleted.
type runHistory struct {
	mu   sync.Mutex
	runs map[types.UID]v1alpha1.TerraformRun
}

// watchRuns connects again at once after an outage. An informer would back off, and miss short-lived runs.
func (w *world) watchRuns() *runHistory {
	history := &runHistory{runs: map[types.UID]v1alpha1.TerraformRun{}}
	watcher, err := client.NewWithWatch(admin, client.Options{Scheme: cluster.Scheme(), Mapper: cluster.RESTMapper()})
	w.must(err)
	go wait.UntilWithContext(w.t.Context(), func(ctx context.Context) {
		events, err := watcher.Watch(ctx, &v1alpha1.TerraformRunList{}, client.InNamespace(w.namespace))
		if err != nil {
			return
		}
		for event := range events.ResultChan() {
			if run, isRun := event.Object.(*v1alpha1.TerraformRun); isRun {
				history.mu.Lock()
				history.runs[run.UID] = *run
				history.mu.Unlock()
			}
		}
	}, polling)
	return history
}

// in lists the runs that are in one of the phases, or all of them, by name.
func (h *runHistory) in(phases ...v1alpha1.RunPhase) []v1alpha1.TerraformRun {
	h.mu.Lock()
	defer h.mu.Unlock()
	runs := slices.SortedFunc(maps.Values(h.runs), func(a, b v1alpha1.TerraformRun) int { return strings.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(runs, func(run v1alpha1.TerraformRun) bool {
		return len(phases) > 0 && !slices.Contains(phases, run.Status.Phase)
	})
}

// settle waits until each workspace is gone or Ready with its last edit and push. It only answers what the kills left.
func (s *soak) settle() {
	s.Eventually(func() (unsettled []string) {
		s.approveUnaccounted(s.approver, s.history.in(v1alpha1.PhaseAwaitingApproval))
		var workspaces v1alpha1.TerraformWorkspaceList
		s.must(cluster.List(s.ctx, &workspaces, client.InNamespace(s.namespace)))
		for _, object := range workspaces.Items {
			now := object.Status
			i := slices.IndexFunc(s.live, func(ws *soaked) bool { return ws.name == object.Name })
			if i < 0 || now.ObservedGeneration != object.Generation || !isReady(now) ||
				string(now.Outputs["pushed"].Raw) != strconv.Quote(strconv.Itoa(s.live[i].pushed)) {
				unsettled = append(unsettled, fmt.Sprintf("%s: %s: %s", object.Name, ready(now).Reason, ready(now).Message))
			}
			// Only a person ends a stall, so waiting would not help.
			if stalled(now) && now.LastFailure != nil && now.ActiveRun == nil && now.ObservedGeneration == object.Generation {
				s.t.Fatalf("%s needs help: %s", object.Name, ready(now).Message)
			}
		}
		return unsettled
	}, settling, time.Second).Should(BeEmpty())
}

func (s *soak) expectNoLeaks() {
	blobs := store.NewSecrets(cluster, "loam-data")
	for _, ws := range s.all {
		s.Eventually(ws.jobs).Should(BeEmpty())
		s.Eventually(ws.pods).Should(BeEmpty())
		s.Eventually(ws.runs).ShouldNot(ContainElement(HaveField("Finalizers", Not(BeEmpty()))))
		records := func() ([]store.Item, error) { return blobs.List(s.ctx, "workspace-"+string(ws.made.UID)) }
		if slices.Contains(s.live, ws) {
			s.Eventually(records).Should(HaveEach(HaveField("Key.Name", HavePrefix(string(ws.status().LastApplied.UID)))), ws.name)
			s.Expect(ws.status().State).To(And(HaveField("Lock", BeNil()), HaveField("Unsaved", BeNil())), ws.name)
		} else {
			s.Eventually(ws.runs).Should(BeEmpty())
			s.Eventually(records).Should(BeEmpty(), ws.name)
			s.Expect(blobs.List(s.ctx, state.Group(ws.location))).To(BeEmpty(), ws.name)
		}
		if ws.made.Spec.Environment == s.s3 {
			s.Expect(s.account(stateAccount).object(ws.location+".tflock")).Error().To(MatchError(ContainSubstring("NoSuchKey")), ws.name)
		}
	}
}

// audit holds each state against the ledger, and prints the soak's figures.
func (s *soak) audit() {
	created, orphans, identified := map[string]bool{}, 0, 0
	for _, ws := range s.all {
		marks, recorded := ws.marks(), s.recordedThings(ws)
		s.Expect(interleaved(marks)).To(BeFalse(), "two applies of %s overlapped: %v", ws.name, marks)
		if slices.Contains(s.live, ws) {
			s.Expect(recorded).To(HaveLen(1), ws.name)
			s.Expect(ws.status().Unaccounted).To(BeNil(), ws.name)
			s.Expect(existing(marks)).To(ContainElement(HaveField("Resource", recorded[0])), "%s records what does not exist", ws.name)
		} else {
			s.Expect(recorded).To(BeEmpty(), ws.name)
		}
		for _, mark := range existing(marks) {
			if !slices.Contains(recorded, mark.Resource) {
				orphans++
				if s.expectAskedAbout(mark).ID == mark.Resource {
					identified++
				}
			}
		}
		for _, mark := range marks {
			if mark.Event == markCreated {
				created[mark.Resource] = true
			}
		}
	}
	runs, ends, approvals := s.history.in(), map[string]int{}, 0
	for _, run := range runs {
		if run.Status.Approval != nil && run.Status.ApplyStartedAt != nil {
			approvals++
		}
		end := condition(run.Status.Conditions, v1alpha1.ConditionReady)
		if ends[end.Reason]++; end.Reason == string(problem.PodNotStarted) {
			s.t.Logf("run %s: %s", run.Name, end.Message)
		}
	}
	s.t.Logf("%d workspaces Ready and %d gone, after %d runs: %v", len(s.live), len(s.all)-len(s.live), len(runs), ends)
	s.t.Logf("%d resources created; %d missing from state after %d hard kills, each named to an approver, %d with its id; %d approvals",
		len(created), orphans, len(s.killed), identified, approvals)
}

// interleaved reports whether a pod left a mark after another pod had followed it.
func interleaved(marks []control.Mark) bool {
	var pods []string
	for _, mark := range marks {
		pods = append(pods, mark.Pod)
	}
	turns := slices.Compact(pods)
	return len(turns) != len(slices.Compact(slices.Sorted(slices.Values(turns))))
}

// expectAskedAbout checks that no resource is created twice without an approval: after the kill that lost the orphan,
// the very next apply of its workspace had a plan that named it, and was approved. It returns what that plan said.
func (s *soak) expectAskedAbout(orphan control.Mark) v1alpha1.UnaccountedResource {
	s.Expect(s.killed[orphan.Pod]).To(BeTrue(), "state was lost without a hard kill: %+v", orphan)
	killed := s.theApply(orphan, func(run v1alpha1.RunStatus) bool { return run.Job.Pod == orphan.Pod })
	s.Expect(killed.Failure).To(HaveField("Message", ContainSubstring(mayBeIncomplete)), "%+v", orphan)

	next := s.theApply(orphan, func(run v1alpha1.RunStatus) bool {
		return run.Inputs.WorkspaceUID == killed.Inputs.WorkspaceUID && run.Inputs.State.Applies == killed.Inputs.State.Applies+1
	})
	s.Expect(next.Approval).NotTo(BeNil(), "an apply followed unasked: %+v", orphan)
	s.Expect(next.Plan.Unaccounted).NotTo(BeNil(), "%+v", orphan)
	var named []v1alpha1.UnaccountedResource
	s.Expect(next.Plan.Unaccounted.Resources).To(ContainElement(
		And(HaveField("Address", "terraform_data.thing"), HaveField("ID", BeElementOf(orphan.Resource, ""))), &named), "%+v", orphan)
	return named[0]
}

// theApply finds the one run that started an apply and matches.
func (s *soak) theApply(orphan control.Mark, matches func(v1alpha1.RunStatus) bool) v1alpha1.RunStatus {
	runs := slices.DeleteFunc(s.history.in(), func(run v1alpha1.TerraformRun) bool {
		return run.Status.ApplyStartedAt == nil || !matches(run.Status)
	})
	s.Expect(runs).To(HaveLen(1), "%+v", orphan)
	return runs[0].Status
}

// recordedThings are the ids of the marked resources in the workspace's state.
func (s *soak) recordedThings(ws *soaked) (ids []string) {
	content := s.storedState(ws)
	if len(content) == 0 {
		return nil
	}
	var parsed struct {
		Resources []struct {
			Name      string
			Instances []struct{ Attributes struct{ ID string } }
		}
	}
	s.must(json.Unmarshal(content, &parsed))
	for _, resource := range parsed.Resources {
		for _, instance := range resource.Instances {
			if resource.Name == "thing" {
				ids = append(ids, instance.Attributes.ID)
			}
		}
	}
	return ids
}

func (s *soak) storedState(ws *soaked) []byte {
	if ws.made.Spec.Environment != s.s3 {
		content, err := state.Embedded{Store: store.NewSecrets(cluster, "loam-data")}.Read(s.ctx, ws.location)
		s.must(err)
		return content
	}
	content, err := s.account(stateAccount).object(ws.location)
	if err != nil {
		s.Expect(err).To(MatchError(ContainSubstring("NoSuchKey")))
	}
	return []byte(content)
}
