package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/urfave/cli/v2"

	"github.com/svcc-dev/svcc/compiler"
)

// version is set by the linker in release builds.
var version string

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

func versionCommand() *cli.Command {
	return &cli.Command{
		Name: "version", Usage: "show the versions of svcc, its KCL runtime and the Kubernetes it knows",
		Description: examples("svcc version"),
		Action: func(c *cli.Context) error {
			return produce(c, fmt.Appendf(nil, "svcc %s\nkcl-go %s\nKubernetes %s\n%s %s/%s\n", currentVersion(),
				compiler.KCLVersion, compiler.KubeVersions(), runtime.Version(), runtime.GOOS, runtime.GOARCH))
		},
	}
}
