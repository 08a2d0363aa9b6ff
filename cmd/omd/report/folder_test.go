package report_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/omd/omd/cmd/omd/chart"
	"github.com/omd/omd/cmd/omd/report"
)

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func read(dir, name string) string { return string(must(os.ReadFile(filepath.Join(dir, name)))) }

func smallPage(title string) *report.Page {
	f := &chart.Figure{Name: "figure-1", Heading: title, Width: 200, RowHeight: 100, Columns: 1, Panels: make([]chart.Panel, 1)}
	return &report.Page{Title: title, Sections: []report.Section{{Figures: []*chart.Figure{f}}}}
}

func fill(t *testing.T, dir, title string, format chart.Format) error {
	folder, err := report.OpenFolder(dir, format)
	if err != nil {
		return err
	}
	return folder.Write(t.Context(), smallPage(title))
}

func TestFolderReplacesOnlyItsOwnFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	for _, c := range []struct {
		title  string
		format chart.Format
	}{{"first", chart.SVG}, {"second", chart.PDF}, {"third", chart.SVG}} {
		if err := fill(t, dir, c.title, c.format); err != nil {
			t.Fatal(err)
		}
		put(t, dir, "notes.txt", "mine")
	}
	if !strings.Contains(read(dir, "figure-1.svg"), "third") || len(must(os.ReadDir(dir))) != 6 {
		t.Errorf("the folder holds %v", must(os.ReadDir(dir)))
	}

	if page := read(dir, "index.html"); !strings.Contains(page, `href="figure-1.csv"`) || strings.Contains(page, "base64") {
		t.Errorf("the page repeats the data that is beside it:\n%s", page)
	}

	// A figure that is edited while the experiments run is safe too.
	folder := must(report.OpenFolder(dir, chart.SVG))
	put(t, dir, "figure-1.svg", "retouched")
	late := folder.Write(t.Context(), smallPage("fourth"))
	_, early := report.OpenFolder(dir, chart.SVG)
	if late == nil || early == nil || read(dir, "figure-1.svg") != "retouched" || !strings.Contains(read(dir, "index.html"), "third") {
		t.Errorf("an edited figure gave %v and %v", late, early)
	}
}

func TestManifest(t *testing.T) {
	for manifest, want := range map[string]string{
		read("testdata", "manifest-1.json"): "",
		`{"version":1,"files":{}}`:          "index.html is not as omd wrote it",
		`{"version":2,"files":[]}`:          "version 2",
		`{"version":1,"files":null}`:        "damaged",
		`{"vers`:                            "damaged",
	} {
		dir := t.TempDir()
		put(t, dir, ".omd-paper.json", manifest)
		put(t, dir, "index.html", "old page\n")
		err := fill(t, dir, "new", chart.SVG)
		if kept := read(dir, "index.html") == "old page\n"; kept != (want != "") || (err != nil) != kept || kept && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", manifest, err, want)
		}
	}
}
