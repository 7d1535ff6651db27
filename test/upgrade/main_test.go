//go:build cluster

package upgrade

import (
	"testing"

	"github.com/loam-operator/loam/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
