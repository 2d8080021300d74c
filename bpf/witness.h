// SPDX-License-Identifier: GPL-2.0-only OR MIT
// A string read as a call returns is only the caller's word. These programs note
// what the kernel really used: its own copy of each name, as that is freed, and,
// from Linux 6.13, the inodes whose change time it set.
#pragma once

enum {
	WITNESS_MAX = 4
};

struct witness {
	u32 names, inodes; // how many were seen
	u64 hash[WITNESS_MAX];
	u64 inode[WITNESS_MAX], dentry[WITNESS_MAX]; // directories, or the file of a chmod or truncate
	u64 ino;                                     // the one file among them, or -1 for several
	u32 dev;
};

MAP(witnesses, BPF_MAP_TYPE_TASK_STORAGE, 0, BPF_F_NO_PREALLOC, int, struct witness);

const volatile u64 hash_key;
u64 names_cache;
u64 regs_offset; // where every kernel stack keeps its system call's registers

struct hashing {
	const char *text;
	u64 hash;
};

// hash_word adds a word, up to its first NUL, and returns true if it has one.
static __always_inline bool hash_word(struct hashing *h, u64 word)
{
	u64 nuls = nuls_in(word);
	if (nuls)
		word &= (nuls & -nuls) - 1;
	u64 mixed = (h->hash ^ word) * hash_key;
	h->hash = mixed ^ mixed >> 29;
	return nuls;
}

static long hash_step(u32 i, struct hashing *h)
{
	return hash_word(h, word_at(h->text + SHORT_TEXT + i * sizeof(u64)));
}

// hash_name hashes a string. The empty one gives zero.
static __always_inline u64 hash_name(const char *text, bool own)
{
	struct hashing h = {text};
#pragma unroll
	for (int i = 0; i < SHORT_TEXT; i += sizeof(u64))
		if (hash_word(&h, word_of(text + i, own)))
			return h.hash;
	struct hashing rest = h; // only this copy need be in memory
	bpf_loop((PATH_MAX - SHORT_TEXT) / sizeof(u64), hash_step, &rest, 0);
	return rest.hash;
}

static __always_inline const volatile struct call *current_call(void)
{
	struct task_struct *task = current();
	u64 stack = (u64)READ(task, stack);
	if (!regs_offset) {
		u64 regs = bpf_task_pt_regs(task);
		regs_offset = word_at(&regs) - stack; // the copy is a plain number
	}
	return call_of(READ((struct pt_regs *)(stack + regs_offset), CALL_NUMBER));
}

static __always_inline struct witness *witness(u64 flags)
{
	return bpf_task_storage_get(&witnesses, current(), 0, flags);
}

static __always_inline int note_name(u64 *ctx)
{
	if (!may_be_member() || current_call()->op != OP_NAMED)
		return 0;
	// Older kernels let a program copy a void pointer from its arguments, but not load it.
	struct filename *object = (void *)word_at(&ctx[1]);
	if (!names_cache) {
		struct kmem_cache *cache = (void *)word_at(&ctx[2]);
		if (word_at(READ(cache, name)) != 0x61635f73656d616e) // "names_ca"
			return 0;
		names_cache = (u64)cache;
	}
	// Before Linux 7.0, the longest names fill the object alone.
	const char *name = READ(object, name);
	u64 hash = hash_name((u64)name >> 56 == 0xff ? name : (void *)object, false);
	struct witness *w = hash ? witness(BPF_LOCAL_STORAGE_GET_F_CREATE) : NULL;
	if (w)
		w->hash[w->names++ % WITNESS_MAX] = hash;
	return 0;
}

// This runs for every object that the kernel frees.
SEC("tp_btf/kmem_cache_free")
int tp_witness_name(u64 *ctx)
{
	return names_cache && ctx[2] != names_cache ? 0 : note_name(ctx);
}

// The loader attaches this to each tracepoint of inode_set_ctime_current.
SEC("tp_btf/inode_set_ctime_to_ts")
int tp_witness_inode(u64 *ctx)
{
	struct task_struct *task = current();
	struct inode *inode = (void *)ctx[0];
	if (!may_be_member())
		return 0;
	const volatile struct call *call = current_call();
	// An overlay works on its layers with other credentials.
	if (call->op != OP_NAMED || task->cred != task->real_cred)
		return 0;
	struct witness *w = witness(BPF_LOCAL_STORAGE_GET_F_CREATE);
	u64 alias = (u64)inode->i_dentry.first;
	if (!w || !alias)
		return 0;
	if ((inode->i_mode & S_IFMT) != S_IFDIR) {
		w->ino = w->ino && w->ino != inode->i_ino ? -1 : inode->i_ino;
		w->dev = device_of((void *)word_at(&inode));
		if (call->detail != DETAIL_FOLLOW || inode->i_nlink != 1)
			return 0;
	}
	for (u32 i = 0; i < WITNESS_MAX; i++)
		if (i < w->inodes && w->inode[i] == (u64)inode)
			return 0;
	u32 slot = w->inodes++ % WITNESS_MAX;
	w->inode[slot] = (u64)inode;
	w->dentry[slot] = alias;
	return 0;
}

// forget_witness is for a call that gets no record.
static __always_inline int forget_witness(enum op op)
{
	struct witness *w = op == OP_NAMED ? witness(0) : NULL;
	if (w)
		w->names = w->inodes = w->ino = 0;
	return 0;
}

static __always_inline struct dentry *dentry_of_alias(u64 alias)
{
	struct dentry___new *new = NULL;
	if (bpf_core_field_exists(new->d_alias))
		return (void *)owner_of(alias, struct dentry___new, d_alias);
	return (void *)alias - offset_of(struct dentry___old, d_u);
}

// put_witness appends the path of one changed inode within its file system.
__noinline int put_witness(struct scratch *s, u64 address, u64 alias)
{
	struct dentry *dentry = dentry_of_alias(alias);
	struct inode *inode = (void *)address;
	if (!s || READ(dentry, d_inode) != inode) // a directory that the call removed
		return 0;
	if (s->len > DATA_MAX - PATH_MAX - sizeof(struct changed)) {
		s->rec.flags |= UNRESOLVED;
		return 0;
	}
	struct changed *changed = (void *)tail(s);
	struct super_block *sb = READ(inode, i_sb);
	s->len += sizeof(*changed);
	changed->dev = READ(sb, s_dev);
	changed->len = walk(s, (u64)dentry, 0);
	check_overlay(s, sb);
	return 0;
}

// testify adds to a record what the kernel used. It returns false if that was
// a string other than the record's, whose hashes are in s->hashes.
static __always_inline bool testify(struct scratch *s)
{
	struct witness *w = witness(0);
	if (!w)
		return true;
	bool same = true;
	for (u32 i = 0; i < WITNESS_MAX; i++) {
		if (i < w->names && w->hash[i] != s->hashes[0] && w->hash[i] != s->hashes[1])
			same = false;
		if (i < w->inodes && w->inodes <= WITNESS_MAX && s->rec.flags & BY_NAME)
			put_witness(s, w->inode[i], w->dentry[i]);
	}
	bool one_file = w->ino && w->ino != -1;
	if (one_file && !s->rec.ino)
		put_identity(s, w->dev, w->ino);
	if (one_file && s->rec.kind == RENAME &&
	    !(s->rec.flags & EXCHANGED)) // one that it replaced would be a second
		s->rec.flags |= NEW;
	w->names = w->inodes = w->ino = 0;
	return same;
}
