package audit

import (
	"sync"

	"github.com/elastic/go-libaudit/v2/auparse"
)

// syscallTables holds the names of syscalls by architecture and number.
var syscallTables = sync.OnceValue(func() map[uint64]map[int]string {
	tables := map[uint64]map[int]string{}
	for arch, name := range auparse.AuditArchNames {
		tables[uint64(arch)] = auparse.AuditSyscalls[name]
	}
	return tables
})

func syscallName(arch, number uint64) string {
	const x32, fchmodat2 = 1 << 30, 452
	if number == fchmodat2 { // on every architecture
		return "fchmodat"
	}
	return syscallTables()[arch][int(number&^x32)]
}

// uringOperation returns the syscall that does the same as an IORING_OP.
func uringOperation(op uint64) string {
	switch op {
	case 16:
		return "connect"
	case 18, 28:
		return "openat2"
	case 35:
		return "renameat"
	case 36:
		return "unlinkat"
	case 37:
		return "mkdirat"
	case 38:
		return "symlinkat"
	case 39:
		return "linkat"
	}
	return ""
}
