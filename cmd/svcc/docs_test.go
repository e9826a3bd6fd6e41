package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const repository = "../.."

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)(?: title=(\\S+))?\n(.*?)^```$")
	link        = regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)
	flagMention = regexp.MustCompile(`\bsvcc ([a-z]+)((?: [^\s|>&;#` + "`" + `]+)*)`)
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	must(t, err)
	contents := map[string]string{}
	for _, file := range append(files, filepath.Join(repository, "README.md")) {
		data, err := os.ReadFile(file)
		must(t, err)
		contents[file] = string(data)
	}
	return contents
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestDocs follows each page as a reader would: it saves the blocks that have a
// title as files, runs the console blocks, and compares what they print.
func TestDocs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the docs' commands need sh")
	}
	cache := t.TempDir()
	for file, page := range pages(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			must(t, os.Mkdir(filepath.Join(dir, ".git"), 0o777))
			must(t, os.CopyFS(filepath.Join(dir, "docs", "examples"), os.DirFS(filepath.Join(repository, "docs", "examples"))))
			expectContent(t, file, fencedBlock.ReplaceAllStringFunc(page, func(block string) string {
				match := fencedBlock.FindStringSubmatch(block)
				language, title, body := match[1], match[2], match[3]
				if title != "" {
					must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, title)), 0o777))
					must(t, os.WriteFile(filepath.Join(dir, title), []byte(body), 0o666))
				}
				if language != "console" {
					return block
				}
				return "```console\n" + replay(t, dir, cache, body) + "```"
			}))
		})
	}
}

// replay runs a transcript's commands and returns the transcript that they give.
// Where it shows a line "...", the output is cut there.
func replay(t *testing.T, dir, cache, transcript string) string {
	t.Helper()
	var replayed strings.Builder
	for _, step := range strings.Split("\n"+transcript, "\n$ ")[1:] {
		line, shown, _ := strings.Cut(step+"\n", "\n")
		command := exec.Command("sh", "-c", line)
		command.Dir, command.Env = dir, append(os.Environ(), "SVCC_CACHE_DIR="+cache)
		output, err := command.CombinedOutput()
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() > exitTrouble) {
			t.Errorf("%s: %v\n%s", line, err, output)
		}
		lines := strings.SplitAfter(string(output), "\n")
		if before, _, cut := strings.Cut("\n"+shown, "\n...\n"); cut {
			lines = append(lines[:min(strings.Count(before, "\n"), len(lines))], "...\n")
		}
		replayed.WriteString("$ " + line + "\n" + strings.Join(lines, ""))
	}
	return replayed.String()
}

func expectContent(t *testing.T, file, want string) {
	t.Helper()
	data, _ := os.ReadFile(file) // a missing file is a difference like any other
	if string(data) == want {
		return
	}
	if *update {
		must(t, os.WriteFile(file, []byte(want), 0o666))
		return
	}
	have, wanted := append(strings.Split(string(data), "\n"), "<end>"), append(strings.Split(want, "\n"), "<end>")
	for i := range min(len(have), len(wanted)) {
		if have[i] != wanted[i] {
			t.Fatalf("%s:%d is out of date; run `make docs`\nit says: %s\nreally:  %s", file, i+1, have[i], wanted[i])
		}
	}
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	for file, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(file), match[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", file, match[1])
			}
		}
	}
}

// Recipes that need a cluster or a CI system cannot be run, but can be parsed.
func TestDocsUseOnlyRealFlags(t *testing.T) {
	app := newApp()
	for file, page := range pages(t) {
		for _, match := range flagMention.FindAllStringSubmatch(page, -1) {
			if command := app.Command(match[1]); command == nil || !strings.Contains(match[2], " -") || strings.Contains(match[2], " - ") {
				continue
			}
			_, err := normalize(app.Commands, strings.Fields(match[1]+match[2]+" 0"))
			if err != nil {
				t.Errorf("%s: %s: %v", file, match[0], err)
			}
		}
	}
}
