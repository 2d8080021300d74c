// SPDX-License-Identifier: GPL-2.0-only OR MIT
//go:build ignore

// The sensor's programs. The loader takes those of process.h, and one hook set:
// the programs named tp_* or those named fe_*.
//
// Under the usual CPU mitigations each function return is a mispredicted branch,
// and costs more than most of the work here. So common paths make few calls.

#include "kernel.h"
#include "load.h"
#include "record.h"
#include "emit.h"
#include "spare.h"
#include "path.h"
#include "sensitive.h"
#include "process.h"
#include "effects.h"
#include "tracepoint.h"
#include "fentry.h"

char LICENSE[] SEC("license") = "Dual MIT/GPL";

// These keep the types that only the reader names in the object's BTF.
const struct changed *unused_changed;
const struct identity *unused_identity;
const enum cause *unused_cause;
const enum detail *unused_detail;
const enum filter *unused_filter;
const enum limit *unused_limit;
const enum op *unused_op;
const enum ring *unused_ring;
const enum role *unused_role;
