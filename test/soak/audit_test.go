//go:build cluster

package soak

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
	. "github.com/loam-operator/loam/test/harness"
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
func watchRuns(w *World) *runHistory {
	history := &runHistory{runs: map[types.UID]v1alpha1.TerraformRun{}}
	watcher, err := client.NewWithWatch(AdminConfig, client.Options{Scheme: Cluster.Scheme(), Mapper: Cluster.RESTMapper()})
	w.Must(err)
	go wait.UntilWithContext(w.T.Context(), func(ctx context.Context) {
		events, err := watcher.Watch(ctx, &v1alpha1.TerraformRunList{}, client.InNamespace(w.Namespace))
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
	}, PollInterval)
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

// settle waits until each workspace is gone or Ready with its last edit and push. It approves only plans about unaccounted resources.
func (s *soak) settle() {
	s.Eventually(func() (unsettled []string) {
		s.ApproveUnaccounted(s.approver, s.history.in(v1alpha1.PhaseAwaitingApproval))
		var workspaces v1alpha1.TerraformWorkspaceList
		s.Must(Cluster.List(s.Ctx, &workspaces, client.InNamespace(s.Namespace)))
		for _, object := range workspaces.Items {
			now := object.Status
			i := slices.IndexFunc(s.live, func(ws *soaked) bool { return ws.Name == object.Name })
			if i < 0 || now.ObservedGeneration != object.Generation || !IsReady(now) ||
				string(now.Outputs["pushed"].Raw) != strconv.Quote(strconv.Itoa(s.live[i].pushed)) {
				unsettled = append(unsettled, fmt.Sprintf("%s: %s: %s", object.Name, Ready(now).Reason, Ready(now).Message))
			}
			// Only a person ends a stall, so waiting would not help.
			if Stalled(now) && now.LastFailure != nil && now.ActiveRun == nil && now.ObservedGeneration == object.Generation {
				s.T.Fatalf("%s needs help: %s", object.Name, Ready(now).Message)
			}
		}
		return unsettled
	}, settling, time.Second).Should(BeEmpty())
}

func (s *soak) expectNoLeaks() {
	blobs := store.NewSecrets(Cluster, "loam-data")
	for _, ws := range s.all {
		s.Eventually(ws.Jobs).Should(BeEmpty())
		s.Eventually(ws.Pods).Should(BeEmpty())
		s.Eventually(ws.Runs).ShouldNot(ContainElement(HaveField("Finalizers", Not(BeEmpty()))))
		records := func() ([]store.Item, error) { return blobs.List(s.Ctx, "workspace-"+string(ws.made.UID)) }
		if slices.Contains(s.live, ws) {
			s.Eventually(records).Should(HaveEach(HaveField("Key.Name", HavePrefix(string(ws.Status().LastApplied.UID)))), ws.Name)
			s.Expect(ws.Status().State).To(And(HaveField("Lock", BeNil()), HaveField("Unsaved", BeNil())), ws.Name)
		} else {
			s.Eventually(ws.Runs).Should(BeEmpty())
			s.Eventually(records).Should(BeEmpty(), ws.Name)
			s.Expect(blobs.List(s.Ctx, state.Group(ws.location))).To(BeEmpty(), ws.Name)
		}
		if ws.made.Spec.Environment == s.s3 {
			s.Expect(s.Account(StateAccount).Object(ws.location+".tflock")).Error().To(MatchError(ContainSubstring("NoSuchKey")), ws.Name)
		}
	}
}

// audit compares each state with the ledger, and prints the soak's figures.
func (s *soak) audit() {
	created := map[string]bool{}
	orphans := 0
	identified := 0
	for _, ws := range s.all {
		marks := ws.Marks()
		recorded := s.recordedIDs(ws)
		s.Expect(interleaved(marks)).To(BeFalse(), "two applies of %s overlapped: %v", ws.Name, marks)
		if slices.Contains(s.live, ws) {
			s.Expect(recorded).To(HaveLen(1), ws.Name)
			s.Expect(ws.Status().Unaccounted).To(BeNil(), ws.Name)
			s.Expect(ExistingResources(marks)).To(ContainElement(HaveField("Resource", recorded[0])), "%s records what does not exist", ws.Name)
		} else {
			s.Expect(recorded).To(BeEmpty(), ws.Name)
		}
		for _, mark := range ExistingResources(marks) {
			if !slices.Contains(recorded, mark.Resource) {
				orphans++
				if s.expectAskedAbout(mark).ID == mark.Resource {
					identified++
				}
			}
		}
		for _, mark := range marks {
			if mark.Event == MarkCreated {
				created[mark.Resource] = true
			}
		}
	}
	runs := s.history.in()
	ends := map[string]int{}
	approvals := 0
	for _, run := range runs {
		if run.Status.Approval != nil && run.Status.ApplyStartedAt != nil {
			approvals++
		}
		end := Condition(run.Status.Conditions, v1alpha1.ConditionReady)
		if ends[end.Reason]++; end.Reason == string(problem.PodNotStarted) {
			s.T.Logf("run %s: %s", run.Name, end.Message)
		}
	}
	s.T.Logf("%d workspaces Ready and %d gone, after %d runs: %v", len(s.live), len(s.all)-len(s.live), len(runs), ends)
	s.T.Logf("%d resources created; %d missing from state after %d hard kills, each named to an approver, %d with its id; %d approvals",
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
	s.Expect(killed.Failure).To(HaveField("Message", ContainSubstring(MayBeIncomplete)), "%+v", orphan)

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

// recordedIDs are the ids of the marked resources in the workspace's state.
func (s *soak) recordedIDs(ws *soaked) (ids []string) {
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
	s.Must(json.Unmarshal(content, &parsed))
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
		content, err := state.Embedded{Store: store.NewSecrets(Cluster, "loam-data")}.Read(s.Ctx, ws.location)
		s.Must(err)
		return content
	}
	content, err := s.Account(StateAccount).Object(ws.location)
	if err != nil {
		s.Expect(err).To(MatchError(ContainSubstring("NoSuchKey")))
	}
	return []byte(content)
}
