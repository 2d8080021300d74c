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

// name_passes tests the name in a view. The bytes before a name are readable, and those after may not be.
static __always_inline bool name_passes(struct dentry *dentry)
{
	u64 len = FIELD(dentry, d_name.len);
	const char *name = FIELD(dentry, d_name.name);
	u64 last = word_at(name + len - sizeof(u64));
	u64 head = len > sizeof(u64) ? word_at(name) : last >> (-len * 8 & 63);
	return (filter_at(head + len) & FILTER_WHOLE) | (filter_at(head & 0xffffff) & FILTER_PREFIX) |
	       (filter_at(last >> 40) & FILTER_SUFFIX);
}

// may_be_sensitive tests every name above a file in its file system, and above each mount on the way.
static __always_inline bool may_be_sensitive(struct file *file)
{
	struct dentry *dentry = view(READ(file, f_path.dentry));
	struct mount *mount = view(owner_of(READ(file, f_path.mnt), struct mount, mnt));
	if (!read_filters)
		return false;
	struct dentry *parent = FIELD(dentry, d_parent);
	if (read_filters & FILTER_ANY || parent == dentry)
		return true;
#pragma nounroll
	for (int step = 0; step < FILTER_STEPS; step++, parent = FIELD(dentry, d_parent)) {
		if (parent != dentry) {
			if (name_passes(dentry))
				return true;
			dentry = parent;
			continue;
		}
		struct mount *below = FIELD(mount, mnt_parent);
		if (below == mount)
			return false;
		dentry = FIELD(mount, mnt_mountpoint);
		mount = below;
	}
	return true;
}
