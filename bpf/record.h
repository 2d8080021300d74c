// SPDX-License-Identifier: GPL-2.0-only OR MIT
// What the programs and their reader share. bpf2go turns these types into Go.
#pragma once

// The values of sensor.Kind.
enum kind {
	FORK = 1,
	EXEC,
	EXIT,
	CONNECT,
	LISTEN,
	WRITE,
	RENAME,
	UNLINK,
	MKDIR,
	LINK,
	CHMOD,
	READS,
	CONTROL,
	RUNNING,
	LOSS
};

// The values of sensor.Flags.
enum {
	CREATED = 1 << 0,
	TRUNCATED = 1 << 1,
	DIR = 1 << 2,
	SYMBOLIC = 1 << 3,
	EXCHANGED = 1 << 4,
	BY_NAME = 1 << 5,
	UNRESOLVED = 1 << 6,
	DELETED = 1 << 7,
	FAILED = 1 << 9,
	NEW = 1 << 13,
};

// Why a process's effect could not be recorded.
enum cause {
	CAUSE_IO_URING = 1,
	CAUSE_ABI,
	CAUSE_RACE
};

// The detail of an exec, and of a file effect by name.
enum detail {
	DETAIL_CUT = 1,
	DETAIL_FOLLOW = 2
};

enum ring {
	RING_PROCESS,
	RING_OTHER,
	RINGS
};

// Which copy of the hooks a program belongs to.
enum role {
	ROLE_ALONE,
	ROLE_FIRST,
	ROLE_SPARE
};

// A process, its parent, and three more ancestors.
struct lineage {
	u64 start[5];
	u32 pid[5];
	u32 uid;
};

// A name's three strings follow the record, in this order.
struct name {
	u32 dev;      // of the file system
	u16 path_len; // a kernel object's path, in the mount namespace that holds it
	u16 root_len; // the path of its mount's root, within the file system
	u16 text_len; // a string from the caller, relative to the path
	u16 below;    // how many of the path's last bytes lie within that mount
};

// The path that follows this is within the file system.
struct changed {
	u32 dev, len;
};

// What the names and the value hold, by kind:
//
//   exec, running    executable and script; working directory and variables; then value bytes of argv
//   exit             value is the wait status
//   connect, listen  a Unix socket's file or directory; a sockaddr. value is type << 16 | protocol
//   file kinds       the path; the new name; then any changed directories. value, if set, is the device
//   control          value and ino are the target's pid and start
//   loss             value is the set of kinds, and detail the cause
struct record {
	u64 time; // CLOCK_BOOTTIME
	struct lineage who;
	u32 lost[RINGS]; // drops so far, which places each one in the stream
	u64 ino;
	u32 value;
	u16 flags;
	u8 kind, detail;
	struct name names[2];
};

// The state that the reader maps into its memory. It outlives the reader when pinned.
struct state {
	u32 generation; // only the programs of this generation act
	u32 asleep;     // the reader wants to be woken
	u32 lost[RINGS];
	u32 untracked;        // processes that could not be added to the table
	u32 reader;           // the reader's pid, which is never watched
	u32 launcher;         // a thread whose children are roots of watched trees
	u32 pid_level;        // the depth of the reader's pid namespace
	u32 acked[RINGS + 1]; // the reader's own notes: lost and untracked, as far as they are stored
	u32 unused;
	u64 acked_time;
};

// How the tracepoint hooks decode one system call. Arguments count from 1, and 0 is none.
enum op {
	OP_NONE,
	OP_OPEN,
	OP_OPEN_HOW,
	OP_NAMED,
	OP_BY_FD,
	OP_CONNECT,
	OP_LISTEN,
	OP_SENDTO,
	OP_SENDMSG,
	OP_SENDMMSG,
	OP_SOCKETCALL,
	OP_PTRACE,
	OP_PROCESS_VM,
	OP_PIDFD_GETFD,
	OP_UNKNOWN_ABI,
};

struct call {
	u8 op, kind, flags, detail;
	u8 dir[2], name[2];
	u8 options; // the argument that holds the call's own flags
	u8 unused[7];
};

// The ways in which a part of a path can match the filter for sensitive reads.
enum filter {
	FILTER_WHOLE = 1,
	FILTER_PREFIX = 2,
	FILTER_SUFFIX = 4,
	FILTER_ANY = 8
};

enum limit {
	LIMIT_CALLS = 640,
	LIMIT_FILTER = 4096,
	LIMIT_ENV_KEY = 64,
	LIMIT_ARGV = 512 << 10
};

struct env_key {
	u32 bits;
	u8 text[LIMIT_ENV_KEY];
};
