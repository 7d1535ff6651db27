//go:build cluster

package soak

import (
	"testing"

	"github.com/loam-operator/loam/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
