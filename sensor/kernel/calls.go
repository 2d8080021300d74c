package kernel

import (
	"runtime"

	"golang.org/x/sys/unix"

	"tracekit/bpf"
	"tracekit/sensor"
)

// A call tells the tracepoint hooks how to decode a system call, which has one
// number natively and one for 32-bit programs. Zero is no number.
type call struct {
	native, compat int
	how            bpf.SensorCall
}

func op(o bpf.SensorOp, options uint8) bpf.SensorCall {
	return bpf.SensorCall{Op: uint8(o), Options: options}
}

// named is a call on one or two paths. at holds the places, from 1, of these
// arguments: a directory and a name, a second of each, and the flags.
func named(kind sensor.Kind, flags sensor.Flags, at ...uint8) bpf.SensorCall {
	var a [5]uint8
	copy(a[:], at)
	how := op(bpf.SensorOpOP_NAMED, a[4])
	how.Kind, how.Flags, how.Dir, how.Name = uint8(kind), uint8(flags), [2]uint8{a[0], a[2]}, [2]uint8{a[1], a[3]}
	if kind == sensor.Chmod || flags == sensor.Truncated {
		how.Detail = uint8(bpf.SensorDetailDETAIL_FOLLOW)
	}
	return how
}

func byDescriptor(kind sensor.Kind, flags sensor.Flags) bpf.SensorCall {
	return bpf.SensorCall{Op: uint8(bpf.SensorOpOP_BY_FD), Kind: uint8(kind), Flags: uint8(flags)}
}

func callTable() (table [2][bpf.SensorLimitLIMIT_CALLS]bpf.SensorCall) {
	// Each pair holds the number on i386, then on 32-bit Arm.
	calls := []call{
		{unix.SYS_OPENAT, compat(295, 322), op(bpf.SensorOpOP_OPEN, 3)},
		{unix.SYS_OPEN_BY_HANDLE_AT, compat(342, 371), op(bpf.SensorOpOP_OPEN, 3)},
		{unix.SYS_OPENAT2, 437, op(bpf.SensorOpOP_OPEN_HOW, 0)},
		{unix.SYS_TRUNCATE, 92, named(sensor.Write, sensor.Truncated, 0, 1)},
		{0, 193, named(sensor.Write, sensor.Truncated, 0, 1)},
		{unix.SYS_FTRUNCATE, 93, byDescriptor(sensor.Write, sensor.Truncated)},
		{0, 194, byDescriptor(sensor.Write, sensor.Truncated)},
		{unix.SYS_MKNODAT, compat(297, 324), named(sensor.Write, sensor.Created, 1, 2)},
		{unix.SYS_RENAMEAT, compat(302, 329), named(sensor.Rename, 0, 1, 2, 3, 4)},
		{unix.SYS_RENAMEAT2, compat(353, 382), named(sensor.Rename, 0, 1, 2, 3, 4, 5)},
		{unix.SYS_UNLINKAT, compat(301, 328), named(sensor.Unlink, 0, 1, 2, 0, 0, 3)},
		{unix.SYS_MKDIRAT, compat(296, 323), named(sensor.Mkdir, 0, 1, 2)},
		{unix.SYS_LINKAT, compat(303, 330), named(sensor.Link, 0, 1, 2, 3, 4, 5)},
		{unix.SYS_SYMLINKAT, compat(304, 331), named(sensor.Link, sensor.Symbolic, 0, 1, 2, 3)},
		{unix.SYS_FCHMOD, 94, byDescriptor(sensor.Chmod, 0)},
		{unix.SYS_FCHMODAT, compat(306, 333), named(sensor.Chmod, 0, 1, 2)},
		{unix.SYS_FCHMODAT2, 452, named(sensor.Chmod, 0, 1, 2)},
		{unix.SYS_CONNECT, compat(362, 283), op(bpf.SensorOpOP_CONNECT, 0)},
		{unix.SYS_LISTEN, compat(363, 284), op(bpf.SensorOpOP_LISTEN, 0)},
		{unix.SYS_SENDTO, compat(369, 290), op(bpf.SensorOpOP_SENDTO, 0)},
		{unix.SYS_SENDMSG, compat(370, 296), op(bpf.SensorOpOP_SENDMSG, 0)},
		{unix.SYS_SENDMMSG, compat(345, 374), op(bpf.SensorOpOP_SENDMMSG, 0)},
		{0, compat(102, 0), op(bpf.SensorOpOP_SOCKETCALL, 0)},
		{unix.SYS_PTRACE, 26, op(bpf.SensorOpOP_PTRACE, 0)},
		{unix.SYS_PROCESS_VM_READV, compat(347, 376), op(bpf.SensorOpOP_PROCESS_VM, 0)},
		{unix.SYS_PROCESS_VM_WRITEV, compat(348, 377), op(bpf.SensorOpOP_PROCESS_VM, 0)},
		{unix.SYS_PIDFD_GETFD, 438, op(bpf.SensorOpOP_PIDFD_GETFD, 0)},

		// The calls without a directory, which arm64 lacks.
		{legacy(2), 5, op(bpf.SensorOpOP_OPEN, 2)},
		{legacy(85), 8, op(bpf.SensorOpOP_OPEN, 0)},                  // creat
		{legacy(133), 14, named(sensor.Write, sensor.Created, 0, 1)}, // mknod
		{legacy(82), 38, named(sensor.Rename, 0, 0, 1, 0, 2)},
		{legacy(87), 10, named(sensor.Unlink, 0, 0, 1)},
		{legacy(84), 40, named(sensor.Unlink, sensor.Dir, 0, 1)},
		{legacy(83), 39, named(sensor.Mkdir, 0, 0, 1)},
		{legacy(86), 9, named(sensor.Link, 0, 0, 1, 0, 2)},
		{legacy(88), 83, named(sensor.Link, sensor.Symbolic, 0, 1, 0, 2)},
		{legacy(90), 15, named(sensor.Chmod, 0, 0, 1)},

		// The x32 forms of sendmsg, ptrace, sendmmsg and process_vm_writev.
		{legacy(518), 0, op(bpf.SensorOpOP_UNKNOWN_ABI, 0)},
		{legacy(521), 0, op(bpf.SensorOpOP_UNKNOWN_ABI, 0)},
		{legacy(538), 0, op(bpf.SensorOpOP_UNKNOWN_ABI, 0)},
		{legacy(540), 0, op(bpf.SensorOpOP_UNKNOWN_ABI, 0)},
	}
	for _, c := range calls {
		table[0][c.native], table[1][c.compat] = c.how, c.how
	}
	table[0][0], table[1][0] = bpf.SensorCall{}, bpf.SensorCall{}
	return table
}

// compat picks this architecture's 32-bit number.
func compat(i386, arm int) int {
	if runtime.GOARCH == "amd64" {
		return i386
	}
	return arm
}

// legacy is a number that only amd64 has.
func legacy(amd64 int) int { return compat(amd64, 0) }
