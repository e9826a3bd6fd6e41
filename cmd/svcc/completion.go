package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "write the completion script for bash, zsh or fish", ArgsUsage: "SHELL",
		Description: examples(
			"source <(svcc completion bash)",
			"source <(svcc completion zsh)",
			"svcc completion fish > ~/.config/fish/completions/svcc.fish",
		),
		Action: func(c *cli.Context) error {
			if err := atMostArguments(c, 1); err != nil {
				return err
			}
			switch shell := c.Args().First(); shell {
			case "bash":
				return produce(c, []byte(bashCompletion(c.App.Commands)))
			case "zsh":
				return produce(c, []byte("autoload -Uz bashcompinit && bashcompinit\n"+bashCompletion(c.App.Commands)))
			case "fish":
				return produce(c, []byte(fishCompletion(c.App.Commands)))
			default:
				return fmt.Errorf("completion needs one of bash, zsh and fish, not %q", shell)
			}
		},
	}
}

// completions returns a command's subcommands and the long flags of all of them.
func completions(command *cli.Command) (subcommands, flags []string) {
	for _, flag := range command.Flags {
		flags = append(flags, flag.Names()[0])
	}
	for _, subcommand := range command.Subcommands {
		_, more := completions(subcommand)
		subcommands, flags = append(subcommands, subcommand.Name), append(flags, more...)
	}
	return subcommands, flags
}

// bashCompletion is written out in full: urfave/cli's own kind runs the command
// on each key press, and offers no file names.
func bashCompletion(commands []*cli.Command) string {
	var names []string
	var cases strings.Builder
	for _, command := range commands {
		subcommands, flags := completions(command)
		names = append(names, command.Name)
		fmt.Fprintf(&cases, "    %s) words=%q flags=%q ;;\n",
			command.Name, strings.Join(subcommands, " "), "--"+strings.Join(append(flags, "help"), " --"))
	}
	return `_svcc() {
  local word=${COMP_WORDS[COMP_CWORD]} words= flags=--help
  case ${COMP_WORDS[1]} in
` + cases.String() + `  esac
  [[ $COMP_CWORD == 1 ]] && words="` + strings.Join(names, " ") + `"
  [[ $COMP_CWORD -gt 2 ]] && words=
  [[ $word == -* ]] && words=$flags
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _svcc svcc
`
}

func fishCompletion(commands []*cli.Command) string {
	var script strings.Builder
	for _, command := range commands {
		fmt.Fprintf(&script, "complete -c svcc -f -n __fish_use_subcommand -a %s -d %q\n", command.Name, command.Usage)
		subcommands, flags := completions(command)
		for _, name := range subcommands {
			fmt.Fprintf(&script, "complete -c svcc -f -n '__fish_seen_subcommand_from %s' -a %s\n", command.Name, name)
		}
		for _, name := range flags {
			fmt.Fprintf(&script, "complete -c svcc -n '__fish_seen_subcommand_from %s' -l %s\n", command.Name, name)
		}
	}
	return script.String()
}
