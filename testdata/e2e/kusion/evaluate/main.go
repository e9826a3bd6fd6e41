//go:build rpc

// Command evaluate prints the result of a KCL file as Kusion gets it: from the
// same release of kcl-go, built with the same tag, and with the same options.
//
// It is a program of its own because that release unpacks its runtime while it
// initialises, before a test could say where.
package main

import (
	"fmt"
	"os"

	"kcl-lang.io/kcl-go/pkg/kcl"
)

func main() {
	file, schemas := os.Args[1], os.Args[2]
	result, err := kcl.Run(file, kcl.WithExternalPkgNameAndPath("svcc", schemas), kcl.WithDisableNone(true), kcl.WithFullTypePath(true))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(result.GetRawYamlResult())
}
