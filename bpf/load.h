// SPDX-License-Identifier: GPL-2.0-only OR MIT
// Reading kernel memory. Kernel addresses are kept as plain numbers throughout.
#pragma once

// From Linux 6.2 this turns any address into one that a program may load from,
// at a tenth of the cost of a helper's call. The loader then sets word_type to a
// kernel struct that starts with a 64-bit number.
extern void *bpf_rdonly_cast(const void *address, u32 type) __ksym __weak;
const volatile u32 word_type;

// load gives zero for an address that it cannot read.
#define load(type, address)                                                                                  \
	({                                                                                                   \
		const void *__address = (address);                                                           \
		type __value;                                                                                \
		if (word_type)                                                                               \
			__value = *(volatile type *)bpf_rdonly_cast(__address, word_type);                   \
		else                                                                                         \
			bpf_probe_read_kernel(&__value, sizeof(__value), __address);                         \
		__value;                                                                                     \
	})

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

static __always_inline struct task_struct *current_task(void)
{
	return (void *)bpf_get_current_task();
}

static __always_inline u64 word_at(const void *address)
{
	return load(u64, address);
}
