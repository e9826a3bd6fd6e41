package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/svcc-dev/svcc/compiler"
	"github.com/svcc-dev/svcc/models"
)

const (
	sourcesCategory    = "Sources"
	evaluationCategory = "Evaluation"
	rulesCategory      = "Rules"
)

func repeatable(category, name, alias, usage string) cli.Flag {
	flag := &cli.StringSliceFlag{Category: category, Name: name, Usage: usage, KeepSpace: true}
	if alias != "" {
		flag.Aliases = []string{alias}
	}
	return repeatableFlag{flag}
}

// repeatableFlag keeps urfave/cli from spelling the flag twice in the help.
type repeatableFlag struct{ *cli.StringSliceFlag }

func (repeatableFlag) IsSliceFlag() bool { return false }

func (f repeatableFlag) String() string { return cli.FlagStringer(f) + " (repeatable)" }

func toggle(category, name, usage string) cli.Flag {
	return &cli.BoolFlag{Category: category, Name: name, Usage: usage, DisableDefaultText: true}
}

func outputFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: usage}
}

func reportFlag(usage string, formats []string) cli.Flag {
	return &cli.StringFlag{
		Name: "report", Value: "text", Usage: usage + " as `FORMAT`: " + strings.Join(formats, ", "),
		Action: func(_ *cli.Context, format string) error {
			if !slices.Contains(formats, format) {
				return fmt.Errorf("--report: %q is not one of %s", format, strings.Join(formats, ", "))
			}
			return nil
		},
	}
}

func quietFlag() cli.Flag {
	return &cli.BoolFlag{Name: "quiet", Aliases: []string{"q"}, Usage: "show no progress and no summary", DisableDefaultText: true}
}

// sourceFlags decide which packages there are.
func sourceFlags() []cli.Flag {
	return []cli.Flag{
		repeatable(sourcesCategory, "argument", "D", "set option(\"KEY\") with `KEY=VALUE`"),
		repeatable(sourcesCategory, "overrides", "O", "override a value in the program with `PATH=VALUE`"),
		repeatable(sourcesCategory, "setting", "Y", "read KCL settings from `FILE`"),
		repeatable(sourcesCategory, "external", "E", "find the KCL package NAME in DIR, as `NAME=DIR`"),
		toggle(sourcesCategory, "per-file", "make each KCL file a package of its own"),
		toggle(sourcesCategory, "allow-empty", "succeed when there is nothing to work on"),
		&cli.StringFlag{Category: sourcesCategory, Name: "config", Usage: "read settings from `FILE`, not the nearest svcc.yaml"},
	}
}

func evaluationFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Category: evaluationCategory, Name: "jobs", Aliases: []string{"j"}, Usage: "evaluate `N` packages at a time", DefaultText: "one for each CPU"},
		&cli.DurationFlag{Category: evaluationCategory, Name: "timeout", Usage: "give up on a package after `DURATION`", DefaultText: compiler.DefaultTimeout.String()},
		&cli.Int64Flag{Category: evaluationCategory, Name: "memory-limit", Usage: "give up on a package at `MIB` of memory", DefaultText: fmt.Sprint(compiler.DefaultMemoryLimit >> 20)},
		toggle(evaluationCategory, "no-cache", "evaluate every package afresh"),
		toggle(evaluationCategory, "allow-host-access", "let KCL write files, read any file and see the environment"),
	}
}

func ruleFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: rulesCategory, Name: "kube-version", Usage: "check for Kubernetes `VERSION`, " + compiler.KubeVersions(), DefaultText: "the newest"},
		repeatable(rulesCategory, "policy", "", "apply the ValidatingAdmissionPolicy files at `PATH`"),
		repeatable(rulesCategory, "only", "", "apply only these groups or `RULES`, separated by commas"),
		repeatable(rulesCategory, "disable", "", "leave out these groups or `RULES`, separated by commas"),
		&cli.StringFlag{Category: rulesCategory, Name: "fail-on", Usage: "fail at `SEVERITY`: error or warning", DefaultText: "error"},
		&cli.StringFlag{Category: rulesCategory, Name: "baseline", Usage: "pass over the known findings in `FILE`"},
	}
}

// pipelineFlags are those of every command that compiles and checks.
func pipelineFlags(own ...cli.Flag) []cli.Flag {
	return slices.Concat(own, []cli.Flag{quietFlag()}, sourceFlags(), evaluationFlags(), ruleFlags())
}

// optionsOf reads the shared flags. With no path, the working directory is meant.
func optionsOf(c *cli.Context) compiler.Options {
	paths := c.Args().Slice()
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return compiler.Options{
		Paths: paths, Readable: paths, Stdin: c.App.Reader, Config: c.String("config"),
		Args: c.StringSlice("argument"), Overrides: c.StringSlice("overrides"),
		Settings: c.StringSlice("setting"), External: c.StringSlice("external"),
		PerFile: c.Bool("per-file"), AllowEmpty: c.Bool("allow-empty"),
		Jobs: c.Int("jobs"), Timeout: c.Duration("timeout"), MemoryLimit: c.Int64("memory-limit") << 20,
		NoCache: c.Bool("no-cache"), AllowHostAccess: c.Bool("allow-host-access"),
		KubeVersion: c.String("kube-version"), Policies: c.StringSlice("policy"),
		Only: commaSeparated(c.StringSlice("only")), Disable: commaSeparated(c.StringSlice("disable")),
		FailOn: models.Severity(c.String("fail-on")), Baseline: c.String("baseline"),
	}
}

func commaSeparated(lists []string) []string {
	return strings.FieldsFunc(strings.Join(lists, ","), func(r rune) bool { return r == ',' || r == ' ' })
}

func examples(lines ...string) string {
	return "Examples:\n  " + strings.Join(lines, "\n  ")
}

func atMostArguments(c *cli.Context, n int) error {
	if c.NArg() > n {
		return fmt.Errorf("unexpected argument %q; see `%s --help`", c.Args().Get(n), c.Command.HelpName)
	}
	return nil
}
