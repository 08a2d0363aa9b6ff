// Package input opens the files that users bring: it tells their format, turns
// their bytes into text, and locates errors by file and line.
package input

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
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
	if isBinary, err := f.takeBinary(io.NewSectionReader(file, 0, info.Size())); isBinary || err != nil {
		return err
	}
	if info.Size() > MaxBytes {
		return errTooLarge
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return err
	}
	return f.takeText(data)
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
	if isBinary, err := f.takeBinary(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))); isBinary || err != nil {
		return err
	}
	return f.takeText(data)
}

func (f *File) takeBinary(content *io.SectionReader) (isBinary bool, err error) {
	if content.Size() == 0 {
		return false, errEmpty
	}
	if f.Format, err = binaryFormat(f.Name, content); f.Format != "" {
		f.Binary = content
	}
	return f.Binary != nil, err
}

var errEmpty = errors.New("it is empty")

// takeText keeps data, which it may change.
func (f *File) takeText(data []byte) (err error) {
	if data[0] >= utf8.RuneSelf { // spare other files the copy
		if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
			return err
		}
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return errEmpty
	}
	valid := utf8.Valid(data)
	if data[0] == 0 || len(data) > 1 && data[1] == 0 && data[0] != '"' || !valid && bytes.IndexByte(data, 0) >= 0 {
		return errors.New("it is neither text (UTF-8, or UTF-16 with a byte-order mark) nor a NumPy file")
	}
	if !valid {
		data = bytes.ToValidUTF8(data, []byte("\uFFFD"))
		f.Warnf(0, "some text is not UTF-8, and is shown as \uFFFD: save the file as UTF-8 to keep it")
	}
	data = unixLines(data)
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
