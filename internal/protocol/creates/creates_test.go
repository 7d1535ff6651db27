package creates

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	. "github.com/onsi/gomega"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/internal/module/address"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/text/redact"
)

// change is an entry of resource_changes. more are further members of its change.
func change(at, actions, before string, more ...string) string {
	resourceType, _, _ := strings.Cut(at, ".")
	return fmt.Sprintf(`{"address":%q,"mode":"managed","type":%q,"change":{"actions":["%s"],"before":%s%s}}`,
		at, resourceType, strings.ReplaceAll(actions, ",", `","`), before, strings.Join(more, ""))
}

func with(member, change string) string { return "{" + member + "," + change[1:] }

const importing = `,"importing":{"id":"as the provider likes it"}`

func planOf(g Gomega, changes ...string) *Plan {
	plan, err := ReadPlan([]byte(`{"resource_changes":[` + strings.Join(changes, ",") + `]}`))
	g.Expect(err).NotTo(HaveOccurred())
	return plan
}

func TestWhatAccountsForACreate(t *testing.T) {
	const old, fresh = `{"id":"old"}`, `{"id":"new"}`
	create, replace := change("queue.a", "create", "null"), change("queue.a", "delete,create", old)
	nameless := change("queue.a", "create,delete", `{"id":7}`)
	for name, c := range map[string]struct {
		killed, id, next string
		accounted        bool
	}{
		"the state lacks it":                     {create, "new", create, false},
		"it was never seen to start":             {create, "", create, false},
		"the code no longer has it":              {create, "new", change("queue.b", "create", "null"), false},
		"the state has it":                       {create, "new", change("queue.a", "no-op", fresh), true},
		"the state has it, and its end was lost": {create, "", change("queue.a", "no-op", fresh), true},
		"the state has it, tainted":              {create, "", change("queue.a", "delete,create", fresh), true},
		"the state has it by its name":           {create, "new", change("queue.a", "update", `{"name":"new"}`), true},
		"the state has another":                  {create, "new", change("queue.a", "no-op", old), false},
		"it is moved":                            {create, "new", with(`"previous_address":"queue.a"`, change("queue.b", "no-op", fresh)), true},
		"another is moved to its address":        {create, "", with(`"previous_address":"queue.b"`, change("queue.a", "no-op", old)), false},
		"only a deposed object is there":         {create, "", with(`"deposed":"00000001"`, change("queue.a", "delete", old)), false},
		"it is imported":                         {create, "new", change("queue.a", "no-op", fresh, importing), true},
		"it is imported elsewhere":               {create, "new", change("queue.b", "update", fresh, importing), true},
		"it is found and imported":               {create, "", change("queue.a", "no-op", fresh, importing), true},
		"another is imported":                    {create, "new", change("queue.a", "no-op", old, importing), false},
		"another type with its id is imported":   {create, "new", change("topic.a", "no-op", fresh, importing), false},
		"the state has what it replaced":         {replace, "", replace, false},
		"and the code was reverted":              {replace, "new", change("queue.a", "no-op", old), false},
		"and its end was lost too":               {replace, "", change("queue.a", "no-op", old), false},
		"the state has the replacement":          {replace, "", change("queue.a", "no-op", fresh), true},
		"it was a file on the pod":               {change("local_file.a", "create", "null"), "", create, true},
		"one without an id is replaced again":    {nameless, "", nameless, false},
		"one without an id is as wanted":         {nameless, "", change("queue.a", "no-op", "{}"), true},
	} {
		g := NewWithT(t)
		apply := Begin(planOf(g, c.killed), protocol.Creates{})
		if c.id != "" {
			apply.Reached("queue.a", protocol.StageCreated, c.id)
		}
		g.Expect(planOf(g, c.next).Unaccounted(apply.Record()).Count() == 0).To(Equal(c.accounted), name)
	}
}

func TestAKillLosesNoCreateWhicheverRecordArrived(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		var planned, next, lacking []string
		count := rapid.IntRange(1, 6).Draw(t, "resources")
		at := func(i int) string { return fmt.Sprintf("queue.a[%d]", i) }
		for i := range count {
			planned = append(planned, rapid.SampledFrom([]string{change(at(i), "create", "null"),
				change(at(i), "delete,create", `{"id":"old"}`)}).Draw(t, "change"))
		}
		apply := Begin(planOf(g, planned...), protocol.Creates{})
		records := []protocol.Creates{apply.Record()}
		for i := range count {
			apply.Reached(at(i), protocol.StageStarted, "")
			records = append(records, apply.Record())
			apply.Reached(at(i), protocol.StageCreated, fmt.Sprint("new", i))
			records = append(records, apply.Record())
			if rapid.Bool().Draw(t, "saved") {
				next = append(next, change(at(i), "no-op", fmt.Sprintf(`{"id":"new%d"}`, i)))
			} else {
				next, lacking = append(next, planned[i]), append(lacking, at(i))
			}
		}
		var named []string
		for _, entry := range planOf(g, next...).Unaccounted(Fit(rapid.SampledFrom(records).Draw(t, "last record"))).Listed {
			named = append(named, entry.Address)
		}
		g.Expect(named).To(ConsistOf(lacking))
	})
}

func TestEarlierCreatesStayUntilTheirPlanIsApplied(t *testing.T) {
	g := NewWithT(t)
	a, b, c := change("queue.a", "create", "null"), change("queue.b", "create", "null"), change("queue.c", "create", "null")
	first := Begin(planOf(g, a, b, c), protocol.Creates{Unlisted: 1})
	first.Reached("queue.a", protocol.StageCreated, "one")
	first.Reached("queue.b", protocol.StageCreated, "two")
	ids := func(record protocol.Creates) (all []string) {
		for _, entry := range record.Listed {
			all = append(all, entry.Address+"="+entry.ID)
		}
		return all
	}

	second := Begin(planOf(g, change("queue.a", "no-op", `{"id":"one"}`, importing), b, c), first.Record())
	g.Expect(ids(second.Failed())).To(ConsistOf("queue.a=one", "queue.b=two", "queue.c="), "as for a stale plan")
	second.Reached("queue.b", protocol.StageCreated, "three")
	g.Expect(ids(second.Record())).To(ConsistOf("queue.a=one", "queue.b=two", "queue.b=three", "queue.c="))
	g.Expect(ids(second.Failed())).To(ConsistOf("queue.a=one", "queue.c="))
	g.Expect(second.Succeeded().Count()).To(BeZero())

	targeted := planOf(g, b)
	targeted.Partial = true
	left := Begin(targeted, first.Record()).Succeeded()
	g.Expect(ids(left)).To(ConsistOf("queue.a=one", "queue.c="))
	g.Expect(left.Unlisted).To(BeEquivalentTo(1))
}

func TestSecretsAreHiddenAndStillCompared(t *testing.T) {
	g := NewWithT(t)
	secrets := &redact.Redactor{}
	secrets.Add("hunter2")
	apply := Begin(planOf(g, change("queue.hunter2", "create", "null")), protocol.Creates{})
	apply.Reached("queue.hunter2", protocol.StageCreated, "id-hunter2")
	record := Fit(Redact(apply.Record(), secrets))
	g.Expect(json.Marshal(record)).NotTo(ContainSubstring("hunter2"))
	g.Expect(Notice(record)).To(ContainSubstring(`#   id = "id-[redacted]"`))
	g.Expect(planOf(g, change("queue.hunter2", "no-op", `{"id":"id-hunter2"}`)).Unaccounted(record).Count()).To(BeZero())
}

func TestARecordIsBoundedAndKeepsItsCount(t *testing.T) {
	g := NewWithT(t)
	long := strings.Repeat("x", 5000)
	entries := slices.Repeat([]protocol.Creation{{Stage: protocol.Stage(long), Address: long, AddressKey: long}}, 2000)
	record := Fit(protocol.Creates{Listed: append(entries, protocol.Creation{Stage: protocol.StageCreated, ID: "known"}), Unlisted: -5000})
	g.Expect(record.Count()).To(BeEquivalentTo(2001))
	g.Expect(record.Listed[0].ID).To(Equal("known"))
	encoded, err := json.Marshal(record)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(len(encoded)).To(BeNumerically("<=", MaxBytes))
}

func TestTheNoticeIsHCLThatImportsEachKnownIDOnce(t *testing.T) {
	awkward := rapid.Custom(func(t *rapid.T) string {
		pieces := rapid.SampledFrom([]string{"a", "é", `"`, `\`, "\n", "\r", "${", "%{", "$", "%", "}", "#", "*/", "\x1b", "\u2028"})
		return strings.Join(rapid.SliceOfN(pieces, 1, 5).Draw(t, "pieces"), "")
	})
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		id := awkward.Draw(t, "id")
		known := protocol.Creation{Stage: protocol.StageCreated, Address: "queue.a" + address.Key(awkward.Draw(t, "key")), ID: id, Replaces: true}
		notice := Notice(protocol.Creates{Unlisted: 2, Listed: []protocol.Creation{
			known, known, Assumed(known.Address, false), {Stage: protocol.StageCreated, AddressKey: "b", Address: "queue. " + id + " ]", ID: id},
		}})
		file, diagnostics := hclsyntax.ParseConfig([]byte(notice), "", hcl.InitialPos)
		g.Expect(diagnostics).To(BeEmpty(), notice)
		blocks := file.Body.(*hclsyntax.Body).Blocks
		g.Expect(blocks).To(HaveLen(1), notice)
		value, diagnostics := blocks[0].Body.Attributes["id"].Expr.Value(nil)
		g.Expect(diagnostics).To(BeEmpty(), notice)
		g.Expect(value).To(Equal(cty.StringVal(id)), notice)
	})
}
