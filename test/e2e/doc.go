// Package e2e tests Loam on the local cluster, as its users meet it. `make test-e2e` runs it.
//
// Files are named by subject. Tests are parallel unless they restart the manager or set a fault that others would meet.
package e2e
