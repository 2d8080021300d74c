package content

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"
)

// A model's file is this structure as JSON, compressed with gzip.
type modelFile struct {
	Version int `json:"version"`
	rules
}

const (
	fileVersion  = 4
	maxFileBytes = 8 << 20 // after decompression
)

//go:embed model.json.gz
var shipped []byte

var loadShipped = sync.OnceValue(func() *Model {
	m, err := Load(bytes.NewReader(shipped))
	if err != nil {
		panic(err) // the tests load it
	}
	return m
})

// Default returns the shipped model, which is loaded on first use.
func Default() *Model { return loadShipped() }

// Open reads the model in a file. With no path it returns the shipped one.
func Open(path string) (*Model, error) {
	if path == "" {
		return Default(), nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m, err := Load(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Load reads a model that [Model.Save] wrote.
func Load(r io.Reader) (*Model, error) {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, fmt.Errorf("not a content model: %w", err)
	}
	data, err := io.ReadAll(io.LimitReader(unzipped, maxFileBytes))
	if err != nil {
		return nil, fmt.Errorf("damaged content model: %w", err)
	}
	var file modelFile
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("not a content model of at most %d MiB: %w", maxFileBytes>>20, err)
	}
	if file.Version < 1 || file.Version > fileVersion {
		return nil, fmt.Errorf("content model of version %d, but this release reads 1 to %d", file.Version, fileVersion)
	}
	m, err := newModel(file.rules)
	if err != nil {
		return nil, err
	}
	m.digest = digest(data)
	return m, nil
}

// Save writes the model. The same model always gives the same bytes.
func (m *Model) Save(w io.Writer) error {
	zipped, _ := gzip.NewWriterLevel(w, gzip.BestCompression) // the level is valid
	if _, err := zipped.Write(m.encode()); err != nil {
		return err
	}
	return zipped.Close()
}

// Digest returns the SHA-256 of the model's file after decompression.
func (m *Model) Digest() string { return m.digest }

func (m *Model) encode() []byte {
	data, _ := json.Marshal(modelFile{fileVersion, m.rules}) // strings and integers
	return data
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
