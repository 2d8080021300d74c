package importer_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tracekit/sensor"
	"tracekit/sensor/importer"
)

func TestOwnEffectsPassThrough(t *testing.T) {
	const log = `{"kind":"start","time":"2026-03-04T12:00:00Z","pid":0,"uid":0,"process":"","parent":"","coverage":{"source":"kernel","kinds":"fork,exec,exit"}}
{"kind":"exec","time":"2026-03-04T12:00:01Z","pid":7,"uid":5,"process":"7@1","parent":"6@1","path":"/bin/a","argv":["a"]}
{"kind":"stop","time":"2026-03-04T12:00:02Z","pid":0,"uid":0,"process":"","parent":""}
`
	name := filepath.Join(t.TempDir(), "log")
	os.WriteFile(name, []byte(log), 0o600)
	r, err := importer.Open([]string{name}, importer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	var out strings.Builder
	w := sensor.NewWriter(&out)
	for err == nil {
		var batch []sensor.Effect
		batch, err = r.Next(t.Context())
		w.Write(batch...)
	}
	w.Flush()
	if !errors.Is(err, io.EOF) || out.String() != log {
		t.Errorf("got %v after\n%s", err, &out)
	}
}
