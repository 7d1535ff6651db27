package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/loam-operator/loam/internal/problem"
)

// externalPipeline is the source of a pipeline that GitLab made to hold commit statuses.
const externalPipeline = "external"

// requestRefs starts the refs that a merge request's own pipelines run on.
func requestRefs(number int64) string { return fmt.Sprintf("refs/merge-requests/%d/", number) }

// ranByCI leaves out external pipelines, and child pipelines, which accept no commit status.
func ranByCI(p *gitlab.PipelineInfo) (*gitlab.PipelineInfo, bool) {
	return p, p.Source != externalPipeline && p.Source != "parent_pipeline"
}

// notePipelines finds each request's newest pipeline among the project's last few. A new one does not move a request's updated_at.
func (g *gitLab) notePipelines(ctx context.Context, requests []Request) error {
	options := &gitlab.ListProjectPipelinesOptions{ListOptions: pageOf(1)}
	listed, _, err := g.client.Pipelines.ListProjectPipelines(g.project, options, gitlab.WithContext(ctx))
	if forbiddenOrMissing(err) { // The project has no CI.
		return nil
	}
	for _, p := range convert(listed, ranByCI) {
		for i, q := range requests {
			if strings.HasPrefix(p.Ref, requestRefs(q.Number)) || p.Ref == q.Branch && p.SHA == q.Head {
				requests[i].Pipeline = max(q.Pipeline, p.ID)
			}
		}
	}
	return err
}

// pipelineOf is the CI pipeline that decides whether head can be merged, or nil. Merge request pipelines come before branch pipelines.
func (g *gitLab) pipelineOf(ctx context.Context, number int64, head string) (*gitlab.PipelineInfo, error) {
	listed, _, err := g.get[[]*gitlab.PipelineInfo](ctx, fmt.Sprintf("merge_requests/%d/pipelines", number), new(pageOf(1)))
	if forbiddenOrMissing(err) {
		return nil, nil
	}
	pipelines := convert(listed, ranByCI)
	slices.SortFunc(pipelines, func(a, b *gitlab.PipelineInfo) int { return cmp.Compare(b.ID, a.ID) })
	ofRequest := func(p *gitlab.PipelineInfo) bool { return strings.HasPrefix(p.Ref, requestRefs(number)) }
	if i := slices.IndexFunc(pipelines, ofRequest); i >= 0 {
		if current, err := g.runsOn(ctx, pipelines[i], head); current || err != nil {
			return pipelines[i], err
		}
	}
	if i := slices.IndexFunc(pipelines, func(p *gitlab.PipelineInfo) bool { return p.SHA == head }); i >= 0 {
		return pipelines[i], nil
	}
	return nil, err
}

// runsOn reports whether a merge request pipeline tests head. A merged results pipeline runs on head's merge with the target.
func (g *gitLab) runsOn(ctx context.Context, p *gitlab.PipelineInfo, head string) (bool, error) {
	if p.SHA == head || !strings.HasSuffix(p.Ref, "/merge") {
		return p.SHA == head, nil
	}
	merge, _, err := g.client.Commits.GetCommit(g.project, p.SHA, nil, gitlab.WithContext(ctx))
	if notFound(err) {
		return false, nil
	}
	return err == nil && slices.Contains(merge.ParentIDs, head), err
}

// jobs are a pipeline's latest jobs and statuses.
func (g *gitLab) jobs(ctx context.Context, pipeline int64, commit string) ([]check, error) {
	return allPages("jobs in the pipeline", maxChecks, func(page int) ([]*gitlab.CommitStatus, bool, error) {
		options := &gitlab.GetCommitStatusesOptions{PipelineID: &pipeline, ListOptions: pageOf(page)}
		return gitLabPage(g.client.Commits.GetCommitStatuses(g.project, commit, options, gitlab.WithContext(ctx)))
	}, func(s *gitlab.CommitStatus) (check, bool) {
		excused := s.AllowFailure && slices.Contains([]string{"failed", "canceled", "manual"}, s.Status)
		return check{s.Name, s.Status, s.Status == "success" || s.Status == "skipped" || excused}, true
	})
}

// setStatus puts a request's status into its pipeline. Elsewhere GitLab would ignore it, or take it in place of the CI's result.
func (g *gitLab) setStatus(ctx context.Context, status Status) error {
	p, err := g.pipelineFor(ctx, status)
	switch {
	case err != nil:
		return err
	case p == nil && status.Fork: // In this project, the name of the fork's branch would mean another branch.
		return g.postStatus(ctx, status.Commit, &gitlab.SetCommitStatusOptions{Ref: new(requestRefs(status.Request) + "head")}, status)
	case p == nil:
		return g.postStatus(ctx, status.Commit, &gitlab.SetCommitStatusOptions{Ref: optional(status.Branch)}, status)
	case p.Status == "failed":
		// A pipeline that failed before its first job, as for invalid YAML, would turn green if Loam's status became its only job.
		if jobs, err := g.jobs(ctx, p.ID, p.SHA); len(jobs) == 0 {
			return err
		}
	}
	return g.postStatus(ctx, p.SHA, &gitlab.SetCommitStatusOptions{Ref: &p.Ref, PipelineID: &p.ID}, status)
}

// pipelineFor is nil if the status can join none of the CI's. Loam has no rights in a fork.
func (g *gitLab) pipelineFor(ctx context.Context, status Status) (*gitlab.PipelineInfo, error) {
	if status.Request == 0 {
		return nil, nil
	}
	p, err := g.pipelineOf(ctx, status.Request, status.Commit)
	if p == nil || err != nil || !status.Fork {
		return p, err
	}
	project, _, err := g.get[struct{ ID int64 }](ctx, "", &struct{}{})
	if project.ID != p.ProjectID {
		return nil, err
	}
	return p, nil
}

func (g *gitLab) postStatus(ctx context.Context, commit string, options *gitlab.SetCommitStatusOptions, status Status) error {
	options.Name = &status.Name
	options.State = gitlab.BuildStateValue(status.State)
	options.Description = optional(oneLine(status.Description, gitLabFieldLimit))
	if status.State == Failure {
		options.State = gitlab.Failed
	}
	if len(status.URL) <= gitLabFieldLimit {
		options.TargetURL = optional(status.URL)
	}
	_, _, err := g.client.Commits.SetCommitStatus(g.project, commit, options, gitlab.WithContext(ctx))
	switch {
	case status.State == Pending && refusedWith(err, http.StatusBadRequest, "Cannot transition status via :enqueue"):
		return nil // It is pending already, and keeps its first description.
	case notFound(err) && !projectHidden(err):
		return problem.New(problem.ForgeRefused, "GitLab finds no commit %s in %s to set a status on; check that its branch still has it",
			commit, g.project)
	}
	return err
}
