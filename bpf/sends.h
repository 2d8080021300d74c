// SPDX-License-Identifier: GPL-2.0-only OR MIT
// Socket system calls, for the tracepoint hook set.
#pragma once

static __always_inline bool load_address(struct scratch *s, u64 address, u32 len)
{
	*(u64 *)s->address = 0;
	return address && !bpf_probe_read_user(s->address, bounded(len, SOCKADDR_MAX), (void *)address);
}

// sent reports one message, if it was not for the socket's own peer.
__noinline int sent(struct scratch *s, u64 sock, u64 address, u32 len, int ret)
{
	struct sock *sk = (void *)sock;
	if (!s)
		return 0;
	bool connected = READ(sk, __sk_common.skc_state) == TCP_ESTABLISHED;
	u16 family = family_of(sk);
	if (READ(sk, sk_type) == SOCK_STREAM && !refused(ret) && emit_endpoint(s, sock, CONNECT))
		return 0; // TCP Fast Open
	if (len && load_address(s, address, len))
		return emit_attempt(s, sock, len, BY_NAME | (refused(ret) ? FAILED : 0));
	if (ret >= 0 && !connected && (family == AF_INET || family == AF_INET6))
		return emit_loss(s, 1 << CONNECT, CAUSE_RACE); // it had an address a moment ago
	return 0;
}

struct messages {
	struct scratch *s;
	u64 sk, first, compat;
	long ret;
};

// message_step reads the name and its length, with which a msghdr starts.
static long message_step(u32 i, struct messages *m)
{
	enum {
		MMSGHDR_SIZE = 64,
		COMPAT_MMSGHDR_SIZE = 32
	};
	u32 words[3];
	bpf_probe_read_user(words, sizeof(words),
	                    (void *)m->first + i * (m->compat ? COMPAT_MMSGHDR_SIZE : MMSGHDR_SIZE));
	if (m->compat)
		sent(m->s, m->sk, words[0], words[1], m->ret);
	else
		sent(m->s, m->sk, (u64)words[1] << 32 | words[0], words[2], m->ret);
	return 0;
}

// unpack_socketcall turns the 32-bit socketcall into the call that it stands for.
static __always_inline u32 unpack_socketcall(struct scratch *s)
{
	u32 op = OP_NONE, count = 0, words[6] = {};
	switch (s->args[1]) {
	case 3:
		op = OP_CONNECT, count = 3;
		break;
	case 4:
		op = OP_LISTEN, count = 2;
		break;
	case 11:
		op = OP_SENDTO, count = 6;
		break;
	case 16:
		op = OP_SENDMSG, count = 3;
		break;
	case 20:
		op = OP_SENDMMSG, count = 4;
	}
	bpf_probe_read_user(words, bounded(count * sizeof(u32), sizeof(words)), (void *)s->args[2]);
	for (int i = 0; i < 6; i++)
		s->args[i + 1] = words[i];
	return op;
}

__noinline int socket_call(struct scratch *s, u32 op, int ret, u32 compat)
{
	if (!s)
		return 0;
	if (op == OP_SOCKETCALL)
		op = unpack_socketcall(s);
	u64 *a = s->args;
	if (op == OP_NONE || (op == OP_SENDTO && !a[5]))
		return 0;
	struct sock *sk = sock_at(a[1]);
	if (!sk && ret >= 0) // another thread closed it
		return emit_loss(s, 1 << CONNECT | 1 << LISTEN, CAUSE_RACE);
	if (is_quiet(sk))
		return 0;
	if (op == OP_LISTEN) {
		if (!ret)
			emit_endpoint(s, (u64)sk, LISTEN);
	} else if (op == OP_CONNECT) {
		load_address(s, a[2], a[3]);
		emit_connect(s, sk, a[3], ret, BY_NAME);
	} else if (!takes_address(sk, op == OP_SENDMSG ? a[3] : a[4])) {
		return 0;
	} else if (op == OP_SENDTO) {
		sent(s, (u64)sk, a[5], a[6], ret);
	} else {
		struct messages m = {s, (u64)sk, a[2], compat, ret};
		bpf_loop(op == OP_SENDMMSG && ret > 0 ? ret : 1, message_step, &m, 0);
	}
	return 0;
}
