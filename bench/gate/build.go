package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/omd/omd/bench/internal/tool"
)

// build is one revision's compiled benchmarks.
type build struct {
	binary, dir string
	log         []byte // the output of every timed run
}

// newBuild compiles the package at a revision, or in the working tree if the
// revision is blank. It writes only under scratch.
func newBuild(ctx context.Context, revision, pkg, scratch string) (*build, error) {
	top, err := output(ctx, "", "git", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	root := strings.TrimSpace(top)
	if revision != "" {
		commit, err := output(ctx, root, "git", "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
		if err != nil {
			return nil, err
		}
		if _, err := output(ctx, "", "git", "clone", "--quiet", "--shared", "--no-checkout", root, scratch); err != nil {
			return nil, err
		}
		root = scratch
		if _, err := output(ctx, root, "git", "checkout", "--quiet", "--detach", strings.TrimSpace(commit)); err != nil {
			return nil, err
		}
	}
	b := &build{binary: scratch + ".exe", dir: filepath.Join(root, pkg)}
	// With -trimpath, equal sources give equal binaries wherever they lie.
	_, err = output(ctx, b.dir, "go", "test", "-c", "-trimpath", "-o", b.binary)
	return b, err
}

// list returns the full names of the benchmarks that the pattern selects. Only
// running them tells the names of sub-benchmarks.
func (b *build) list(ctx context.Context, pattern string) (names []string, err error) {
	text, err := b.bench(ctx, pattern, "1x")
	if err != nil {
		return nil, err
	}
	timings, err := parse(text)
	for _, t := range timings {
		names = append(names, t.name)
	}
	return names, err
}

// time runs one benchmark in a process of its own.
func (b *build) time(ctx context.Context, name, benchtime string) (float64, error) {
	pattern := "^Benchmark" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
	text, err := b.bench(ctx, pattern, benchtime)
	if err != nil {
		return 0, err
	}
	b.log = append(b.log, text...)
	timings, err := parse(text)
	if err != nil {
		return 0, err
	}
	if len(timings) != 1 || !(timings[0].seconds > 0) {
		return 0, fmt.Errorf("%s did not give one positive time:\n%s", name, text)
	}
	return timings[0].seconds, nil
}

var procs = strconv.Itoa(runtime.GOMAXPROCS(0))

func (b *build) bench(ctx context.Context, pattern, benchtime string) (string, error) {
	return output(ctx, b.dir, b.binary, "-test.run=^$", "-test.bench="+pattern, "-test.benchtime="+benchtime, "-test.cpu="+procs)
}

func (b *build) save(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, b.log, 0o666)
}

type timing struct {
	name    string
	seconds float64
}

func parse(text string) (timings []timing, err error) {
	reader := benchfmt.NewReader(strings.NewReader(text), "benchmark output")
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return nil, record
		case *benchfmt.Result:
			name := record.Name.String()
			if procs != "1" {
				name = strings.TrimSuffix(name, "-"+procs)
			}
			if seconds, ok := record.Value("sec/op"); ok {
				timings = append(timings, timing{name, seconds})
			}
		}
	}
	return timings, reader.Err()
}

// output runs a program in a folder and returns its standard output.
func output(ctx context.Context, dir, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	text, err := tool.Output(cmd)
	return string(text), err
}
