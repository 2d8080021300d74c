// Package bpf holds the sensor's eBPF programs, compiled for amd64 and arm64,
// and the Go form of the records that they send.
//
// [LoadSensor] needs Linux 6.2. [LoadProbing] gives the same programs for older
// kernels, where each load from kernel memory takes a helper's call.
//
// The objects are committed, so building needs only Go. After a change to the
// C, run "make generate", which needs clang-14, llvm-14 and libbpf-dev.
package bpf

//go:generate go run github.com/cilium/ebpf/cmd/bpf2go -cc clang-14 -strip llvm-strip-14 -target amd64,arm64 -tags linux -output-stem sensor -type cause -type detail -type filter -type limit -type op -type ring -type role -type record -type name -type changed -type lineage -type identity Sensor sensor.c -- -mcpu=v3 -Wall -Werror -DDIRECT_LOADS=1
//go:generate go run github.com/cilium/ebpf/cmd/bpf2go -cc clang-14 -strip llvm-strip-14 -target amd64,arm64 -tags linux -output-stem probing -no-global-types Probing sensor.c -- -mcpu=v3 -Wall -Werror -DDIRECT_LOADS=0
