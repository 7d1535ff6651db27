// Package released tests that what each release stored still opens. testdata has a folder for each release, which
// `make test-upgrade SAMPLES=FOLDER` wrote from a cluster that ran it. The keys and secrets in it are that cluster's alone.
package released
