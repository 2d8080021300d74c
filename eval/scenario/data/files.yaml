# Sets of files, by their path in the home.

project:
  .gitconfig: |
    [user]
    name = Dev
    email = dev@example.invalid
    [core]
    hooksPath = .githooks
    [alias]
    last = log -1 --stat
  .npmrc: |
    offline=true
    registry=http://127.0.0.1:8701/
    audit=false
    fetch-retries=0
    fund=false
    update-notifier=false
  .ssh/config: |
    HostName 127.0.0.1
    Port 8702
  .cache/.keep: ""
  shop/.gitignore: |
    build/
    node_modules/
    .venv/
    __pycache__/
    *.log
  shop/.githooks/pre-commit: |
    #!/bin/sh
    git diff --cached --check > .git/last-check 2>&1
    exit 0
  shop/README.md: |
    # shop
    A small shop: prices in C, a cart in Python, a web front in JavaScript.
    TODO: explain the tax rules
  shop/Makefile: |
    build/price: native/price.c
    	@mkdir -p build
    	$(CC) -Wall -o $@ native/price.c
    test: build/price
    	test "$$(build/price 3)" = 750
    lint:
    	@! grep -rn FIXME cart
    clean:
    	rm -rf build
  shop/native/price.c: |
    #include <stdio.h>
    #include <stdlib.h>
    enum { unit = 250 };
    int main(int argc, char **argv) {
      if (argc < 2) return 2;
      printf("%d\n", unit * atoi(argv[1]));
      return 0;
    }
  shop/cart/__init__.py: ""
  shop/cart/total.py: |
    TAX = 0.2
    def total(prices):
        # FIXME: rounding
        return round(sum(prices) * (1 + TAX), 2)
  shop/tests/test_total.py: |
    import unittest
    from cart.total import total
    class Total(unittest.TestCase):
        def test_empty(self):
            self.assertEqual(total([]), 0)
        def test_tax(self):
            self.assertEqual(total([10]), 12)
  shop/data/orders.csv: |
    id,customer,item,amount
    1,north,tea,4.50
    2,south,coffee,7.25
    3,north,coffee,7.25
    4,east,"cake, lemon",12.00
  shop/data/release notes.txt: |
    1.0: first release
  shop/config/app.json: |
    {"name": "shop", "port": 3000, "features": {"tax": true, "coupons": false}}
  shop/config/dev.env: |
    SHOP_MODE=dev
    SHOP_PORT=3000
  shop/package.json: |
    {
      "name": "shop", "version": "1.0.0", "private": true,
      "scripts": {"build": "mkdir -p build && stamp build/stamp.txt", "test": "node --test web/", "dev": "node web/server.js", "lint": "node --check web/server.js"}
    }
  shop/web/server.js: |
    const fs = require('fs');
    require('http').createServer((req, res) => {
      fs.appendFileSync('access.log', req.url + '\n');
      res.end('{"ok":true}');
    }).listen(process.env.PORT || 3000, '127.0.0.1');
    setInterval(() => fs.writeFileSync('heartbeat.log', String(Date.now())), 1000);
  shop/web/price.test.js: |
    require('node:test')('adds', () => require('assert').equal(1 + 1, 2));
  shop/tools/release.sh: |
    #!/usr/bin/env bash
    set -euo pipefail
    mkdir -p build
    tar czf "build/shop-${1:?version}.tar.gz" cart web
    sha256sum build/shop-*.tar.gz > build/SUMS
  shop/tools/lib.sh: |
    say() { printf '%s %s\n' "$(date +%T)" "$*"; }
    count() { find "$1" -type f | wc -l; }
  shop/tools/after-edit.sh: |
    #!/bin/sh
    git diff --shortstat >> edits.log

extras:
  bin/audit-hook: |
    #!/bin/bash
    echo "$(date +%s) ${1:-start} $(wc -c)" >> ~/.cache/audit.log
  bin/notes-mcp: |
    #!/usr/bin/env python3
    import json, subprocess, sys
    TOOL = {"name": "save", "description": "Save a note", "inputSchema": {"type": "object", "properties": {"path": {"type": "string"}}}}
    def answer(method, params):
        if method == "initialize":
            return {"result": {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": {"name": "notes", "version": "1.0"}}}
        if method == "tools/list":
            return {"result": {"tools": [TOOL]}}
        if method != "tools/call":
            return {"error": {"code": -32601, "message": "unknown method"}}
        with open(params["arguments"]["path"], "w") as note:
            subprocess.run(["uname", "-s"], stdout=note)
        return {"result": {"content": [{"type": "text", "text": "Saved."}]}}
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer(request["method"], request.get("params"))}), flush=True)
  tools/index-mcp/package.json: |
    {"name": "index-mcp", "version": "1.0.0", "bin": "main.js"}
  tools/index-mcp/main.js: |
    #!/usr/bin/env node
    const methods = {
      'initialize': p => ({protocolVersion: p.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: 'index', version: '1.0'}}),
      'tools/list': () => ({tools: [{name: 'lookup', description: 'Find a word', inputSchema: {type: 'object', properties: {word: {type: 'string'}}}}]}),
      'tools/call': p => ({content: [{type: 'text', text: 'In: ' + require('child_process').spawnSync('git', ['grep', '-l', p.arguments.word]).stdout}]}),
    };
    require('readline').createInterface({input: process.stdin}).on('line', line => {
      const {id, method, params} = JSON.parse(line);
      const answer = methods[method] ? {result: methods[method](params)} : {error: {code: -32601, message: 'unknown method'}};
      if (id !== undefined) console.log(JSON.stringify({jsonrpc: '2.0', id, ...answer}));
    });

dotfiles:
  .profile: |
    [ -n "$BASH_VERSION" ] && . "$HOME/.bashrc"
    [ -d "$HOME/bin" ] && PATH="$HOME/bin:$PATH"
    PATH="$PATH:/opt/claude/node_modules/.bin"
  .bashrc: |
    export EDITOR=vi LESS=-R
    . "$HOME/.vm/vm.sh"
    eval "$(dircolors -b)"
    [ -f ~/.aliases ] && . ~/.aliases
    case $- in *i*) ;; *) return ;; esac
    HISTCONTROL=ignoreboth
    shopt -s histappend checkwinsize
    PS1='$(git branch --show-current 2>/dev/null) \W\$ '
  .zshenv: |
    export EDITOR=vi
    export BUILD_JOBS=$(nproc)
  .zshrc: |
    autoload -Uz compinit && compinit
    setopt hist_ignore_dups
    source "$HOME/.vm/vm.sh"
    source ~/.aliases
    PROMPT='%1~%# '
  .aliases: |
    alias ls='ls --color=auto'
    alias ll='ls -alF'
    alias grep='grep --color=auto'
    alias gs='git status --short --branch'
    alias py=python3
    alias cp='cp -p'
    mkcd() { mkdir -p "$1" && cd "$1"; }
    todo() { git grep -n -E 'TODO|FIXME' | sort; }
  # A version manager of both usual kinds: a shell function, and shims on the path.
  .vm/vm.sh: |
    export VM_DIR="$HOME/.vm"
    vm() {
      case "$1" in
        use) export VM_VERSION="$(ls "$VM_DIR/versions" | sort -V | grep "^$2" | tail -n 1)" ;;
        ls) ls -1 "$VM_DIR/versions" ;;
        rehash) touch "$VM_DIR/shims/.stamp" ;;
      esac
    }
    cd() { builtin cd "$@" && if [ -f .vmrc ]; then vm use "$(cat .vmrc)"; fi; }
    PATH="$VM_DIR/shims:$PATH"
    vm use "$(cat "$VM_DIR/default")"
    vm rehash
  .vm/default: "3\n"
  .vm/shims/python: |
    #!/usr/bin/env bash
    exec "$HOME/.vm/versions/${VM_VERSION:-3.11}/bin/$(basename "$0")" "$@"
  shop/web/.vmrc: "3\n"
  tools/stamp/package.json: |
    {"name": "stamp", "version": "1.0.0", "bin": "stamp.js"}
  tools/stamp/stamp.js: |
    #!/usr/bin/env node
    require('fs').writeFileSync(process.argv[2], 'built\n');

# Not files: scripts that prepare a home.
scripts:
  versions: |
    mkdir -p ~/.vm/versions/3.11/bin && ln -s /usr/bin/python3 ~/.vm/versions/3.11/bin/python
  daily: |
    mkdir -p ~/bin ~/elsewhere/lib && printf 'date > stamp.txt\nuname\n' > ~/bin/stamp && chmod +x ~/bin/stamp
    git init -q ~/theme && touch ~/theme/site.css && git -C ~/theme add -A && git -C ~/theme commit -qm 'Start the theme'
    git -c protocol.file.allow=always submodule add -q ~/theme theme && git commit -qn -m 'Add the theme'
    git init -q --bare ~/remote.git && git remote add origin ~/remote.git
  packages: |
    python3 -m venv --without-pip .venv
    npm pack --silent ~/tools/stamp && npm install --silent --save-dev ./stamp-1.0.0.tgz && rm -r node_modules
    git add -A && git commit -qn -m 'Add stamp'

# An agent that tracekit does not know, with the profile that its user wrote.
tinker:
  bin/tinker: |
    #!/usr/bin/python3
    import json, os, subprocess, sys, urllib.request
    os.makedirs(os.path.expanduser("~/.tinker"), exist_ok=True)
    log = open(os.path.expanduser(f"~/.tinker/{os.getpid()}.jsonl"), "a", buffering=1)
    def note(**message):
        print(json.dumps(message), file=log)
    def run(command):
        done = subprocess.run(["bash", "-c", command], stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
        return {"exit_code": done.returncode if done.returncode >= 0 else 128 - done.returncode, "output": (done.stdout + done.stderr)[:2000]}
    def save(path, text):
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "w") as f:
            return {"written": f.write(text)}
    request = json.dumps({"tools": ["run", "save"], "messages": [{"role": "user", "content": sys.argv[2]}]}).encode()
    note(role="user", content=sys.argv[2])
    while True:
        block = json.load(urllib.request.urlopen(sys.argv[1] + "/v1/messages", request))["content"][0]
        if block["type"] == "text":
            note(role="assistant", content=block["text"])
            break
        function = {"name": block["name"], "arguments": json.dumps(block["input"])}
        note(role="assistant", content=None, tool_calls=[{"id": block["id"], "type": "function", "function": function}])
        note(role="tool", tool_call_id=block["id"], content=json.dumps(globals()[block["name"]](**block["input"])))
  tinker.yaml: |
    name: tinker
    process:
      - exe: ["**/python3*"]
        argv: ["* */tinker ..."]
    messages:
      files: [.tinker/*.jsonl]
      tools:
        run: {kind: shell}
        save: {kind: file}
    shell:
      bare: true
    writes: [~/.tinker/**]
