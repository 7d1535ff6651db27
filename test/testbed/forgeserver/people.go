package forgeserver

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/loam-operator/loam/test/testbed/control"
)

func (r *repository) setAccess(member control.ForgeMember) (nothing, error) {
	u, err := r.user(member.Login)
	if err == nil {
		u.access = member.Access
	}
	return nothing{}, err
}

func (r *repository) open(wanted control.NewRequest) (int64, error) {
	author, err := r.user(wanted.Author)
	if err = errors.Join(err, r.noticePushes()); err != nil {
		return 0, err
	}
	wanted.Base = cmp.Or(wanted.Base, "main")
	q := &request{NewRequest: wanted, id: r.server.nextID(), number: int64(len(r.requests) + 1), author: author, created: r.now()}
	if found, err := r.follow(q); !found {
		return 0, cmp.Or(err, fmt.Errorf("push the branches %s and %s first", q.Branch, q.Base))
	}
	if q.Fork != "" && r.forkIDs[q.Fork] == 0 {
		r.forkIDs[q.Fork] = r.server.nextID()
	}
	r.requests = append(r.requests, q)
	r.events = append(r.events, event{action: "opened", request: q})
	return q.number, nil
}

func (r *repository) requestAndUser(number int64, login string) (*request, *user, error) {
	q, noRequest := r.request(number)
	u, noUser := r.user(login)
	return q, u, errors.Join(noRequest, noUser)
}

func (r *repository) say(said control.ForgeComment) (int64, error) {
	q, author, err := r.requestAndUser(said.Request, said.Author)
	if err != nil {
		return 0, err
	}
	return r.addComment(q, author, said.Text).id, nil
}

func (r *repository) reword(said control.ForgeComment) (nothing, error) {
	c, err := r.comment(said.ID)
	if err == nil {
		r.editComment(c, said.Text)
	}
	return nothing{}, err
}

func (r *repository) unsay(id int64) (nothing, error) {
	gone, err := r.comment(id)
	if err == nil {
		r.comments = where(r.comments, func(c *comment) bool { return c != gone })
		r.events = append(r.events, event{action: "deleted", request: gone.request, comment: gone})
	}
	return nothing{}, err
}

func (r *repository) conversation(number int64) ([]control.ForgeComment, error) {
	q, err := r.request(number)
	return each(where(r.commentsOn(q), func(c *comment) bool { return !c.system }), func(c *comment) control.ForgeComment {
		return control.ForgeComment{Request: number, ID: c.id, Author: c.author.login, Text: c.text, Edits: c.edits, QuickActions: c.quickActions}
	}), err
}

var reviewNotes = map[control.Verdict]string{
	control.Approve: "approved this merge request", control.RequestChanges: "requested changes",
	control.JustComment: "left review comments", control.Dismiss: "unapproved this merge request",
}

func (r *repository) review(given control.ForgeReview) (nothing, error) {
	q, author, err := r.requestAndUser(given.Request, given.Author)
	if err != nil {
		return nothing{}, err
	}
	if reviewNotes[given.Verdict] == "" {
		return nothing{}, fmt.Errorf("%q is no verdict", given.Verdict)
	}
	v := &review{id: r.server.nextID(), author: author, verdict: given.Verdict, commit: q.latest().head, time: r.now()}
	if given.Verdict == control.Dismiss && r.Kind == control.GitHub {
		// GitHub changes the review that is dismissed, and adds none.
		v = standing(q, author)
		if v == nil {
			return nothing{}, fmt.Errorf("%s has no review to dismiss", author.login)
		}
		v.verdict = control.Dismiss
	} else {
		q.reviews = append(q.reviews, v)
	}
	r.systemNote(q, author, reviewNotes[given.Verdict])
	r.touch(q)
	r.events = append(r.events, event{request: q, review: v})
	return nothing{}, nil
}

// standing is the user's last review that was more than a comment, or nil.
func standing(q *request, author *user) (last *review) {
	for _, v := range q.reviews {
		if v.author == author && v.verdict != control.JustComment {
			last = v
		}
	}
	return last
}

func (r *repository) end(wanted control.RequestEnd) (tip string, err error) {
	q, err := r.request(wanted.Request)
	if err = errors.Join(err, r.noticePushes()); err != nil {
		return "", err
	}
	if !q.open() && wanted.How != control.Delete {
		return "", fmt.Errorf("request %d has ended", q.number)
	}
	if wanted.How != control.Close && wanted.How != control.Delete {
		if tip, err = r.merge(q, wanted.How); err != nil {
			return "", err
		}
	}
	q.ending, q.ended, q.updated = wanted.How, r.now(), r.now()
	if wanted.How != control.Delete {
		r.events = append(r.events, event{action: "closed", request: q})
	}
	return tip, r.noticePushes()
}
