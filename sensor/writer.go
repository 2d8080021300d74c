package sensor

import (
	"bufio"
	"io"
)

// A Writer prints effects as JSON Lines. Call Flush when done, and after each
// batch of a live stream.
type Writer struct {
	out     *bufio.Writer
	encoder Encoder
}

// NewWriter returns a buffered Writer on w.
func NewWriter(w io.Writer) *Writer { return &Writer{out: bufio.NewWriterSize(w, 256<<10)} }

// Write prints one line for each effect.
func (w *Writer) Write(effects ...Effect) error {
	for i := range effects {
		line := w.encoder.Append(w.out.AvailableBuffer(), &effects[i])
		if _, err := w.out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return nil
}

// Flush writes out what is buffered.
func (w *Writer) Flush() error { return w.out.Flush() }
