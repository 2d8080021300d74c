// Package unpack reads text that may be compressed or in UTF-16.
package unpack

import (
	"bufio"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
)

// openers go by the first two bytes, with which no UTF-8 text begins.
var openers = map[string]func(io.Reader) (io.ReadCloser, error){
	"\x1f\x8b": func(in io.Reader) (io.ReadCloser, error) { return gzip.NewReader(in) },
	"\x28\xb5": func(in io.Reader) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(in, zstd.WithDecoderMaxWindow(128<<20))
		return decoder.IOReadCloser(), err
	},
	"\xff\xfe": fromUTF16,
	"\xfe\xff": fromUTF16,
}

func fromUTF16(in io.Reader) (io.ReadCloser, error) {
	return io.NopCloser(unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(in)), nil
}

// Needed reports whether in is anything but plain text.
func Needed(in *bufio.Reader) bool {
	magic, _ := in.Peek(2) // reading meets the error again
	return openers[string(magic)] != nil
}

// Reader returns the text of in. Closing it leaves in open.
func Reader(in *bufio.Reader) (io.ReadCloser, error) {
	magic, _ := in.Peek(2) // reading meets the error again
	if open := openers[string(magic)]; open != nil {
		return open(in)
	}
	return io.NopCloser(in), nil
}
