package forgeserver

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/loam-operator/loam/test/testbed/control"
)

var gitLabProtectionRoutes = routes{
	"GET /projects/{project}/repository/branches/{branch}": getGitLabBranch,
	"GET /projects/{project}/protected_branches":           listProtectedBranches,
	"GET /projects/{project}/pipelines": func(c *call) reply {
		return listPipelines(c, func(p *pipeline) bool { return p.inFork == "" })
	},
	"GET /projects/{project}/merge_requests/{number}/pipelines": withRequest(gitLabNotFound, func(c *call, q *request) reply {
		return listPipelines(c, func(p *pipeline) bool { return p.belongsTo(q) })
	}),
	"GET /projects/{project}/repository/commits":                      listCommits,
	"GET /projects/{project}/repository/commits/{sha}":                getCommit,
	"GET /projects/{project}/repository/commits/{sha}/statuses":       listJobs,
	"GET /projects/{project}/repository/commits/{sha}/merge_requests": listRequestsOfCommit,
}

func getGitLabBranch(c *call) reply {
	name := c.PathValue("branch")
	if c.repo.branches[name] == "" {
		return gitLabError(http.StatusNotFound, "404 Branch Not Found")
	}
	return jsonReply(http.StatusOK, struct {
		Name       string `json:"name"`
		Protected  bool   `json:"protected"`
		Developers bool   `json:"developers_can_merge"`
	}{name, name == protectedBranch, name == protectedBranch && c.repo.protectionOf(name).Mergers == control.Write})
}

func accessLevel(role control.Access) int { return 10 * slices.Index(roles, role) }

func listProtectedBranches(c *call) reply {
	type grant struct {
		Level int    `json:"access_level"`
		User  *int64 `json:"user_id"`
	}
	type rule struct {
		Name  string  `json:"name"`
		Push  []grant `json:"push_access_levels"`
		Merge []grant `json:"merge_access_levels"`
	}
	return page(c, []string{protectedBranch}, func(name string) rule {
		p := c.repo.protectionOf(name)
		// An entry for a user has a level too, which means nothing.
		users := each(p.AlsoMergers, func(login string) grant { return grant{accessLevel(control.Write), &c.repo.users[login].id} })
		return rule{name, []grant{{}}, append(users, grant{Level: accessLevel(p.Mergers)})}
	})
}

type gitLabPipeline struct {
	ID        int64  `json:"id"`
	ProjectID int64  `json:"project_id"`
	SHA       string `json:"sha"`
	Ref       string `json:"ref"`
	Status    string `json:"status"`
	Source    string `json:"source"`
}

func (v gitLabView) pipeline(p *pipeline) *gitLabPipeline {
	if p == nil {
		return nil
	}
	return &gitLabPipeline{p.id, cmp.Or(v.repo.forkIDs[p.inFork], v.repo.id), p.commit, p.ref, p.status(), p.source}
}

func listPipelines(c *call, keep func(*pipeline) bool) reply {
	newestFirst := where(c.repo.pipelines, keep)
	slices.Reverse(newestFirst)
	return page(c, newestFirst, c.gitLab().pipeline)
}

func listJobs(c *call) reply {
	type status struct {
		ID      int64  `json:"id"`
		Name    string `json:"name"`
		Status  string `json:"status"`
		MayFail bool   `json:"allow_failure"`
	}
	jobs := c.repo.jobsOn(c.PathValue("sha"))
	if id, _ := strconv.ParseInt(c.query("pipeline_id", ""), 10, 64); id != 0 {
		jobs = cmp.Or(c.repo.matchingPipeline(c.PathValue("sha"), "", id), &pipeline{}).jobs
	}
	return page(c, jobs, func(j job) status {
		return status{j.id, j.name, strings.Replace(j.state, failure, failed, 1), j.mayFail}
	})
}

type gitLabCommit struct {
	ID      string   `json:"id"`
	Parents []string `json:"parent_ids"`
}

// commits runs git rev-list.
func (r *repository) commits(args ...string) (all []gitLabCommit) {
	out, _ := r.git(append([]string{"rev-list", "--parents"}, args...)...) // What does not exist has none.
	for line := range strings.Lines(out) {
		ids := strings.Fields(line)
		all = append(all, gitLabCommit{ids[0], ids[1:]})
	}
	return all
}

func listCommits(c *call) reply {
	args := []string{"refs/heads/" + c.query("ref_name", protectedBranch)}
	if c.query("first_parent", "") == "true" {
		args = append(args, "--first-parent")
	}
	return page(c, c.repo.commits(args...), func(commit gitLabCommit) gitLabCommit { return commit })
}

func getCommit(c *call) reply {
	found := c.repo.commits("--max-count=1", "--end-of-options", c.PathValue("sha"))
	if len(found) == 0 {
		return gitLabError(http.StatusNotFound, "404 Commit Not Found")
	}
	return jsonReply(http.StatusOK, found[0])
}

// listRequestsOfCommit is the only place that shows which commit a rebased request was merged as.
func listRequestsOfCommit(c *call) reply {
	return page(c, where(c.repo.requests, func(q *request) bool {
		return slices.Contains([]string{q.latest().head, q.squashCommit, q.mergedAs}, c.PathValue("sha"))
	}), c.gitLab().mergeRequest)
}
