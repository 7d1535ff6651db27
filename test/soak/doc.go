// Package soak puts Loam under load and injects random faults on the local cluster. `make chaos` runs it.
package soak
