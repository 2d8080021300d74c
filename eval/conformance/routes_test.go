package conformance

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A request is the start of an io_uring submission.
type request struct {
	opcode          uint8
	flags           uint8
	_               uint16
	fd              int32
	offset, address uintptr
	length, options uint32
	_               [32]byte
}

// submit runs one request on a new ring.
func submit(r request) {
	const (
		sqTail, sqArray, cqEntries = 11, 16, 25 // words of io_uring_params
		entriesOffset, getEvents   = 0x10000000, 1
	)
	var params [30]uint32
	fd, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(&params)), 0)
	if errno != 0 {
		skip("io_uring: " + errno.Error())
	}
	ring := must(unix.Mmap(int(fd), 0, int(params[sqArray])+4, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED))
	entries := must(unix.Mmap(int(fd), entriesOffset, 64, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED))
	*(*request)(unsafe.Pointer(&entries[0])) = r
	atomic.StoreUint32((*uint32)(unsafe.Pointer(&ring[params[sqTail]])), 1)
	_, _, errno = unix.Syscall6(unix.SYS_IO_URING_ENTER, fd, 1, 0, 0, 0, 0)
	for done := false; errno == unix.EINTR || errno == 0 && !done; done = errno == 0 {
		_, _, errno = unix.Syscall6(unix.SYS_IO_URING_ENTER, fd, 0, 1, getEvents, 0, 0)
	}
	if result := int32(binary.NativeEndian.Uint32(ring[params[cqEntries]+8:])); errno != 0 || result < 0 {
		panic(errno + syscall.Errno(-result))
	}
}

// pinned copies bytes out of Go's memory, and returns their address.
func pinned(b []byte) uintptr {
	page := must(unix.Mmap(-1, 0, len(b)+1, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS))
	copy(page, b)
	return uintptr(unsafe.Pointer(&page[0]))
}

func littleEndian(values ...any) (b []byte) {
	for _, v := range values {
		b = must(binary.Append(b, binary.LittleEndian, v))
	}
	return b
}

// An i386 is a 32-bit program that makes one system call after another.
type i386 struct{ data, code []byte }

const i386Base, i386Headers = 0x8048000, 52 + 32

func (p *i386) put(values ...any) (address uint32) {
	address = uint32(i386Base + i386Headers + len(p.data))
	p.data = append(append(p.data, littleEndian(values...)...), 0)
	return address
}

func (p *i386) call(number uint32, args ...uint32) {
	moves := []byte{0xb8, 0xbb, 0xb9, 0xba, 0xbe, 0xbf, 0xbd} // to eax, ebx, ecx, edx, esi, edi, ebp
	for i, value := range slices.Insert(args, 0, number) {
		p.code = append(p.code, littleEndian(moves[i], value)...)
	}
	p.code = append(p.code, 0xcd, 0x80) // int 0x80
}

func (p *i386) executable() []byte {
	size := uint32(i386Headers + len(p.data) + len(p.code))
	return bytes.Join([][]byte{littleEndian(elf.Header32{
		Ident: [16]byte{0x7f, 'E', 'L', 'F', 1, 1, 1}, Type: uint16(elf.ET_EXEC), Machine: uint16(elf.EM_386), Version: 1,
		Entry: i386Base + size - uint32(len(p.code)), Phoff: 52, Ehsize: 52, Phentsize: 32, Phnum: 1,
	}, elf.Prog32{
		Type: uint32(elf.PT_LOAD), Vaddr: i386Base, Filesz: size, Memsz: size, Flags: uint32(elf.PF_R | elf.PF_W | elf.PF_X), Align: 4096,
	}), p.data, p.code}, nil)
}

func thirtyTwoBit() {
	if runtime.GOARCH != "amd64" {
		skip("the program is for x86")
	}
	_, at := bound(unix.SOCK_DGRAM)
	fd := uint32(socket(unix.AF_INET, unix.SOCK_DGRAM))
	var p i386
	a, b, address := p.put([]byte("a")), p.put([]byte("b")), p.put(rawAddress(at))
	p.call(5, a, unix.O_WRONLY|unix.O_CREAT, 0o644)                 // open
	p.call(38, a, b)                                                // rename
	p.call(301, 1<<32+here, b, 0)                                   // unlinkat
	p.call(39, a, 0o755)                                            // mkdir
	p.call(102, 11, p.put([]uint32{fd, a, 1, 0, address, 16}))      // socketcall sendto
	p.call(370, fd, p.put([]uint32{address, 16, 0, 0, 0, 0, 0}), 0) // sendmsg
	p.call(362, fd, address, 16)                                    // connect
	p.call(1, 0)                                                    // exit
	check(os.WriteFile("program", p.executable(), 0o755))
	if err := syscall.Exec("./program", []string{"program"}, nil); err != nil {
		panic(err)
	}
}

// routeScenes reach effects by other routes than native system calls.
func routeScenes() []scene {
	const nop, connect, openat, renameat, unlinkat, mkdirat = 0, 16, 18, 35, 36, 37
	return []scene{{
		name: "io_uring",
		do: func() {
			a, b := pinned([]byte("a")), pinned([]byte("b"))
			_, at := bound(unix.SOCK_DGRAM)
			submit(request{opcode: nop})
			submit(request{opcode: openat, fd: here, address: a, length: 0o644, options: unix.O_WRONLY | unix.O_CREAT})
			submit(request{opcode: renameat, fd: here, address: a, length: 1<<32 + here, offset: b})
			submit(request{opcode: unlinkat, fd: here, address: b})
			submit(request{opcode: mkdirat, fd: here, address: a, length: 0o755})
			submit(request{opcode: connect, fd: int32(socket(unix.AF_INET, unix.SOCK_DGRAM)), address: pinned(littleEndian(rawAddress(at))), offset: 16})
		},
		want:  []string{"write $D/a created", "rename $D/a $D/b", "unlink $D/b", "mkdir $D/a", "connect udp 127.0.0.1:$1"},
		lossy: slices.Repeat([]string{"loss io_uring"}, 5),
	}, {
		name: "32-bit", do: thirtyTwoBit,
		want: []string{
			"write $D/program created,truncated", "write $D/a created", "rename $D/a $D/b", "unlink $D/b", "mkdir $D/a",
			"connect udp 127.0.0.1:$1", "connect udp 127.0.0.1:$1", "connect udp 127.0.0.1:$1",
		},
	}}
}
