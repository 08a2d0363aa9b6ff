package arrays

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npz"
	"gonum.org/v1/gonum/mat"

	"github.com/omd/omd/core/gamefile/input"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open(t *testing.T, name string) *File {
	f := must(Open(t.Context(), "../testdata/"+name))
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func index(t *testing.T, data []byte) *File {
	return must(Index(must(input.Read(t.Context(), "data", bytes.NewReader(data)))))
}

func TestEveryType(t *testing.T) {
	f := open(t, "types.npz")
	want := map[string]string{
		"bool": "(2, 3) [0 0 0 1 1 1] 0", "fortran": "(2, 3) [0 -1 7 8 -9 10] 0",
		"scalar": fmt.Sprint("() [7] ", 0x1p-53), "empty": fmt.Sprint("(0, 3) [] ", 0x1p-53),
		"halves": fmt.Sprint("(4,) ", []float64{0x1p-24, -1023 * 0x1p-24, 65504, math.Inf(-1)}, " ", 0x1p-11),
	}
	for _, code := range strings.Fields("f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8") {
		values := "(2, 3) [0 -1 7 8 -9 10] "
		if code[0] == 'u' {
			values = "(2, 3) [1 2 3 4 5 6] "
		}
		values += fmt.Sprint(map[string]float64{"f2": 0x1p-11, "f4": 0x1p-24, "f8": 0x1p-53}[code])
		want["little_"+code], want["big_"+code] = values, values
	}
	for name, values := range want {
		a := must(f.Get(t.Context(), name))
		if got := fmt.Sprintf("%v %v %v", a.Shape, a.Data, a.Epsilon); got != values {
			t.Errorf("%s is %s, want %s", name, got, values)
		}
	}
	huge, unsigned := must(f.Get(t.Context(), "huge")), must(f.Get(t.Context(), "UNSIGNED"))
	if got := fmt.Sprint(huge.Number(1), huge.Number(2), huge.Number(3), unsigned.Number(0)); got != "9007199254740993 -9223372036854775808 3 18446744073709551615" {
		t.Errorf("large integers are %s", got)
	}
	for name, cause := range map[string]string{"complex": "complex", "text": "text", "objects": "Python objects", "records": "structured", "absent": "no array named"} {
		if _, err := f.Get(t.Context(), name); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFortranStacksStreamThroughAnyWindow(t *testing.T) {
	defer func(saved int) { windowValues = saved }(windowValues)
	for _, windowValues = range []int{1, 6, 13, 1000} {
		for _, piece := range []int{1, 5, 6, 30} {
			r, got := must(open(t, "stacks.npz").Stream("B")), make([]float64, piece)
			for first := 0; first < 30; first += piece {
				if err := r.Read(got); err != nil {
					t.Fatal(err)
				}
				for k, v := range got {
					if v != float64(-2*(first+k)) {
						t.Fatalf("window %d, pieces of %d: value %d is %v", windowValues, piece, first+k, v)
					}
				}
			}
			if err := r.Read(got); !errors.Is(err, io.EOF) {
				t.Errorf("past the end: %v", err)
			}
		}
	}
}

func writtenRamp(t *testing.T) (*Array, []byte) {
	ramp := &Array{Shape: Shape{7, 3*chunkValues/7 + 1}}
	for k := range ramp.Shape.Size() {
		ramp.Data = append(ramp.Data, float64(k)/3)
	}
	var written bytes.Buffer
	if err := WriteNPZ(&written, map[string]*Array{"x": ramp}); err != nil {
		t.Fatal(err)
	}
	return ramp, written.Bytes()
}

func TestWhatWeWriteIsReadByUsAndByNpyio(t *testing.T) {
	ramp, data := writtenRamp(t)
	var theirs mat.Dense
	if err := must(npz.NewReader(bytes.NewReader(data), int64(len(data)))).Read("x.npy", &theirs); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(theirs.RawRowView(6), ramp.Row(6)) || !slices.Equal(must(index(t, data).Only(t.Context())).Data, ramp.Data) {
		t.Error("the values changed")
	}
	r, rest := must(index(t, data).Stream("x")), make([]float64, len(ramp.Data)-chunkValues-5)
	if err := errors.Join(r.Skip(chunkValues+5), r.Read(rest)); err != nil || !slices.Equal(rest, ramp.Data[chunkValues+5:]) {
		t.Errorf("skipping changed the values: %v", err)
	}
}

func TestAFlippedBitFailsTheChecksum(t *testing.T) {
	_, data := writtenRamp(t)
	data[len(data)/2] ^= 1
	if _, err := index(t, data).Only(t.Context()); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("got %v", err)
	}
}

func TestAnArrayMustFillItsShape(t *testing.T) {
	for _, count := range []int{3, 5} {
		if WriteNPZ(io.Discard, map[string]*Array{"x": {Shape: Shape{2, 2}, Data: make([]float64, count)}}) == nil {
			t.Errorf("%d values were written as 2×2", count)
		}
	}
}
