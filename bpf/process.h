// SPDX-License-Identifier: GPL-2.0-only OR MIT
// Fork, exec and exit, and the processes that were there before. Both hook sets use these.
#pragma once

const volatile bool keep_env;

MAP(env_keys, BPF_MAP_TYPE_LPM_TRIE, 64, BPF_F_NO_PREALLOC, struct env_key, u8);

// The running processes whose trees are watched, by their pids in the reader's namespace.
MAP(roots, BPF_MAP_TYPE_HASH, 1, 0, u32, u8);

enum {
	CHUNK = 4 * PATH_MAX,
	ENV_VALUE_MAX = 512,
	ANCESTORS_MAX = 128
};

static __always_inline struct upid *upid_at(struct pid *pid, u32 level)
{
	return field_at(pid, struct pid, numbers) + level * bpf_core_type_size(struct upid);
}

// identify runs in the reader, which cannot learn its host pid in any other way.
SEC("raw_tp")
int identify(void *ctx)
{
	struct state *st = state();
	if (st) {
		st->reader = bpf_get_current_pid_tgid() >> 32;
		st->pid_level = READ(current_task(), thread_pid, level);
	}
	return bpf_get_current_pid_tgid();
}

HOOK("tp_btf/sched_process_fork", on_fork)
{
	struct task_struct *task = (void *)ctx[1];
	struct state *st = state();
	u32 pid = task->tgid;
	if (!st || !active() || task->pid != pid)
		return 0;
	struct process child = {.who = {.start = {task->start_boottime}, .pid = {pid}, .uid = NO_UID}};
	struct process *parent = member();
	if (parent) {
		for (int i = 1; i < 5; i++) {
			child.who.start[i] = parent->who.start[i - 1];
			child.who.pid[i] = parent->who.pid[i - 1];
		}
		child.who.uid = parent->who.uid;
	} else if ((u32)bpf_get_current_pid_tgid() == st->launcher) {
		child.who.start[1] = READ(current_task(), group_leader, start_boottime);
		child.who.pid[1] = READ(current_task(), tgid);
		child.dormant = true;
	} else {
		// The pid may be in the table still, if its last owner's exit was missed.
		if (marked(pid))
			bpf_map_delete_elem(&processes, &pid);
		set_mark(pid, false);
		return 0;
	}
	struct scratch *s = parent ? begin_about(&child, FORK) : NULL;
	if (s) {
		emit(s);
		child.forked = s->rec.time;
		end(s);
	}
	set_mark(pid, true);
	if (bpf_map_update_elem(&processes, &pid, &child, BPF_ANY))
		count_untracked();
	return 0;
}

static __always_inline void put_program(struct scratch *s, struct task_struct *task, const char *script)
{
	put_subject(s, path_of(READ(task, mm, exe_file)));
	u16 flags = s->rec.flags; // they are about the executable alone
	if (script)
		s->rec.names[0].text_len = append_string(s, script);
	put_path_at(s, 1, cwd_of(task));
	s->rec.flags = flags;
}

// env_step keeps one variable if it is a join key. The others never leave the kernel.
static long env_step(u32 i, struct scratch **context)
{
	struct scratch *s = *context;
	struct env_key *key = (void *)s->walk;
	long n = bpf_probe_read_user_str(key->text, PATH_MAX, (void *)s->cursor);
	if (s->cursor >= s->end || n <= 0)
		return 1;
	key->bits = 8 * bounded(n, LIMIT_ENV_KEY);
	u16 *kept = &s->rec.names[1].text_len;
	if (s->complete && n <= ENV_VALUE_MAX && *kept + n <= PATH_MAX && bpf_map_lookup_elem(&env_keys, key))
		*kept += append(s, key->text, n);
	s->complete = n < PATH_MAX; // else the next step reads more of the same variable
	s->cursor += s->complete ? n : n - 1;
	return 0;
}

// emit_exec sends a record and the new program's argv, which exec has just paged in.
static __always_inline void emit_exec(struct scratch *s, u64 argv, u64 size)
{
	struct bpf_dynptr out;
	if (size > LIMIT_ARGV) {
		size = LIMIT_ARGV;
		s->rec.detail = DETAIL_CUT;
	}
	s->rec.value = size;
	u64 head = sizeof(s->rec) + bounded(s->len, DATA_MAX), wake = stamp(s, head + size);
	if (bpf_ringbuf_reserve_dynptr(&process_ring, head + size, 0, &out)) {
		bpf_ringbuf_discard_dynptr(&out, 0);
		count_lost(RING_PROCESS);
		return;
	}
	bpf_dynptr_write(&out, 0, &s->rec, head, 0);
	for (u64 done = 0; done < LIMIT_ARGV && done < s->rec.value; done += CHUNK) {
		u64 n = bounded(s->rec.value - done, CHUNK);
		if (bpf_probe_read_user(s->data, n, (void *)argv + done)) {
			s->rec.value = done;
			s->rec.detail = DETAIL_CUT;
			break;
		}
		bpf_dynptr_write(&out, head + done, s->data, n, 0);
	}
	bpf_dynptr_write(&out, 0, &s->rec, sizeof(s->rec), 0);
	bpf_ringbuf_submit_dynptr(&out, wake);
}

HOOK("tp_btf/sched_process_exec", on_exec)
{
	struct linux_binprm *binprm = (void *)ctx[2];
	struct task_struct *task = current_task();
	struct process *p = member();
	if (!p || !active())
		return 0;
	p->dormant = false;
	struct scratch *s = begin_about(p, EXEC);
	if (!s)
		return 0;
	const char *name = READ(binprm, filename);
	put_program(s, task, name != READ(binprm, interp) ? name : NULL);
	struct mm_struct *mm = READ(task, mm);
	if (keep_env) {
		struct scratch *context = s;
		s->cursor = READ(mm, env_start);
		s->end = READ(mm, env_end);
		s->complete = true;
		bpf_loop(1 << 16, env_step, &context, 0);
	}
	u64 argv = READ(mm, arg_start);
	emit_exec(s, argv, READ(mm, arg_end) - argv);
	return end(s);
}

HOOK("tp_btf/sched_process_exit", on_exit)
{
	struct task_struct *task = (void *)ctx[0];
	u32 pid = task->tgid;
	if (task->signal->live.counter || !active())
		return 0;
	struct process *found = bpf_map_lookup_elem(&processes, &pid);
	if (!found)
		return 0;
	// Two last threads can get here together. The one that deletes reports.
	struct process p = *found;
	if (bpf_map_delete_elem(&processes, &pid) || p.dormant)
		return 0;
	struct scratch *s = begin_about(&p, EXIT);
	if (!s)
		return 0;
	struct signal_struct *signal = task->signal;
	s->rec.value =
	    signal->flags & SIGNAL_GROUP_EXIT ? signal->group_exit_code : task->group_leader->exit_code;
	return finish(s);
}

// local_pid returns a process's pid in the reader's namespace, or zero if it is above that.
static __always_inline u32 local_pid(struct task_struct *task)
{
	struct state *st = state();
	struct pid *pid = READ(task, group_leader, thread_pid);
	return st && READ(pid, level) >= st->pid_level ? READ(upid_at(pid, st->pid_level), nr) : 0;
}

struct identity {
	u64 start;
	u32 pid, local_pid;
};

// identities lists the processes of the reader's namespace, in scope or not, under both their pids.
SEC("iter/task")
int identities(struct bpf_iter__task *ctx)
{
	struct task_struct *task = ctx->task;
	if (!task || task->pid != task->tgid)
		return 0;
	struct identity who = {task->start_boottime, task->tgid, local_pid(task)};
	bpf_seq_write(ctx->meta->seq, &who, sizeof(who));
	return 0;
}

// scope_step climbs towards the nearest ancestor that is a root or has a watched uid.
static long scope_step(u32 i, struct task_struct **task)
{
	struct task_struct *at = *task;
	u32 uid = READ(at, real_cred, uid.val), pid = local_pid(at);
	if (bpf_map_lookup_elem(&uids, &uid) || bpf_map_lookup_elem(&roots, &pid))
		return 1;
	*task = READ(at, pid) ? READ(at, real_parent) : NULL;
	return !*task;
}

// seed adds the running processes that are in scope, and lists them for the
// reader. The record's time is that of the fork, if that was recorded, and its
// value is the pid in the reader's namespace.
SEC("iter/task")
int seed(struct bpf_iter__task *ctx)
{
	struct task_struct *thread = ctx->task;
	if (!thread || !thread->mm)
		return 0;
	struct task_struct *task = READ(thread, group_leader), *root = task;
	if (thread->pid != thread->tgid && READ(task, mm))
		return 0; // another thread speaks only for a leader that has ended
	u32 pid = READ(task, tgid);
	struct process *p = bpf_map_lookup_elem(&processes, &pid);
	if (p && p->who.uid != NO_UID && !bpf_map_lookup_elem(&uids, &p->who.uid)) {
		set_mark(pid, false); // its uid is no longer watched
		bpf_map_delete_elem(&processes, &pid);
		p = NULL;
	}
	if (!p) {
		bpf_loop(ANCESTORS_MAX, scope_step, &root, 0);
		u32 uid = READ(root, real_cred, uid.val), root_pid = local_pid(root);
		bool by_uid = bpf_map_lookup_elem(&uids, &uid);
		if (!root || !(by_uid || bpf_map_lookup_elem(&roots, &root_pid)))
			return 0;
		adopt((u64)task, by_uid ? uid : NO_UID);
		p = bpf_map_lookup_elem(&processes, &pid);
	}
	struct scratch *s = p && !p->dormant ? begin_about(p, RUNNING) : NULL;
	if (!s)
		return 0;
	put_program(s, thread, NULL);
	s->rec.who.uid = READ(task, real_cred, uid.val);
	s->rec.time = p->forked;
	s->rec.value = local_pid(task);
	bpf_seq_write(ctx->meta->seq, &s->rec, sizeof(s->rec) + bounded(s->len, DATA_MAX));
	return end(s);
}
