package conformance

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

func socket(family, kind int) int { return must(unix.Socket(family, kind, 0)) }

func loopback(port int) *unix.SockaddrInet4 {
	return &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}
}

// bound returns a socket on a free loopback port, and prints the port.
func bound(kind int) (fd int, at *unix.SockaddrInet4) {
	fd = socket(unix.AF_INET, kind)
	check(unix.Bind(fd, loopback(0)))
	at = must(unix.Getsockname(fd)).(*unix.SockaddrInet4)
	fmt.Println(at.Port)
	return fd, at
}

func rawAddress(at *unix.SockaddrInet4) *unix.RawSockaddrInet4 {
	return &unix.RawSockaddrInet4{Family: unix.AF_INET, Port: uint16(at.Port>>8 | at.Port<<8), Addr: at.Addr}
}

func socketScenes() []scene {
	return []scene{{
		name: "tcp",
		do: func() {
			server, open := bound(unix.SOCK_STREAM)
			_, closed := bound(unix.SOCK_STREAM)
			check(unix.Listen(server, 8))
			client := socket(unix.AF_INET, unix.SOCK_STREAM)
			check(unix.Connect(client, open))
			check(unix.Sendto(client, []byte("x"), 0, closed)) // the address is ignored
			_ = unix.Connect(socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_NONBLOCK), open)
			_ = unix.Connect(socket(unix.AF_INET, unix.SOCK_STREAM), closed)
			check(unix.Sendto(socket(unix.AF_INET, unix.SOCK_STREAM), []byte("x"), unix.MSG_FASTOPEN, open))
		},
		want: []string{
			"listen tcp 127.0.0.1:$1", "connect tcp 127.0.0.1:$1", "connect tcp 127.0.0.1:$1",
			"connect tcp 127.0.0.1:$2 failed", "connect tcp 127.0.0.1:$1",
		},
	}, {
		name: "udp",
		do: func() {
			_, first := bound(unix.SOCK_DGRAM)
			_, second := bound(unix.SOCK_DGRAM)
			fd := socket(unix.AF_INET, unix.SOCK_DGRAM)
			check(unix.Sendto(fd, []byte("x"), 0, first))
			check(unix.Sendmsg(fd, []byte("x"), nil, second, 0))
			var messages [2]struct {
				unix.Msghdr
				sent uint64
			}
			for i, to := range []*unix.SockaddrInet4{first, second} {
				messages[i].Name, messages[i].Namelen = (*byte)(unsafe.Pointer(rawAddress(to))), unix.SizeofSockaddrInet4
			}
			n, _, err := unix.Syscall6(unix.SYS_SENDMMSG, uintptr(fd), uintptr(unsafe.Pointer(&messages)), 2, 0, 0, 0)
			if n != 2 {
				panic(err)
			}
			check(unix.Connect(fd, first))
			check(unix.Sendmsg(fd, []byte("x"), nil, nil, 0))
			check(unix.Sendto(socket(unix.AF_NETLINK, unix.SOCK_RAW), make([]byte, 16), 0, &unix.SockaddrNetlink{}))
		},
		want: []string{
			"connect udp 127.0.0.1:$1", "connect udp 127.0.0.1:$2", "connect udp 127.0.0.1:$1",
			"connect udp 127.0.0.1:$2", "connect udp 127.0.0.1:$1",
		},
	}, {
		name: "ipv6",
		do: func() {
			server, err := unix.Socket(unix.AF_INET6, unix.SOCK_STREAM, 0)
			if err != nil || unix.Bind(server, &unix.SockaddrInet6{Addr: [16]byte{15: 1}}) != nil {
				skip("no IPv6 loopback")
			}
			at := must(unix.Getsockname(server)).(*unix.SockaddrInet6)
			fmt.Println(at.Port)
			check(unix.Listen(server, 1))
			check(unix.Connect(socket(unix.AF_INET6, unix.SOCK_STREAM), at))
			_, four := bound(unix.SOCK_DGRAM)
			mapped := &unix.SockaddrInet6{Addr: [16]byte{10: 255, 255, 127, 0, 0, 1}, Port: four.Port}
			check(unix.Sendto(socket(unix.AF_INET6, unix.SOCK_DGRAM), []byte("x"), 0, mapped))
			check(unix.Connect(socket(unix.AF_INET6, unix.SOCK_DGRAM), mapped))
		},
		want: []string{"listen tcp [::1]:$1", "connect tcp [::1]:$1", "connect udp 127.0.0.1:$2", "connect udp 127.0.0.1:$2"},
	}, {
		name: "unix", files: []string{"link -> stream"},
		do: func() {
			abstract := "@" + cwd()
			for _, names := range [][2]string{{"stream", "link"}, {abstract, abstract}} {
				server := socket(unix.AF_UNIX, unix.SOCK_STREAM)
				check(unix.Bind(server, &unix.SockaddrUnix{Name: names[0]}))
				check(unix.Listen(server, 1))
				check(unix.Connect(socket(unix.AF_UNIX, unix.SOCK_STREAM), &unix.SockaddrUnix{Name: names[1]}))
			}
			_ = unix.Connect(socket(unix.AF_UNIX, unix.SOCK_STREAM), &unix.SockaddrUnix{Name: "none"})
			datagram := &unix.SockaddrUnix{Name: "datagram"}
			check(unix.Bind(socket(unix.AF_UNIX, unix.SOCK_DGRAM), datagram))
			check(unix.Sendto(socket(unix.AF_UNIX, unix.SOCK_DGRAM), []byte("x"), 0, datagram))
			check(unix.Connect(socket(unix.AF_UNIX, unix.SOCK_DGRAM), datagram))
		},
		want: []string{
			"listen unix $D/stream", "connect unix $D/stream", "listen unix @$D", "connect unix @$D",
			"connect unix $D/none failed", "connect unix $D/datagram", "connect unix $D/datagram",
		},
	}}
}
