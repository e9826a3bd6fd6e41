package kustomize

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/svcc-dev/svcc/models/text"
)

// IsLegacyCall reports whether kustomize started the process as a legacy exec
// plugin: under the name of a kind, with the config's file as its argument.
func IsLegacyCall(args []string) bool {
	name := strings.TrimSuffix(filepath.Base(args[0]), ".exe")
	return (name == buildKind || name == checkKind) && len(args) > 1 && os.Getenv("KUSTOMIZE_PLUGIN_CONFIG_ROOT") != ""
}

// RunLegacy answers as a legacy exec plugin, with a plain stream in and out.
func RunLegacy(ctx context.Context, host Host, configFile string) error {
	data, err := text.ReadFile(configFile)
	if err != nil {
		return err
	}
	if err := vet(data); err != nil {
		return fmt.Errorf("cannot read the plugin's config: %w", err)
	}
	config, err := yaml.Parse(string(data))
	if err != nil {
		return fmt.Errorf("cannot read the plugin's config: %w", err)
	}
	c, err := readInput(host)
	if err != nil {
		return err
	}
	c.underKustomize = true
	return c.answerStream(ctx, []*yaml.RNode{config})
}

// PluginHome returns where kustomize looks for legacy plugins.
func PluginHome() (string, error) {
	if home := os.Getenv("KUSTOMIZE_PLUGIN_HOME"); home != "" {
		return home, nil
	}
	config := os.Getenv("XDG_CONFIG_HOME")
	if config == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", errors.New("there is no home directory; set KUSTOMIZE_PLUGIN_HOME")
		}
		config = filepath.Join(home, ".config")
	}
	return filepath.Join(config, "kustomize", "plugin"), nil
}

// InstallLegacy copies the running executable into a plugin home, once for each
// kind, and returns the copies.
func InstallLegacy(home string) ([]string, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(executable)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, kind := range []string{buildKind, checkKind} {
		file := filepath.Join(home, group, version, strings.ToLower(kind), kind)
		if runtime.GOOS == "windows" {
			file += ".exe"
		}
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return nil, err
		}
		if err := errors.Join(text.WriteFile(file, binary), os.Chmod(file, 0o755)); err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
