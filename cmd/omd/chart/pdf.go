package chart

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas is as much of a vg.Canvas as this package draws on: polygons and
// text. It stands in for vgpdf, which is limited to Windows-1252 and so loses η.
// PDF's own coordinates are vg's, so geometry is written as raw operators.
type pdfCanvas struct {
	doc           *fpdf.Fpdf
	width, height vg.Length
	hidden        bool // the line width is zero, which to PDF means the thinnest line
}

const pdfFont = "LiberationSans"

func newPDF(width, height vg.Length) *pdfCanvas {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width.Points(), Ht: height.Points()}})
	// The same figure gives the same bytes.
	doc.SetCatalogSort(true)
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	// fpdf's padding can write into the font's bytes when it makes a subset.
	doc.AddUTF8FontFromBytes(pdfFont, "", slices.Clone(liberationsansregular.TTF))
	doc.SetLineJoinStyle("round")
	doc.AddPage()
	return &pdfCanvas{doc: doc, width: width, height: height}
}

func (c *pdfCanvas) write(w io.Writer) error { return c.doc.Output(w) }

func (c *pdfCanvas) Size() (width, height vg.Length) { return c.width, c.height }

func (c *pdfCanvas) put(format string, args ...any) { c.doc.RawWriteStr(fmt.Sprintf(format, args...)) }

func (c *pdfCanvas) SetLineWidth(width vg.Length) {
	c.hidden = width <= 0
	c.put("%.2f w", width)
}

func (c *pdfCanvas) SetLineDash(dashes []vg.Length, offset vg.Length) {
	c.put("%.2f %.2f d", dashes, offset)
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	rgba := color.NRGBAModel.Convert(colour).(color.NRGBA)
	r, g, b := int(rgba.R), int(rgba.G), int(rgba.B)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	c.doc.SetAlpha(float64(rgba.A)/255, "Normal")
}

func (c *pdfCanvas) Rotate(angle float64) {
	sin, cos := math.Sincos(angle)
	c.put("%f %f %f %f 0 0 cm", cos, sin, -sin, cos)
}

func (c *pdfCanvas) Translate(by vg.Point) { c.put("1 0 0 1 %f %f cm", by.X, by.Y) }
func (c *pdfCanvas) Scale(x, y float64)    { c.put("%f 0 0 %f 0 0 cm", x, y) }
func (c *pdfCanvas) Push()                 { c.put("q") }
func (c *pdfCanvas) Pop()                  { c.put("Q") }
func (c *pdfCanvas) Fill(path vg.Path)     { c.paint(path, "f") }

func (c *pdfCanvas) Stroke(path vg.Path) {
	if !c.hidden {
		c.paint(path, "S")
	}
}

func (c *pdfCanvas) paint(path vg.Path, operator string) {
	for _, part := range path {
		switch part.Type {
		case vg.MoveComp:
			c.put("%.2f %.2f m", part.Pos.X, part.Pos.Y)
		case vg.LineComp:
			c.put("%.2f %.2f l", part.Pos.X, part.Pos.Y)
		case vg.CloseComp:
			c.put("h")
		default:
			c.doc.SetErrorf("cannot draw a curve in a PDF")
		}
	}
	c.put("%s", operator)
}

// FillString shows a character that the font lacks as a box.
func (c *pdfCanvas) FillString(f font.Face, at vg.Point, text string) {
	c.doc.SetFont(pdfFont, "", f.Font.Size.Points())
	c.doc.Text(at.X.Points(), (c.height - at.Y).Points(), strings.Map(func(r rune) rune {
		if !hasGlyph(f, r) {
			return '□'
		}
		return r
	}, text))
}

func (c *pdfCanvas) DrawImage(vg.Rectangle, image.Image) {
	c.doc.SetErrorf("cannot draw an image in a PDF")
}
