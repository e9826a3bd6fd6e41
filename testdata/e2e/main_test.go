// Package e2e tests the svcc binary against the real programs that it works with.
package e2e

import (
	"testing"

	"github.com/svcc-dev/svcc/testdata/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
