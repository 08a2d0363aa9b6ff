// Package input opens the files that users bring: it tells their format, turns
// their bytes into text, and locates errors by file and line.
package input

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// MaxBytes is the size limit of a text file, and of anything read from a pipe.
const MaxBytes = 2 << 30

// Standard input's path, and its name in errors.
const (
	Stdin     = "-"
	StdinName = "standard input"
)

// File is an opened input.
type File struct {
	Name   string
	Format Format
	// Text is the content of a text format, in UTF-8 with "\n" between lines.
	Text string
	// Binary is the content of a binary format.
	Binary *io.SectionReader
	// Warnings says what readers have assumed or mended so far.
	Warnings []string

	closer io.Closer
}

// Open opens the file at path, or standard input for [Stdin].
func Open(ctx context.Context, path string) (*File, error) {
	if path == Stdin {
		return Read(ctx, StdinName, os.Stdin)
	}
	f := &File{Name: path}
	if err := f.open(ctx); err != nil {
		_ = f.Close() // it was only read
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		return nil, f.At(0, err)
	}
	return f, nil
}

func (f *File) open(ctx context.Context) error {
	file, err := os.Open(f.Name)
	if err != nil {
		return err
	}
	f.closer = file
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a folder, not a file")
	case !info.Mode().IsRegular():
		return f.readStream(ctx, file)
	}
	return f.take(io.NewSectionReader(file, 0, info.Size()))
}

var errTooLarge = fmt.Errorf("it is past the limit of %d GiB for text and pipes: save it as a .npy or .npz file", MaxBytes>>30)

// Read reads all of r. The name appears in errors, and its extension, if it has
// a known one, gives the format.
func Read(ctx context.Context, name string, r io.Reader) (*File, error) {
	f := &File{Name: name}
	if err := f.readStream(ctx, r); err != nil {
		return nil, f.At(0, err)
	}
	return f, nil
}

func (f *File) readStream(ctx context.Context, r io.Reader) error {
	// A read from a terminal or a pipe cannot be cancelled, only left behind.
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(r, MaxBytes+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		if err != nil {
			return err
		}
	}
	if int64(len(data)) > MaxBytes {
		return errTooLarge
	}
	return f.take(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

// Decode returns r's text as UTF-8. A byte-order mark is dropped, and selects
// UTF-16. Bytes that are not UTF-8 become U+FFFD, which no number holds.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(r, 1<<16), transform.Chain(unicode.BOMOverride(transform.Nop), runes.ReplaceIllFormed()))
}

var errEmpty = errors.New("it is empty")

// take sets the format, and Binary or Text.
func (f *File) take(content *io.SectionReader) (err error) {
	switch f.Format, err = binaryFormat(f.Name, content); {
	case content.Size() == 0:
		return errEmpty
	case err != nil:
		return err
	case f.Format != "":
		f.Binary = content
		return nil
	case content.Size() > MaxBytes:
		return errTooLarge
	}
	text := bytes.NewBuffer(make([]byte, 0, content.Size()+bytes.MinRead))
	if _, err := text.ReadFrom(Decode(content)); err != nil {
		return err
	}
	data := unixLines(text.Bytes())
	if len(bytes.TrimSpace(data)) == 0 {
		return errEmpty
	}
	f.Text = unsafe.String(unsafe.SliceData(data), len(data))
	f.Format = textFormat(f.Name, f.Text)
	return nil
}

// unixLines turns CRLF and CR into LF, in place.
func unixLines(data []byte) []byte {
	first := bytes.IndexByte(data, '\r')
	if first < 0 {
		return data
	}
	out := data[:first]
	for line := range bytes.SplitSeq(data[first+1:], []byte{'\r'}) {
		out = append(append(out, '\n'), bytes.TrimPrefix(line, []byte{'\n'})...)
	}
	return out
}

// Close releases the file.
func (f *File) Close() error {
	if f.closer == nil {
		return nil
	}
	return f.closer.Close()
}
