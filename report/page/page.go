// Package page writes a report as one HTML file that works offline.
//
// The page holds each session's certificate, shows what those records say, and
// checks their signatures in the browser. So what a reader sees is what was
// verified. Watched text reaches the document only as text nodes, and the
// content security policy admits the page's own script and style alone.
package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"

	"tracekit/report"
)

//go:embed *.js page.css page.html
var files embed.FS

var scripts = []string{
	"verify.js", "dom.js", "records.js", "view.js", "detail.js", "list.js", "summary.js", "timeline.js", "proof.js",
	"scenes.js", "app.js",
}

// MaxBytes is the size of the records that one page may hold, before compression.
const MaxBytes = 400 << 20

// A Page is what a report shows.
type Page struct {
	Sessions []Session `json:"sessions"`
	// Answer is that of a report on the same actions. It has the stretches that were not checked.
	Answer report.Answer `json:"answer"`
	// Scenes make the page a tour, with a switch that tampers with a record.
	Scenes []Scene `json:"scenes"`

	size int
}

// A Session is one session's records, gzipped.
type Session struct {
	Host string `json:"host,omitempty"`
	// Certified is false for bare records, from a ledger whose key is elsewhere.
	Certified bool            `json:"certified"`
	Data      []byte          `json:"data"`
	Screen    *report.Session `json:"screen,omitempty"`
	// Outline is Screen in the terminal's words.
	Outline report.Outline `json:"outline,omitzero"`
}

// A Scene points the reader at one action, or sets out cases of its own.
type Scene struct {
	Title  string `json:"title"`
	Text   string `json:"text,omitempty"`
	Action string `json:"action,omitempty"`
	Cases  []Case `json:"cases,omitempty"`
}

// A Case is one session that a scene sums up.
type Case struct {
	Title string `json:"title"`
	Said  string `json:"said"`
	Did   string `json:"did"`
	// Risk is what the policy found, if anything.
	Risk string `json:"risk,omitempty"`
}

// AddSession puts one ledger's records of a session on the page. write writes
// them, and says whether as a certificate. The screen is nil if an earlier call gave it.
func (p *Page) AddSession(host string, screen *report.Session, write func(io.Writer) (bool, error)) error {
	var data bytes.Buffer
	zip := gzip.NewWriter(&data)
	certified, err := write(limited{zip, &p.size})
	if err = errors.Join(err, zip.Close()); err != nil {
		return err
	}
	session := Session{Host: host, Certified: certified, Data: data.Bytes(), Screen: screen}
	if screen != nil {
		session.Outline = screen.Outline()
	}
	p.Sessions = append(p.Sessions, session)
	return nil
}

// limited counts what is written against MaxBytes.
type limited struct {
	w    io.Writer
	size *int
}

func (l limited) Write(b []byte) (int, error) {
	*l.size += len(b)
	if *l.size > MaxBytes {
		return 0, fmt.Errorf("a page holds at most %d MiB of records: pick fewer with --session or --since", MaxBytes>>20)
	}
	return l.w.Write(b)
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	data, err := json.Marshal(p) // it escapes <, so the data cannot end its element
	if err != nil {
		return err
	}
	script, style := `"use strict";`+"\n"+read(scripts...), read("page.css")
	_, err = strings.NewReplacer(
		"{{script}}", script, "{{script-hash}}", digest(script),
		"{{style}}", style, "{{style-hash}}", digest(style),
		"{{data}}", string(data),
	).WriteString(w, read("page.html"))
	return err
}

func read(names ...string) string {
	var all []byte
	for _, name := range names {
		text, _ := files.ReadFile(name) // a test opens the page, so a wrong name shows
		all = append(all, text...)
	}
	return string(all)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
