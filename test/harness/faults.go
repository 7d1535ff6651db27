package harness

import "github.com/loam-operator/loam/test/testbed/control"

// StopAPIServer kills the API server, calls meanwhile, and starts it again. The test must not be parallel.
func (w *World) StopAPIServer(meanwhile func()) {
	w.T.Helper()
	w.Exec(ProjectRoot, ClusterScript, "stop", "apiserver")
	defer w.Exec(ProjectRoot, ClusterScript, "start", "apiserver")
	meanwhile()
}

// Fault makes git or AWS fail until the test ends, or calls lift.
func (w *World) Fault(fault control.Fault) (lift func()) {
	w.T.Helper()
	id, err := Testbed.AddFault(w.Ctx, fault)
	w.Must(err)
	lift = func() { w.Must(Testbed.RemoveFault(w.Ctx, id)) }
	w.T.Cleanup(lift)
	return lift
}

// MayBeIncomplete is in the message of a run that was killed before it could save its state.
const MayBeIncomplete = "state may be incomplete"
