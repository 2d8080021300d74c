// SPDX-License-Identifier: GPL-2.0-only OR MIT
// Reading kernel memory. Kernel addresses are kept as plain numbers, except in views.
#pragma once

// The programs are compiled twice, as a choice at each load would cost as much as the load.
#if DIRECT_LOADS
// From Linux 6.2 this turns any address into one that a program may load from,
// at a tenth of the cost of a helper's call.
extern void *bpf_rdonly_cast(const void *address, u32 type) __ksym __attribute__((const));

// Any kernel struct that starts with a 64-bit number would do.
struct timespec64 {
	__s64 tv_sec;
};

// load gives zero for an address that it cannot read.
#define load(type, address)                                                                                  \
	(*(volatile type *)bpf_rdonly_cast(address, bpf_core_type_id_kernel(struct timespec64)))
#else
#define load(type, address)                                                                                  \
	({                                                                                                   \
		type __value;                                                                                \
		bpf_probe_read_kernel(&__value, sizeof(__value), address);                                   \
		__value;                                                                                     \
	})
#endif

// READ(p, a, b) is p->a->b.
#define READ1(from, a)                                                                                       \
	({                                                                                                   \
		__auto_type __from = (from);                                                                 \
		load(typeof(__from->a), &__from->a);                                                         \
	})
#define READ2(from, a, b) READ1(READ1(from, a), b)
#define READ3(from, a, b, c) READ1(READ2(from, a, b), c)
#define READ_PICK(a, b, c, reader, ...) reader
#define READ(from, ...) READ_PICK(__VA_ARGS__, READ3, READ2, READ1)(from, __VA_ARGS__)

// A view is a pointer whose type the verifier knows. FIELD(v, a) is v->a, at two thirds of the cost of READ,
// and gives a view again. No global function can take one as an argument.
#if DIRECT_LOADS
#define view(pointer) ((typeof(pointer))bpf_rdonly_cast(pointer, bpf_core_type_id_kernel(typeof(*(pointer)))))
#define FIELD(from, a) ((from)->a)
#else
#define view(pointer) (pointer)
#define FIELD(from, a) READ(from, a)
#endif

#define offset_of(type, field) __builtin_preserve_field_info(((type *)0)->field, BPF_FIELD_BYTE_OFFSET)
#define field_at(ptr, type, field) ((void *)((u64)(ptr) + offset_of(type, field)))
#define owner_of(ptr, type, field) ((type *)((u64)(ptr)-offset_of(type, field)))

// bounded keeps the compiler from dropping or moving a bound that the verifier needs.
#define bounded(x, max)                                                                                      \
	({                                                                                                   \
		u64 __v = (x);                                                                               \
		asm volatile("if %0 <= %1 goto +1; %0 = %1" : "+r"(__v) : "i"(max));                         \
		__v;                                                                                         \
	})

// current gives a pointer that the verifier knows, so its fields need no READ. It calls
// bpf_get_current_task_btf, but in a way that lets the compiler merge repeated calls.
static __always_inline struct task_struct *current(void)
{
	struct task_struct *task;
	asm("call 158; %0 = r0" : "=r"(task) : : "r0", "r1", "r2", "r3", "r4", "r5");
	return task;
}

// current_task gives the same as a plain number.
static __always_inline struct task_struct *current_task(void)
{
	return (void *)bpf_get_current_task();
}

static __always_inline u64 word_at(const void *address)
{
	return load(u64, address);
}

// word_of reads from kernel memory, or from a map if the address is our own.
static __always_inline u64 word_of(const void *address, bool own)
{
	return own ? *(u64 *)address : word_at(address);
}

// nuls_in has its lowest bit at the top of a word's first NUL byte, and is zero if there is none.
static __always_inline u64 nuls_in(u64 word)
{
	return (word - 0x0101010101010101) & ~word & 0x8080808080808080;
}

// bytes_before counts a word's bytes before its first NUL, from what nuls_in gave.
static __always_inline u32 bytes_before(u64 nuls)
{
	return ((nuls & -nuls) >> 7) * 0x0001020304050607 >> 56;
}
