package remote

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"tracekit/internal/proc"
)

// Command is the argument with which [Sudo] starts this program as root, with an
// address after it. That process must call [ServeSudo].
const Command = "lend-sensor"

// inherited stands for the address once the connection is the standard input.
const inherited = "-"

// Sudo has sudo start a lender, and returns the connection to it. By then sudo has
// ended, so it does not compete with the command for the terminal.
func Sudo() (net.Conn, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: "@tracekit-" + rand.Text()})
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	lender := []string{"--", program, Command, listener.Addr().String()}
	err = sudo(append([]string{"-n"}, lender...))
	if _, refused := errors.AsType[sudoError](err); refused {
		// With -k the password leaves no ticket, which the agent could use too.
		err = sudo(append([]string{"-k", "-p", "tracekit needs root for its sensor. [sudo] password for %p: "}, lender...))
	}
	if err != nil {
		return nil, fmt.Errorf("the sensor needs root, by sudo or by tracekit install: %w", err)
	}
	_ = listener.SetDeadline(time.Now().Add(5 * time.Second)) // the lender has connected already
	for {
		conn, err := listener.Accept()
		if err != nil {
			return nil, fmt.Errorf("the sensor that sudo started did not call: %w", err)
		}
		if peer, err := proc.PeerOf(conn); err == nil && peer.UID == 0 {
			return conn, nil
		}
		conn.Close()
	}
}

// A sudoError is what a sudo that failed has printed.
type sudoError string

func (e sudoError) Error() string { return string(e) }

// sudo leaves the standard streams to the command. It asks for a password on the terminal.
func sudo(args []string) error {
	_, err := exec.Command("sudo", args...).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return sudoError(strings.ReplaceAll(string(bytes.TrimSpace(exit.Stderr)), "\n", "; "))
	}
	return err
}

// ServeSudo connects to the borrower at address, and leaves a lender behind that
// is out of reach of the terminal and of sudo.
func ServeSudo(address string) error {
	if address == inherited {
		return lendToCaller()
	}
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: address})
	if err != nil {
		return err
	}
	socket, err := conn.File()
	if err != nil {
		return err
	}
	lender := &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{"tracekit", Command, inherited}, Dir: "/", Stdin: socket,
		Env: []string{"SUDO_UID=" + os.Getenv("SUDO_UID")}, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	return lender.Start()
}

func lendToCaller() error {
	conn, err := net.FileConn(os.Stdin)
	if err != nil {
		return err
	}
	peer, err := proc.PeerOf(conn)
	if err != nil {
		return err
	}
	if strconv.Itoa(int(peer.UID)) != os.Getenv("SUDO_UID") {
		return fmt.Errorf("uid %d did not call sudo", peer.UID)
	}
	return Lend(conn, peer, "")
}
