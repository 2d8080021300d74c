// SPDX-License-Identifier: GPL-2.0-only OR MIT
// A coarse filter for reads of sensitive paths. The reader matches what passes exactly.
// Most opens end here, so it copies nothing and makes no call.
#pragma once

const volatile u8 read_filter[LIMIT_FILTER];
const volatile u8 read_filters; // the union of read_filter

enum {
	FILTER_STEPS = 32
};

static __always_inline u8 filter_at(u64 word)
{
	return read_filter[word * 0x9e3779b97f4a7c15 >> 52];
}

// name_passes tests one part of a path. The bytes before a name are readable, and those after may not be.
static __always_inline bool name_passes(struct dentry *dentry)
{
	u64 len = READ(dentry, d_name.len);
	const char *name = name_of(dentry);
	u64 last = word_at(name + len - sizeof(u64));
	u64 head = len > sizeof(u64) ? word_at(name) : last >> (-len * 8 & 63);
	return (filter_at(head + len) & FILTER_WHOLE) | (filter_at(head & 0xffffff) & FILTER_PREFIX) |
	       (filter_at(last >> 40) & FILTER_SUFFIX);
}

// may_be_sensitive tests every name above a file in its file system, and above each mount on the way.
static __always_inline bool may_be_sensitive(struct file *file)
{
	struct dentry *dentry = READ(file, f_path.dentry);
	struct mount *mount = owner_of(READ(file, f_path.mnt), struct mount, mnt);
	if (!read_filters)
		return false;
	struct dentry *parent = READ(dentry, d_parent);
	if (read_filters & FILTER_ANY || parent == dentry)
		return true;
#pragma nounroll
	for (int step = 0; step < FILTER_STEPS; step++, parent = READ(dentry, d_parent)) {
		if (parent != dentry) {
			if (name_passes(dentry))
				return true;
			dentry = parent;
			continue;
		}
		struct mount *below = READ(mount, mnt_parent);
		if (below == mount)
			return false;
		dentry = READ(mount, mnt_mountpoint);
		mount = below;
	}
	return true;
}
