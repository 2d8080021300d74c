// SPDX-License-Identifier: GPL-2.0-only OR MIT
// The tracepoint hook set: system calls are decoded as they return.
#pragma once

// The native system calls, then the 32-bit ones.
const volatile struct call calls[2][LIMIT_CALLS];

enum {
	FILE_KINDS = 1 << WRITE | 1 << RENAME | 1 << UNLINK | 1 << MKDIR | 1 << LINK | 1 << CHMOD,
	OTHER_KINDS = FILE_KINDS | 1 << CONNECT | 1 << LISTEN | 1 << READS | 1 << CONTROL,
};

#if defined(__TARGET_ARCH_x86)
enum {
	TS_COMPAT = 2,
	X32_BIT = 0x40000000
};

static __always_inline bool in_compat(void)
{
	return current()->thread_info.status & TS_COMPAT;
}

#define CALL_NUMBER orig_ax

static __always_inline void load_args(u64 *a, struct pt_regs *r, bool compat)
{
	if (compat) {
		a[1] = (u32)r->bx, a[2] = (u32)r->cx, a[3] = (u32)r->dx;
		a[4] = (u32)r->si, a[5] = (u32)r->di, a[6] = (u32)r->bp;
		barrier(); // keeps the two branches' loads apart, for their relocations
	} else {
		a[1] = r->di, a[2] = r->si, a[3] = r->dx, a[4] = r->r10, a[5] = r->r8, a[6] = r->r9;
	}
}
#else
enum {
	TIF_32BIT = 1 << 22,
	X32_BIT = 0
};

static __always_inline bool in_compat(void)
{
	return current()->thread_info.flags & TIF_32BIT;
}

#define CALL_NUMBER syscallno

static __always_inline void load_args(u64 *a, struct pt_regs *r, bool compat)
{
	u64 mask = compat ? 0xffffffff : ~0ULL;
	a[1] = r->orig_x0 & mask, a[2] = r->regs[1] & mask, a[3] = r->regs[2] & mask;
	a[4] = r->regs[3] & mask, a[5] = r->regs[4] & mask, a[6] = r->regs[5] & mask;
}
#endif

static __always_inline const volatile struct call *call_in(bool compat, u32 number)
{
	return &calls[compat][bounded(number & ~X32_BIT, LIMIT_CALLS - 1)];
}

static __always_inline const volatile struct call *call_of(u32 number)
{
	return in_compat() ? call_in(true, number) : call_in(false, number);
}

// is_idle is true of a number that means nothing to either ABI, which saves asking for the task.
static __always_inline bool is_idle(u32 number)
{
	return call_in(false, number)->op == OP_NONE && call_in(true, number)->op == OP_NONE;
}

static __always_inline u64 argument(struct scratch *s, u8 n)
{
	return s->args[n & 7];
}

static __always_inline struct file *file_at(u32 fd)
{
	struct fdtable *table = current()->files->fdt;
	return fd < table->max_fds ? (void *)word_at(READ(table, fd) + fd) : NULL;
}

static __always_inline struct sock *sock_at(u32 fd)
{
	struct file *file = file_at(fd);
	if ((READ(file, f_inode, i_mode) & S_IFMT) != S_IFSOCK)
		return NULL;
	return READ((struct socket *)READ(file, private_data), sk);
}

#include "witness.h"
#include "names.h"
#include "sends.h"

// is_memory is true of /proc/PID/mem.
static __always_inline bool is_memory(struct opening *o)
{
	if (READ(o->inode, i_sb, s_magic) != PROC_MAGIC || !(o->mode & (FMODE_READ | FMODE_WRITE)))
		return false;
	return (u32)word_at(name_of(READ(o->file, f_path.dentry))) == ('m' | 'e' << 8 | 'm' << 16);
}

static __always_inline u32 open_flags(const volatile struct call *call, struct pt_regs *regs)
{
	u64 args[7];
	u32 flags = O_CREAT | O_TRUNC; // those of creat
	load_args(args, regs, in_compat());
	if (call->op == OP_OPEN_HOW)
		bpf_probe_read_user(&flags, sizeof(flags), (void *)args[3]);
	else if (call->options)
		flags = call->options == 2 ? args[2] : args[3];
	return flags;
}

// opened claims no room for a record until it knows that there will be one.
static __always_inline int opened(u32 fd, u32 flags)
{
	struct file *file = file_at(fd);
	struct opening o = opening_of(file, flags);
	u32 kinds = open_kinds(&o);
	bool memory = is_memory(&o);
	struct scratch *s = kinds || memory || !file ? begin(READS) : NULL;
	if (!s)
		return 0;
	if (!file) // another thread closed it
		emit_loss(s, 1 << WRITE | 1 << READS, CAUSE_RACE);
	if (kinds)
		emit_open(s, &o, kinds);
	if (memory) {
		struct proc_inode *entry = owner_of(o.inode, struct proc_inode, vfs_inode);
		emit_control(s, (u64)task_of(READ(entry, pid)));
	}
	return end(s);
}

// find_task looks a pid up in the caller's namespace, whose table is a radix tree.
static __always_inline struct task_struct *find_task(u32 nr)
{
	struct pid *own = READ(current_task(), thread_pid);
	u64 entry = (u64)READ(upid_at(own, READ(own, level)), ns, idr.idr_rt.xa_head);
	for (int depth = 0; depth < 5 && (entry & 3) == 2; depth++) {
		struct xa_node *node = (void *)entry - 2;
		entry = word_at(field_at(node, struct xa_node, slots) +
		                (nr >> READ(node, shift) & 63) * sizeof(u64));
	}
	return task_of((void *)entry);
}

__noinline int controlled(struct scratch *s, u32 op)
{
	if (!s)
		return 0;
	u64 first = s->args[1];
	if (op == OP_PROCESS_VM)
		return emit_control(s, (u64)find_task(first));
	if (op == OP_PIDFD_GETFD) {
		struct file *file = file_at(first);
		struct inode *inode = READ(file, f_inode);
		bool pidfs = READ(inode, i_sb, s_magic) == PIDFS_MAGIC;
		return emit_control(s,
		                    (u64)task_of(pidfs ? READ(inode, i_private) : READ(file, private_data)));
	}
	if (first == PTRACE_TRACEME)
		emit_traceme(s);
	else if (first == PTRACE_ATTACH || first == PTRACE_SEIZE)
		emit_control(s, (u64)find_task(s->args[2]));
	return 0;
}

__noinline int add_options(struct scratch *s, u32 options)
{
	if (s && s->rec.kind == UNLINK && options & AT_REMOVEDIR)
		s->rec.flags |= DIR;
	if (s && s->rec.kind == RENAME && options & RENAME_EXCHANGE)
		s->rec.flags |= EXCHANGED;
	if (s && s->rec.kind == LINK && options & AT_SYMLINK_FOLLOW)
		s->rec.detail = DETAIL_FOLLOW;
	return 0;
}

static __always_inline void named(struct scratch *s, const volatile struct call *call, u32 options)
{
	u8 kind = call->kind;
	s->rec.kind = kind;
	s->task = (u64)current();
	s->rec.flags = call->flags | (call->flags & CREATED ? NEW : 0);
	s->rec.detail = call->detail;
	if (options)
		add_options(s, options);
	s->args[0] = AT_FDCWD;
	s->hashes[1] = 0;
	put_name(s, 0, argument(s, call->dir[0]), argument(s, call->name[0]));
	if (call->name[1])
		put_name(s, 1, argument(s, call->dir[1]), argument(s, call->name[1]));
	if (testify(s))
		emit(s);
	else
		emit_loss(s, 1 << kind, CAUSE_RACE);
}

static __always_inline void decode(struct scratch *s, const volatile struct call *call, int ret, bool compat)
{
	u32 options = call->options ? argument(s, call->options) : 0;
	switch (call->op) {
	case OP_NAMED:
		named(s, call, options);
		break;
	case OP_BY_FD:
		s->rec.kind = call->kind;
		s->rec.flags = call->flags;
		put_descriptor(s, 0, s->args[1], true);
		emit(s);
		break;
	case OP_PTRACE ... OP_PIDFD_GETFD:
		controlled(s, call->op);
		break;
	case OP_UNKNOWN_ABI:
		emit_loss(s, OTHER_KINDS, CAUSE_ABI);
		break;
	default:
		socket_call(s, call->op, ret, compat);
	}
}

HOOK("tp_btf/sys_exit", tp_sys_exit)
{
	struct pt_regs *regs = (void *)ctx[0];
	int ret = ctx[1];
	u32 number = regs->CALL_NUMBER;
	if (is_idle(number))
		return 0;
	const volatile struct call *call = call_of(number);
	u8 op = call->op;
	if (op == OP_NONE || !may_be_member())
		return 0;
	if (ret < 0 && (op < OP_CONNECT || op > OP_SOCKETCALL))
		return forget_witness(op);
	if (op == OP_OPEN || op == OP_OPEN_HOW)
		return opened(ret, open_flags(call, regs));
	bool compat = in_compat();
	struct scratch *s = begin(0);
	if (!s)
		return forget_witness(op);
	load_args(s->args, regs, compat);
	decode(s, call, ret, compat);
	return end(s);
}

// uring_kinds returns what an io_uring request can do that would be recorded.
static __always_inline u32 uring_kinds(struct io_kiocb *request)
{
	enum {
		SENDMSG = 9,
		CONNECTS = 16,
		OPENAT = 18,
		SEND = 26,
		OPENAT2 = 28,
		RENAMEAT = 35,
		LINKAT = 39
	};
	enum {
		SEND_ZC = 47,
		SENDMSG_ZC = 48,
		FTRUNCATE = 55,
		LISTENS = 57,
		LAST_KNOWN = 64
	};
	switch (request->opcode) {
	case OPENAT:
	case OPENAT2:
		return 1 << WRITE | 1 << READS | 1 << CONTROL;
	case RENAMEAT ... LINKAT:
	case FTRUNCATE:
		return FILE_KINDS;
	case SENDMSG:
	case CONNECTS:
	case SEND:
	case SEND_ZC:
	case SENDMSG_ZC:
		return 1 << CONNECT;
	case LISTENS:
		return 1 << LISTEN;
	}
	return request->opcode > LAST_KNOWN ? OTHER_KINDS : 0;
}

// The loader attaches this to io_uring_submit_sqe, on kernels that call it that.
HOOK("tp_btf/io_uring_submit_req", tp_io_uring)
{
	u32 kinds = uring_kinds((void *)ctx[0]);
	struct scratch *s = kinds ? begin(LOSS) : NULL;
	if (!s)
		return 0;
	emit_loss(s, kinds, CAUSE_IO_URING);
	return end(s);
}
