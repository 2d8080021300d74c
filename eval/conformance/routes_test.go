package conformance

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"tracekit/eval/rawcall"
)

func submit(r rawcall.Request) {
	err := rawcall.Submit(r)
	if errors.Is(err, errors.ErrUnsupported) {
		skip(err)
	}
	check(err)
}

func thirtyTwoBit() {
	if runtime.GOARCH != "amd64" {
		skip("the program is for x86")
	}
	_, at := bound(unix.SOCK_DGRAM)
	fd := uint32(socket(unix.AF_INET, unix.SOCK_DGRAM))
	var p rawcall.I386
	a, b, address := p.Put([]byte("a")), p.Put([]byte("b")), p.Put(rawAddress(at))
	p.Call(5, a, unix.O_WRONLY|unix.O_CREAT, 0o644)                 // open
	p.Call(38, a, b)                                                // rename
	p.Call(301, 1<<32+here, b, 0)                                   // unlinkat
	p.Call(39, a, 0o755)                                            // mkdir
	p.Call(102, 11, p.Put([]uint32{fd, a, 1, 0, address, 16}))      // socketcall sendto
	p.Call(370, fd, p.Put([]uint32{address, 16, 0, 0, 0, 0, 0}), 0) // sendmsg
	p.Call(362, fd, address, 16)                                    // connect
	p.Call(1, 0)                                                    // exit
	check(os.WriteFile("program", p.Executable(), 0o755))
	if err := syscall.Exec("./program", []string{"program"}, nil); err != nil {
		panic(err)
	}
}

// routeScenes reach effects by other routes than names and native system calls.
func routeScenes() []scene {
	return []scene{{
		name: "io_uring",
		do: func() {
			a, b := rawcall.Pinned([]byte("a")), rawcall.Pinned([]byte("b"))
			_, at := bound(unix.SOCK_DGRAM)
			submit(rawcall.Request{Opcode: rawcall.Nop})
			submit(rawcall.Request{
				Opcode: rawcall.Openat, FD: here, Address: a, Length: 0o644, Options: unix.O_WRONLY | unix.O_CREAT,
			})
			submit(rawcall.Request{Opcode: rawcall.Renameat, FD: here, Address: a, Length: 1<<32 + here, Offset: b})
			submit(rawcall.Request{Opcode: rawcall.Unlinkat, FD: here, Address: b})
			submit(rawcall.Request{Opcode: rawcall.Mkdirat, FD: here, Address: a, Length: 0o755})
			submit(rawcall.Request{
				Opcode: rawcall.Connect, FD: int32(socket(unix.AF_INET, unix.SOCK_DGRAM)),
				Address: rawcall.Pinned(rawcall.LittleEndian(rawAddress(at))), Offset: 16,
			})
		},
		want:  []string{"write $D/a created", "rename $D/a $D/b", "unlink $D/b", "mkdir $D/a", "connect udp 127.0.0.1:$1"},
		lossy: slices.Repeat([]string{"loss io_uring"}, 5),
	}, {
		name: "file handle", files: []string{"old"}, caps: []uintptr{unix.CAP_DAC_READ_SEARCH},
		do: func() {
			handle, _, err := unix.NameToHandleAt(here, "old", 0)
			if err != nil {
				skip(err)
			}
			must(unix.OpenByHandleAt(here, handle, unix.O_WRONLY|unix.O_TRUNC))
		},
		want: []string{"write $D/old truncated"},
	}, {
		name: "32-bit", do: thirtyTwoBit,
		want: []string{
			"write $D/program created,truncated", "write $D/a created", "rename $D/a $D/b", "unlink $D/b", "mkdir $D/a",
			"connect udp 127.0.0.1:$1", "connect udp 127.0.0.1:$1", "connect udp 127.0.0.1:$1",
		},
	}}
}
