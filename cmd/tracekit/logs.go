package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tracekit/internal/launch"
	"tracekit/sensor"
	"tracekit/sensor/importer"
)

// maxBadLines is how many unreadable lines are listed, unless following. The rest are counted.
const maxBadLines = 20

// logFlags are --format and --covers. They also report on the reading, to
// standard error.
type logFlags struct {
	format string
	covers sensor.Kinds

	follow   bool
	badLines int
	// nextProgress is when to show progress again, and showing is set while it is on screen.
	nextProgress time.Time
	showing      bool
}

func addLogFlags(cmd *cobra.Command) *logFlags {
	l := new(logFlags)
	formats := strings.Join(importer.Formats(), ", ")
	cmd.Flags().StringVar(&l.format, "format", "", "the logs' `FORMAT`: "+formats+" (default: detect)")
	const usage = "trust the logs to hold every effect of these `KINDS`, such as write,rename or files,network or all"
	cmd.Flags().Func("covers", usage, l.addCovers)
	return l
}

func (l *logFlags) addCovers(list string) error {
	groups := map[string]sensor.Kinds{"all": sensor.AllKinds, "files": sensor.FileKinds, "network": sensor.NetworkKinds}
	for name := range strings.SplitSeq(strings.ToLower(list), ",") {
		kinds, isGroup := groups[strings.TrimSpace(name)]
		if !isGroup && (kinds.UnmarshalText([]byte(strings.TrimSpace(name))) != nil || kinds&sensor.AllKinds == 0) {
			known := strings.ReplaceAll(sensor.AllKinds.String(), ",", ", ")
			return fmt.Errorf("%q is none of all, files, network, %s", name, known)
		}
		l.covers |= kinds
	}
	return nil
}

// options returns the importer's options. Call finish when reading has ended.
func (l *logFlags) options(uid *uint32, follow bool) importer.Options {
	l.follow = follow
	opts := importer.Options{Format: l.format, Covers: l.covers, UID: uid, Follow: follow, BadLine: l.badLine}
	if !follow && term.IsTerminal(int(os.Stderr.Fd())) {
		l.nextProgress, opts.Progress = time.Now().Add(time.Second), l.progress
	}
	return opts
}

func (l *logFlags) badLine(err *importer.LineError) {
	l.badLines++
	if l.badLines <= maxBadLines || l.follow {
		l.clearProgress()
		warn(err)
	}
}

func (l *logFlags) progress(done, total int64) {
	if now := time.Now(); now.After(l.nextProgress) {
		l.nextProgress, l.showing = now.Add(200*time.Millisecond), true
		fmt.Fprintf(os.Stderr, "\rread %d of %d MB (%d%%)", done/1e6, total/1e6, 100*done/total)
	}
}

func (l *logFlags) clearProgress() {
	if l.showing {
		l.showing = false
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}

// finish gives the number of unreadable lines, if not all were listed.
func (l *logFlags) finish() {
	l.clearProgress()
	if l.badLines > maxBadLines && !l.follow {
		notice("%d more lines could not be read", l.badLines-maxBadLines)
	}
}

// optionalUID returns the uid of a user given by name or number, or nil for no name.
func optionalUID(user string) (*uint32, error) {
	if user == "" {
		return nil, nil
	}
	account, err := launch.Lookup(user)
	return &account.UID, err
}
