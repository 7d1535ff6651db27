package forgeserver

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loam-operator/loam/test/testbed/control"
)

const (
	success = "success"
	pending = "pending"
	failure = "failure"
	// failed is GitLab's word for failure.
	failed = "failed"
)

// pipeline is GitLab's, or a suite of check runs.
type pipeline struct {
	id          int64
	commit, ref string
	// head is the request's commit, which a merged results pipeline does not run on.
	head   string
	source string
	// inFork is the fork that it ran in, if any.
	inFork string
	jobs   []job
}

type job struct {
	id          int64
	name, state string
	mayFail     bool
}

// put replaces the job of that name.
func (p *pipeline) put(next job) {
	p.jobs = append(where(p.jobs, func(j job) bool { return j.name != next.name }), next)
}

func (p *pipeline) status() string {
	switch {
	case slices.ContainsFunc(p.jobs, func(j job) bool { return j.state == pending || j.state == "running" }):
		return "running"
	case len(p.jobs) == 0 || slices.ContainsFunc(p.jobs, func(j job) bool { return j.state != success && !j.mayFail }):
		return failed
	}
	return success
}

func requestRefs(q *request) string { return fmt.Sprintf("refs/merge-requests/%d/", q.number) }

func (p *pipeline) belongsTo(q *request) bool {
	return strings.HasPrefix(p.ref, requestRefs(q)) && p.source != "external" || p.ref == q.Branch && p.inFork == q.Fork
}

func (r *repository) runCI(run control.CIRun) (nothing, error) {
	q, err := r.request(run.Request)
	if err != nil {
		return nothing{}, err
	}
	head := q.latest().head
	p := &pipeline{id: r.server.nextID(), commit: head, head: head, ref: requestRefs(q) + "head", source: "merge_request_event"}
	switch run.Kind {
	case control.BranchPipeline:
		p.ref, p.source, p.inFork = q.Branch, "push", q.Fork
	case control.MergedResultPipeline:
		p.commit, p.ref = q.latest().trial, requestRefs(q)+"merge"
	case control.RequestPipeline:
	}
	for _, name := range slices.Sorted(maps.Keys(run.Jobs)) {
		p.put(job{r.server.nextID(), name, run.Jobs[name], slices.Contains(run.MayFail, name)})
	}
	r.pipelines = append(r.pipelines, p)
	// A request's own pipeline outranks its branch's.
	if before := q.headPipeline; before == nil || before.head != head || before.source != "merge_request_event" || p.source == before.source {
		q.headPipeline = p
	}
	if r.Kind == control.GitLab {
		r.events = append(r.events, event{pipeline: p})
	}
	return nothing{}, nil
}

// checkStates are the newest states of a commit's statuses and check runs.
func (r *repository) checkStates(commit string) map[string]string {
	states := map[string]string{}
	for _, s := range r.statuses {
		if s.Commit == commit {
			states[s.Name] = s.State
		}
	}
	for _, run := range r.jobsOn(commit) {
		states[run.name] = run.state
	}
	return states
}

func (r *repository) jobsOn(commit string) (jobs []job) {
	for _, p := range r.pipelines {
		if p.commit == commit {
			jobs = append(jobs, p.jobs...)
		}
	}
	return jobs
}

// matchingPipeline is the project's newest for the commit, among those with that ref and id, if they are given.
func (r *repository) matchingPipeline(commit, ref string, id int64) *pipeline {
	for _, p := range slices.Backward(r.pipelines) {
		if p.inFork == "" && p.commit == commit && (ref == "" || p.ref == ref) && (id == 0 || p.id == id) {
			return p
		}
	}
	return nil
}

// addStatus makes a pipeline if there is none. It becomes the head pipeline of the branch's requests, replacing CI's.
func (r *repository) addStatus(p *pipeline, s control.ForgeStatus) {
	if p == nil {
		p = &pipeline{id: r.server.nextID(), commit: s.Commit, head: s.Commit, ref: s.Ref, source: "external"}
		r.pipelines = append(r.pipelines, p)
	}
	p.put(job{id: r.server.nextID(), name: s.Name, state: s.State})
	r.statuses = append(r.statuses, s)
	for _, q := range r.requests {
		if q.Fork == "" && q.Branch == p.ref && r.branches[p.ref] == p.commit {
			q.headPipeline = p
		}
	}
}
