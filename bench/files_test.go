package bench_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile"
	"github.com/omd/omd/core/gamefile/input"
)

func benchmarkLoad(b *testing.B, paths ...string) {
	var size int64
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			b.Fatal(err)
		}
		size += info.Size()
	}
	b.SetBytes(size)
	for b.Loop() {
		if _, err := gamefile.Load(b.Context(), paths...); err != nil {
			b.Fatal(err)
		}
	}
}

// fileCases pairs each format with a game to hold.
var fileCases = []struct {
	format     input.Format
	size, spec string
}{
	{input.NPZ, "1000x1000", "random:rows=1000,cols=1000"},
	{input.NFG, "300x300", "random:rows=300,cols=300"},
	{input.JSON, "300x300", "random:rows=300,cols=300"},
	{input.CSV, "300x300", "random:rows=300,cols=300"},
	{input.CSV, "3x3", "example"},
	{input.EFG, "liars-dice", "liars-dice"},
}

func BenchmarkReadGame(b *testing.B) {
	for _, c := range fileCases {
		b.Run(fmt.Sprintf("format=%s/size=%s", c.format, c.size), func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "game."+string(c.format))
			if err := gamefile.Save(b.Context(), path, openGame(b, c.spec)); err != nil {
				b.Fatal(err)
			}
			benchmarkLoad(b, path)
		})
	}
	for _, size := range [][2]int{{300, 300}, {3, 30_000}, {30_000, 3}} {
		b.Run(fmt.Sprintf("format=savetxt/size=%dx%d", size[0], size[1]), func(b *testing.B) {
			g := openGame(b, fmt.Sprintf("random:rows=%d,cols=%d", size[0], size[1]))
			benchmarkLoad(b, savetxt(b, g, game.X), savetxt(b, g, game.Y))
		})
	}
}

// savetxt writes a player's matrix as numpy.savetxt does.
func savetxt(b *testing.B, g *game.Game, p game.Player) string {
	var text []byte
	for c := range g.Cells() {
		separator := byte(' ')
		if c.Col == 0 {
			separator = '\n'
		}
		text = strconv.AppendFloat(append(text, separator), c.Payoff[p], 'e', 18, 64)
	}
	path := filepath.Join(b.TempDir(), "matrix.txt")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

func BenchmarkWriteGame(b *testing.B) {
	for _, c := range fileCases {
		b.Run(fmt.Sprintf("format=%s/size=%s", c.format, c.size), func(b *testing.B) {
			g := openGame(b, c.spec)
			for b.Loop() {
				if err := gamefile.Write(b.Context(), io.Discard, g, c.format); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
