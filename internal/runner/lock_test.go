package runner

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
)

func TestDeadLocksAreFreedAndALeftOneFailsNoApply(t *testing.T) {
	eachEngine(t, func(w *world) {
		c := w.useLockedS3()
		c.lockFile("dead-1", deadPod)
		c.lockTable("dead-2", deadPod)
		w.Expect(w.succeed(hold).Log).To(And(ContainSubstring("Freeing lock dead-1"), ContainSubstring("Freeing lock dead-2")))
		w.Expect(c.locked()).To(BeFalse())

		c.lockFile("dead-3", deadPod)
		c.denies = func(call string) bool { return call == "DELETE "+lockObject && c.objects[stateObject] != "" }
		w.assignment.Task = runjob.TaskApply
		result := w.succeed()
		w.Expect(result.State.Resources).To(BeEquivalentTo(1))
		w.Expect(result.Log).To(And(ContainSubstring("Freeing lock dead-3"), ContainSubstring("lock was not released")))
	})
}

func TestALivingLockIsFreedOnlyByItsID(t *testing.T) {
	eachEngine(t, func(w *world) {
		c := w.useLockedS3()
		c.lockTable("lock-1", "me@laptop")
		w.expectProblem(w.run(), problem.StateLocked, true, "me@laptop for 3h", "a TerraformRun with operation Unlock and lockID lock-1")

		w.assignment.Task, w.assignment.LockID = runjob.TaskUnlock, "lock-2"
		w.expectProblem(w.run(), problem.StateLocked, false, "lock-2 is not held", "me@laptop", "lockID lock-1")
		w.Expect(c.locked()).To(BeTrue())

		w.assignment.LockID = "lock-1"
		w.succeed()
		w.Expect(c.locked()).To(BeFalse())
		w.expectProblem(w.run(), problem.StateChanged, false, "not locked")
		w.Expect(c.objects).To(BeEmpty())
	})
}
