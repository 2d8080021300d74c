// SPDX-License-Identifier: GPL-2.0-only OR MIT
// Who is watched, and how a record is built and sent.
#pragma once

#define MAP(name, kind, entries, flags, k, v)                                                                \
	struct {                                                                                             \
		__uint(type, kind);                                                                          \
		__uint(max_entries, entries);                                                                \
		__uint(map_flags, flags);                                                                    \
		__type(key, k);                                                                              \
		__type(value, v);                                                                            \
	} name SEC(".maps")

const volatile u32 generation;
const volatile u32 uid_min = 1, uid_max; // of those in uids

enum {
	NO_UID = -1,
	DATA_MAX = 23 << 10,
	BACKLOG = 1 << 20,
	SHORT_TEXT = 128,
	SOCKADDR_MAX = 128,
	SCRATCH_SLOTS = 4
};

struct process {
	struct lineage who; // uid is the watched uid that brought it in, or NO_UID
	u64 forked;         // the time of its fork's record
	bool dormant;       // the reader's own child, before its exec
};

struct scratch {
	u32 busy;
	u32 len;         // of data
	u64 unannounced; // bytes sent from here since the reader was woken
	u64 args[8];     // of a system call, from 1
	u64 task;        // which made it
	union {
		char address[SOCKADDR_MAX];
		char text[PATH_MAX + sizeof(u64)];
	};
	u64 hashes[2]; // of its strings

	u64 first_mount, first_dentry; // of the record's first path

	// The walk along a path, or through an environment.
	u64 dentry, mount, top, cursor, end;
	u32 pos, below;
	bool crossing, complete;
	u64 before_walk[4]; // room to overshoot
	char walk[PATH_MAX + NAME_MAX + 9];

	struct record rec;
	char data[DATA_MAX];
};

// Process events have their own ring, so that a flood of others cannot hide an exec.
struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
} process_ring SEC(".maps"), other_ring SEC(".maps");

MAP(shared, BPF_MAP_TYPE_ARRAY, 1, BPF_F_MMAPABLE, u32, struct state);
MAP(processes, BPF_MAP_TYPE_HASH, 1 << 17, BPF_F_NO_PREALLOC, u32, struct process);
// A bit for each pid, set if it may be in processes. Any other process is dismissed without a call.
MAP(marks, BPF_MAP_TYPE_ARRAY, PID_MAX / 64, 0, u32, u64);
MAP(uids, BPF_MAP_TYPE_HASH, 1, 0, u32, u8);
MAP(scratches, BPF_MAP_TYPE_PERCPU_ARRAY, SCRATCH_SLOTS, 0, u32, struct scratch);

static __always_inline struct state *state(void)
{
	u32 zero = 0;
	return bpf_map_lookup_elem(&shared, &zero);
}

static __always_inline bool active(void)
{
	struct state *st = state();
	return st && st->generation == generation;
}

static __always_inline void count_lost(enum ring ring)
{
	struct state *st = state();
	if (st)
		__sync_fetch_and_add(&st->lost[ring], 1);
}

static __always_inline void count_untracked(void)
{
	struct state *st = state();
	if (st)
		__sync_fetch_and_add(&st->untracked, 1);
}

static __always_inline u64 *marks_near(u32 pid)
{
	u32 index = pid / 64;
	return bpf_map_lookup_elem(&marks, &index);
}

static __always_inline bool marked(u32 pid)
{
	u64 *word = marks_near(pid);
	return word && *word >> pid % 64 & 1;
}

static __always_inline void set_mark(u32 pid, bool on)
{
	u64 *word = marks_near(pid);
	if (word && marked(pid) != on)
		on ? __sync_fetch_and_or(word, 1ULL << pid % 64)
		   : __sync_fetch_and_and(word, ~(1ULL << pid % 64));
}

// adopt adds a process whose fork was not seen to the table.
__noinline int adopt(u64 address, u32 uid)
{
	struct task_struct *task = (void *)address;
	struct process p = {.who.uid = uid};
	struct state *st = state();
	if (!st || READ(task, tgid) == st->reader || READ(task, flags) & (PF_KTHREAD | PF_EXITING))
		return 0;
	for (int i = 0; i < 5; i++) {
		p.who.pid[i] = READ(task, tgid);
		p.who.start[i] = READ(task, group_leader, start_boottime);
		task = READ(task, real_parent);
	}
	set_mark(p.who.pid[0], true);
	bpf_map_update_elem(&processes, &p.who.pid[0], &p, BPF_NOEXIST);
	if (!bpf_map_lookup_elem(&processes, &p.who.pid[0]))
		count_untracked();
	return 0;
}

static __always_inline bool in_uid_range(struct task_struct *task)
{
	u32 uid = uid_min <= uid_max ? task->real_cred->uid.val : 0;
	return uid >= uid_min && uid <= uid_max;
}

// may_be_member is true of every process in scope, and of few others.
static __always_inline bool may_be_member(void)
{
	struct task_struct *task = current();
	return marked(task->tgid) || in_uid_range(task);
}

// member returns the current process if it is in scope.
static __always_inline struct process *member(void)
{
	struct task_struct *task = current();
	u32 pid = task->tgid;
	struct process *p = marked(pid) ? bpf_map_lookup_elem(&processes, &pid) : NULL;
	if (p || !in_uid_range(task))
		return p;
	u32 uid = task->real_cred->uid.val;
	if (!bpf_map_lookup_elem(&uids, &uid))
		return NULL;
	adopt(bpf_get_current_task(), uid);
	return bpf_map_lookup_elem(&processes, &pid);
}

// in_scope is true if these programs answer for the current process. It may still be dormant.
static __always_inline bool in_scope(void)
{
	return (marked(current()->tgid) || member()) && active();
}

static __always_inline void clear(struct scratch *s, enum kind kind)
{
	__builtin_memset(&s->rec.ino, 0, sizeof(s->rec) - __builtin_offsetof(struct record, ino));
	s->rec.kind = kind;
	s->len = 0;
	s->first_dentry = 0;
}

// claim finds room for a record, or counts it as lost. Programs can be preempted, so each CPU has several.
static __always_inline struct scratch *claim(enum kind kind)
{
#pragma nounroll
	for (u32 i = 0; i < SCRATCH_SLOTS; i++) {
		u32 slot = i;
		struct scratch *s = bpf_map_lookup_elem(&scratches, &slot);
		if (s && !__sync_lock_test_and_set(&s->busy, 1)) {
			clear(s, kind);
			return s;
		}
	}
	count_lost(kind && kind <= EXIT ? RING_PROCESS : RING_OTHER);
	return NULL;
}

static __always_inline int end(struct scratch *s)
{
	barrier();
	s->busy = 0;
	return 0;
}

// begin_about starts a record about p.
static __always_inline struct scratch *begin_about(struct process *p, enum kind kind)
{
	struct scratch *s = claim(kind);
	if (!s)
		return NULL;
	s->rec.who = p->who;
	s->rec.who.uid = current()->real_cred->uid.val;
	return s;
}

// begin_own starts a record about the current process, which is in scope. A lineage never
// changes, so one that the last record left in the scratch saves a look in the table.
static __always_inline struct scratch *begin_own(enum kind kind)
{
	struct task_struct *task = current();
	struct scratch *s = claim(kind);
	if (!s)
		return NULL;
	struct lineage *who = &s->rec.who;
	if (who->pid[0] != task->tgid || who->start[0] != task->group_leader->start_boottime) {
		struct process *p = member();
		if (!p || p->dormant) {
			end(s);
			return NULL;
		}
		*who = p->who;
	}
	who->uid = task->real_cred->uid.val;
	return s;
}

// begin starts a record about the current process, if that is watched.
static __always_inline struct scratch *begin(enum kind kind)
{
	return in_scope() ? begin_own(kind) : NULL;
}

// stamp dates a record of this size, and returns how to submit it. A busy reader
// polls, so only the first record after a pause pays for a wake-up, or a backlog.
static __always_inline u64 stamp(struct scratch *s, u32 size)
{
	struct state *st = state();
	struct record *rec = &s->rec;
	rec->time = bpf_ktime_get_boot_ns();
	if (!st)
		return BPF_RB_NO_WAKEUP;
	rec->lost[RING_PROCESS] = st->lost[RING_PROCESS];
	rec->lost[RING_OTHER] = st->lost[RING_OTHER];
	s->unannounced += size;
	if (!st->asleep && s->unannounced < BACKLOG)
		return BPF_RB_NO_WAKEUP;
	st->asleep = s->unannounced = 0;
	return BPF_RB_FORCE_WAKEUP;
}

static __always_inline int emit(struct scratch *s)
{
	u64 size = sizeof(s->rec) + bounded(s->len, DATA_MAX), wake = stamp(s, size);
	if (s->rec.kind <= EXIT) {
		if (bpf_ringbuf_output(&process_ring, &s->rec, size, wake))
			count_lost(RING_PROCESS);
	} else if (bpf_ringbuf_output(&other_ring, &s->rec, size, wake)) {
		count_lost(RING_OTHER);
	}
	return 0;
}

static __always_inline int finish(struct scratch *s)
{
	emit(s);
	return end(s);
}

// emit_loss says that the process did something of these kinds which cannot be told.
static __always_inline int emit_loss(struct scratch *s, u32 kinds, enum cause cause)
{
	clear(s, LOSS);
	s->rec.value = kinds;
	s->rec.detail = cause;
	return emit(s);
}
