package apiserver

import _ "github.com/loam-operator/loam/test/tools" // Finds the pinned tools in a plain go test.
