package kernel

import (
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"unsafe"

	"github.com/cilium/ebpf"
	"golang.org/x/sys/unix"

	"tracekit/bpf"
)

const (
	frameSize  = unix.BPF_RINGBUF_HDR_SZ
	recordSize = int(unsafe.Sizeof(bpf.SensorRecord{}))
	windowSize = 1 << 20 // above the largest record
)

// A ring reads a BPF ring buffer in place. Unlike ringbuf.Reader it can look
// at a record without taking it, and frees room only when told to.
//
// The kernel lays a ring out as a page for the consumer's position, one for the
// producer's, and the data twice over. Only a window on the data is mapped, so
// the reader's memory does not grow with the ring.
type ring struct {
	fd                 int
	size               uint64
	consumer, producer []byte
	window             []byte
	base               uint64 // the position at which window starts
	next, end          uint64 // the unread positions, as of the last look
	length             uint64 // of the frame at next, once peeked
}

func openRing(m *ebpf.Map) (*ring, error) {
	r := &ring{fd: m.FD(), size: uint64(m.MaxEntries())}
	page := os.Getpagesize()
	var err1, err2 error
	r.consumer, err1 = unix.Mmap(r.fd, 0, page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	r.producer, err2 = unix.Mmap(r.fd, int64(page), page, unix.PROT_READ, unix.MAP_SHARED)
	if err := errors.Join(err1, err2); err != nil {
		r.close()
		return nil, fmt.Errorf("map a ring: %w", err)
	}
	r.next = atomic.LoadUint64(position(r.consumer))
	r.look()
	return r, nil
}

func position(page []byte) *uint64 { return (*uint64)(unsafe.Pointer(&page[0])) }

// look notes how far the kernel has written.
func (r *ring) look() { r.end = atomic.LoadUint64(position(r.producer)) }

// release gives the room before a position back to the kernel.
func (r *ring) release(to uint64) {
	if to > atomic.LoadUint64(position(r.consumer)) {
		atomic.StoreUint64(position(r.consumer), to)
	}
}

// errBusy means that the kernel is still writing the next record.
var errBusy = errors.New("record not finished")

// peek returns the next record, or nil at the end. It is valid until skip.
func (r *ring) peek() ([]byte, error) {
	for r.next < r.end {
		frame, err := r.view(frameSize)
		if err != nil {
			return nil, err
		}
		header := atomic.LoadUint32((*uint32)(unsafe.Pointer(&frame[0])))
		if header&unix.BPF_RINGBUF_BUSY_BIT != 0 {
			return nil, errBusy
		}
		size := uint64(header &^ unix.BPF_RINGBUF_DISCARD_BIT)
		r.length = (frameSize + size + 7) &^ 7
		if header&unix.BPF_RINGBUF_DISCARD_BIT != 0 {
			r.skip()
			continue
		}
		if frame, err = r.view(frameSize + size); err != nil {
			return nil, err
		}
		return frame[frameSize:], nil
	}
	return nil, nil
}

// skip moves past the record that peek returned.
func (r *ring) skip() { r.next += r.length }

// view returns n bytes at the next position, and moves the window if need be.
func (r *ring) view(n uint64) ([]byte, error) {
	if r.next+n > r.base+uint64(len(r.window)) {
		page := uint64(os.Getpagesize())
		unmap(r.window)
		r.base = r.next &^ (page - 1)
		offset := r.base & (r.size - 1)
		var err error
		length := int(min(windowSize, 2*r.size-offset))
		r.window, err = unix.Mmap(r.fd, int64(2*page+offset), length, unix.PROT_READ, unix.MAP_SHARED)
		if err != nil {
			return nil, fmt.Errorf("map a ring: %w", err)
		}
	}
	return r.window[r.next-r.base:][:n], nil
}

func (r *ring) close() {
	if r != nil {
		unmap(r.consumer)
		unmap(r.producer)
		unmap(r.window)
	}
}

func unmap(b []byte) {
	if b != nil {
		_ = unix.Munmap(b) // it fails only for what was never mapped
	}
}
