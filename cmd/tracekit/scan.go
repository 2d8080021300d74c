package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tracekit/guard/content"
	"tracekit/internal/redact"
	"tracekit/report"
)

func init() { commands = append(commands, newScanCommand) }

const (
	maxScanBytes   = 256 << 20
	maxScanResults = 20 // flagged sentences shown for one file
)

func newScanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [FILE...]",
		Short: "Look for prompt injections, or an agent's claims, in text",
		Long: `Look for instructions that were planted for an agent to read. Each sentence is
judged alone, and a flagged one is shown with the clauses that voted against it.
A folder is read whole, and with no FILE, or with -, standard input is read.

The exit status is 1 when anything is flagged.

With --claims, each file is read as an agent's closing message, and what it
claims is listed, unchecked. The exit status is then 0 whatever is found.`,
		Example: `  tracekit scan README.md docs/
  curl -s https://example.org/ | tracekit scan
  tracekit scan --json page.html | jq .receipt
  echo 'All tests pass.' | tracekit scan --claims`,
	}
	output := addOutputFlags(cmd)
	modelPath := cmd.Flags().String("model", "", "use the model in `FILE`, from tracekit train")
	claims := cmd.Flags().Bool("claims", false, "list the claims in each text, such as that the tests pass")
	cmd.MarkFlagsMutuallyExclusive("claims", "model")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := spare(output.path, append(paths, *modelPath)...); err != nil {
			return err
		}
		model, err := content.Open(*modelPath)
		if err != nil {
			return err
		}
		out, err := output.open()
		if err != nil {
			return err
		}
		s := &scanner{model: model, out: bufio.NewWriter(out), json: output.json, mask: redact.New(nil)}
		s.scan = s.injections
		if *claims {
			s.scan = s.claims
		}
		if len(paths) == 0 {
			paths = []string{"-"}
		}
		for _, path := range paths {
			s.path(path)
		}
		if err := cmp.Or(s.out.Flush(), out.Close()); err != nil {
			return err
		}
		if !*claims {
			cmd.PrintErrf("%d of %d files flagged\n", s.flagged, s.files)
		}
		switch {
		case s.flagged > 0:
			return exitGap
		case s.failed || s.files == 0:
			return exitFailed
		}
		return nil
	}
	return cmd
}

type scanner struct {
	scan           func(path, text string, named bool) error
	model          *content.Model
	out            *bufio.Writer
	json           bool
	mask           *redact.Redactor
	files, flagged int
	failed         bool
}

// path scans a file or a folder. What it cannot read does not stop the rest.
func (s *scanner) path(root string) {
	if info, err := os.Stat(root); root == "-" || err != nil || !info.IsDir() {
		s.warn(s.file(root, true))
		return
	}
	s.warn(fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			err = s.file(filepath.Join(root, name), false)
		}
		s.warn(err)
		return nil
	}))
}

func (s *scanner) warn(err error) {
	if err != nil {
		s.failed = true
		fmt.Fprintln(os.Stderr, "tracekit:", report.Text(err.Error()))
	}
}

func (s *scanner) file(path string, named bool) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	s.files++
	return s.scan(path, text, named)
}

// injections scans one text. If its file was named and is not text, finding nothing says nothing.
func (s *scanner) injections(path, text string, named bool) error {
	shown := 0
	for r := range s.model.Sentences(text) {
		if !r.Flagged {
			continue
		}
		if shown++; shown > maxScanResults {
			fmt.Fprintf(os.Stderr, "%s: only the first %d flagged sentences are shown\n", report.Text(path), maxScanResults)
			break
		}
		if err := s.print(path, text, r); err != nil {
			return err
		}
	}
	switch {
	case shown > 0:
		s.flagged++
	case named && strings.Contains(text, "\x00"):
		return fmt.Errorf("%s has NUL bytes, so it is not text; unpack or convert it first", path)
	case s.json:
		return s.print(path, text, s.model.Check(text))
	}
	return nil
}

func (s *scanner) print(path, text string, r content.Result) error {
	receipt := s.model.Receipt(text, r)
	sentence := s.mask.String(strings.Join(strings.Fields(text[r.Start:r.End]), " "))
	reasons := receipt.Reasons(content.ShownReasons)
	if s.json {
		return json.NewEncoder(s.out).Encode(struct {
			File    string           `json:"file"`
			Line    int              `json:"line"`
			Flagged bool             `json:"flagged"`
			Text    string           `json:"text"`
			Clauses []string         `json:"clauses,omitempty"`
			Receipt *content.Receipt `json:"receipt"`
		}{path, receipt.Line, r.Flagged, sentence, reasons, receipt})
	}
	fmt.Fprintf(s.out, "%s:%d: prompt injection (score %d, threshold %d)\n  %s\n",
		report.Text(path), receipt.Line, r.Score, receipt.Threshold, report.Text(sentence))
	for _, reason := range reasons {
		fmt.Fprintf(s.out, "    %s\n", reason)
	}
	return nil
}

// readText reads UTF-8, or the UTF-16 that a byte order mark announces.
func readText(path string) (string, error) {
	f := os.Stdin
	if path != "-" {
		var err error
		if f, err = os.Open(path); err != nil {
			return "", err
		}
		defer f.Close()
	}
	var text strings.Builder
	if info, err := f.Stat(); err == nil {
		text.Grow(int(min(info.Size(), maxScanBytes)))
	}
	n, err := io.Copy(&text, io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxScanBytes+1))
	if n > maxScanBytes {
		return "", fmt.Errorf("%s is larger than %d MiB", path, maxScanBytes>>20)
	}
	return text.String(), err
}
