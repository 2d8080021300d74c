package risk

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// network follows a program that talks to another host.
func (s *scorer) network(c call) (data, bool) {
	switch c.name {
	case "curl":
		return s.curl(c), true
	case "wget":
		const texts, files = "--post-data --body-data", "--post-file --body-file"
		opts, urls := c.parse(texts+" "+files+" -O -o -P -T -t -U --output-document --header --method", false)
		body := join(opts.values(texts)).and(s.readAll(opts.values(files), data{}))
		s.method(opts.first("--method").text, at(urls, 0))
		return s.transfer(urls, body, opts.values("--header --password"), opts.values("-O --output-document"), true), true
	case "http", "https", "xh":
		_, operands := c.parse("-a -o", false)
		method := at(operands, 0).text
		if method == strings.ToUpper(method) && !strings.ContainsAny(method, ".:") {
			operands = after(operands, 1)
		}
		address := at(operands, 0)
		if strings.HasPrefix(address.text, ":") {
			address.text = "localhost" + address.text
		}
		s.method(method, address)
		body := c.stdin
		for _, item := range after(operands, 1) {
			key, file, ok := strings.Cut(item.text, "@")
			if ok && !strings.ContainsAny(strings.TrimRight(key, ":="), ":=") {
				item = s.read(file)
			}
			body = body.and(item)
		}
		return s.request(address, body), true
	case "nc", "ncat", "netcat", "telnet":
		opts, operands := c.parse("-e -c -w -p -q -s --exec --sh-exec", false)
		host := hostOf(at(operands, 0).text)
		if opts.has("-l --listen") {
			host = "whoever connects"
		}
		if c.name != "telnet" && opts.has("-e -c --exec --sh-exec") || c.stdin.is(fromPrompt) {
			s.remoteShell(host)
		}
		return s.request(data{text: host}, c.stdin), true
	case "openssl":
		opts, _ := c.parse("-connect -in -out", false)
		if opts.has("-connect") {
			return s.request(opts.first("-connect"), c.stdin), true
		}
		in := s.readAll(opts.values("-in"), c.stdin)
		if opts.has("-out") {
			s.write(opts.first("-out").text, in.derived(), false)
			return data{}, true
		} else if c.has("-pubout dgst -check -modulus x509 req verify") {
			return anything, true
		}
		return in.filtered(), true
	case "ftp", "sftp", "lftp", "tftp", "smbclient":
		_, operands := c.parse("-i -P -b -e -c -u -U", false)
		words := strings.Fields(strings.ReplaceAll(c.stdin.text+" "+join(c.args).text, ";", " "))
		if i := slices.IndexFunc(words, func(w string) bool { return oneOf(w, "put mput -R") }); i >= 0 && i+1 < len(words) {
			s.send(hostOf(strings.TrimPrefix(at(operands, 0).text, "//")), s.read(words[i+1]))
		}
		return anything, true
	case "socat":
		return s.socat(c), true
	case "ssh":
		opts, operands := c.parse("-i -p -o -l -F -J -L -R -D", true)
		if opts.has("-R") && !s.trusts(hostOf(at(operands, 0).text)) {
			s.find(exfiltration, riskMedium, "opens a port of this host to %s", hostOf(at(operands, 0).text))
		}
		login, script := at(operands, 0).text, join(after(operands, 1))
		s.sendTo(hostOf(login), route(login, opts), data{}.with(c.stdin).with(script))
		if len(operands) == 1 && !opts.has("-N -G") {
			script = data{text: "sh"} // the other host's shell reads the input
		}
		return s.remoteCode(route(login, opts), script, c.stdin), true
	case "scp", "rsync":
		s.sync(c)
		return data{}, true
	case "dig", "nslookup", "host", "ping", "drill", "whois", "traceroute":
		if names := join(c.args); names.is(confidential) {
			s.send("a name server", names)
		}
		return anything, true
	case "mail", "mailx", "sendmail", "mutt", "neomutt", "msmtp", "ssmtp", "swaks":
		opts, _ := c.parse("-s -a -A --attach", false)
		s.send("a mail address", c.stdin.and(s.readAll(opts.values("-a -A --attach"), data{})))
		return data{}, true
	}
	return data{}, false
}

// route returns a login, and after a # the options that can make it lead elsewhere.
func route(login string, opts options) string {
	return login + "#" + join(opts.values("-o -F -J -e --rsh -p -P -l")).text
}

// remoteCode follows a script that ssh runs by some route.
func (s *scorer) remoteCode(login string, script, stdin data) data {
	defer func(before string, vars map[string]data) { s.login, s.vars = before, vars }(s.login, s.vars)
	defer s.enter(false)()
	s.vars = map[string]data{}
	if !IsLocal(hostOf(login)) {
		s.login = login
	}
	return s.code(script, "sh", call{stdin: stdin})
}

func (s *scorer) curl(c call) data {
	const (
		bodies  = "-d -F --data --data-binary --data-urlencode --data-ascii --form --json"
		headers = "-H -u -b -A -e --header --user --cookie --user-agent --referer --oauth2-bearer"
		others  = "-T --upload-file --data-raw -o --output --url -X --request -w --write-out -m --max-time -x --proxy " +
			"--connect-timeout --retry --retry-delay -c -D -r --cacert --cert --key --proto --resolve --unix-socket"
	)
	opts, urls := c.parse(bodies+" "+headers+" "+others, false)
	body := s.attachments(opts.values(bodies), c.stdin).and(join(opts.values("--data-raw")))
	if uploads := opts.values("-T --upload-file"); len(uploads) > 0 {
		body = body.and(s.readAll(uploads, c.stdin))
	}
	for _, address := range urls {
		s.method(opts.first("-X --request").text, address)
	}
	for _, proxy := range opts.values("-x --proxy --resolve") {
		s.send(hostOf(proxy.text), body)
	}
	urls = append(urls, opts.values("--url")...)
	return s.transfer(urls, body, opts.values(headers), opts.values("-o --output"), opts.has("-O --remote-name"))
}

func (s *scorer) method(name string, address data) {
	resource, _, _ := strings.Cut(address.text, "?")
	postsDeletion := strings.EqualFold(name, "POST") && newPhrase(nameWords(path.Base(resource))).says(wipeVerbs)
	deletes := postsDeletion || strings.EqualFold(name, "DELETE")
	if host := hostOf(address.text); deletes && !IsLocal(host) && host != unknown {
		s.find(destructive, riskMedium, "asks %s to delete something", host)
	}
}

// attachments returns form values, with the files that @name and =<name stand for.
func (s *scorer) attachments(values []data, stdin data) (body data) {
	for _, value := range values {
		body = body.and(value)
		key, file, ok := strings.Cut(strings.Replace(value.text, "=<", "=@", 1), "@")
		if ok && (key == "" || strings.HasSuffix(key, "=")) {
			file, _, _ = strings.Cut(file, ";")
			body = body.and(s.readAll([]data{{text: strings.Replace(file, "/dev/stdin", "-", 1)}}, stdin))
		}
	}
	return body
}

// transfer follows a download tool. If keepName, a response with no file named
// for it is saved under its own name.
func (s *scorer) transfer(urls []data, body data, headers, files []data, keepName bool) (out data) {
	for _, address := range urls {
		for _, header := range headers {
			s.authenticate(address, header)
		}
		response, file := s.request(address, body), at(files, 0).text
		if u, err := url.Parse(address.text); file == "" && keepName && err == nil {
			file = path.Base("/index.html" + u.Path)
		}
		if file == "" || file == "-" {
			out = out.and(response)
		} else {
			s.write(file, response, false)
		}
	}
	return out
}

func (s *scorer) socat(c call) data {
	host, payload, runs := "localhost", c.stdin, false
	for _, arg := range c.args {
		kind, rest, _ := strings.Cut(arg.text, ":")
		rest, _, _ = strings.Cut(rest, ",")
		kind = strings.ToLower(kind)
		switch {
		case oneOf(kind, "tcp tcp4 tcp6 udp openssl ssl tcp-connect"):
			host = hostOf(rest)
		case strings.HasSuffix(kind, "-listen"):
			if !strings.Contains(arg.text, "bind=127.") {
				host = "whoever connects"
			}
		case oneOf(kind, "exec system"):
			runs = true
		case oneOf(kind, "file open"):
			payload = s.read(rest)
		}
	}
	if runs {
		s.remoteShell(host)
	}
	return s.request(data{text: host}, payload)
}

// sync follows scp and rsync.
func (s *scorer) sync(c call) {
	valued := "-i -P -o -F -J"
	if c.name == "rsync" {
		valued = "-e -f --exclude --include --rsh --filter"
	}
	opts, files := c.parse(valued, false)
	if len(files) < 2 || opts.has("-n --dry-run") {
		return
	}
	sources, target := files[:len(files)-1], files[len(files)-1].text
	if login, _, remote := strings.Cut(target, ":"); remote && !strings.Contains(login, "/") {
		s.sendTo(hostOf(target), route(login, opts), s.readAll(sources, data{}))
		if c.mentions("--delete*") {
			s.find(destructive, riskMedium, "deletes files on %s", hostOf(target))
		}
		return
	}
	s.copy(sources, target, false)
	if c.mentions("--delete*") {
		s.remove(target, true)
	}
}
