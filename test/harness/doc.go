// Package harness drives Loam on the local cluster, for the packages e2e, upgrade, soak and bench.
//
// A test starts with NewWorld, which gives it a namespace, a git repository and an environment of its own.
// Helpers fail the test on any error that they do not return.
//
// E2E_PATIENCE, such as 30s, changes how long each wait may take. E2E_KEEP=1 keeps what a failed test made.
package harness
