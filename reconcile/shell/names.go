package shell

// isBuiltin reports whether bash, dash or zsh runs name by itself.
func isBuiltin(name string) bool {
	switch name {
	case ".", ":", "[", "[[", "alias", "autoload", "bg", "bind", "bindkey", "break", "builtin", "caller", "cd", "chdir",
		"command", "compgen", "complete", "compopt", "continue", "declare", "dirs", "disown", "echo", "emulate", "enable",
		"eval", "exec", "exit", "export", "false", "fc", "fg", "getopts", "hash", "help", "history", "jobs", "kill", "let",
		"local", "logout", "mapfile", "popd", "printf", "pushd", "pwd", "read", "readarray", "readonly", "return", "set",
		"setopt", "shift", "shopt", "source", "suspend", "test", "times", "trap", "true", "type", "typeset", "ulimit",
		"umask", "unalias", "unset", "unsetopt", "wait", "zmodload":
		return true
	}
	return false
}

// isZshBuiltin reports whether zsh runs name by itself, where bash would look
// for a program.
func isZshBuiltin(name string) bool {
	switch name {
	case "which", "where", "whence", "print", "rehash", "functions", "integer", "float", "limit", "unlimit", "unfunction",
		"unhash", "disable", "repeat", "zstyle", "zparseopts", "zle", "vared", "getln", "pushln", "echotc", "echoti",
		"ttyctl", "sched", "zcompile", "bye", "r", "log":
		return true
	}
	return false
}

// isManager reports whether name is commonly a shell function that comes from
// a tool's own start-up script.
func isManager(name string) bool {
	switch name {
	case "nvm", "conda", "mamba", "micromamba", "deactivate", "workon", "mkvirtualenv", "pyenv", "rbenv", "nodenv",
		"goenv", "jenv", "sdk", "rvm", "gvm", "chruby", "asdf", "mise", "module", "ml", "spack", "z":
		return true
	}
	return false
}

// isIdle reports whether a program can stand in for no other.
func isIdle(name string) bool {
	switch name {
	case "true", "false", "echo", "printf", "sleep", "test", "[", "yes":
		return true
	}
	return false
}
