package chart

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sizes of text, for a figure printed at its own width.
const (
	tickSize  vg.Length = 8
	labelSize vg.Length = 9
	titleSize vg.Length = 9.5
)

// maxText is more characters than any figure has room for on a line.
const maxText = 200

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func face(size vg.Length) font.Face { return font.DefaultCache.Lookup(sans(size), size) }

func textStyle(size vg.Length) text.Style {
	return text.Style{Color: Black, Font: sans(size), Handler: typesetter{text.Plain{Fonts: font.DefaultCache}}}
}

// clean makes a label one line of characters that XML allows.
func clean(label string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, label)
}

// CanDraw reports whether the font has every character of a label.
func CanDraw(label string) bool {
	return !strings.ContainsFunc(clean(label), func(r rune) bool { return !hasGlyph(face(labelSize), r) && !slices.Contains(raised, r) })
}

func hasGlyph(f font.Face, r rune) bool {
	glyph, err := f.Face.GlyphIndex(nil, r)
	return glyph != 0 && err == nil
}

// shorten cleans a label, and cuts it to a width.
func shorten(label string, size, width vg.Length) string {
	runes := []rune(clean(label))
	for n := min(len(runes), maxText); n > 0; n-- {
		short := string(runes[:n])
		if n < len(runes) {
			short += "…"
		}
		if textStyle(size).Width(short) <= width {
			return short
		}
	}
	return ""
}

// write draws a label whose middle height is at the point.
func write(c draw.Canvas, at vg.Point, label string, size vg.Length, align text.XAlignment) {
	style := textStyle(size)
	style.XAlign, at.Y = align, at.Y-0.44*size
	c.FillText(style, at, label)
}

var raised, level = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁻"), []rune("0123456789−")

// raise spells an exponent in superscripts.
func raise(exponent int) string {
	return strings.Map(func(r rune) rune {
		if r == '-' {
			return '⁻'
		}
		return raised[r-'0']
	}, strconv.Itoa(exponent))
}

// typesetter is a text.Handler for single lines. It sets superscripts as small,
// raised digits, since the font lacks some of them.
type typesetter struct{ text.Plain }

// piece is a stretch of a line at one size and height.
type piece struct {
	text string
	face font.Face
	rise vg.Length
}

func pieces(line string, size vg.Length) (all []piece, width vg.Length) {
	for _, r := range line {
		next := piece{string(r), face(size), 0}
		if i := slices.Index(raised, r); i >= 0 {
			next = piece{string(level[i]), face(0.75 * size), 0.38 * size}
		}
		if n := len(all); n > 0 && all[n-1].rise == next.rise {
			all[n-1].text += next.text
		} else {
			all = append(all, next)
		}
	}
	for _, p := range all {
		width += p.face.Width(p.text)
	}
	return all, width
}

func (t typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	_, width = pieces(line, f.Size)
	extents := t.Extents(f)
	return width, extents.Ascent, extents.Descent
}

// Draw places a line as text.Plain does.
func (t typesetter) Draw(c vg.Canvas, line string, style text.Style, at vg.Point) {
	c.SetColor(style.Color)
	if style.Rotation != 0 {
		c.Push()
		defer c.Pop()
		c.Translate(at)
		c.Rotate(style.Rotation)
		at = vg.Point{}
	}
	all, width := pieces(line, style.Font.Size)
	at.X += width * vg.Length(style.XAlign)
	at.Y += style.Height(line)*vg.Length(style.YAlign) - t.Extents(style.Font).Ascent + style.Font.Size
	for _, p := range all {
		// SVG drops a leading space.
		word := strings.TrimLeft(p.text, " ")
		indent := p.face.Width(p.text) - p.face.Width(word)
		c.FillString(p.face, vg.Point{X: at.X + indent, Y: at.Y + p.rise}, word)
		at.X += p.face.Width(p.text)
	}
}
