package redact

import (
	"cmp"
	"strings"
)

// A usage says how a program takes a password on its command line.
type usage struct {
	// options are followed by a password, in the same word or the next.
	options string
	// joined options have one only in the same word.
	joined string
	// slashed is the same, for an option that starts with no dash.
	slashed string
	// pairs are followed by a user, a separator and a password.
	pairs string
	// cookies are followed by name=value, or by the name of a file.
	cookies string
	// logon is set for a program that takes user/password@database.
	logon bool
	// literals is set for one that takes secrets as --from-literal=name=value.
	literals bool
	// once is set for a wrapper, whose later words are another program's.
	once bool
}

// usageOf returns nil for a program that takes none.
func usageOf(program string) *usage {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlsh", "mysqlcheck", "mariadb", "mariadb-dump",
		"7z", "7za", "7zz", "rar", "unrar":
		return &usage{joined: "-p"}
	case "sshpass":
		return &usage{options: "-p", once: true}
	case "login", "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport",
		"twine", "useradd", "usermod", "cqlsh":
		return &usage{options: "-p"}
	case "secret": // kubectl create secret
		return &usage{literals: true}
	case "xfreerdp", "xfreerdp3", "wlfreerdp":
		return &usage{slashed: "/p:"}
	case "snmpwalk", "snmpget", "snmpset":
		return &usage{options: "-c -A -X"}
	case "redis-cli", "valkey-cli":
		return &usage{options: "-a"}
	case "zip", "unzip", "sqlcmd", "bcp", "ipmitool",
		"mosquitto_pub", "mosquitto_sub": //nolint:misspell // the broker's name
		return &usage{options: "-P"}
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami":
		return &usage{options: "-w"}
	case "ldappasswd":
		return &usage{options: "-w -s -a"}
	case "ssh-keygen":
		return &usage{options: "-N -P"}
	case "openssl":
		return &usage{options: "-k -K -hmac", pairs: "-passin -passout"}
	case "curl":
		return &usage{pairs: "-u -U --user --proxy-user -E --cert", cookies: "-b --cookie"}
	case "sqlplus", "sqlldr", "rman", "expdp", "impdp":
		return &usage{logon: true}
	case "http", "https", "xh":
		return &usage{pairs: "-a --auth"}
	case "transmission-remote":
		return &usage{pairs: "-n"}
	case "smbclient", "rpcclient", "lftp":
		return &usage{pairs: "-U -u --user"}
	}
	return nil
}

// startsProgram has the bytes that come just before a program's name.
var startsProgram = [256]bool{'/': true, '"': true, '\'': true, '`': true}

// program also drops the quote that a command has in a piece of prose or JSON.
func program(path string) string {
	at := len(path)
	for at > 0 && !startsProgram[path[at-1]] {
		at--
	}
	return path[at:]
}

// searchCommands masks what is a secret only to the command that gets it.
func searchCommands(words []word) {
	var printed *word // by the command before
	for start := 0; start < len(words); {
		end := commandEnd(words, start)
		command, piped := words[start:end], printed
		if words[start].after != '|' {
			piped = nil
		}
		printed = echoed(command)
		reads := searchStores(command)
		if searchOptions(command) || reads {
			maskInput(words, start, end, piped)
		} else if piped != nil && hasProgram(command, "base64") {
			maskField(piped, 1)
		}
		if printed != nil && start > 0 && among(command[0].after, "(`") {
			name := nameBefore(strings.TrimRight(words[start-1].text, "=$")) // TOKEN=$(echo VALUE), key <(echo VALUE)
			maskValue(printed, 0, len(printed.text), secrecyOf(name))
		}
		if text := cmp.Or(printed, piped); text != nil {
			searchWrites(command, text)
		}
		start = end
	}
}

// maskInput masks what the command words[start:end] is given on its input.
func maskInput(words []word, start, end int, piped *word) {
	if piped != nil && !Holds(piped.text) {
		piped.mask(0, len(piped.text))
	}
	for i := start; i < end; i++ {
		switch w := &words[i]; w.redirect {
		case fromWord:
			w.mask(0, len(w.text))
		case fromDocument:
			maskDocument(words, i)
		}
	}
}

// searchOptions masks what is a password to one program, and reports whether the
// command reads one from its input. A program counts wherever it stands in a
// command, as after sudo or docker exec.
func searchOptions(command []word) (reads bool) {
	var current *usage
	for i := range command {
		w := &command[i]
		reads = reads || readsPassword(command, i)
		if w.text == "printf" && i+1 < len(command) {
			maskPrinted(command, i+1)
		}
		if skip := operandsBefore(command, i); skip >= 0 {
			maskOperand(command, i, skip)
		}
		if strings.HasPrefix(w.text, "-") {
			if current != nil {
				current.search(command, i)
			}
			if !onlyLooks(&command[0]) {
				maskUserPair(command, i)
			}
			continue
		}
		name := w.program
		if u := usageOf(name); u != nil {
			current = u
		} else if current != nil && current.once {
			current = nil
		} else if current != nil {
			current.searchOperand(command, i)
		}
		if name == "htpasswd" {
			maskHtpasswd(command, i)
		}
	}
	return reads
}

func (u *usage) searchOperand(words []word, i int) {
	w := &words[i]
	if u.logon {
		maskLogon(w)
	} else if u.slashed != "" && strings.HasPrefix(w.text, u.slashed) {
		w.mask(len(u.slashed), len(w.text))
	}
}

// maskUserPair masks the password of user:password, after any program's option for one.
func maskUserPair(words []word, i int) {
	name := strings.TrimLeft(words[i].text, "-")
	value := next(words, i)
	if value == nil || !strings.Contains(value.text, ":") {
		return
	}
	user, password, _ := strings.Cut(value.text, ":")
	isPair := only(user, worded, ".@") && len(password) >= shortestChosen && password != user &&
		!strings.ContainsAny(password, " /:")
	if isPair && (len(name) == 1 && among(name[0], "uUaAP") || meaningOf(name)&(saysSignIn|saysSecret) != 0 ||
		strings.HasSuffix(name, "user")) {
		value.mask(len(user)+1, len(value.text))
	}
}

// maskLogon masks the password of user/password@database.
func maskLogon(w *word) {
	user := run(w.text, worded, "=")
	if user == 0 || !strings.HasPrefix(w.text[user:], "/") {
		return
	}
	end := len(w.text)
	if at := strings.LastIndexByte(w.text, '@'); at > user {
		end = at
	}
	w.mask(user+1, end)
}

func (u *usage) search(words []word, i int) {
	if w, at := argument(words, i, u.options); w != nil {
		w.mask(at, len(w.text))
	} else if w, at := argument(words, i, u.joined); w == &words[i] {
		w.mask(at, len(w.text))
	} else if w, at := argument(words, i, "--from-literal"); w != nil && u.literals {
		if _, value, ok := strings.Cut(w.text[at:], "="); ok {
			w.mask(len(w.text)-len(value), len(w.text))
		}
	} else if w, at := argument(words, i, u.cookies); w != nil {
		if name := strings.IndexByte(w.text[at:], '='); name > 0 {
			w.mask(at+name+1, len(w.text))
		}
	} else if w, at := argument(words, i, u.pairs); w != nil {
		user := strings.IndexByte(w.text[at:], ':')
		if user < 0 {
			user = strings.IndexAny(w.text[at:], "%,")
		}
		if name := w.text[at : at+max(user, 0)]; user >= 0 && name != "env" && name != "file" && name != "fd" {
			w.mask(at+user+1, len(w.text))
			if len(name) >= shortestToken && at+user+1 == len(w.text) {
				w.mask(at, at+user) // a token in place of the user
			}
		}
	}
}

// argument returns where the argument starts, if words[i] is one of options.
func argument(words []word, i int, options string) (*word, int) {
	w := &words[i]
	for option := range strings.FieldsSeq(options) {
		rest, ok := strings.CutPrefix(w.text, option)
		cluster := option == "-u" && len(w.text) <= 6 && strings.HasSuffix(w.text, "u") && only(w.text[1:], lower|upper, "")
		switch {
		case ok && rest == "" || cluster:
			return next(words, i), 0
		case ok && rest[0] == '=':
			return w, len(option) + 1
		case ok && len(option) == 2 && option != "-k": // which also starts openssl's -key
			return w, len(option)
		}
	}
	return nil, 0
}

// maskHtpasswd masks the last word of htpasswd -b.
func maskHtpasswd(words []word, i int) {
	batch := false
	for end := i + 8; next(words, i) != nil && i < end; i++ {
		batch = batch || strings.HasPrefix(words[i+1].text, "-") && strings.Contains(words[i+1].text, "b")
	}
	if batch {
		words[i].mask(0, len(words[i].text))
	}
}
