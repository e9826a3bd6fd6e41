package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/svcc-dev/svcc/compiler"
	"github.com/svcc-dev/svcc/models/text"
)

func cacheCommand() *cli.Command {
	return &cli.Command{
		Name: "cache", Usage: "show the cache's directory, entries and size",
		Description: "The cache trims itself, and SVCC_CACHE_DIR moves it.\n\n" + examples("svcc cache", "svcc cache dir", "svcc cache clean"),
		Action:      showCache,
		Subcommands: []*cli.Command{
			{Name: "dir", Usage: "print the cache's directory", Description: examples(`du -sh "$(svcc cache dir)"`), Action: showCacheDir},
			{
				Name: "clean", Usage: "empty the cache", Action: cleanCache,
				Description: "Files in the directory that are not svcc's own stay.\n\n" + examples("svcc cache clean"),
			},
		},
	}
}

func showCache(c *cli.Context) error {
	usage, err := compiler.InspectCache()
	if err != nil {
		return err
	}
	return produce(c, fmt.Appendf(nil, "directory: %s\nentries:   %d\nsize:      %s\n", text.Printable(usage.Dir), usage.Entries, megabytes(usage.Size)))
}

func showCacheDir(c *cli.Context) error {
	if err := atMostArguments(c, 0); err != nil {
		return err
	}
	dir := compiler.CacheDir()
	if dir == "" {
		return compiler.ErrNoCacheDir
	}
	return produce(c, []byte(dir+"\n"))
}

func cleanCache(c *cli.Context) error {
	if err := atMostArguments(c, 0); err != nil {
		return err
	}
	usage, err := compiler.InspectCache()
	if err != nil {
		return err
	}
	if err := compiler.CleanCache(); err != nil {
		return err
	}
	fmt.Fprintf(c.App.ErrWriter, "removed %s from %s\n", megabytes(usage.Size), text.Printable(usage.Dir))
	return nil
}

func megabytes(size int64) string { return fmt.Sprintf("%.1f MB", float64(size)/1e6) }
