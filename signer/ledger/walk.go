package ledger

import "fmt"

// A walker visits a ledger, and passes over the frames that hold no wanted topic.
type walker struct {
	want  func(topic string) bool
	batch func(*Stored) error
	// segment and skip are optional. They get each segment before its contents,
	// and the span of each frame that is passed over.
	segment func(seg segment, last bool) (readAll bool, err error)
	skip    func(Span) error

	scanner scanner
	next    int64 // the index that should come next, or -1
}

func walk(dir string, w walker) error {
	segments, err := listSegments(dir)
	w.next = -1
	for i := 0; i < len(segments) && err == nil; i++ {
		x := readIndex(segments[i])
		if w.segment != nil {
			var readAll bool
			if readAll, err = w.segment(segments[i], i == len(segments)-1); err != nil {
				return err
			} else if readAll {
				x = nil
			}
		}
		err = w.visit(segments[i], x)
	}
	return err
}

func (w *walker) visit(seg segment, x *index) error {
	f, err := seg.open()
	if err != nil {
		return err
	}
	defer f.Close()
	var stopped error
	each := func(piece []byte, isHeader bool) error {
		b, err := parsePiece(piece, isHeader)
		if b == nil || err != nil {
			return err
		}
		if err := w.pass(b.First(), b.Checkpoint.Size); err != nil {
			return err
		}
		stopped = w.batch(b)
		return stopped
	}
	if x == nil {
		_, err := w.scanner.scan(w.scanner.text(seg, f), true, each)
		return readError(seg, stopped, err)
	}
	for n := 0; n < len(x.Frames) && err == nil; n++ {
		if frame := &x.Frames[n]; frame.has(w.want) {
			err = w.scanner.scanFrame(seg, f, x, n, each)
		} else if err = w.pass(frame.First, frame.Size); err == nil && w.skip != nil {
			err = w.skip(frame.span())
		}
	}
	return readError(seg, stopped, err)
}

// pass checks that no records lie between those visited and the next ones.
func (w *walker) pass(first, end int64) error {
	if w.next >= 0 && first != w.next {
		return &Fault{Record: w.next, Cause: fmt.Sprintf("record %d is in its place; run tracekit verify", first)}
	}
	w.next = end
	return nil
}
