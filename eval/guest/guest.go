// Package guest runs a shell script as root in a throwaway QEMU guest, on one
// of Debian's kernels.
//
//	result, err := guest.Machine{
//		Kernel: "6.12",
//		Files:  map[string]string{"/usr/bin/tracekit": "bin/tracekit"},
//	}.Run(ctx, "tracekit doctor")
//
// The guest is emulated in software and has only a loopback network. Kernels and
// root images come from the host's Debian 12 apt sources, and are kept in the
// user's cache folder. The host needs cpio and qemu-system-x86 or qemu-system-arm,
// and for a systemd root also mmdebstrap, e2fsprogs and root.
package guest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Kernels returns the kernel series that a guest can boot.
func Kernels() []string { return []string{"6.1", "6.12"} }

// boards holds QEMU's command for each architecture, with a serial port for the
// console and one for the script. Without erms and fsrm, copies go by words, not bytes.
var boards = map[string]string{
	"amd64": "qemu-system-x86_64 -cpu max,-erms,-fsrm,-la57 -serial file:console -serial stdio",
	"arm64": `qemu-system-aarch64 -machine virt -cpu neoverse-n1
		-chardev file,id=console,path=console -chardev stdio,id=script
		-device pci-serial-2x,chardev1=console,chardev2=script`,
}

// A Machine describes a guest.
type Machine struct {
	// Kernel is one of [Kernels]. The default is the newest.
	Kernel string
	// Arch is amd64, the default, or arm64, which has no systemd root.
	Arch string
	// Systemd boots a Debian root with systemd, instead of busybox in memory.
	// The script may then run "reboot": the disk is kept, and the script starts
	// again with $BOOT, at first 1, one higher.
	Systemd bool
	// Packages are more Debian packages for the systemd root.
	Packages []string
	// Files maps paths in the guest to the host's files or folders to copy there.
	Files map[string]string
	// Modules are kernel modules to load first, each after those that it needs.
	Modules []string
	// Count makes the guest's clocks count the instructions that it executes, one
	// to a nanosecond, on a single CPU. The host's load then changes no timing.
	Count bool
	// Append is added to the kernel's command line.
	Append string
	// MemoryMiB is 2048 by default.
	MemoryMiB int
	// Log, if set, gets the script's output as it comes.
	Log io.Writer
	// OutDir, if set, gets the files that the script leaves in /out. That is
	// much quicker than printing them.
	OutDir string
}

// A Result is what a script did.
type Result struct {
	Output string // standard output and error, of every boot
	Status int
}

// Run boots the guest, runs script with sh, and powers off. Without a deadline
// in ctx it gives up after ten minutes. A script that fails is no error.
func (m Machine) Run(ctx context.Context, script string) (Result, error) {
	if _, ok := ctx.Deadline(); !ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 10*time.Minute)
		defer cancel()
	}
	dir, err := os.MkdirTemp("", "tracekit-guest-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(dir)
	args, err := m.prepare(ctx, dir, script)
	if err != nil {
		return Result{}, err
	}

	var output, diagnostics bytes.Buffer
	qemu := exec.CommandContext(ctx, args[0], args[1:]...)
	qemu.Dir, qemu.Stdout, qemu.Stderr = dir, &output, &diagnostics
	qemu.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if m.Log != nil {
		qemu.Stdout = io.MultiWriter(&output, m.Log)
	}
	err = qemu.Run()
	result := Result{Output: output.String()}
	if err == nil {
		result.Status, err = collect(ctx, dir, m.OutDir)
	}
	if err != nil {
		console, _ := os.ReadFile(filepath.Join(dir, "console"))
		console = console[max(0, len(console)-4096):]
		err = errors.Join(ctx.Err(), err)
		return result, fmt.Errorf("the guest did not finish: %w\n%s%s", err, &diagnostics, console)
	}
	return result, nil
}

// prepare writes the guest's disks in dir, and returns QEMU's command.
func (m Machine) prepare(ctx context.Context, dir, script string) ([]string, error) {
	arch := cmp.Or(m.Arch, "amd64")
	if boards[arch] == "" {
		return nil, fmt.Errorf("no architecture %q: there are amd64 and arm64", arch)
	}
	pkg, err := kernelPackage(arch, cmp.Or(m.Kernel, Kernels()[len(Kernels())-1]))
	if err != nil {
		return nil, err
	}
	kernel, err := fetch(ctx, arch, pkg, "./boot/vmlinuz-*")
	if err != nil {
		return nil, err
	}
	if len(m.Modules) > 0 {
		modules, err := fetchModules(ctx, arch, pkg, m.Modules)
		if err != nil {
			return nil, err
		}
		files := map[string]string{"/guest/modules": modules}
		maps.Copy(files, m.Files)
		m.Files = files
	}
	if err := errors.Join(writeInitramfs(ctx, dir, arch), m.writeInput(dir, script), writeOutput(dir)); err != nil {
		return nil, err
	}
	// One thread runs both CPUs, so that neither waits on a busy host for the other, nor runs
	// code that the other is patching.
	cpus := " -accel tcg,thread=single -smp 2"
	if m.Count {
		cpus = " -accel tcg -smp 1 -icount shift=0,sleep=off"
	}
	args := strings.Fields(boards[arch] + cpus + " -nodefaults -nic none -display none -initrd initramfs")
	args = append(args, "-m", strconv.Itoa(cmp.Or(m.MemoryMiB, 2048)), "-kernel", kernel,
		"-append", "console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests no_timer_check "+m.Append)
	disk := func(name, options string) {
		args = append(args, "-drive", "if=none,format=raw,cache=unsafe,id="+name+","+options)
		args = append(args, "-device", "nvme,drive="+name+",serial="+name)
	}
	disk("in", "file=in.tar")
	disk("out", "file=out.tar")
	if !m.Systemd {
		return append(args, "-no-reboot"), nil
	}
	root, err := buildRoot(ctx, m.Packages)
	disk("root", "snapshot=on,file="+root)
	args[slices.Index(args, "-append")+1] += " root=systemd"
	return args, err
}

// collect unpacks what the guest wrote to its output disk, and returns the script's status.
func collect(ctx context.Context, dir, outDir string) (int, error) {
	outDir = cmp.Or(outDir, filepath.Join(dir, "out"))
	if err := os.MkdirAll(outDir, 0o755); err != nil {
		return 0, err
	}
	if _, err := run(ctx, outDir, "tar", "-x", "--no-same-owner", "-f", filepath.Join(dir, "out.tar")); err != nil {
		return 0, err
	}
	status, err := os.ReadFile(filepath.Join(outDir, ".status"))
	if err != nil {
		return 0, errors.New("it left no status")
	}
	defer os.Remove(filepath.Join(outDir, ".status"))
	return strconv.Atoi(strings.TrimSpace(string(status)))
}

// run returns a command's standard output.
func run(ctx context.Context, dir string, argv ...string) ([]byte, error) {
	var diagnostics bytes.Buffer
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stderr = dir, &diagnostics
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", strings.Join(argv, " "), err, &diagnostics)
	}
	return out, nil
}
