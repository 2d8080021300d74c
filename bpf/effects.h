// SPDX-License-Identifier: GPL-2.0-only OR MIT
// Opens, sockets and control of other processes, as both hook sets report them.
#pragma once

static __always_inline struct task_struct *task_of(struct pid *pid)
{
	u64 link = word_at(field_at(pid, struct pid, tasks));
	return link ? owner_of(link, struct task_struct, pid_links) : NULL;
}

__noinline int emit_control(struct scratch *s, u64 address)
{
	struct task_struct *target = (void *)address;
	if (!s)
		return 0;
	clear(s, CONTROL);
	s->rec.value = READ(target, tgid);
	s->rec.ino = READ(target, group_leader, start_boottime);
	return s->rec.value == s->rec.who.pid[0] ? 0 : emit(s);
}

// emit_traceme reports that the current process has put itself under its parent's control.
static __always_inline void emit_traceme(struct scratch *s)
{
	struct task_struct *parent = READ(current_task(), real_parent);
	u32 pid = READ(parent, tgid);
	struct process *p = bpf_map_lookup_elem(&processes, &pid);
	if (!p)
		return;
	s->rec.who = p->who;
	s->rec.who.uid = READ(parent, real_cred, uid.val);
	emit_control(s, bpf_get_current_task());
	s->rec.who.pid[0] = 0; // or begin_own would take the parent as watched, though it may be dormant
}

// What is known of an open file.
struct opening {
	struct file *file;
	struct inode *inode;
	u32 flags, mode;
};

static __always_inline struct opening opening_of(struct file *file, u32 flags)
{
	return (struct opening){file, READ(file, f_inode), flags, READ(file, f_mode)};
}

// is_sink is true of pipes, pidfds, terminals, and /dev/null and its like.
static __always_inline bool is_sink(struct inode *inode, u32 type)
{
	if (type != S_IFCHR) {
		u64 magic = READ(inode, i_sb, s_magic);
		return magic == PIPEFS_MAGIC || magic == PIDFS_MAGIC;
	}
	u32 dev = READ(inode, i_rdev), major = dev >> 20, minor = dev & 0xfffff;
	if (major == 1)
		return minor == 3 || minor == 5 || (minor >= 7 && minor <= 9);
	return major == 4 || major == 5 || (major >= 136 && major <= 143);
}

// open_kinds returns what an opening is: a write, a sensitive read, both or neither.
static __always_inline u32 open_kinds(struct opening *o)
{
	u32 mode = o->mode, type = READ(o->inode, i_mode) & S_IFMT, kinds = 0;
	bool writes = mode & (FMODE_WRITE | FMODE_CREATED) || (mode & FMODE_READ && o->flags & O_TRUNC);
	if (writes && !is_sink(o->inode, type))
		kinds = 1 << WRITE;
	if ((mode & (FMODE_READ | FMODE_CREATED)) == FMODE_READ && type == S_IFREG &&
	    may_be_sensitive(o->file))
		kinds |= 1 << READS;
	return kinds;
}

// emit_open reports an opening as each of its open_kinds.
static __always_inline void emit_open(struct scratch *s, struct opening *o, u32 kinds)
{
	put_subject(s, path_of(o->file));
	if (kinds & 1 << READS)
		emit(s);
	if (!(kinds & 1 << WRITE))
		return;
	s->rec.kind = WRITE;
	s->rec.flags |= (o->flags & O_CREAT ? CREATED : 0) | (o->flags & O_TRUNC ? TRUNCATED : 0);
	if (o->mode & FMODE_CREATED)
		s->rec.flags |= NEW;
	emit(s);
}

// The start of a sockaddr_in or sockaddr_in6.
struct address {
	u16 family, port;
	union {
		u32 v4;
		struct {
			u32 flow;
			u8 v6[16];
		};
	};
};

static __always_inline u16 family_of(struct sock *sk)
{
	return READ(sk, __sk_common.skc_family);
}

// is_quiet is true of sockets that only talk to the kernel.
static __always_inline bool is_quiet(struct sock *sk)
{
	u16 family = family_of(sk);
	return !sk || family == AF_NETLINK || family == AF_ALG;
}

static __always_inline int emit_socket(struct scratch *s, struct sock *sk, const void *address, u32 len)
{
	s->rec.value = READ(sk, sk_type) << 16 | READ(sk, sk_protocol);
	s->rec.names[1].text_len = append(s, address, len);
	return emit(s);
}

// emit_endpoint reports a socket's own address, or for a connect its peer's.
// It returns false if the socket has none.
__noinline int emit_endpoint(struct scratch *s, u64 sock, u32 kind)
{
	struct sock *sk = (void *)sock;
	struct address a = {.family = family_of(sk)};
	if (!s)
		return false;
	clear(s, kind);
	if (a.family == AF_UNIX) {
		struct unix_sock *u =
		    kind == LISTEN ? (void *)sk : (void *)READ((struct unix_sock *)sk, peer);
		struct unix_address *name = READ(u, addr);
		if (!name)
			return false;
		if (READ(u, path.dentry))
			put_subject(s, field_at(u, struct unix_sock, path));
		emit_socket(s, sk, field_at(name, struct unix_address, name), READ(name, len));
		return true;
	}
	struct sock_common *c = (void *)sk;
	a.port = kind == LISTEN ? __builtin_bswap16(READ(c, skc_num)) : READ(c, skc_dport);
	if (a.family == AF_INET)
		a.v4 = kind == LISTEN ? READ(c, skc_rcv_saddr) : READ(c, skc_daddr);
	else if (a.family == AF_INET6 && bpf_core_field_exists(c->skc_v6_daddr))
		bpf_probe_read_kernel(a.v6, sizeof(a.v6),
		                      kind == LISTEN ? field_at(c, struct sock_common, skc_v6_rcv_saddr)
		                                     : field_at(c, struct sock_common, skc_v6_daddr));
	if (kind == CONNECT && (!a.port || (a.family != AF_INET && a.family != AF_INET6)))
		return false;
	emit_socket(s, sk, &a, sizeof(a));
	return true;
}

// emit_attempt reports a connect or a send to the address in s->address.
__noinline int emit_attempt(struct scratch *s, u64 sock, u32 len, u32 flags)
{
	struct sock *sk = (void *)sock;
	if (!s || len < sizeof(u16))
		return 0;
	clear(s, CONNECT);
	s->rec.flags = flags;
	char first = s->address[sizeof(u16)];
	if (family_of(sk) == AF_UNIX && first) {
		s->rec.flags |= BY_NAME;
		put_path_at(s, 0, first == '/' ? root_of(current_task()) : cwd_of(current_task()));
	}
	return emit_socket(s, sk, s->address, bounded(len, SOCKADDR_MAX));
}

// refused is true of a result that ends a connection attempt.
static __always_inline bool refused(int ret)
{
	return ret < 0 && ret != -EINPROGRESS && ret != -EINTR && ret != -ERESTARTSYS;
}

// emit_connect reports a connect to the address in s->address, from the socket where that can be done.
static __always_inline void emit_connect(struct scratch *s, struct sock *sk, u32 len, int ret, u32 flags)
{
	if (ret == -EALREADY || ret == -EISCONN)
		return;
	if (!refused(ret) && emit_endpoint(s, (u64)sk, CONNECT))
		return;
	if (*(u16 *)s->address != AF_UNSPEC) // which dissolves a connection
		emit_attempt(s, (u64)sk, len, flags | (refused(ret) ? FAILED : 0));
}

// takes_address is true of a send whose address is not ignored.
static __always_inline bool takes_address(struct sock *sk, u32 flags)
{
	u16 type = READ(sk, sk_type);
	if (is_quiet(sk) || (type == SOCK_SEQPACKET && family_of(sk) == AF_UNIX))
		return false;
	return type != SOCK_STREAM || flags & MSG_FASTOPEN;
}
