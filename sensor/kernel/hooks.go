package kernel

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/asm"
	"github.com/cilium/ebpf/btf"
	"golang.org/x/sys/unix"

	"tracekit/bpf"
)

// selectHooks leaves in spec the process programs and one hook set, fitted to this kernel.
func selectHooks(spec *ebpf.CollectionSpec, hooks string, kernel *btf.Spec) error {
	has := func(name string) bool {
		_, err := kernel.AnyTypesByName(name)
		return err == nil
	}
	// attach replaces a program with one copy for each target. Those that start with ? are optional.
	attach := func(name, typePrefix string, targets ...string) (attached int) {
		program := spec.Programs[name]
		delete(spec.Programs, name)
		for _, target := range targets {
			if target, optional := strings.CutPrefix(target, "?"); !optional || has(typePrefix+target) {
				spec.Programs[name+"_"+target] = program.Copy()
				spec.Programs[name+"_"+target].AttachTo = target
				attached++
			}
		}
		return attached
	}
	unused := map[string]string{Fentry: "tp_", Tracepoint: "fe_"}[hooks]
	maps.DeleteFunc(spec.Programs, func(name string, _ *ebpf.ProgramSpec) bool { return strings.HasPrefix(name, unused) })
	if hooks == Fentry {
		attach("fe_ftruncate", "", "?security_file_truncate") // without it, security_path_truncate guards ftruncate too
		attach("fe_changed", "",
			"vfs_unlink", "vfs_mkdir", "vfs_symlink", "vfs_mknod", "vfs_create", "vfs_link", "vfs_rename", "notify_change")
		attach("fe_connect", "", "inet_stream_connect", "inet_dgram_connect", "unix_stream_connect", "unix_dgram_connect")
		attach("fe_listen", "", "inet_listen", "unix_listen", "?mptcp_listen")
		return nil
	}
	attach("tp_witness_inode", "btf_trace_", "?inode_set_ctime_to_ts", "?ctime_ns_xchg", "?ctime_xchg_skip")
	if attach("tp_io_uring", "btf_trace_", "?io_uring_submit_req", "?io_uring_submit_sqe") == 0 && has("io_kiocb") {
		return errors.New("it has io_uring, but no known tracepoint for it")
	}
	return nil
}

// followsLinks reports whether paths depend on what links the reader finds, a moment after each call.
func (p *programs) followsLinks() bool {
	return p.hooks == Tracepoint && p.Programs["tp_witness_inode_ctime_ns_xchg"] == nil
}

// chooseBuild returns the programs with the direct loads of bpf/load.h, if the kernel has them.
func chooseBuild(kernel *btf.Spec) (*ebpf.CollectionSpec, error) {
	var cast *btf.Func
	if kernel.TypeByName("bpf_rdonly_cast", &cast) != nil {
		return bpf.LoadProbing()
	}
	return bpf.LoadSensor()
}

// probeFentry tries an empty program, which is much quicker than to load the whole set.
func (l *loader) probeFentry() error {
	probe, err := ebpf.NewCollectionWithOptions(&ebpf.CollectionSpec{Programs: map[string]*ebpf.ProgramSpec{"probe": {
		Type: ebpf.Tracing, AttachType: ebpf.AttachTraceFExit, AttachTo: "security_path_rmdir", License: "Dual MIT/GPL",
		Instructions: asm.Instructions{asm.Mov.Imm(asm.R0, 0), asm.Return()},
	}}}, ebpf.CollectionOptions{Cache: l.types})
	if errors.Is(err, unix.EPERM) {
		return unix.EPERM // without the library's advice on locked memory, which no longer applies
	} else if err != nil {
		return err
	}
	probe.Close()
	return nil
}

// Permitted says what is missing, unless this process may load the sensor.
func Permitted() error {
	var caps [2]unix.CapUserData
	if err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &caps[0]); err != nil {
		return fmt.Errorf("read this process's capabilities: %w", err)
	}
	has := func(c int) bool { return caps[c/32].Effective&(1<<(c%32)) != 0 }
	if !has(unix.CAP_SYS_ADMIN) && (!has(unix.CAP_BPF) || !has(unix.CAP_PERFMON)) {
		return fmt.Errorf("%w, or the capabilities CAP_BPF and CAP_PERFMON: run this command with sudo", ErrPrivileges)
	}
	return nil
}

// checkHost returns the kernel's types, or says what this host lacks.
func checkHost(types *btf.Cache) (*btf.Spec, error) {
	if err := Permitted(); err != nil {
		return nil, err
	}
	if offsets, _ := os.ReadFile("/proc/self/timens_offsets"); strings.ContainsAny(string(offsets), "123456789") {
		return nil, errors.New("the sensor cannot date effects from inside a time namespace: run it on the host")
	}
	kernel, err := types.Kernel()
	if err != nil {
		return nil, fmt.Errorf("%w: it has no BTF in /sys/kernel/btf/vmlinux. Boot one built with CONFIG_DEBUG_INFO_BTF, "+
			"as those of Debian, Ubuntu and Fedora are; in a container, mount /sys (%w)", ErrKernel, err)
	}
	return kernel, nil
}

// explain adds to a failure to load what the user can do about it.
func explain(err error) error {
	var rejected *ebpf.VerifierError
	switch {
	case errors.Is(err, unix.EPERM):
		return fmt.Errorf("%w on the host: a user namespace, a container's seccomp filter "+
			"or kernel lockdown forbids BPF here (%w)", ErrPrivileges, err)
	case errors.As(err, &rejected), errors.Is(err, ebpf.ErrNotSupported):
		return fmt.Errorf("%w: it needs Linux 6.1 or later, with BPF and system call tracepoints (%w)", ErrKernel, err)
	}
	return fmt.Errorf("load the sensor: %w", err)
}
