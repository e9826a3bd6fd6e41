// Package scratchhome keeps Kusion's framework out of the user's ~/.kusion, which
// it would create while it initialises. Go initialises this package first,
// because its path sorts earlier and it imports only os.
package scratchhome

import "os"

// Dir is the KUSION_HOME that the process starts with. TestMain removes it.
var Dir = create()

func create() string {
	dir, err := os.MkdirTemp("", "svcc-kusion-home-")
	if err == nil {
		err = os.Setenv("KUSION_HOME", dir)
	}
	if err != nil {
		panic(err)
	}
	return dir
}
