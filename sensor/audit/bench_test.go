package audit

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"testing"

	"github.com/elastic/go-libaudit/v2/auparse"
)

// BenchmarkFields sets this package's reading of a real log beside go-libaudit's.
func BenchmarkFields(b *testing.B) {
	file, err := os.Open("../importer/testdata/audit.log.gz")
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		b.Fatal(err)
	}
	log, err := io.ReadAll(plain)
	if err != nil {
		b.Fatal(err)
	}
	run := func(name string, read func(line []byte)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				for line := range bytes.Lines(log) {
					read(line[:len(line)-1])
				}
			}
		})
	}
	var d decoder
	run("tracekit", func(line []byte) {
		if _, err := d.Decode(line); err != nil {
			b.Fatal(err)
		}
	})
	run("go-libaudit", func(line []byte) {
		line, _, _ = cut(line, 0x1d)
		if m, err := auparse.ParseLogLine(string(line)); err == nil {
			_, _ = m.Data() // it rejects some honest records
		}
	})
}
