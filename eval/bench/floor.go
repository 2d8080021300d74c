package main

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/asm"
	"github.com/cilium/ebpf/link"

	"tracekit/sensor/kernel"
)

// floor attaches a program that only returns to each hook of a set, until it is told to end.
func floor(args []string) {
	s := must(kernel.Open(kernel.Options{Hooks: args[0], RingSize: 1 << 17}))
	hooks := s.Attached()
	check(s.Close())
	for _, hook := range hooks {
		program := must(ebpf.NewProgram(&ebpf.ProgramSpec{
			Type: ebpf.Tracing, AttachType: hook.How, AttachTo: hook.To, License: "Dual MIT/GPL",
			Instructions: asm.Instructions{asm.Mov.Imm(asm.R0, 0), asm.Return()},
		}))
		defer must(link.AttachTracing(link.TracingOptions{Program: program})).Close()
	}
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, syscall.SIGTERM)
	fmt.Println("ready")
	<-ended
}
