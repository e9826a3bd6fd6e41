package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/svcc-dev/svcc/compiler"
	"github.com/svcc-dev/svcc/models/text"
	"github.com/svcc-dev/svcc/plugins/kustomize"
)

// asStartedByHost returns the arguments that a host means when it cannot pass any.
func asStartedByHost(args []string) []string {
	if kustomize.IsLegacyCall(args) {
		return []string{"fn", "--legacy-config", args[1]}
	}
	if info, err := os.Stdin.Stat(); err == nil && len(args) == 1 && info.Mode()&os.ModeCharDevice == 0 {
		return []string{"fn"}
	}
	return args[1:]
}

func fnCommand() *cli.Command {
	return &cli.Command{
		Name: "fn", Usage: "run as a KRM function, for kustomize and kpt",
		Description: "Reads a ResourceList, or a stream of manifests and function configs, on stdin.\n" +
			"svcc does the same when it has no arguments and its stdin is piped.\n\n" + examples(
			"kustomize build --enable-alpha-plugins --enable-exec .",
			"cat kclrun.yaml manifests.yaml | svcc fn",
		),
		Flags: []cli.Flag{&cli.StringFlag{Name: "legacy-config", Hidden: true}},
		Action: func(c *cli.Context) error {
			err := atMostArguments(c, 0)
			if err != nil {
				return err
			}
			host := kustomize.Host{In: c.App.Reader, Out: c.App.Writer, Show: func(result *compiler.Result) error {
				return showFindings(c, c.App.ErrWriter, result)
			}}
			if config := c.String("legacy-config"); config != "" {
				err = kustomize.RunLegacy(c.Context, host, config)
			} else {
				err = kustomize.Run(c.Context, host)
			}
			if errors.Is(err, kustomize.ErrFindings) {
				return errFindings
			}
			return err
		},
	}
}

func kustomizeCommand() *cli.Command {
	return &cli.Command{
		Name: "kustomize", Usage: "set svcc up for kustomize", Description: examples("svcc kustomize install"),
		Subcommands: []*cli.Command{
			{
				Name: "install", Usage: "install svcc as a legacy exec plugin, the form that kubectl kustomize runs",
				Description: examples("svcc kustomize install && kubectl kustomize --enable-alpha-plugins ."),
				Flags:       []cli.Flag{outputFlag("install into the plugin home `DIR`, not kustomize's default one")},
				Action:      installLegacyPlugin,
			},
			{
				Name: "references", Usage: "write the configurations file that keeps slices and routes attached under namePrefix",
				Description: examples("svcc kustomize references > svcc-references.yaml"),
				Action:      func(c *cli.Context) error { return produce(c, []byte(compiler.NameReferences)) },
			},
		},
	}
}

func installLegacyPlugin(c *cli.Context) error {
	err := atMostArguments(c, 0)
	home := c.String("output")
	if err == nil && home == "" {
		home, err = kustomize.PluginHome()
	}
	if err != nil {
		return err
	}
	files, err := kustomize.InstallLegacy(home)
	for _, file := range files {
		fmt.Fprintln(c.App.ErrWriter, "wrote "+text.Printable(file))
	}
	return err
}
