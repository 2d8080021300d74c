// SPDX-License-Identifier: GPL-2.0-only OR MIT
// Paths, from kernel objects.
#pragma once

// Where btrfs keeps an inode's subvolume, from the VFS inode, and a subvolume's device. Zero if not known.
const volatile int btrfs_root_offset, btrfs_dev_offset;

// tail is where the next string of a record goes. There is room for PATH_MAX bytes.
static __always_inline char *tail(struct scratch *s)
{
	return s->data + bounded(s->len, DATA_MAX - PATH_MAX);
}

static __always_inline bool has_room(struct scratch *s)
{
	if (s->len <= DATA_MAX - PATH_MAX)
		return true;
	s->rec.flags |= UNRESOLVED;
	return false;
}

static __always_inline u16 append(struct scratch *s, const void *from, u32 len)
{
	u64 n = bounded(len, PATH_MAX);
	if (!n || !has_room(s))
		return 0;
	bpf_probe_read_kernel(tail(s), n, from);
	s->len += n;
	return n;
}

// append_own is for a string in a map, which has SHORT_TEXT bytes to spare after it.
static __always_inline u16 append_own(struct scratch *s, const void *from, u32 len)
{
	if (!len || len > SHORT_TEXT || !has_room(s))
		return append(s, from, len);
	u64 *to = (void *)tail(s);
#pragma unroll
	for (int i = 0; i < SHORT_TEXT / sizeof(u64); i++) {
		if (i % 4 == 0 && len <= i * sizeof(u64))
			break;
		to[i] = ((u64 *)from)[i];
	}
	s->len += len;
	return len;
}

static __always_inline u16 append_string(struct scratch *s, const char *from)
{
	long n = has_room(s) ? bpf_probe_read_kernel_str(tail(s), PATH_MAX, from) : 0;
	n = n > 0 ? n - 1 : 0;
	s->len += n;
	return n;
}

static __always_inline const char *name_of(struct dentry *dentry)
{
	return READ(dentry, d_name.name);
}

// The dentries of a walk are views.
static __always_inline bool prepend(struct scratch *s, struct dentry *dentry)
{
	u64 len = FIELD(dentry, d_name.len);
	const char *name = FIELD(dentry, d_name.name);
	u64 end = bounded(s->pos, PATH_MAX);
	if (len >= end || len > NAME_MAX)
		return false;
	u64 pos = bounded(end - len - 1, PATH_MAX);
	s->pos = pos;
	// Short names go by words. The bytes before a name are readable, and are overwritten next.
	char *after = s->walk + end;
	if (DIRECT_LOADS && len <= 4 * sizeof(u64)) {
		((u64 *)after)[-1] = word_at(name + len - sizeof(u64));
#pragma unroll
		for (int i = 1; i < 4; i++)
			if (len > i * sizeof(u64))
				((u64 *)after)[-1 - i] = word_at(name + len - (i + 1) * sizeof(u64));
	} else {
		bpf_probe_read_kernel(s->walk + pos + 1, bounded(len, NAME_MAX), name);
	}
	s->walk[pos] = '/';
	return true;
}

// cross leaves a mount by its root. It returns the dentry that the mount covers, or NULL at the top.
static __always_inline struct dentry *cross(struct scratch *s)
{
	struct mount *mount = view((struct mount *)s->mount), *parent = FIELD(mount, mnt_parent);
	if (!s->crossing)
		s->below = PATH_MAX - s->pos;
	s->crossing = true;
	if (parent == mount) {
		s->complete = true;
		return NULL;
	}
	s->mount = (u64)parent;
	s->top = (u64)FIELD(parent, mnt.mnt_root);
	return FIELD(mount, mnt_mountpoint);
}

// end_at ends a walk at a dentry without a parent. That is the top of a file system, a file outside
// any directory, such as a memfd, or one that was opened by handle and whose name the kernel lacks.
static __always_inline void end_at(struct scratch *s, struct dentry *dentry)
{
	if (!s->top || dentry == READ(dentry, d_sb, s_root))
		s->complete = true;
	else if (load(char, name_of(dentry)) != '/')
		s->complete = prepend(s, dentry);
}

// climb goes up by one name or one mount. It returns the next dentry, or NULL at the end.
static __always_inline struct dentry *climb(struct scratch *s, struct dentry *dentry)
{
	if ((u64)dentry == s->top)
		return cross(s);
	struct dentry *parent = FIELD(dentry, d_parent);
	if (parent != dentry)
		return prepend(s, dentry) ? parent : NULL;
	end_at(s, dentry);
	return NULL;
}

enum {
	WALK_STRIDE = 8
};

// stride returns true at the end of a walk. It is global, so that the verifier goes through it only once.
__noinline int stride(struct scratch *s)
{
	if (!s)
		return true;
	struct dentry *dentry = view((struct dentry *)s->dentry);
#pragma nounroll
	for (int step = 0; step < WALK_STRIDE; step++) {
		dentry = climb(s, dentry);
		if (!dentry)
			return true;
	}
	s->dentry = (u64)dentry;
	return false;
}

static long next_stride(u32 i, struct scratch **context)
{
	return stride(*context) != 0;
}

static __always_inline u16 walk(struct scratch *s, u64 dentry, u64 top)
{
	s->dentry = dentry;
	s->top = top;
	s->pos = PATH_MAX;
	s->crossing = s->complete = false;
	struct scratch *context = s;
	if (!stride(s))
		bpf_loop(PATH_MAX / WALK_STRIDE, next_stride, &context, 0);
	if (!s->complete)
		s->rec.flags |= UNRESOLVED;
	return append_own(s, s->walk + bounded(s->pos, PATH_MAX), PATH_MAX - s->pos);
}

// A user's own overlay writes to another directory than it shows.
static __always_inline void check_overlay(struct scratch *s, struct super_block *sb)
{
	if (READ(sb, s_magic) == OVERLAY_MAGIC && READ(sb, s_user_ns, level))
		s->rec.flags |= UNRESOLVED;
}

// reuse_first notes where a record's first name starts. If the second starts there
// too, it copies that path from the start of the data, and returns true.
static __always_inline bool reuse_first(struct scratch *s, u32 index, u64 vfsmount, u64 dentry)
{
	struct name *names = s->rec.names;
	if (index == 0) {
		s->first_mount = vfsmount;
		s->first_dentry = dentry;
		return false;
	}
	if (dentry != s->first_dentry || vfsmount != s->first_mount)
		return false;
	names[1].dev = names[0].dev;
	names[1].below = names[0].below;
	names[1].path_len = append_own(s, s->data, names[0].path_len);
	names[1].root_len = append(s, s->data + bounded(names[0].path_len, PATH_MAX), names[0].root_len);
	return true;
}

// put_path appends the path of a dentry. The walk ignores chroot, and the
// mount's root lets the reader name the file as its own namespace does.
__noinline int put_path(struct scratch *s, u32 index, u64 vfsmount, u64 dentry)
{
	if (!s)
		return 0;
	struct name *name = &s->rec.names[bounded(index, 1)];
	if (reuse_first(s, index, vfsmount, dentry))
		return 0;
	struct vfsmount *mnt = view((struct vfsmount *)vfsmount);
	struct super_block *sb = FIELD(mnt, mnt_sb);
	struct dentry *root = FIELD(mnt, mnt_root);
	name->dev = FIELD(sb, s_dev);
	s->mount = (u64)owner_of(vfsmount, struct mount, mnt);
	name->path_len = walk(s, dentry, (u64)root);
	name->below = s->crossing && s->below < name->path_len ? s->below : name->path_len;
	if (s->crossing && FIELD(root, d_parent) != root)
		name->root_len = walk(s, (u64)root, 0);
	check_overlay(s, sb);
	return 0;
}

static __always_inline void put_path_at(struct scratch *s, u32 index, struct path *path)
{
	put_path(s, index, (u64)READ(path, mnt), (u64)READ(path, dentry));
}

// is_top is true if a file system's root is that of its mount, which is stacked on nothing but roots.
static __always_inline bool is_top(struct vfsmount *mnt, struct dentry *dentry)
{
	struct mount *mount = owner_of(mnt, struct mount, mnt);
#pragma nounroll
	for (int i = 0; i < 3 && dentry == READ(mount, mnt.mnt_root); i++) {
		struct mount *parent = READ(mount, mnt_parent);
		if (parent == mount)
			return true;
		dentry = READ(mount, mnt_mountpoint);
		mount = parent;
	}
	return false;
}

// put_root is put_path_at for a process's root, whose path is nearly always empty.
static __always_inline void put_root(struct scratch *s, u32 index, struct path *root)
{
	struct vfsmount *mnt = READ(root, mnt);
	struct dentry *dentry = READ(root, dentry);
	if (reuse_first(s, index, (u64)mnt, (u64)dentry))
		return;
	if (READ(dentry, d_parent) != dentry || !is_top(mnt, dentry)) {
		put_path(s, index, (u64)mnt, (u64)dentry);
		return;
	}
	struct super_block *sb = READ(dentry, d_sb);
	s->rec.names[bounded(index, 1)].dev = READ(sb, s_dev);
	check_overlay(s, sb);
}

// device_of returns the device that stat gives, or zero if that is not known.
// Each subvolume of btrfs has a device, and inode numbers, of its own.
static __always_inline u32 device_of(struct inode *inode)
{
	struct super_block *sb = FIELD(view(inode), i_sb);
	if (FIELD(sb, s_magic) != BTRFS_MAGIC)
		return FIELD(sb, s_dev);
	if (!btrfs_dev_offset)
		return 0;
	return load(u32, (void *)word_at((void *)inode + btrfs_root_offset) + btrfs_dev_offset);
}

// put_identity says which file a record is about. Only a file effect has room
// for a device other than its path's.
static __always_inline void put_identity(struct scratch *s, u32 dev, u64 ino)
{
	bool has_room = s->rec.kind >= WRITE && s->rec.kind <= READS;
	if (has_room)
		s->rec.value = dev;
	s->rec.ino = dev && (has_room || dev == s->rec.names[0].dev) ? ino : 0;
}

// put_subject appends the path that a record is about, and identifies its file.
static __always_inline void put_subject(struct scratch *s, struct path *path)
{
	struct dentry *dentry = READ(path, dentry);
	struct inode *inode = READ(dentry, d_inode);
	put_path(s, 0, (u64)READ(path, mnt), (u64)dentry);
	put_identity(s, device_of(inode), READ(inode, i_ino));
	if (!READ(inode, i_nlink))
		s->rec.flags |= DELETED;
}

static __always_inline struct path *path_of(struct file *file)
{
	return field_at(file, struct file, f_path);
}

static __always_inline struct path *cwd_of(struct task_struct *task)
{
	return field_at(READ(task, fs), struct fs_struct, pwd);
}

static __always_inline struct path *root_of(struct task_struct *task)
{
	return field_at(READ(task, fs), struct fs_struct, root);
}
