// SPDX-License-Identifier: GPL-2.0-only OR MIT
// While a task is preempted inside a program, the kernel skips that program for every
// other task on the CPU. Where that can happen each hook is loaded twice, and the
// spare, which runs second, acts if the first did not.
#pragma once

const volatile u32 own_role;
u32 covered; // runs of a spare in place of the first

enum {
	LINE = 64,
	LINES = PID_MAX / LINE
};

struct line {
	bool first_ran[LINE];
};

// A flag for each thread. Neighbouring threads have different cache lines.
MAP(turns, BPF_MAP_TYPE_ARRAY, LINES, 0, u32, struct line);

static __always_inline bool my_turn(void)
{
	if (own_role == ROLE_ALONE)
		return true;
	u32 thread = current()->pid, index = thread % LINES;
	struct line *line = bpf_map_lookup_elem(&turns, &index);
	if (!line)
		return false;
	bool *first_ran = &line->first_ran[bounded(thread / LINES, LINE - 1)];
	bool done = own_role == ROLE_SPARE && *first_ran;
	*first_ran = own_role == ROLE_FIRST;
	if (own_role == ROLE_SPARE && !done)
		__sync_fetch_and_add(&covered, 1);
	return !done;
}

// HOOK begins a program that must not be skipped. Its arguments are in ctx.
#define HOOK(section, name)                                                                                  \
	static __always_inline int do_##name(u64 *ctx);                                                      \
	SEC(section) int name(u64 *ctx)                                                                      \
	{                                                                                                    \
		return my_turn() ? do_##name(ctx) : 0;                                                       \
	}                                                                                                    \
	static __always_inline int do_##name(u64 *ctx)
