// Package worker lets a KCL worker start serving as soon as package kcl is
// initialised. Two thirds of the program's start-up come after that, and are for
// libraries that a worker never uses.
package worker

import "github.com/svcc-dev/svcc/kcl"

func init() { kcl.RunWorker() }
