package state

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/loam-operator/loam/internal/problem"
)

func needsAPerson(reason problem.Reason, text string) types.GomegaMatcher {
	return WithTransform(problem.From, And(HaveField("Reason", reason), HaveField("Transient", false), MatchError(ContainSubstring(text))))
}

func TestNoRescuedStateIsLost(t *testing.T) {
	g, ctx, e := NewWithT(t), t.Context(), Embedded{emptyStore(t)}
	first, second := stateFile("one", 1), stateFile("one", 2)
	g.Expect(e.DiscardRescued(ctx, location)).To(Succeed())
	for _, data := range [][]byte{first, second, second} {
		g.Expect(e.Rescue(ctx, location, data)).To(Succeed())
	}
	g.Expect(e.Export(ctx, location, Choice{Unsaved: true})).To(Equal(second))
	g.Expect(e.Displaced(ctx, location, 2)).To(BeNil())
	for range 2 {
		g.Expect(e.DiscardRescued(ctx, location)).To(Succeed())
	}
	g.Expect(e.Rescued(ctx, location)).To(BeNil())

	g.Expect(e.Rescue(ctx, location, stateFile("one", 3))).To(Succeed())
	for range 2 {
		g.Expect(e.DropRescued(ctx, location)).To(Succeed())
	}
	g.Expect(e.Export(ctx, location, Choice{Unsaved: true})).Error().To(needsAPerson(problem.StateMissing, "no unsaved state"))
	g.Expect(e.Export(ctx, location, Choice{Discarded: true})).To(Equal(second))
	g.Expect(e.Export(ctx, location, Choice{Displaced: new(1)})).To(Equal(first))
	g.Expect(e.Displaced(ctx, location, 2)).To(BeNil())
}

func TestRestoringTheOldestVersionCanBeRepeated(t *testing.T) {
	g, ctx, e := NewWithT(t), t.Context(), Embedded{emptyStore(t)}
	for serial := 1; serial <= keptVersions; serial++ {
		g.Expect(e.Write(ctx, location, stateFile("one", serial))).To(Succeed())
	}
	for range 2 {
		g.Expect(e.Restore(ctx, location, 1)).To(Succeed())
	}
	g.Expect(e.Export(ctx, location, Choice{})).To(Equal(stateFile("one", 1)))
	g.Expect(e.Export(ctx, location, Choice{Version: new(int64(10))})).To(Equal(stateFile("one", 10)))
	g.Expect(e.Versions(ctx, location)).To(HaveEach(HaveField("Time", BeTemporally("~", time.Now(), time.Hour))))
	g.Expect(e.Restore(ctx, location, 2)).To(needsAPerson(problem.StateMissing, "[1 3 4 5 6 7 8 9 10 11]"))
	g.Expect(e.Restore(ctx, "s3://bucket/key", 1)).To(needsAPerson(problem.StateMissing, "only of embedded state"))
	g.Expect(e.Write(ctx, location, stateFile("one", 2))).To(Succeed())
}

func TestALostPodIsForgottenOnlyByItsID(t *testing.T) {
	g, ctx, e := NewWithT(t), t.Context(), Embedded{emptyStore(t)}
	pod := LostPod{Name: "a", Until: time.Unix(1e9, 0).UTC()}
	g.Expect(e.ForgetLostPod(ctx, location, pod.LockID())).To(needsAPerson(problem.StateLocked, "has no lock"))
	for _, noted := range []LostPod{pod, {"a", pod.Until.Add(time.Hour)}, {"b", pod.Until.Add(-time.Hour)}} {
		g.Expect(e.NoteLostPod(ctx, location, noted)).To(Succeed())
	}
	g.Expect(e.ForgetLostPod(ctx, location, "pod/b")).To(needsAPerson(problem.StateLocked, "is pod/a"))
	g.Expect(e.LostPod(ctx, location)).To(Equal(&pod))
	g.Expect(e.ForgetLostPod(ctx, location, "pod/a")).To(Succeed())
	g.Expect(e.LostPod(ctx, location)).To(BeNil())
}
