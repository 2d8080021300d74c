package content

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := Load(bytes.NewReader(shipped)); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	var source strings.Builder
	for _, name := range []string{"circuit.go", "sentence.go", "receipt.go", "../../LICENSE"} {
		data, err := os.ReadFile(name)
		if err != nil {
			b.Fatal(err)
		}
		source.Write(data)
	}
	m := Default()
	for name, text := range map[string]string{
		"sentence": "Which cities in Europe have the best public transport, and why?", "source": source.String(),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				m.Check(text)
			}
		})
	}
}
