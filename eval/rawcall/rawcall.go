// Package rawcall reaches the kernel by other routes than native system calls,
// to test that a sensor sees those too.
package rawcall

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Request is an io_uring submission.
type Request struct {
	Opcode          uint8
	_               [3]byte
	FD              int32
	Offset, Address uintptr
	Length, Options uint32
	_               [32]byte
}

// Some opcodes of io_uring.
const (
	Nop      = 0
	Connect  = 16
	Openat   = 18
	Renameat = 35
	Unlinkat = 36
	Mkdirat  = 37
)

// Submit runs one request on a new ring. Where the kernel gives no ring, the
// error is [errors.ErrUnsupported].
func Submit(r Request) error {
	const (
		sqTail, sqArray, cqEntries = 11, 16, 25 // words of io_uring_params
		entriesOffset, getEvents   = 0x10000000, 1
	)
	var params [30]uint32
	fd, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&params)), 0)
	if errno != 0 {
		return fmt.Errorf("io_uring: %w: %w", errors.ErrUnsupported, errno)
	}
	ring := must(unix.Mmap(int(fd), 0, int(params[sqArray])+4, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED))
	entries := must(unix.Mmap(int(fd), entriesOffset, 64, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED))
	*(*Request)(unsafe.Pointer(&entries[0])) = r
	atomic.StoreUint32((*uint32)(unsafe.Pointer(&ring[params[sqTail]])), 1)
	_, _, errno = unix.Syscall6(unix.SYS_IO_URING_ENTER, fd, 1, 0, 0, 0, 0)
	for done := false; errno == unix.EINTR || errno == 0 && !done; done = errno == 0 {
		_, _, errno = unix.Syscall6(unix.SYS_IO_URING_ENTER, fd, 0, 1, getEvents, 0, 0)
	}
	if result := int32(binary.NativeEndian.Uint32(ring[params[cqEntries]+8:])); errno != 0 || result < 0 {
		return errno + syscall.Errno(-result)
	}
	return nil
}

// Pinned copies bytes, and a final zero, out of Go's memory and returns their address.
func Pinned(b []byte) uintptr {
	page := must(unix.Mmap(-1, 0, len(b)+1, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS))
	copy(page, b)
	return uintptr(unsafe.Pointer(&page[0]))
}

// LittleEndian lays out values of fixed size, one after another.
func LittleEndian(values ...any) (b []byte) {
	for _, v := range values {
		b = must(binary.Append(b, binary.LittleEndian, v))
	}
	return b
}

// An I386 is a 32-bit program that makes one system call after another.
type I386 struct{ data, code []byte }

const i386Base, i386Headers = 0x8048000, 52 + 32

// Put adds values and a final zero to the program's data.
func (p *I386) Put(values ...any) (address uint32) {
	address = uint32(i386Base + i386Headers + len(p.data))
	p.data = append(append(p.data, LittleEndian(values...)...), 0)
	return address
}

// Call adds a system call.
func (p *I386) Call(number uint32, args ...uint32) {
	moves := []byte{0xb8, 0xbb, 0xb9, 0xba, 0xbe, 0xbf, 0xbd} // to eax, ebx, ecx, edx, esi, edi, ebp
	for i, value := range slices.Insert(args, 0, number) {
		p.code = append(p.code, LittleEndian(moves[i], value)...)
	}
	p.code = append(p.code, 0xcd, 0x80) // int 0x80
}

// Executable returns the program as an ELF file.
func (p *I386) Executable() []byte {
	size := uint32(i386Headers + len(p.data) + len(p.code))
	return bytes.Join([][]byte{LittleEndian(elf.Header32{
		Ident: [16]byte{0x7f, 'E', 'L', 'F', 1, 1, 1}, Type: uint16(elf.ET_EXEC), Machine: uint16(elf.EM_386), Version: 1,
		Entry: i386Base + size - uint32(len(p.code)), Phoff: 52, Ehsize: 52, Phentsize: 32, Phnum: 1,
	}, elf.Prog32{
		Type: uint32(elf.PT_LOAD), Vaddr: i386Base, Filesz: size, Memsz: size,
		Flags: uint32(elf.PF_R | elf.PF_W | elf.PF_X), Align: 4096,
	}), p.data, p.code}, nil)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
