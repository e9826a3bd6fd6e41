package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/svcc-dev/svcc/models/text"
	"github.com/svcc-dev/svcc/plugins/kusion"
)

func kusionCommand() *cli.Command {
	const example = "svcc kusion package -o ~/.kcl/kpm"
	return &cli.Command{
		Name: "kusion", Usage: "set svcc up for Kusion", Description: examples(example),
		Subcommands: []*cli.Command{{
			Name: "package", Usage: "write svcc as a Kusion module, ready for Kusion's package cache",
			Description: "Writes kcl.mod, the schemas and this executable to DIR/svcc_VERSION, and prints\n" +
				"the line for [dependencies] in a stack's kcl.mod.\n\n" + examples(example),
			Flags:  []cli.Flag{outputFlag("write the module's folder into `DIR`")},
			Action: packageModule,
		}},
	}
}

func packageModule(c *cli.Context) error {
	if err := atMostArguments(c, 0); err != nil {
		return err
	}
	cache := c.String("output")
	if cache == "" {
		return errors.New("kusion package needs a directory; add -o DIR, such as Kusion's package cache")
	}
	module, err := kusion.WritePackage(cache, currentVersion())
	if err != nil {
		return err
	}
	fmt.Fprintf(c.App.ErrWriter, "wrote %s\nadd this line to [dependencies] in each stack's kcl.mod:\n", text.Printable(module.Dir))
	return produce(c, []byte(module.Dependency+"\n"))
}
