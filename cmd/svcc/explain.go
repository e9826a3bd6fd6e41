package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/svcc-dev/svcc/compiler"
)

func explainCommand() *cli.Command {
	return &cli.Command{
		Name: "explain", Usage: "list the rules, or explain a rule, a provider or an annotation", ArgsUsage: "[RULE|GROUP|ANNOTATION]",
		Description: examples(
			"svcc explain",
			"svcc explain api/port-name-required",
			"svcc explain gke",
			"svcc explain networking.gke.io/load-balancer-type",
		),
		Action: func(c *cli.Context) error {
			if err := atMostArguments(c, 1); err != nil {
				return err
			}
			explanation, err := compiler.Explain(strings.TrimSpace(c.Args().First()))
			if err != nil {
				return err
			}
			return produce(c, []byte(explanation))
		},
	}
}
