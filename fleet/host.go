package fleet

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"tracekit/fleet/mirror"
	"tracekit/internal/atomicfile"
	"tracekit/signer/ledger"
)

const (
	maxParcel = parcelSize + ledger.MaxBatch
	// cosignInterval spaces the cosignatures of a busy host.
	cosignInterval = 5 * time.Second
	// Requests to send again that bring nothing, as after a fork, back off to this.
	maxResendWait = time.Hour
)

// A host is a collector's view of one enrolled host.
type host struct {
	collector *collector
	address   address
	key       ledger.PublicKey
	dir       string
	mirror    *ledger.Mirror // opened at its first message

	parts []byte // of a parcel that is not yet whole
	part  int    // their number
	// reached is the latest batch that the host had claimed, by this point of the
	// stream. While old messages are read again, the mirror may be ahead of it.
	reached int64

	// pledged is what a collector had cosigned when this one began, until the
	// mirror is seen to hold it. Nothing is cosigned before that.
	pledged ledger.Checkpoint

	heard      time.Time
	silent     bool
	cosigned   event
	resent     event
	resendWait time.Duration
}

// An event is something done for the mirror when it ended at some batch.
type event struct {
	batch int64
	time  time.Time
}

func newHost(c *collector, name string, key ledger.PublicKey) *host {
	h := &host{
		collector: c, key: key, address: addressOf(c.credentials.seed, name, key.Name()),
		dir: filepath.Join(c.Dir, mirror.MirrorsDir, name),
	}
	alarms, _ := mirror.Alarms(h.dir) // the next alarm reports a damaged file
	h.silent = slices.ContainsFunc(alarms, func(a mirror.Alarm) bool { return a.Kind == mirror.Silent })
	h.restart()
	return h
}

// restart forgets what depended on reading the stream without a break.
func (h *host) restart() {
	h.reached, h.heard = 0, time.Now()
	if recalled := h.collector.recalled[h.address.key()]; recalled.Batch > h.pledged.Batch {
		h.pledged = recalled
	}
}

// handle takes the host's messages. It returns only failures of the collector's own.
func (h *host) handle(messages []message) (err error) {
	if h.mirror == nil {
		if h.mirror, err = ledger.OpenMirror(h.dir, h.key); errors.Is(err, ledger.ErrLocked) {
			return err
		} else if err != nil {
			return h.raise(mirror.Gap, "the mirror cannot be opened: "+err.Error(), nil)
		}
	}
	for _, m := range messages {
		if m.sequence >= h.collector.fresh {
			h.reached = max(h.mirror.Head().Batch, h.pledged.Batch)
		}
		switch m.header.Get(kindHeader) {
		case kindOpening:
			err = h.takeOpening(m.data)
		case kindParcel:
			err = h.takeParcel(m)
		case kindHead:
			err = h.takeHead(m.data)
		}
		if err == nil {
			err = h.keepPledge()
		}
		if fork, ok := errors.AsType[*ledger.Fork](err); ok {
			err = h.raise(mirror.Fork, fork.Error(), fork.Checkpoint.Note)
		} else if fault, ok := errors.AsType[*ledger.Fault](err); ok {
			err = h.raise(mirror.Invalid, fault.Error(), nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// keepPledge compares the mirror with what was cosigned elsewhere, once it has got that far.
func (h *host) keepPledge() error {
	if h.pledged.Note == nil || h.mirror.Head().Batch < h.pledged.Batch {
		return nil
	}
	err := h.mirror.Compare(h.pledged)
	if err == nil {
		h.pledged = ledger.Checkpoint{}
	}
	return err
}

func (h *host) invalid(err error) error {
	return &ledger.Fault{Record: h.mirror.Head().Size, Cause: err.Error()}
}

func (h *host) takeOpening(data []byte) error {
	var opening ledger.Opening
	if err := json.Unmarshal(data, &opening); err != nil {
		return h.invalid(err)
	}
	err := h.mirror.Begin(opening)
	if errors.Is(err, ledger.ErrGap) {
		return h.raise(mirror.Gap, err.Error(), nil)
	}
	return err
}

var decoder = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxParcel), zstd.WithDecoderConcurrency(0)) // valid options
	return d
})

func (h *host) takeParcel(m message) error {
	var part, parts int
	_, _ = fmt.Sscanf(m.header.Get(partHeader), "%d/%d", &part, &parts) // else it continues nothing
	if part == 1 {
		h.parts, h.part = nil, 0
	}
	if part != h.part+1 || len(h.parts) > maxParcel {
		h.parts, h.part = nil, 0
		return nil // the next heartbeat shows what is missing
	}
	h.parts, h.part = append(h.parts, m.data...), part
	if part < parts {
		return nil
	}
	batches, err := decoder().DecodeAll(h.parts, nil)
	h.parts, h.part = nil, 0
	if err != nil {
		return h.invalid(err)
	}
	before := h.mirror.Head().Batch
	if err = h.mirror.Append(batches); errors.Is(err, ledger.ErrGap) {
		err = nil // likewise
	}
	if after := h.mirror.Head().Batch; after > before && err == nil {
		h.reached = after
		return h.hear()
	}
	return err
}

func (h *host) takeHead(data []byte) error {
	head, err := ledger.ParseCheckpoint(data)
	if err != nil {
		return h.invalid(err)
	}
	own := h.mirror.Head()
	switch err := h.mirror.Compare(head); {
	case errors.Is(err, ledger.ErrGap):
		h.askAgain(own.Batch)
		return nil
	case err != nil:
		return err
	case head.Batch < h.reached:
		mirrored := max(own.Size, h.pledged.Size)
		text := fmt.Sprintf("its ledger went back to %d records, and the mirror has %d", head.Size, mirrored)
		return h.raise(mirror.Rollback, text, head.Note)
	}
	h.reached = head.Batch
	return errors.Join(h.hear(), h.cosign())
}

// askAgain asks the host for the batches after the mirror's last.
func (h *host) askAgain(last int64) {
	if h.resent.batch != last {
		h.resendWait = 0
	}
	if time.Since(h.resent.time) >= h.resendWait {
		h.resent, h.resendWait = event{last, time.Now()}, min(4*h.resendWait+time.Second, maxResendWait)
		// If this fails, the next heartbeat leads here again.
		_ = h.collector.stream.Conn().Publish(h.address.resend(), fmt.Append(nil, last))
	}
}

func (h *host) hear() error {
	h.heard = time.Now()
	if !h.silent {
		return nil
	}
	h.silent = false
	return h.raise(mirror.Back, "it is heard again", nil)
}

func (h *host) raise(kind mirror.Kind, text string, offered []byte) error {
	alarm := mirror.Alarm{
		Time: time.Now().UTC(), Host: h.address.host, Kind: kind, Message: text, Offered: string(offered),
	}
	if offered != nil {
		alarm.Mirrored = string(h.mirror.Head().Note)
	}
	news, err := mirror.Raise(h.dir, alarm)
	if c := h.collector; news && c.OnAlarm != nil {
		c.callbacks.Lock()
		defer c.callbacks.Unlock()
		c.OnAlarm(alarm)
	}
	return err
}

func (h *host) cosign() error {
	head := h.mirror.Head()
	if head.Batch == h.cosigned.batch || h.pledged.Note != nil {
		return nil
	}
	signed, err := mirror.Cosign(head, h.collector.witness)
	if err == nil {
		// With one flush, not two: after a power cut the one before will do until the next message.
		err = atomicfile.Write(filepath.Join(h.dir, mirror.WitnessedFile), signed, 0o640)
	}
	if err != nil {
		return err
	}
	h.cosigned = event{head.Batch, time.Now()}
	h.collector.remember(h.address, head)
	if c := h.collector; c.OnWitness != nil {
		c.callbacks.Lock()
		defer c.callbacks.Unlock()
		c.OnWitness(h.address.host, head)
	}
	return nil
}

func (h *host) cosignDue() bool {
	grown := h.mirror != nil && h.pledged.Note == nil && h.mirror.Head().Batch != h.cosigned.batch
	return grown && time.Since(h.cosigned.time) >= cosignInterval
}

func (h *host) silenceDue() bool { return !h.silent && time.Since(h.heard) > h.collector.Silence }

func (h *host) doChores() (err error) {
	if h.silenceDue() {
		h.silent = true
		err = h.raise(mirror.Silent, fmt.Sprintf("nothing that verifies has come for %v", h.collector.Silence), nil)
	}
	if h.cosignDue() {
		err = errors.Join(err, h.cosign())
	}
	return err
}

func (h *host) close() error {
	if h.mirror == nil {
		return nil
	}
	return errors.Join(h.cosign(), h.mirror.Close())
}
