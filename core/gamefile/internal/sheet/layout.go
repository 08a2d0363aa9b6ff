package sheet

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile/input"
)

// layout is where a file keeps its numbers.
type layout struct {
	dialect
	file       *input.File
	above      []record // titles and notes
	header     []string // nil, or as wide as the body
	headerLine int      // 0 unless the header is a row of text
	body       []record
	width      int  // cells in a row, its label included
	margin     bool // empty columns on the left were dropped
	labelled   bool // the first column names the rows
	marked     bool // and the file says so, by a corner or by quotes, so labels may look like anything
}

// ErrNoPairs means that a table was read for two payoffs to a cell and has none.
var ErrNoPairs = errors.New("no cell holds two payoffs")

// cornerMark separates the players' names in the corner of a table that Write made.
const cornerMark = ` \ `

// cutCorner splits a corner like `Row \ Column`, which marks both the first row
// and the first column as labels.
func cutCorner(cell string) (rows, columns string, ok bool) {
	rows, columns, _ = strings.Cut(cell, `\`)
	rows, columns = strings.TrimSpace(rows), strings.TrimSpace(columns)
	return rows, columns, rows != "" && columns != "" && !strings.Contains(rows, "$") // not LaTeX
}

// separatorHint matches a first line that is meant for Excel.
var separatorHint = regexp.MustCompile(`^sep=.$`)

func findLayout(f *input.File, pairs bool) (*layout, error) {
	all, err := records(f)
	if err != nil {
		return nil, err
	}
	if len(all) > 0 && separatorHint.MatchString(all[0].text) {
		all = all[1:]
	}
	if len(all) == 0 {
		return nil, f.Errorf(0, "it holds no numbers")
	}
	l := &layout{dialect: findDialect(all, pairs), file: f}
	l.dropMargin(all)
	if err := l.findWidth(all); err != nil {
		return nil, err
	}
	if l.width == 0 && pairs {
		return nil, f.At(0, ErrNoPairs)
	} else if l.width == 0 {
		return nil, f.Errorf(all[len(all)-1].line, "found %.40q where a row of numbers should be", all[len(all)-1].text)
	}
	return l, l.findBody(all)
}

// findWidth takes the width of the last row with values, unless two others agree.
func (l *layout) findWidth(all []record) error {
	var widths []int
	for _, r := range lastRows(all) {
		width := l.count(r)
		if width > maxFields {
			return l.file.Errorf(r.line, "the row is past the limit of %d cells", game.MaxActions)
		}
		// A lone pair must be enclosed, or a row "1;2" would be one.
		if lone := l.pairs && width == 1; l.hasValue(l.head(r)) && (!lone || strings.ContainsAny(r.text, `"([|`)) {
			l.width, widths = width, append(widths, width)
		}
	}
	if len(widths) == probeRows && widths[0] == widths[1] {
		l.width = widths[0]
	}
	return nil
}

// dropMargin removes the empty columns left of a table.
func (l *layout) dropMargin(all []record) {
	if l.separator == spaces {
		return
	}
	margin := func(r record) int { return len(r.text) - len(strings.TrimLeft(r.text, string(l.separator))) }
	common := margin(all[len(all)-1])
	if common == 0 {
		return
	}
	for _, r := range all {
		if margin(r) < common && l.count(r) > margin(r)+1 { // a title may stand in the margin
			common = margin(r)
		}
	}
	l.margin = common > 0
	for i, r := range all {
		all[i].text = r.text[min(common, margin(r)):]
	}
}

// findBody separates titles, the header and the rows. It errs towards the body,
// where a row that does not belong is an error and not a silent loss.
func (l *layout) findBody(all []record) error {
	first := l.firstFullRow(all)
	if cells := l.head(all[first]); l.width > 1 && first+1 < len(all) && (isCorner(cells) || cells[0] == "" || l.numbersBothAxes(cells, all[first+1:])) {
		l.above, l.header, l.body, l.labelled, l.marked = all[:first], l.split(all[first]), all[first+1:], true, true
		return l.checkNumberedLabels(all[first])
	}
	l.marked = l.width > 1 && !slices.ContainsFunc(firstRows(all[first:]), func(r record) bool { return !quotedRowNumber.MatchString(r.text) })
	l.labelled = l.marked || l.width > 1 && l.hasRowLabels(all[first:])

	start := first
	if h := l.findHeader(all[:first]); h >= 0 {
		l.above, l.body = all[:h], all[h+1:]
		if err := l.takeHeader(all, h); err != nil {
			return err
		}
		start = h
	} else {
		l.above, l.body = all[:first], all[first:]
		if cells := l.split(record{text: all[first].comment}); len(cells) == l.width && !l.hasValue(cells) {
			l.header = cells
		}
	}
	for _, r := range all[:start] {
		cells := l.head(r)
		headless := start == first && (l.pairs || l.labelled && l.separator != spaces)
		if len(cells) > 0 && l.isValue(cells[0]) || headless && l.hasValue(cells) {
			return l.ragged(r, l.count(r))
		}
	}
	return nil
}

// firstFullRow finds the first row of the table's width that has values or a
// corner. It passes a title like "Game 1" that a blank line sets apart.
func (l *layout) firstFullRow(all []record) int {
	for k, r := range all {
		cells := l.head(r)
		if l.count(r) != l.width || !l.hasValue(cells) && !isCorner(cells) {
			continue
		}
		apart := k+2 < len(all) && all[k+1].line > r.line+1 && all[k+2].line == all[k+1].line+1
		if !apart || cells[0] == "" || l.isValue(cells[0]) || isCorner(cells) {
			return k
		}
		if last := all[len(all)-1]; l.count(last) != l.width || !l.isValue(l.firstCell(last)) {
			return k
		}
	}
	panic("unreachable: findWidth saw such a row")
}

func isCorner(cells []string) bool {
	if len(cells) < 2 {
		return false
	}
	_, _, ok := cutCorner(cells[0])
	return ok
}

// hasRowLabels lets the first rows vote, so that one bad number is not a label.
func (l *layout) hasRowLabels(body []record) bool {
	votes := 0
	for _, r := range firstRows(body) {
		if label := l.firstCell(r); label == "" || l.isValue(label) {
			votes--
		} else {
			votes++
		}
	}
	return votes > 0
}

// quotedRowNumber matches a row as R's write.table begins it: "1" 3 0.
var quotedRowNumber = regexp.MustCompile(`^"\d+"[ \t,;]+[^ \t,;"]`)

// numbersBothAxes reports whether a row that begins with text is a header of
// numbers, as in "price,10,20" above the rows 10 and 20.
func (l *layout) numbersBothAxes(cells []string, below []record) bool {
	return !l.pairs && l.width > 2 && !l.isValue(cells[0]) && !isSpoilt(cells[0]) && len(below) > 1 && areNumberings(l.firstCells(below), cells[1:])
}

// areNumberings reports whether numbers on two axes can hardly be payoffs.
func areNumberings(rows, columns []string) bool {
	return slices.Equal(rows, head(columns)) || isCount(rows) && isCount(columns)
}

func (l *layout) firstCell(r record) string { return append(split(nil, r.text, l.separator, 0), "")[0] }

// firstCells returns the top of the first column.
func (l *layout) firstCells(body []record) (cells []string) {
	for _, r := range body[:min(len(body), probeCells)] {
		cells = append(cells, l.firstCell(r))
	}
	return cells
}

// findHeader returns the index of the last record that could name the columns, or −1.
func (l *layout) findHeader(above []record) int {
	for i, r := range slices.Backward(above) {
		cells := l.split(r)
		adjacent := i == len(above)-1
		// A short header has no corner. A wide one has names over empty columns.
		short := len(cells) == l.width-1 && adjacent && (l.marked || l.labelled && len(cells) > 1)
		if !l.hasValue(cells) && (len(cells) == l.width && (adjacent || l.separator != spaces && l.width > 1) || short) {
			return i
		}
	}
	return -1
}

func (l *layout) takeHeader(all []record, h int) error {
	l.headerLine = all[h].line
	if l.header = l.split(all[h]); len(l.header) < l.width {
		l.header = slices.Insert(l.header, 0, "")
	}
	if h > 0 && all[h-1].line+1 == all[h].line && l.separator != spaces && l.width > 2 {
		if cells := l.split(all[h-1]); len(cells) == l.width && !slices.Contains(cells[1:], "") {
			return l.file.Errorf(all[h].line, "this is a second row without numbers, after line %d: a table has one row of labels", all[h-1].line)
		}
	}
	if l.width > 1 && l.header[0] == "" {
		l.labelled, l.marked = true, true
	}
	return nil
}

func (l *layout) ragged(r record, cells int) error {
	other := l.body[len(l.body)-1]
	for _, candidate := range l.body {
		if l.count(candidate) == l.width {
			other = candidate
			break
		}
	}
	width := l.width
	if len(l.body) == 1 && r.line < other.line { // of two rows, blame the second
		r, other, cells, width = other, r, width, cells
	}
	return l.file.Errorf(r.line, "ragged rows: this one ends at column %d, but line %d at column %d", cells, other.line, width)
}
