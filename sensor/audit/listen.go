package audit

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A feed reads the kernel's audit multicast group as log lines.
type feed struct {
	socket  *os.File
	message []byte
	lines   bytes.Buffer
}

// Listen returns every audit record from now on, as lines of the log. It needs
// CAP_AUDIT_READ, changes no rule, and works with or without auditd.
//
// go-libaudit's client hides its socket, which here needs a larger buffer to
// last through a burst, and a Close that ends a waiting Read.
func Listen() (io.ReadCloser, error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.NETLINK_AUDIT)
	if err != nil {
		return nil, fmt.Errorf("this kernel offers no audit socket: %w", err)
	}
	const readLog, buffer = 1, 64 << 20 // AUDIT_NLGRP_READLOG
	if unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUFFORCE, buffer) != nil {
		_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, buffer) // up to net.core.rmem_max
	}
	if err := unix.Bind(fd, &unix.SockaddrNetlink{Family: unix.AF_NETLINK, Groups: readLog}); err != nil {
		unix.Close(fd)
		return nil, fmt.Errorf("listening needs root or CAP_AUDIT_READ, outside any container: %w", err)
	}
	return &feed{socket: os.NewFile(uintptr(fd), "audit socket"), message: make([]byte, 64<<10)}, nil
}

func (f *feed) Close() error { return f.socket.Close() }

func (f *feed) Read(b []byte) (int, error) {
	conn, err := f.socket.SyscallConn()
	if err != nil {
		return 0, err
	}
	var failure error
	err = conn.Read(func(fd uintptr) (done bool) {
		for failure = nil; failure == nil && f.lines.Len() < len(b); {
			failure = f.receive(int(fd))
		}
		return f.lines.Len() > 0 || !errors.Is(failure, unix.EAGAIN)
	})
	if f.lines.Len() == 0 {
		return 0, errors.Join(err, failure)
	}
	return f.lines.Read(b)
}

// receive adds the line of one message.
func (f *feed) receive(fd int) error {
	n, from, err := unix.Recvfrom(fd, f.message, 0)
	if errors.Is(err, unix.ENOBUFS) {
		now := time.Now()
		fmt.Fprintf(&f.lines, "type=%d audit(%d.%03d:0):\n", unix.NLMSG_OVERRUN, now.Unix(), now.Nanosecond()/1e6)
		return nil
	}
	sender, _ := from.(*unix.SockaddrNetlink)
	if err != nil || sender == nil || sender.Pid != 0 || n <= unix.NLMSG_HDRLEN {
		return err
	}
	// A newline in a program's own message must not start a record.
	text := bytes.ReplaceAll(bytes.TrimRight(f.message[unix.NLMSG_HDRLEN:n], "\x00\n"), []byte("\n"), []byte(" "))
	fmt.Fprintf(&f.lines, "type=%d %s\n", binary.NativeEndian.Uint16(f.message[4:]), text)
	return nil
}
