package engine

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/protocol"
)

// parsed reads a plan with these sections, which the engine found worth applying.
func parsed(g *WithT, sections string) *Plan {
	plan, err := parsePlan([]byte(`{"format_version":"1.2",`+sections+`}`), SavedPlan{applicable: true}, LockFile{"x/y/a": {Version: "1.0.0"}})
	g.Expect(err).NotTo(HaveOccurred())
	return plan
}

func oneResource(mode, change string) string {
	return `"resource_changes":[{"address":"a.b","mode":"` + mode + `","change":{` + change + `}}]`
}

func TestWhatAPlanDoes(t *testing.T) {
	type actions = []protocol.Action
	for name, c := range map[string]struct {
		sections string
		want     actions
	}{
		"a forget before a create": {oneResource("managed", `"actions":["forget","create"]`), actions{protocol.Create, protocol.Forget}},
		"an import with an update": {oneResource("managed", `"actions":["update"],"importing":{"id":"i"}`),
			actions{protocol.Import, protocol.Update}},
		"a move with a replacement": {`"resource_changes":[{"address":"a.b","previous_address":"a.a",` +
			`"mode":"managed","change":{"actions":["create","delete"]}}]`,
			actions{protocol.Move, protocol.Replace}},
		"an action":         {`"action_invocations":[{"address":"action.a.b"}]`, actions{protocol.Invoke}},
		"an unknown action": {oneResource("managed", `"actions":["transmute"]`), actions{protocol.Unknown}},
		"no action":         {oneResource("managed", `"actions":[]`), actions{protocol.Unknown}},
		"an unknown mode":   {oneResource("borrowed", `"actions":["create"]`), actions{protocol.Unknown}},
		"an unknown section": {oneResource("data", `"actions":["read"]`) + `,"deferred_changes":[{}],"empty":[],"word":"w"`,
			actions{protocol.Unknown}},
		"nothing in sight": {oneResource("managed", `"actions":["no-op"]`), actions{protocol.Unknown}},
		"a read":           {oneResource("data", `"actions":["read"]`) + `,"output_changes":{"o":{"actions":["no-op"]}}`, nil},
		"an opening":       {oneResource("ephemeral", `"actions":["open"]`), nil},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			plan := parsed(g, c.sections)
			var got actions
			for _, change := range plan.Changes {
				got = append(got, change.Action)
			}
			g.Expect(got).To(Equal(c.want))
			g.Expect(plan.HasChanges).To(Equal(c.want != nil))
		})
	}
}

func TestAnOutputAloneIsAChange(t *testing.T) {
	g := NewWithT(t)
	plan := parsed(g, oneResource("data", `"actions":["read"]`)+`,"output_changes":{"o":{"actions":["update"]}}`)
	g.Expect(plan).To(And(HaveField("HasChanges", true), HaveField("Changes", BeEmpty())))
}

func TestAPlanOfAnotherFormIsRefusedUnquoted(t *testing.T) {
	for _, document := range []string{`canary`, `{}`, `{"format_version":"2.0"}`, `{"format_version":"1.2","resource_changes":["canary"]}`} {
		_, err := parsePlan([]byte(document), SavedPlan{}, nil)
		NewWithT(t).Expect(err).To(MatchError(errUnreadablePlan), document)
	}
}

func TestTheDigestCoversValuesAndActions(t *testing.T) {
	g := NewWithT(t)
	digest := func(size, paths, more string) string {
		return parsed(g, oneResource("managed", `"actions":["delete","create"],"after":{"size":`+size+`},"replace_paths":`+paths)+more).Digest
	}
	const size, paths = "9007199254740992", `[["size"],["disk",0,"kind"]]`
	g.Expect(digest(size, `[["disk",0,"kind"],["size"]]`, `,"timestamp":"later"`)).To(Equal(digest(size, paths, "")))

	digests := map[string]bool{digest("9007199254740993", paths, ""): true}
	for _, more := range []string{
		``, `,"action_invocations":[{"config_values":{"n":1}}]`, `,"action_invocations":[{"config_values":{"n":2}}]`, `,"novel":[1]`,
		`,"novel":[2]`,
	} {
		digests[digest(size, paths, more)] = true
	}
	g.Expect(digests).To(HaveLen(6))
}

func TestTheDigestOfARefreshCoversWhatItFound(t *testing.T) {
	g := NewWithT(t)
	digest := func(found string) string {
		plan, err := parsePlan([]byte(`{"format_version":"1.2","resource_drift":[`+found+`]}`),
			SavedPlan{PlanOptions{RefreshOnly: true}, true}, nil)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(plan).To(And(HaveField("HasChanges", true), HaveField("Changes", BeEmpty())))
		return plan.Digest
	}
	g.Expect(digest(`{"address":"a.b"}`)).NotTo(Equal(digest(`{"address":"a.c"}`)))
}

// An approval in git, and the plan that a pull request showed, outlive an upgrade only while this holds.
func TestTheDigestIsThatOfEarlierReleases(t *testing.T) {
	g := NewWithT(t)
	plan := parsed(g, `"resource_changes":[
{"address":"a.new","mode":"managed","change":{"actions":["create"],"after":{"text":"<größe> \u003c","n":1.10}}},
{"address":"a.same","mode":"managed","change":{"actions":["no-op"]}},
{"address":"data.a.b","mode":"data","change":{"actions":["read"]}},
{"address":"a.b[\"ö\ud83e\udee9\"]","mode":"managed","change":{"actions":["delete","create"],
 "before":{"size":1},"after":{"size":2},"after_unknown":{"id":true},"replace_paths":[["size"],["name"]]}}],
"output_changes":{"same":{"actions":["no-op"],"before":1,"after":1}}`)
	g.Expect(plan.Digest).To(Equal("2b575ac33c3242d39346b5842233ea73a5850cfcf4ceb083e538666c7c42f032"))
}
