// SPDX-License-Identifier: GPL-2.0-only OR MIT
// The fentry hook set: kernel functions that every route to an effect passes
// through, io_uring and 32-bit system calls included. Their arguments are kernel
// objects, which the caller cannot change.
#pragma once

// arg reads an argument as a plain number, whatever its type and however many there are.
// The commonest hooks take theirs from ctx, which is quicker, and gives pointers that need no READ.
static __always_inline void *arg(void *ctx, u32 n)
{
	u64 value = 0;
	bpf_get_func_arg(ctx, n, &value);
	return (void *)value;
}

static __always_inline int result(void *ctx)
{
	u64 value = 0;
	bpf_get_func_ret(ctx, &value);
	return value;
}

HOOK("fexit/security_file_open", fe_open)
{
	if (!may_be_member() || result(ctx))
		return 0;
	struct file *file = (void *)ctx[0];
	struct opening o = opening_of(file, file->f_flags);
	// Leave out what the kernel opens for itself: a program, or the file behind an overlay's.
	if (o.flags & O_KERNEL_EXEC || o.mode & FMODE_NOACCOUNT)
		return 0;
	u32 kinds = open_kinds(&o);
	struct scratch *s = kinds ? begin(READS) : NULL;
	if (!s)
		return 0;
	emit_open(s, &o, kinds);
	return end(s);
}

static __always_inline int truncated(void *ctx, struct path *path)
{
	// During a path lookup it is the O_TRUNC of an open, which is reported already.
	struct scratch *s = current()->nameidata || result(ctx) ? NULL : begin(WRITE);
	if (!s)
		return 0;
	s->rec.flags = TRUNCATED;
	put_subject(s, path);
	return finish(s);
}

HOOK("fexit/security_path_truncate", fe_truncate)
{
	return truncated(ctx, arg(ctx, 0));
}

HOOK("fexit/security_file_truncate", fe_ftruncate)
{
	return truncated(ctx, path_of(arg(ctx, 0)));
}

// A change to a directory takes two hooks. The security hook knows the mount and
// notes the intent. The VFS function knows the result, and returns with the
// directory still locked, so the dentries are good.
struct intent {
	u64 mnt, dentry; // dentry is 0 when nothing is intended, and a connect's socket
	u64 other;       // the existing file of a link, its text, or the new directory of a rename
	u64 dir, ino;
	u16 flags;
	u8 kind;
	char names[2][NAME_MAX + 1]; // a rename changes its dentries
	u32 dev;                     // of ino
};

// It is pinned, as a call can outlast the programs that saw it begin.
MAP(intents, BPF_MAP_TYPE_TASK_STORAGE, 0, BPF_F_NO_PREALLOC, int, struct intent);

static __always_inline struct intent *intended(void)
{
	if (!may_be_member() || !active())
		return NULL;
	struct intent *in = bpf_task_storage_get(&intents, current(), 0, 0);
	return in && in->dentry ? in : NULL;
}

// abandon counts as lost a call whose end was never seen. A kernel may have the function
// inlined, and it skips the fexit programs of calls in flight when any other is attached there.
static __always_inline void abandon(struct intent *in)
{
	if (in && in->dentry && !(in->flags & DIR))
		count_lost(RING_OTHER);
}

static __always_inline struct intent *new_intent(enum kind kind, u16 flags, void *object)
{
	struct intent *in = bpf_task_storage_get(&intents, current(), 0, BPF_LOCAL_STORAGE_GET_F_CREATE);
	if (!in) {
		count_lost(RING_OTHER);
		return NULL;
	}
	abandon(in);
	in->kind = kind;
	in->flags = flags;
	in->dentry = (u64)object;
	return in;
}

static __always_inline void note_file(struct intent *in, struct dentry *dentry)
{
	struct inode *inode = READ(dentry, d_inode);
	in->ino = inode ? READ(inode, i_ino) : 0;
	in->dev = inode ? device_of(inode) : 0;
}

static __always_inline struct intent *intend(void *ctx, enum kind kind, u16 flags, struct path *dir,
                                             struct dentry *dentry)
{
	struct intent *in = !in_scope() || result(ctx) ? NULL : new_intent(kind, flags, dentry);
	if (!in)
		return NULL;
	in->mnt = (u64)dir->mnt;
	in->dir = (u64)dir->dentry;
	note_file(in, dentry);
	return in;
}

HOOK("fexit/security_path_unlink", fe_will_unlink)
{
	intend(ctx, UNLINK, 0, (void *)ctx[0], (void *)ctx[1]);
	return 0;
}

HOOK("fexit/security_path_rmdir", fe_will_rmdir)
{
	intend(ctx, UNLINK, DIR, (void *)ctx[0], (void *)ctx[1]);
	return 0;
}

HOOK("fexit/security_path_mkdir", fe_will_mkdir)
{
	intend(ctx, MKDIR, 0, (void *)ctx[0], (void *)ctx[1]);
	return 0;
}

HOOK("fexit/security_path_mknod", fe_will_mknod)
{
	// An open that creates, and a socket's bind, come here too. They have their own reports.
	if (!current()->nameidata && ((u64)arg(ctx, 2) & S_IFMT) != S_IFSOCK)
		intend(ctx, WRITE, CREATED | NEW, (void *)ctx[0], (void *)ctx[1]);
	return 0;
}

HOOK("fexit/security_path_chmod", fe_will_chmod)
{
	struct path *path = (void *)ctx[0];
	intend(ctx, CHMOD, READ(path, dentry, d_inode, i_nlink) ? 0 : DELETED, path, path->dentry);
	return 0;
}

HOOK("fexit/security_path_symlink", fe_will_symlink)
{
	struct intent *in = intend(ctx, LINK, SYMBOLIC, (void *)ctx[0], (void *)ctx[1]);
	if (in)
		in->other = (u64)arg(ctx, 2);
	return 0;
}

HOOK("fexit/security_path_link", fe_will_link)
{
	struct intent *in = intend(ctx, LINK, 0, (void *)ctx[1], (void *)ctx[2]);
	struct dentry *existing = arg(ctx, 0);
	if (in) {
		in->other = (u64)existing;
		note_file(in, existing);
	}
	return 0;
}

// copy_name copies a name by words, where the helper for strings goes by bytes. It returns the
// length. The kernel aligns names, so the whole of their last word is readable.
static __always_inline u32 copy_name(char *to, const char *from, bool own)
{
#pragma nounroll
	for (u32 i = 0; i <= NAME_MAX; i += sizeof(u64)) {
		u64 word = word_of(from + i, own), nuls = nuls_in(word);
		*(u64 *)(to + i) = word;
		if (nuls)
			return i + bytes_before(nuls);
	}
	return NAME_MAX;
}

HOOK("fexit/security_path_rename", fe_will_rename)
{
	struct dentry *from = (void *)ctx[1], *to = (void *)ctx[3];
	struct path *to_dir = (void *)ctx[2];
	struct intent *in =
	    intend(ctx, RENAME, ctx[4] & RENAME_EXCHANGE ? EXCHANGED : 0, (void *)ctx[0], from);
	if (in) {
		in->flags |= to->d_inode ? 0 : NEW;
		in->other = (u64)to_dir->dentry;
		copy_name(in->names[0], name_of(from), false);
		copy_name(in->names[1], name_of(to), false);
	}
	return 0;
}

// put_kept appends one of a rename's names.
static __always_inline void put_kept(struct scratch *s, u32 index, struct intent *in)
{
	u32 len = has_room(s) ? copy_name(tail(s), in->names[index], true) : 0;
	s->rec.names[index].text_len = len;
	s->len += len;
}

// conclude reports the intended change, if it was made.
static __always_inline int conclude(struct intent *in, int ret)
{
	struct dentry *dentry = (void *)in->dentry;
	in->dentry = 0;
	// The result is an error number, or on newer kernels perhaps a dentry.
	struct scratch *s = ret < 0 && ret >= -MAX_ERRNO ? NULL : begin_own(WRITE);
	if (!s)
		return 0;
	s->rec.kind = in->kind;
	s->rec.flags = in->flags;
	put_identity(s, in->dev, in->ino);
	if (in->kind == RENAME) {
		put_path(s, 0, in->mnt, in->dir);
		put_kept(s, 0, in);
		put_path(s, 1, in->mnt, in->other);
		put_kept(s, 1, in);
		return finish(s);
	}
	if (in->flags & SYMBOLIC)
		s->rec.names[0].text_len = append_string(s, (void *)in->other);
	else if (in->kind == LINK)
		put_path(s, 0, in->mnt, in->other);
	put_path(s, in->kind == LINK, in->mnt, (u64)dentry);
	return finish(s);
}

// The loader attaches this to each VFS function that makes a change. Where
// they take the dentry differs, among them and between kernels.
HOOK("fexit/vfs_unlink", fe_changed)
{
	struct intent *in = intended();
	if (!in)
		return 0;
	void *dentry = (void *)in->dentry;
	if (in->kind == RENAME ? READ((struct renamedata *)arg(ctx, 0), old_dentry) != dentry
	                       : arg(ctx, 1) != dentry && arg(ctx, 2) != dentry && arg(ctx, 3) != dentry)
		return 0;
	return conclude(in, result(ctx));
}

// Some compilers inline vfs_rmdir. It calls this, in another file, when it has succeeded.
HOOK("fentry/d_delete", fe_removed)
{
	struct dentry *dentry = arg(ctx, 0);
	if ((READ(dentry, d_inode, i_mode) & S_IFMT) != S_IFDIR)
		return 0;
	struct intent *in = intended();
	return in && in->flags & DIR && in->dentry == (u64)dentry ? conclude(in, 0) : 0;
}

HOOK("tp_btf/sched_process_exit", fe_exit)
{
	abandon(intended());
	return 0;
}

static __always_inline struct sock *sock_arg(void *ctx)
{
	return READ((struct socket *)arg(ctx, 0), sk);
}

static __always_inline int connected(void *ctx)
{
	struct scratch *s = begin(CONNECT);
	if (!s)
		return 0;
	u32 len = (u64)arg(ctx, 2);
	bpf_probe_read_kernel(s->address, bounded(len, SOCKADDR_MAX), arg(ctx, 1));
	emit_connect(s, sock_arg(ctx), len, result(ctx), 0);
	return end(s);
}

// has_own_hook is true of sockets whose connect function is hooked, which tells the result.
static __always_inline bool has_own_hook(struct sock *sk)
{
	enum {
		IPPROTO_UDP = 17
	};
	u16 family = family_of(sk), protocol = READ(sk, sk_protocol), type = READ(sk, sk_type);
	if (family != AF_INET && family != AF_INET6)
		return family == AF_UNIX;
	return type == SOCK_STREAM ? protocol == IPPROTO_TCP : protocol == IPPROTO_UDP;
}

// The loader attaches this to each of those functions.
HOOK("fexit/inet_stream_connect", fe_connect)
{
	if (!in_scope() || !has_own_hook(sock_arg(ctx)))
		return 0;
	struct intent *in = intended();
	if (in && in->kind == CONNECT)
		in->dentry = 0;
	return connected(ctx);
}

HOOK("fexit/security_socket_connect", fe_will_connect)
{
	struct sock *sk = in_scope() ? sock_arg(ctx) : NULL;
	if (!sk || is_quiet(sk))
		return 0;
	if (result(ctx) || !has_own_hook(sk))
		return connected(ctx);
	new_intent(CONNECT, 0, sk);
	return 0;
}

HOOK("fexit/security_socket_sendmsg", fe_send)
{
	struct msghdr *message = arg(ctx, 1);
	if (!may_be_member() || !READ(message, msg_name) ||
	    !takes_address(sock_arg(ctx), READ(message, msg_flags)))
		return 0;
	struct scratch *s = begin(CONNECT);
	if (!s)
		return 0;
	u32 len = READ(message, msg_namelen);
	bpf_probe_read_kernel(s->address, bounded(len, SOCKADDR_MAX), READ(message, msg_name));
	emit_attempt(s, (u64)sock_arg(ctx), len, result(ctx) ? FAILED : 0);
	return end(s);
}

// The loader attaches this to each family's listen function.
HOOK("fexit/inet_listen", fe_listen)
{
	struct scratch *s = result(ctx) ? NULL : begin(LISTEN);
	if (!s)
		return 0;
	emit_endpoint(s, (u64)sock_arg(ctx), LISTEN);
	return end(s);
}

// This guards ptrace, process_vm_writev, pidfd_getfd and /proc/PID/mem alike.
HOOK("fexit/security_ptrace_access_check", fe_control)
{
	struct scratch *s = result(ctx) || !((u64)arg(ctx, 1) & PTRACE_MODE_ATTACH) ? NULL : begin(CONTROL);
	if (!s)
		return 0;
	emit_control(s, (u64)arg(ctx, 0));
	return end(s);
}

HOOK("fexit/security_ptrace_traceme", fe_traceme)
{
	struct scratch *s = result(ctx) ? NULL : begin(CONTROL);
	if (!s)
		return 0;
	emit_traceme(s);
	return end(s);
}
