package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/svcc-dev/svcc/compiler"
	"github.com/svcc-dev/svcc/models/text"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Usage: "write a small working project", ArgsUsage: "[DIR]",
		Description: "No existing file is changed.\n\n" + examples("svcc init shop && svcc build shop"),
		Action: func(c *cli.Context) error {
			if err := atMostArguments(c, 1); err != nil {
				return err
			}
			dir := cmp.Or(c.Args().First(), ".")
			files, err := compiler.Init(dir)
			if err != nil {
				return err
			}
			for _, file := range files {
				fmt.Fprintln(c.App.ErrWriter, "wrote "+text.Printable(file))
			}
			fmt.Fprintln(c.App.ErrWriter, "next: svcc build "+text.Printable(dir))
			return nil
		},
	}
}

func schemaCommand() *cli.Command {
	return &cli.Command{
		Name: "schema", Usage: "write out the svcc KCL package, for editors and the kcl tool",
		Description: "svcc itself needs no copy. For other tools, name the directory in kcl.mod:\n" +
			"svcc = { path = \"../svcc\" }\n\n" + examples("svcc schema -o svcc"),
		Flags: []cli.Flag{outputFlag("write the package into `DIR`")},
		Action: func(c *cli.Context) error {
			if err := atMostArguments(c, 0); err != nil {
				return err
			}
			dir := c.String("output")
			if dir == "" {
				return errors.New("schema needs a directory; add -o DIR")
			}
			files, err := compiler.WriteSchema(dir)
			if err != nil {
				return err
			}
			fmt.Fprintf(c.App.ErrWriter, "%s written to %s\n", text.Count(len(files), "file"), text.Printable(dir))
			return nil
		},
	}
}
