// SPDX-License-Identifier: GPL-2.0-only OR MIT
// The kernel types and constants that the programs use. Only field names matter:
// the loader finds their offsets in the running kernel's BTF.
#pragma once

typedef unsigned char __u8, u8;
typedef unsigned short __u16, __be16, u16;
typedef unsigned int __u32, __be32, __wsum, u32;
typedef unsigned long long __u64, u64;
typedef int __s32;
typedef long long __s64;
typedef _Bool bool;
enum {
	false,
	true
};

#include <bpf/bpf_helpers.h>
#include <bpf/bpf_core_read.h>

enum {
	BPF_MAP_TYPE_HASH = 1,
	BPF_MAP_TYPE_ARRAY = 2,
	BPF_MAP_TYPE_PERCPU_ARRAY = 6
};
enum {
	BPF_MAP_TYPE_LPM_TRIE = 11,
	BPF_MAP_TYPE_RINGBUF = 27,
	BPF_MAP_TYPE_TASK_STORAGE = 29
};
enum {
	BPF_ANY = 0,
	BPF_NOEXIST = 1,
	BPF_F_NO_PREALLOC = 1,
	BPF_F_MMAPABLE = 1 << 10
};
enum {
	BPF_RB_NO_WAKEUP = 1,
	BPF_RB_FORCE_WAKEUP = 2,
	BPF_LOCAL_STORAGE_GET_F_CREATE = 1
};
enum {
	PATH_MAX = 4096,
	NAME_MAX = 255,
	AT_FDCWD = -100,
	AT_REMOVEDIR = 0x200,
	AT_SYMLINK_FOLLOW = 0x400
};
enum {
	O_WRONLY = 1,
	O_CREAT = 0100,
	O_TRUNC = 01000,
	O_KERNEL_EXEC = 0x20,
	RENAME_EXCHANGE = 2
};
enum {
	FMODE_READ = 1,
	FMODE_WRITE = 2,
	FMODE_CREATED = 1 << 20,
	FMODE_NOACCOUNT = 1 << 29
};
enum {
	S_IFMT = 0170000,
	S_IFSOCK = 0140000,
	S_IFREG = 0100000,
	S_IFDIR = 0040000,
	S_IFCHR = 0020000
};
enum {
	PROC_MAGIC = 0x9fa0,
	PIPEFS_MAGIC = 0x50495045,
	PIDFS_MAGIC = 0x50494446,
	OVERLAY_MAGIC = 0x794c7630
};
#define BTRFS_MAGIC 0x9123683eUL
enum {
	AF_UNSPEC = 0,
	AF_UNIX = 1,
	AF_INET = 2,
	AF_INET6 = 10,
	AF_NETLINK = 16,
	AF_ALG = 38
};
enum {
	SOCK_STREAM = 1,
	SOCK_SEQPACKET = 5,
	IPPROTO_TCP = 6,
	TCP_ESTABLISHED = 1,
	MSG_FASTOPEN = 0x20000000
};
enum {
	EINTR = 4,
	EFAULT = 14,
	EISCONN = 106,
	EALREADY = 114,
	EINPROGRESS = 115,
	ERESTARTSYS = 512
};
enum {
	PID_MAX = 1 << 22,
	PF_EXITING = 4,
	PF_KTHREAD = 0x200000,
	SIGNAL_GROUP_EXIT = 4,
	MAX_ERRNO = 4095
};
enum {
	PTRACE_TRACEME = 0,
	PTRACE_ATTACH = 16,
	PTRACE_SEIZE = 0x4206,
	PTRACE_MODE_ATTACH = 2
};

struct bpf_dynptr {
	u64 opaque[2];
} __attribute__((aligned(8)));

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

// clang-format off
typedef struct { int counter; } atomic_t;
typedef struct { u32 val; } kuid_t;
struct list_head { struct list_head *next; };
struct hlist_node { struct hlist_node *next; };
struct hlist_head { struct hlist_node *first; };

struct qstr { u32 len; const char *name; };
struct user_namespace { int level; };
struct super_block { u32 s_dev; unsigned long s_magic; struct user_namespace *s_user_ns; struct dentry *s_root; };
struct inode { u16 i_mode; u32 i_nlink, i_rdev; unsigned long i_ino; struct super_block *i_sb; void *i_private;
	struct hlist_head i_dentry; };
struct dentry { struct dentry *d_parent; struct qstr d_name; struct inode *d_inode; struct super_block *d_sb; };
struct dentry___old { union { struct hlist_node d_alias; } d_u; };
struct dentry___new { struct hlist_node d_alias; };
struct filename { const char *name; };
struct kmem_cache { const char *name; };
struct vfsmount { struct dentry *mnt_root; struct super_block *mnt_sb; };
struct mount { struct mount *mnt_parent; struct dentry *mnt_mountpoint; struct vfsmount mnt; };
struct path { struct vfsmount *mnt; struct dentry *dentry; };
struct file { struct path f_path; struct inode *f_inode; u32 f_mode, f_flags; void *private_data; };
struct fdtable { u32 max_fds; struct file **fd; };
struct files_struct { struct fdtable *fdt; };
struct fs_struct { struct path root, pwd; };
struct renamedata { struct dentry *old_dentry; u32 flags; };
struct proc_inode { struct pid *pid; struct inode vfs_inode; };

struct xarray { void *xa_head; };
struct xa_node { u8 shift; void *slots[64]; };
struct idr { struct xarray idr_rt; };
struct pid_namespace { struct idr idr; };
struct upid { int nr; struct pid_namespace *ns; };
struct pid { u32 level; struct hlist_head tasks[4]; struct upid numbers[1]; };
struct cred { kuid_t uid; };
struct signal_struct { atomic_t live; u32 flags; int group_exit_code; };
struct mm_struct { unsigned long arg_start, arg_end, env_start, env_end; struct file *exe_file; };
struct thread_info { unsigned long flags; u32 status; };
struct task_struct {
	struct thread_info thread_info;
	u32 flags;
	int pid, tgid, exit_code;
	u64 start_boottime;
	void *stack;
	struct task_struct *real_parent, *group_leader;
	struct pid *thread_pid;
	struct hlist_node pid_links[4];
	struct cred *real_cred, *cred;
	struct mm_struct *mm;
	struct fs_struct *fs;
	struct files_struct *files;
	struct signal_struct *signal;
	struct nameidata *nameidata;
};
struct linux_binprm { const char *filename, *interp; };
struct bpf_iter_meta { struct seq_file *seq; };
struct bpf_iter__task { struct bpf_iter_meta *meta; struct task_struct *task; };

struct in6_addr { u8 unused; };
struct sock_common { u32 skc_daddr, skc_rcv_saddr; u16 skc_dport, skc_num, skc_family; u8 skc_state;
	struct in6_addr skc_v6_daddr, skc_v6_rcv_saddr; };
struct sock { struct sock_common __sk_common; u16 sk_type, sk_protocol; };
struct socket { struct sock *sk; };
struct sockaddr_un { u16 sun_family; };
struct unix_address { int len; struct sockaddr_un name[0]; };
struct unix_sock { struct unix_address *addr; struct path path; struct sock *peer; };
struct msghdr { void *msg_name; int msg_namelen; u32 msg_flags; };
struct io_kiocb { u8 opcode; };

#if defined(__TARGET_ARCH_x86)
struct pt_regs { unsigned long di, si, dx, r10, r8, r9, bx, cx, bp, orig_ax; };
#else
struct pt_regs { u64 regs[31], orig_x0; int syscallno; };
#endif
// clang-format on

#pragma clang attribute pop
