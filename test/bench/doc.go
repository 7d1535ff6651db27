// Package bench times Loam against the bare engine on the local cluster. `make bench` runs it.
package bench
