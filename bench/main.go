// Command bench measures svcc beside its baselines and prints each figure
// against its target. `make bench` builds both and runs it from the checkout.
//
// A missed target is printed, not an error. A wrong exit code or output is one.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	chosen := flag.String("rows", strings.Join(names, ","), "the rows to measure")
	repeats := flag.Int("repeats", 3, "timed runs of each command")
	scale := flag.Float64("scale", 1, "multiplies the size of every workload")
	svcc := flag.String("svcc", "bin/svcc", "the binary to measure")
	keep := flag.Bool("keep", false, "keep the workloads, for profiling")
	flag.Parse()
	if *repeats < 1 || *scale <= 0 || flag.NArg() > 0 {
		return errors.New("-repeats and -scale must be positive, and there are no arguments")
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "svcc-bench-")
	if err != nil {
		return err
	}
	if *keep {
		fmt.Fprintln(os.Stderr, "workloads are in", dir)
	} else {
		defer os.RemoveAll(dir)
	}
	s := &suite{dir: dir, scale: *scale, made: map[string]bool{}}
	s.svcc, s.bare, s.reference = s.absolute(*svcc), s.absolute("bin/bare"), s.absolute(filepath.Join("..", "shared", "bench"))

	var comparisons []comparison
	for name := range strings.SplitSeq(*chosen, ",") {
		i := slices.Index(names, name)
		if i < 0 {
			return fmt.Errorf("no row %q; there are %s", name, strings.Join(names, ", "))
		}
		if _, err := os.Stat(s.reference); err != nil && rows[i].needsReference {
			fmt.Fprintf(os.Stderr, "skipping %s: its baseline needs ../shared/bench\n", name)
			continue
		}
		comparisons = append(comparisons, rows[i].compare(s)...)
	}
	if s.err != nil {
		return s.err
	}
	if err := s.measure(ctx, *repeats); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, scale %g, median of %d\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), *scale, *repeats)
	return report(os.Stdout, s.subjects, comparisons)
}

func report(w io.Writer, subjects []*subject, comparisons []comparison) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "COMMAND\tMEDIAN\tRANGE\tPEAK MEMORY")
	ms := func(d time.Duration) float64 { return d.Seconds() * 1000 }
	for _, s := range subjects {
		fmt.Fprintf(table, "%s\t%.1f ms\t%.0f-%.0f\t%.0f MB\n",
			s.name, ms(s.median()), ms(slices.Min(s.times)), ms(slices.Max(s.times)), s.megabytes())
	}
	fmt.Fprintln(table, "\nCOMPARISON\tMEASURED\tTARGET")
	for _, c := range comparisons {
		figure := c.figure()
		fmt.Fprintf(table, "%s\t%.2f\t%s %g\t%s\n", c.name, figure, c.target.relation, c.target.bound, c.target.verdict(figure))
	}
	return table.Flush()
}
