package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

const (
	linkMode      = "120000"
	submoduleMode = "160000"
	// nowhere is the target of a link that would leave the repository. Whatever
	// needs the link then fails, where it would pass over a missing file.
	nowhere = "outside-the-repository"
)

type entry struct{ mode, id, path string }

type exporter struct {
	root *os.Root
	dirs map[string]bool
	// links are made last, so that nothing is written through one.
	links []link
	notes []string
}

type link struct{ path, target string }

// Export writes the files of a commit, byte for byte, into a new directory.
// The notes name what it had to leave out.
func (r *Repository) Export(ctx context.Context, commit, dir string) (notes []string, err error) {
	// The marker ends searches for settings where the repository does.
	if err := os.MkdirAll(filepath.Join(dir, ".git"), 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	x := &exporter{root: root, dirs: map[string]bool{}}
	if err := x.commit(ctx, r, commit, ""); err != nil {
		return nil, err
	}
	err = x.makeLinks()
	return x.notes, err
}

func (x *exporter) commit(ctx context.Context, r *Repository, commit, prefix string) error {
	listing, err := r.output(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return err
	}
	var blobs []entry
	for record := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(head)
		if len(fields) != 3 {
			continue
		}
		e := entry{fields[0], fields[2], path.Join(prefix, name)}
		if !filepath.IsLocal(name) {
			return fmt.Errorf("it holds a file called %q", name)
		}
		if e.mode != submoduleMode {
			blobs = append(blobs, e)
		} else if err := x.submodule(ctx, filepath.Join(r.Top, name), e); err != nil {
			return err
		}
	}
	return x.blobs(ctx, r, blobs)
}

func (x *exporter) submodule(ctx context.Context, dir string, e entry) error {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
		// It is not checked out, so the work tree lacks its files too.
		return nil
	}
	r := &Repository{Top: dir, dir: dir, submodule: true}
	if _, err := r.Resolve(ctx, e.id); err != nil {
		x.notes = append(x.notes, fmt.Sprintf("the submodule %s lacks the commit %s, so the old side has none of its files", e.path, e.id))
		return nil
	}
	return x.commit(ctx, r, e.id, e.path)
}

func (x *exporter) blobs(ctx context.Context, r *Repository, blobs []entry) error {
	var ids strings.Builder
	for _, e := range blobs {
		ids.WriteString(e.id + "\n")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	command, stderr := r.command(ctx, "cat-file", "--batch", "--buffer")
	command.Stdin = strings.NewReader(ids.String())
	stdout, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	stream := bufio.NewReader(stdout)
	for _, e := range blobs {
		if err := x.blob(stream, e); err != nil {
			stop()
			_ = command.Wait() // the first error says more
			return err
		}
	}
	if err := command.Wait(); err != nil {
		return failure(err, stderr)
	}
	return nil
}

// blob takes one answer of cat-file from the stream.
func (x *exporter) blob(stream *bufio.Reader, e entry) error {
	header, _ := stream.ReadString('\n')
	var size int64
	if _, err := fmt.Sscanf(header, e.id+" blob %d\n", &size); err != nil {
		return errors.New("the clone lacks some of its files; if it is a partial clone, clone again without --filter")
	}
	if dir := path.Dir(e.path); !x.dirs[dir] {
		if err := x.root.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		x.dirs[dir] = true
	}
	var err error
	if e.mode == linkMode {
		var target strings.Builder
		_, err = io.CopyN(&target, stream, size)
		x.links = append(x.links, link{e.path, target.String()})
	} else {
		err = x.file(e.path, stream, size)
	}
	if err == nil {
		_, err = stream.Discard(len("\n"))
	}
	return err
}

func (x *exporter) file(name string, content io.Reader, size int64) error {
	file, err := x.root.Create(name)
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, content, size)
	return errors.Join(err, file.Close())
}

func (x *exporter) makeLinks() error {
	var made []link
	for _, l := range x.links {
		if err := x.root.Symlink(filepath.FromSlash(l.target), l.path); err != nil {
			x.notes = append(x.notes, "the old side lacks the symbolic link "+l.path+", which cannot be made here")
		} else {
			made = append(made, l)
		}
	}
	// Only now can links be followed, since one may lead out by way of others.
	for _, l := range made {
		if _, err := x.root.Stat(l.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			if err := errors.Join(x.root.Remove(l.path), x.root.Symlink(nowhere, l.path)); err != nil {
				return err
			}
		}
	}
	return nil
}
