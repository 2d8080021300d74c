package kernel

import (
	"errors"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/btf"
)

// describeBtrfs tells the programs how to find an inode's subvolume. They cannot
// ask by name, since btrfs may be a module. If it is loaded only later, files on
// it get no identity, which is better than one that other files share.
func describeBtrfs(spec *ebpf.CollectionSpec, types *btf.Cache, kernel *btf.Spec) error {
	if module, err := types.Module("btrfs"); err == nil {
		kernel = module
	}
	root, hasRoot := offsetOf(kernel, "btrfs_inode", "root")
	inode, hasInode := offsetOf(kernel, "btrfs_inode", "vfs_inode")
	dev, hasDev := offsetOf(kernel, "btrfs_root", "anon_dev")
	if !hasRoot || !hasInode || !hasDev {
		return nil
	}
	return errors.Join(spec.Variables["btrfs_root_offset"].Set(root-inode), spec.Variables["btrfs_dev_offset"].Set(dev))
}

func offsetOf(types *btf.Spec, structName, field string) (int32, bool) {
	var s *btf.Struct
	if types.TypeByName(structName, &s) != nil {
		return 0, false
	}
	for _, member := range s.Members {
		if member.Name == field {
			return int32(member.Offset.Bytes()), true
		}
	}
	return 0, false
}
