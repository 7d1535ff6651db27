package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/forge"
)

// A forge keeps one status for each commit and name. So open requests with one head, such as a branch's
// into dev and into main, all show the worst of their verdicts.

// headVerdicts are one request's statuses for its head.
type headVerdicts struct {
	number      int64
	head        string
	plan, apply verdict
}

// shareVerdicts records the request's own verdicts, and returns those that its head should show.
func (r *Reconciler) shareVerdicts(ctx context.Context, f *facts) (headVerdicts, error) {
	spec := f.pr.Spec
	own := headVerdicts{spec.Number, spec.Head, planVerdict(f), applyVerdict(f)}
	records, err := r.recordsOf(ctx, repositoryOf(f.pr))
	var sameHead []headVerdicts
	r.repositories.with(repositoryOf(f.pr), func(w *watched) {
		before := w.request(spec.Number).verdicts
		w.request(spec.Number).verdicts = own
		for number, record := range records {
			if number == spec.Number || record.Spec.State != v1alpha1.PullRequestOpen {
				continue
			}
			if before != own && (record.Spec.Head == own.head || record.Spec.Head == before.head) {
				r.waker.Wake(client.ObjectKeyFromObject(record))
			}
			if record.Spec.Head == own.head {
				sameHead = append(sameHead, w.request(number).verdicts.of(number, own.head))
			}
		}
	})
	if spec.State != v1alpha1.PullRequestOpen && len(sameHead) > 0 {
		return headVerdicts{}, err
	}
	return worstOf(own, sameHead), err
}

// of is pending for a request that has not been looked at with that head.
func (v headVerdicts) of(number int64, head string) headVerdicts {
	if v.head == head {
		return v
	}
	unread := says(forge.Pending, "not read yet")
	return headVerdicts{number, head, unread, unread}
}

var severity = map[forge.State]int{forge.Success: 1, forge.Pending: 2, forge.Failure: 3}

// worstOf is the same for all requests with one head, except that it starts no status that own does not have.
func worstOf(own headVerdicts, sameHead []headVerdicts) headVerdicts {
	if len(sameHead) == 0 {
		return own
	}
	pick := func(kind func(headVerdicts) verdict) verdict {
		if kind(own) == (verdict{}) {
			return verdict{}
		}
		worst := slices.MaxFunc(slices.Concat(sameHead, []headVerdicts{own}), func(a, b headVerdicts) int {
			return cmp.Or(cmp.Compare(severity[kind(a).state], severity[kind(b).state]), cmp.Compare(a.number, b.number))
		})
		return verdict{kind(worst).state, fmt.Sprintf("request %d: %s", worst.number, kind(worst).text)}
	}
	return headVerdicts{
		number: own.number, head: own.head,
		plan:  pick(func(v headVerdicts) verdict { return v.plan }),
		apply: pick(func(v headVerdicts) verdict { return v.apply }),
	}
}
