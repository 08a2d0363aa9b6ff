package bench_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkCommand times whole processes whose work is next to nothing, so it
// shows the cost of starting up.
func BenchmarkCommand(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "omd.exe")
	build := exec.CommandContext(b.Context(), "go", "build", "-o", binary, "../cmd/omd")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	for _, line := range []string{"version", "run example", "verify example", "solve example"} {
		args := strings.Fields(line)
		b.Run("command="+args[0], func(b *testing.B) {
			for b.Loop() {
				if out, err := exec.CommandContext(b.Context(), binary, args...).CombinedOutput(); err != nil {
					b.Fatalf("%v\n%s", err, out)
				}
			}
		})
	}
}
