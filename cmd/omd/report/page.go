// Package report writes self-contained HTML pages: the paper's reproduction, and
// the verification of any game. A page holds its figures, runs no script, and
// fetches nothing.
package report

import (
	"bytes"
	_ "embed" // the page's template
	"encoding/base64"
	"html/template"
	"io"

	"github.com/omd/omd/cmd/omd/chart"
)

// Page is a report. All of its strings are plain text.
type Page struct {
	Title string
	// Verdict is the page's conclusion, and Failed marks it as bad news.
	Verdict string
	Failed  bool
	Lead    string

	Sections []Section
	// Footer says how the page was made.
	Footer string
}

// Section is a heading with what stands under it, in the order of the fields.
type Section struct {
	Heading string
	Text    string
	Tables  []Table
	Notes   []string
	Figures []*chart.Figure
}

// Table has a header, and rows of as many cells.
type Table struct {
	Header []string
	Rows   [][]Cell
}

// Cell is text, with a Tone if it is a verdict.
type Cell struct {
	Text string
	Tone Tone
}

// Tone is the colour of a verdict, whose words say the same.
type Tone string

// The tones.
const (
	Good    Tone = "good"
	Bad     Tone = "bad"
	Caution Tone = "caution"
	Neutral Tone = "neutral"
)

func cells(texts ...string) []Cell {
	row := make([]Cell, len(texts))
	for i, text := range texts {
		row[i].Text = text
	}
	return row
}

//go:embed page.html
var layout string

// Write writes the page, with each figure's data inside it.
func (p *Page) Write(w io.Writer) error { return p.write(w, embeddedData) }

// write links each figure to its data by the address that dataLink gives.
func (p *Page) write(w io.Writer, dataLink func(*chart.Figure) (template.URL, error)) error {
	// Parsing here, and not at start-up, keeps other commands quick.
	t, err := template.New("page").Funcs(template.FuncMap{"svg": inlineSVG, "csv": dataLink}).Parse(layout)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// inlineSVG may trust its markup, since package chart escapes every label.
func inlineSVG(f *chart.Figure) (template.HTML, error) {
	var svg bytes.Buffer
	err := f.Write(&svg, chart.SVG)
	return template.HTML(svg.String()), err
}

func embeddedData(f *chart.Figure) (template.URL, error) {
	var data bytes.Buffer
	err := f.Write(&data, chart.CSV)
	return template.URL("data:text/csv;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(data.Bytes())), err
}
