// SPDX-License-Identifier: GPL-2.0-only OR MIT
// Paths that a system call gave as a directory and a string.
#pragma once

// put_descriptor appends the path of an open file. If it is whole, no text follows.
static __always_inline void put_descriptor(struct scratch *s, u32 index, u32 fd, bool whole)
{
	struct file *file = file_at(fd);
	if (!file)
		s->rec.flags |= UNRESOLVED;
	else if (whole && index == 0)
		put_subject(s, path_of(file));
	else
		put_path_at(s, index, path_of(file));
}

// has_prefix compares by words, and reads up to a word beyond the prefix.
static __always_inline bool has_prefix(const char *text, const char *prefix, u32 len)
{
	u64 differ = 0;
#pragma unroll
	for (u32 i = 0; i < len; i += sizeof(u64)) {
		u32 n = len - i < sizeof(u64) ? len - i : sizeof(u64);
		u64 want = 0;
		__builtin_memcpy(&want, prefix + i, n);
		differ |= (*(u64 *)(text + i) ^ want) << 8 * (sizeof(u64) - n);
	}
	return !differ;
}

#define starts_with(text, prefix) has_prefix(text, prefix, sizeof(prefix) - 1)

enum {
	LINK_TEXT_MAX = 48
};

// number reads the digits at s->pos in s->text.
__noinline int number(struct scratch *s)
{
	u32 n = 0;
	for (int i = 0; s && i < 8; i++) {
		u8 digit = s->text[bounded(s->pos, LINK_TEXT_MAX)] - '0';
		if (digit > 9)
			break;
		n = n * 10 + digit;
		s->pos++;
	}
	return n;
}

// own_descriptor returns the N of a name in s->text that starts
// /proc/self/fd/N or the like, and leaves the length of that in s->pos.
// It returns AT_FDCWD for /proc/self/cwd, and -1 for any other name.
__noinline int own_descriptor(struct scratch *s)
{
	if (!s)
		return -1;
	char *text = s->text;
	if (starts_with(text, "/dev/fd/")) {
		s->pos = sizeof("/dev") - 1;
	} else if (starts_with(text + 6, "self/")) {
		s->pos = sizeof("/proc/self") - 1;
	} else if (starts_with(text + 6, "thread-self/")) {
		s->pos = sizeof("/proc/thread-self") - 1;
	} else {
		struct pid *own = READ(current_task(), group_leader, thread_pid);
		s->pos = sizeof("/proc/") - 1;
		if (number(s) != READ(upid_at(own, READ(own, level)), nr))
			return -1;
	}
	text += bounded(s->pos, LINK_TEXT_MAX);
	s->pos += sizeof("/fd/") - 1;
	int fd = starts_with(text, "/cwd") ? AT_FDCWD : starts_with(text, "/fd/") ? number(s) : -1;
	char next = s->text[bounded(s->pos, LINK_TEXT_MAX)];
	return next == '/' || !next ? fd : -1;
}

// put_name appends a directory, and the caller's string that starts from it.
__noinline int put_name(struct scratch *s, u32 index, int dir, u64 string)
{
	if (!s)
		return 0;
	struct task_struct *task = (void *)s->task;
	bool literal = index == 0 && s->rec.flags & SYMBOLIC;
	// The string is read once, and moved behind the directory afterwards.
	long len = bpf_probe_read_user_str(s->text, PATH_MAX, (void *)string) - 1, skip = 0;
	if (len < 0) {
		s->rec.flags |= string ? UNRESOLVED : 0;
		s->text[0] = len = 0;
	}
	s->hashes[bounded(index, 1)] = hash_name(s->text, true);
	char first = s->text[0];
	if (first == '/' && !literal) {
		dir = starts_with(s->text, "/proc/") || starts_with(s->text, "/dev/fd/") ? own_descriptor(s)
		                                                                         : -1;
		if (dir != -1) {
			skip = bounded(s->pos, LINK_TEXT_MAX);
			first = s->text[skip];
		}
	}
	if (literal)
		;
	else if (dir == -1)
		put_root(s, index, root_of(task));
	else if (dir == AT_FDCWD)
		put_path_at(s, index, cwd_of(task));
	else
		put_descriptor(s, index, dir, !first);
	if (!first)
		return 0;
	s->rec.flags |= BY_NAME;
	s->rec.names[bounded(index, 1)].text_len = append_own(s, s->text + skip, len - skip);
	return 0;
}
