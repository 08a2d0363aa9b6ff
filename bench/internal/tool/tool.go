// Package tool is the frame that the gate and the peers command share.
package tool

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
)

// Main calls run until Ctrl-C. The exit status is 1 if run returns failed, which
// is the comparison's own verdict, and 2 for any other error.
func Main(name string, failed error, run func(ctx context.Context, args []string, stdout, stderr io.Writer) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
	if errors.Is(err, failed) {
		os.Exit(1)
	}
	os.Exit(2)
}

// Output runs a program and returns its standard output. An error holds all that
// it printed.
func Output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	text, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, bytes.TrimSpace(append(text, stderr.Bytes()...)))
	}
	return text, nil
}
