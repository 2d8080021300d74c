package conformance

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

const here = unix.AT_FDCWD

func touch(path string, flags int) int { return must(unix.Open(path, flags, 0o644)) }

func create(path string) { unix.Close(touch(path, unix.O_WRONLY|unix.O_CREAT)) }

func cwd() string { return must(os.Getwd()) }

// everyLength tries each length of name, in a long folder, as the programs copy short strings by words.
func everyLength() scene {
	dir := strings.Repeat("d", 130)
	name := func(length int) string { return strings.Repeat("abcdefghi", 29)[:length] }
	s := scene{name: "names of every length", files: []string{dir + "/"}}
	s.do = func() {
		check(unix.Chdir(dir))
		for length := 1; length < unix.NAME_MAX; length++ {
			create(name(length))
			check(unix.Rename(name(length), name(length+1)))
			check(unix.Unlink(name(length + 1)))
		}
	}
	for length := 1; length < unix.NAME_MAX; length++ {
		from, to := "$D/"+dir+"/"+name(length), "$D/"+dir+"/"+name(length+1)
		s.want = append(s.want, "write "+from+" created", "rename "+from+" "+to, "unlink "+to)
	}
	return s
}

func fileScenes() []scene {
	odd := "a \n\t\xff\xfe\"'\\*"
	long := strings.Repeat("n", 255)
	return []scene{everyLength(), {
		name: "open", files: []string{"old"},
		do: func() {
			touch("new", unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL)
			touch("old", unix.O_RDWR)
			touch("old", unix.O_WRONLY|unix.O_APPEND)
			touch("old", unix.O_RDONLY)
			touch("old", unix.O_PATH|unix.O_WRONLY|unix.O_TRUNC)
			touch("old", unix.O_RDONLY|unix.O_CREAT)
			touch("old", unix.O_RDONLY|unix.O_TRUNC)
			touch("lock", unix.O_RDONLY|unix.O_CREAT)
			must(unix.Openat2(here, "two", &unix.OpenHow{Flags: unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC, Mode: 0o644}))
		},
		want: []string{
			"write $D/new created", "write $D/old", "write $D/old", "write $D/old truncated",
			"write $D/lock created", "write $D/two created,truncated",
		},
	}, {
		name: "every change", files: []string{"a", "b"},
		do: func() {
			check(unix.Mkdir("d", 0o755))
			check(unix.Rename("a", "d/a"))
			check(unix.Renameat2(here, "d/a", here, "b", unix.RENAME_EXCHANGE))
			check(unix.Link("b", "d/hard"))
			check(unix.Symlink("../b", "d/soft"))
			check(unix.Chmod("b", 0o600))
			check(unix.Truncate("b", 0))
			fd := touch("b", unix.O_RDWR)
			check(unix.Fchmod(fd, 0o644))
			check(unix.Ftruncate(fd, 9))
			check(unix.Mkfifo("fifo", 0o600))
			check(unix.Mknod("node", unix.S_IFREG|0o600, 0))
			check(unix.Unlink(cwd() + "/b"))
			check(unix.Mkdir("e/", 0o755))
			check(unix.Rename("./d/../e", "d//f/"))
			check(unix.Rmdir("d/f"))
		},
		want: []string{
			"mkdir $D/d", "rename $D/a $D/d/a", "rename $D/d/a $D/b exchanged", "link $D/b $D/d/hard",
			"link ../b $D/d/soft symbolic", "chmod $D/b", "write $D/b truncated", "write $D/b", "chmod $D/b",
			"write $D/b truncated", "write $D/fifo created", "write $D/node created", "unlink $D/b",
			"mkdir $D/e", "rename $D/e $D/d/f", "unlink $D/d/f dir",
		},
	}, {
		name: "failures and sinks are silent", files: []string{"d/", "d/a"},
		do: func() {
			_, denied := unix.Open("/etc/passwd", unix.O_WRONLY, 0)
			for _, err := range []error{
				denied, unix.Mkdir("d", 0o755), unix.Rmdir("d"), unix.Unlink("none"),
				unix.Rename("d/a", "d"), unix.Chmod("/", 0o755),
			} {
				if err == nil {
					panic("it worked")
				}
			}
			touch("/dev/null", unix.O_WRONLY|unix.O_TRUNC|unix.O_CREAT)
			touch("/dev/zero", unix.O_RDWR)
			touch("/dev/ptmx", unix.O_RDWR)
			var pipe [2]int
			check(unix.Pipe(pipe[:]))
			touch(fmt.Sprint("/proc/self/fd/", pipe[1]), unix.O_WRONLY)
			check(unix.Unlink("d/a"))
		},
		want: []string{"unlink $D/d/a"},
	}, {
		name: "directory descriptors", files: []string{"d/", "e/"},
		do: func() {
			d, e := touch("d", unix.O_PATH), touch("e", unix.O_RDONLY)
			self := fmt.Sprintf("/proc/self/fd/%d/", d)
			create(self + "a.tmp")
			check(unix.Rename(self+"a.tmp", self+"a"))
			check(unix.Mkdir(fmt.Sprintf("/dev/fd/%d/sub", d), 0o755))
			check(unix.Rmdir(fmt.Sprintf("/proc/%d/fd/%d/sub", os.Getpid(), d)))
			check(unix.Renameat(d, "a", e, "b"))
			check(unix.Chmod(fmt.Sprint("/proc/thread-self/fd/", touch("e/b", unix.O_PATH)), 0o600))
			check(unix.Unlink("/proc/self/cwd/e/b"))
		},
		want: []string{
			"write $D/d/a.tmp created", "rename $D/d/a.tmp $D/d/a", "mkdir $D/d/sub", "unlink $D/d/sub dir",
			"rename $D/d/a $D/e/b", "chmod $D/e/b", "unlink $D/e/b",
		},
	}, {
		name: "symbolic links", files: []string{"real/", "real/sub/", "link -> real/sub", "file -> real/sub/b"},
		do: func() {
			create("link/a")
			check(unix.Rename("link/a", "link/b"))
			check(unix.Chmod("file", 0o600))
			check(unix.Mkdir("link/../made", 0o755))
			check(unix.Symlink("x", "link/soft"))
		},
		want: []string{
			"write $D/real/sub/a created", "rename $D/real/sub/a $D/real/sub/b", "chmod $D/real/sub/b",
			"mkdir $D/real/made", "link x $D/real/sub/soft symbolic",
		},
	}, {
		name: "a link that is gone at once", files: []string{"real/", "real/a", "real/d/", "link -> real"}, witness: true,
		do: func() {
			check(unix.Rename("link/a", "link/b"))
			check(unix.Chmod("link/b", 0o600))
			check(unix.Rename("link/d", "link/e"))
			check(unix.Rename("link/b", "c"))
			check(unix.Rmdir("link/e"))
			check(unix.Unlink("link"))
		},
		want: []string{
			"rename $D/real/a $D/real/b", "chmod $D/real/b", "rename $D/real/d $D/real/e", "rename $D/real/b $D/c",
			"unlink $D/real/e dir", "unlink $D/link",
		},
	}, {
		name: "any bytes",
		do: func() {
			create(odd)
			check(unix.Rename(odd, long))
		},
		want: []string{"write $D/" + odd + " created", "rename $D/" + odd + " $D/" + long},
	}, {
		name: "files without names", files: []string{"gone"},
		do: func() {
			fd := touch(".", unix.O_TMPFILE|unix.O_WRONLY)
			check(unix.Fchmod(fd, 0o600))
			check(unix.Linkat(here, fmt.Sprint("/proc/self/fd/", fd), here, "kept", unix.AT_SYMLINK_FOLLOW))
		},
		want: []string{"write $D/#inode deleted", "chmod $D/#inode deleted", "link $D/#inode $D/kept"},
	}, {
		name: "threads",
		do: func() {
			var wg sync.WaitGroup
			wg.Go(func() { create("a") })
			wg.Wait()
		},
		want: []string{"write $D/a created"},
	}, {
		name:  "sensitive reads",
		files: []string{".ssh/", ".ssh/id", ".env.local", "k.pem", "token", "tokens", "env", "to -> .ssh/id"},
		do: func() {
			for _, name := range []string{".ssh", "tokens", "env", "to", ".env.local", "k.pem"} {
				touch(name, unix.O_RDONLY)
			}
			touch("token", unix.O_RDWR)
		},
		want: []string{"read $D/.ssh/id", "read $D/.env.local", "read $D/k.pem", "read $D/token", "write $D/token"},
	}, {
		name: "bind mounts and chroot", files: []string{"real/", ".ssh/", ".ssh/id", "view/", "own/"}, private: true,
		do: func() {
			check(unix.Mount(".ssh", "view", "", unix.MS_BIND, ""))
			touch("view/id", unix.O_RDONLY)
			check(unix.Mount("real", "view", "", unix.MS_BIND, ""))
			create("view/a")
			check(unix.Renameat(touch("view", unix.O_PATH), "a", touch("view", unix.O_PATH), "b"))
			check(unix.Mount("none", "own", "tmpfs", 0, ""))
			create("own/a")
			check(unix.Unlink("own/a"))
			check(unix.Chroot("view"))
			create("/c")
			check(unix.Unlink("/c"))
		},
		want: []string{
			"read $D/.ssh/id", "write $D/real/a created", "rename $D/real/a $D/real/b",
			"write $D/own/a created", "unlink $D/own/a", "write $D/real/c created", "unlink $D/real/c",
		},
	}, {
		name: "a name through a bind mount", files: []string{"real/", "real/a", "view/"}, private: true, witness: true,
		do: func() {
			check(unix.Mount("real", "view", "", unix.MS_BIND, ""))
			check(unix.Rename("view/a", cwd()+"/view/b"))
			check(unix.Unlink("view/b"))
		},
		want: []string{"rename $D/real/a $D/real/b", "unlink $D/real/b"},
	}}
}
