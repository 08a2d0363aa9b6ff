package sheet

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/omd/omd/core/game"
	"github.com/omd/omd/core/gamefile/input"
)

// layout is where a file keeps its numbers.
type layout struct {
	dialect
	file     *input.File
	above    []record // titles and notes
	header   []string // nil, or as wide as the body
	body     []record
	width    int  // cells in a row, its label included
	labelled bool // the first column names the rows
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
		cells := l.split(r)
		if len(cells) > maxFields {
			return l.file.Errorf(r.line, "the row is past the limit of %d cells", game.MaxActions)
		}
		// A lone pair must be enclosed, or a row "1;2" would be one.
		if lone := l.pairs && len(cells) == 1; l.hasValue(cells) && (!lone || strings.ContainsAny(r.text, `"([|`)) {
			l.width, widths = len(cells), append(widths, len(cells))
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
		if margin(r) < common && len(l.split(r)) > margin(r)+1 { // a title may stand in the margin
			common = margin(r)
		}
	}
	for i, r := range all {
		all[i].text = r.text[min(common, margin(r)):]
	}
}

// findBody separates titles, the header and the rows. It errs towards the body,
// where a row that does not belong is an error and not a silent loss.
func (l *layout) findBody(all []record) error {
	first := l.firstFullRow(all)
	if cells := l.split(all[first]); isCorner(cells) && first+1 < len(all) || l.width > 1 && cells[0] == "" && first+1 < len(all) {
		l.above, l.header, l.body, l.labelled = all[:first], cells, all[first+1:], true
		return l.checkNumberedLabels(all[first])
	}
	l.labelled = l.width > 1 && l.hasRowLabels(all[first:])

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
		cells := l.split(r)
		headless := start == first && (l.pairs || l.labelled && l.separator != spaces)
		if l.isValue(l.firstCell(r)) || headless && l.hasValue(cells) {
			return l.ragged(r, len(cells))
		}
	}
	return nil
}

// firstFullRow finds the first row of the table's width that has values or a
// corner. It passes a title like "Game 1" that a blank line sets apart.
func (l *layout) firstFullRow(all []record) int {
	for k, r := range all {
		cells := l.split(r)
		if len(cells) != l.width || !l.hasValue(cells) && !isCorner(cells) {
			continue
		}
		apart := k+2 < len(all) && all[k+1].line > r.line+1 && all[k+2].line == all[k+1].line+1
		if !apart || cells[0] == "" || l.isValue(cells[0]) || isCorner(cells) {
			return k
		}
		if last := l.split(all[len(all)-1]); len(last) != l.width || !l.isValue(last[0]) {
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
	for _, r := range body[:min(len(body), 2*probeRows+1)] {
		if label := l.firstCell(r); label == "" || l.isValue(label) {
			votes--
		} else {
			votes++
		}
	}
	return votes > 0
}

func (l *layout) firstCell(r record) string { return append(l.head(r), "")[0] }

// findHeader returns the index of the last record that could name the columns, or −1.
func (l *layout) findHeader(above []record) int {
	for i, r := range slices.Backward(above) {
		cells := l.split(r)
		adjacent := i == len(above)-1
		// A short header has no corner. A wide one has names over empty columns.
		short := len(cells) == l.width-1 && adjacent && (l.labelled && len(cells) > 1)
		if !l.hasValue(cells) && (len(cells) == l.width && (adjacent || l.separator != spaces && l.width > 1) || short) {
			return i
		}
	}
	return -1
}

func (l *layout) takeHeader(all []record, h int) error {
	if l.header = l.split(all[h]); len(l.header) < l.width {
		l.header = slices.Insert(l.header, 0, "")
	}
	if h > 0 && all[h-1].line+1 == all[h].line && l.separator != spaces && l.width > 2 {
		if cells := l.split(all[h-1]); len(cells) == l.width && !slices.Contains(cells[1:], "") {
			return l.file.Errorf(all[h].line, "this is a second row without numbers, after line %d: a table has one row of labels", all[h-1].line)
		}
	}
	l.labelled = l.labelled || l.width > 1 && l.header[0] == ""
	return nil
}

// checkNumberedLabels refuses a blank corner that may be a missing number.
func (l *layout) checkNumberedLabels(header record) error {
	if l.header[0] != "" || !l.pairs && l.hasRowLabels(l.body) {
		return nil
	}
	var rows []string
	for _, r := range l.body[:min(len(l.body), probeCells)] {
		rows = append(rows, l.firstCell(r))
	}
	columns := head(l.header[1:])
	if !l.pairs && (!every(columns, l.isValue) || slices.Equal(rows, columns) || isCount(rows) && isCount(columns)) {
		return nil
	}
	return l.file.Errorf(header.line, `the first cell is empty, so this is either a row with a number missing or labels that are numbers: fill the number in, or write "Row \ Column" there to mark labels`)
}

// isCount reports whether the cells count up from 0 or from 1.
func isCount(cells []string) bool { return countsFrom(0, cells) || countsFrom(1, cells) }

func countsFrom(start int, cells []string) bool {
	for k, cell := range cells {
		if cell != strconv.Itoa(start+k) {
			return false
		}
	}
	return true
}

func (l *layout) ragged(r record, cells int) error {
	other := l.body[len(l.body)-1]
	for _, candidate := range l.body {
		if len(l.split(candidate)) == l.width {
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
