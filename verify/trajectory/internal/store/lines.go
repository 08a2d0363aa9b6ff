package store

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/omd/omd/core/gamefile/input"
)

// maxLine is above four vectors of the largest game at 25 characters a number.
const maxLine = 1 << 29

// lines reads text a line at a time, whatever ends the lines.
type lines struct {
	*bufio.Scanner
	number int
}

func newLines(file io.ReaderAt) *lines {
	s := bufio.NewScanner(input.Decode(io.NewSectionReader(file, 0, math.MaxInt64)))
	s.Buffer(make([]byte, 1<<16), maxLine)
	s.Split(scanLine)
	return &lines{Scanner: s}
}

// scanLine is bufio.ScanLines, except that a lone CR also ends a line.
func scanLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	first, _, _ := bytes.Cut(data, []byte{'\n'})
	if end := bytes.IndexByte(first, '\r'); end >= 0 && end+1 < len(first) {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// next returns the next line that holds anything, and whether it is a comment,
// without its mark. It returns "" at the end.
func (l *lines) next() (text string, comment bool) {
	for l.Scan() {
		l.number++
		text = l.Text()
		if rest, marked := strings.CutPrefix(strings.TrimLeft(text, " \t"), "#"); marked && !strings.HasPrefix(rest, "N/A") {
			text, comment = strings.TrimLeft(rest, "# "), true
		}
		if strings.TrimLeft(text, ",;| \t\r") != "" && !strings.HasPrefix(text, "```") {
			return text, comment
		}
		comment = false
	}
	return "", false
}

// spaces, as a separator, stands for any run of white space.
const spaces = ' '

// separatorOf returns what separates a line's cells. A comma comes last, since
// beside another separator it is a decimal comma.
func separatorOf(line string) byte {
	var bare strings.Builder
	for i, part := range strings.Split(line, `"`) {
		if i%2 == 0 {
			bare.WriteString(part)
		}
	}
	text := strings.TrimSpace(bare.String() + "_")
	for _, c := range []byte(";\t|,") {
		if strings.IndexByte(text, c) >= 0 && (c != '\t' || !strings.Contains(text, ",\t")) {
			return c
		}
	}
	return spaces
}

// split appends a line's cells to dst, trimmed.
func split(dst []string, line string, separator byte) []string {
	switch {
	case separator == spaces:
		for cell := range strings.FieldsSeq(line) {
			dst = append(dst, strings.Trim(cell, `"`))
		}
		return dst
	case strings.Contains(line, `"`):
		r := csv.NewReader(strings.NewReader(line))
		r.Comma, r.LazyQuotes, r.TrimLeadingSpace = rune(separator), true, separator != '\t'
		cells, _ := r.Read() // with lazy quotes every line is a record
		for _, cell := range cells {
			dst = append(dst, strings.TrimSpace(cell))
		}
		return dst
	}
	for cell := range strings.SplitSeq(line, string(rune(separator))) {
		dst = append(dst, strings.TrimSpace(cell))
	}
	return dst
}

// filled returns the number of cells up to the last that is not empty.
func filled(cells []string) int {
	n := len(cells)
	for n > 0 && cells[n-1] == "" {
		n--
	}
	return n
}

// parseNumber also reads a decimal comma, which no probability makes ambiguous.
func parseNumber(cell string) (float64, bool) {
	if v, err := strconv.ParseFloat(cell, 64); err == nil {
		return v, true
	}
	n, err := input.ParseNumber(strings.Replace(strings.TrimSpace(cell), ",", ".", 1))
	return n.Float(), err == nil
}
