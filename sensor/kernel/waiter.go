package kernel

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/cilium/ebpf"
	"golang.org/x/sys/unix"
)

// A waiter sleeps until a program or another goroutine wakes it. It sleeps in
// Go's poller, because a blocking system call keeps the runtime's monitor busy.
type waiter struct {
	poll  *os.File // an epoll instance
	conn  syscall.RawConn
	event int
}

func newWaiter(rings []*ebpf.Map) (*waiter, error) {
	poll, err1 := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	event, err2 := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	err := errors.Join(err1, err2, unix.SetNonblock(poll, true))
	for _, fd := range []int{event, rings[0].FD(), rings[1].FD()} {
		// Edges only: a ring stays readable while it holds what is not acknowledged.
		edges := &unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLET}
		err = errors.Join(err, unix.EpollCtl(poll, unix.EPOLL_CTL_ADD, fd, edges))
	}
	w := &waiter{poll: os.NewFile(uintptr(poll), "epoll"), event: event}
	w.conn, err1 = w.poll.SyscallConn()
	if err = errors.Join(err, err1, w.poll.SetReadDeadline(time.Time{})); err != nil {
		w.close()
		return nil, fmt.Errorf("prepare to wait for effects: %w", err)
	}
	return w, nil
}

func (w *waiter) wait(timeout time.Duration) {
	_ = w.poll.SetReadDeadline(time.Now().Add(timeout)) // newWaiter tried it
	_ = w.conn.Read(func(fd uintptr) bool {             // the error is the deadline
		var events [3]unix.EpollEvent
		n, _ := unix.EpollWait(int(fd), events[:], 0)
		return n != 0
	})
}

func (w *waiter) wake() {
	_, _ = unix.Write(w.event, []byte{1, 0, 0, 0, 0, 0, 0, 0}) // the counter cannot fill
}

func (w *waiter) close() error {
	if w == nil {
		return nil
	}
	return errors.Join(w.poll.Close(), unix.Close(w.event))
}
