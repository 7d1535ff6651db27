// Package upgrade upgrades the local cluster from the last release to the working tree. `make test-upgrade` runs it.
package upgrade
