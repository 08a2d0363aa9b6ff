package input

import (
	"errors"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Format is a kind of file, named by its extension.
type Format string

// The formats. A table is read alike as CSV and as TSV, whatever separates its cells.
const (
	NFG  Format = "nfg"
	EFG  Format = "efg"
	JSON Format = "json"
	CSV  Format = "csv"
	TSV  Format = "tsv"
	NPY  Format = "npy"
	NPZ  Format = "npz"
)

// IsTable reports whether the format is a table of text.
func (f Format) IsTable() bool { return f == CSV || f == TSV }

// FormatOf returns the format that a name's extension stands for, in any letter
// case, or "".
func FormatOf(name string) Format {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(name), ".")))
	if slices.Contains([]Format{NFG, EFG, JSON, CSV, TSV, NPY, NPZ}, format) {
		return format
	}
	return ""
}

// foreign says, by their first bytes, what to do with files that are not read.
var foreign = map[string]string{
	"\x1f\x8b":         "it is compressed with gzip: unpack it, or pipe it in",
	"\xd0\xcf\x11\xe0": "it is a spreadsheet's own format: save the sheet as CSV",
	"MATLAB 5.0 MAT":   "it is MATLAB's own format: save each matrix with writematrix",
	"MATLAB 7.3 MAT":   "it is MATLAB's own format: save each matrix with writematrix",
}

// binaryFormat goes by the first bytes, and returns "" for text.
func binaryFormat(name string, content io.ReaderAt) (Format, error) {
	var head [16]byte
	n, err := content.ReadAt(head[:], 0)
	magic := string(head[:n])
	switch {
	case n == 0:
		return "", err
	case strings.HasPrefix(magic, "\x93NUMPY"):
		return NPY, nil
	case strings.HasPrefix(magic, "PK\x03\x04"), strings.HasPrefix(magic, "PK\x05\x06"):
		return NPZ, nil
	case FormatOf(name) == NPY || FormatOf(name) == NPZ:
		return "", errors.New("it does not begin as a NumPy file does: it is truncated, or was not written by numpy.save or numpy.savez")
	}
	for opening, advice := range foreign {
		if strings.HasPrefix(magic, opening) {
			return "", errors.New(advice)
		}
	}
	return "", nil
}

var (
	gambitOpening = regexp.MustCompile(`^\s*(NFG|EFG)\s+\d+\s+[RD]\s*"`)
	jsonOpening   = regexp.MustCompile(`^\s*(\{\s*["}']|\[\s*\[)`)
)

// textFormat goes by the opening, and failing that by the name.
func textFormat(name, text string) Format {
	if opening := gambitOpening.FindStringSubmatch(text); opening != nil {
		return Format(strings.ToLower(opening[1]))
	}
	if format := FormatOf(name); format != "" {
		return format
	}
	if jsonOpening.MatchString(text) {
		return JSON
	}
	return CSV
}
