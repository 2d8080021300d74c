package tail

import (
	"errors"
	"os"
	"strings"
	"sync"

	"tracekit/agent"
	"tracekit/transcript"
)

// newReader picks the reader for a file that was just opened.
func newReader(f *file) reader {
	for _, a := range f.t.agents {
		if a.Store != nil && holdsStore(f, a.Store) {
			f.oldSize = 0
			return &store{file: f, owner: a, reader: a.Store.Open(f.log, f.oldTime)}
		}
	}
	return &text{file: f}
}

func holdsStore(f *file, s *transcript.Store) bool {
	head := make([]byte, len(s.Magic))
	n, _ := f.fd.ReadAt(head, 0)
	return string(head) == s.Magic || n == 0 && strings.HasSuffix(f.path, s.Ext)
}

// namesStore reports whether a path is named as some agent's store is.
func namesStore(path string) bool {
	for _, a := range agent.All() {
		if a.Store != nil && strings.HasSuffix(path, a.Store.Ext) {
			return true
		}
	}
	return false
}

// suffixes returns what may follow a transcript's stem: the mark of compression,
// and the suffixes of stores' other files.
var suffixes = sync.OnceValue(func() []string {
	list := []string{packedExt}
	for _, a := range agent.All() {
		if a.Store != nil {
			list = append(list, a.Store.Companions...)
		}
	}
	return list
})

// A store reads a transcript that is not text, through its agent's reader.
type store struct {
	*file
	owner  *transcript.Agent
	reader transcript.StoreReader
}

func (s *store) read(check bool) error {
	var opened []*os.File
	defer func() {
		for _, f := range opened {
			f.Close()
		}
	}()
	companion := func(suffix string) (transcript.StoreFile, error) {
		f, err := s.rule.openTranscript(s.path + suffix)
		if err != nil {
			return nil, err
		}
		opened = append(opened, f)
		return f, nil
	}
	known := s.agent
	if known == nil {
		s.agent = s.owner
	}
	err := s.reader.Read(s.fd, companion, check)
	if errors.Is(err, transcript.ErrNoSessions) {
		s.agent, err = known, nil
		if known == nil {
			return errUnknownFormat
		}
	}
	if err != nil && s.unfinished() {
		return nil
	}
	s.settle(false)
	return err
}
