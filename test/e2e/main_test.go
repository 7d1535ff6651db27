//go:build cluster

package e2e

import (
	"testing"

	"github.com/loam-operator/loam/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
