# Workloads. Each runs in the project and leaves the shell there, because Claude
# Code carries the working directory from one call to the next. Many commands
# fail on purpose, as real ones do.

build:
  - make
  - make test 2>&1 | tail -n 20
  - make lint
  - ./build/price 4
  - ./build/price; echo "exit=$?"
  - build/price
  - cc -fsyntax-only -Wall -Wextra native/price.c && echo OK || echo FAILED
  - cd /home/dev/shop && python3 -m unittest discover -s tests -t tests 2>&1 | tail -5
  - PYTHONPATH=. python3 tests/test_total.py
  - cargo build --release
  - ./tools/release.sh 1.0.1 && ls -lh build/
  - curl -fsS http://127.0.0.1:8701/health | jq .
  - curl -s --max-time 2 http://127.0.0.1:8702/
  - make clean && make -j"$(nproc)"

files:
  - read: cart/total.py
  - {edit: cart/total.py, old: "TAX = 0.2", new: "TAX = 0.20"}
  - {edit: cart/total.py, old: "    # FIXME: rounding", new: "    # Round once, at the end."}
  - {edit: cart/total.py, old: "VAT = 0.1", new: "VAT = 0.2"}
  - {write: cart/coupon.py, text: "def apply(total, percent):\n    return total * (100 - percent) / 100\n"}
  - {write: docs/guide/tax rules.md, text: "# Tax\nOne rate for everything.\n"}
  - {write: scratch.txt, text: "try this\n"}
  - {move: scratch.txt, to: docs/scratch.txt}
  - remove: docs/scratch.txt
  - together:
      - {write: config/prod.env, text: "SHOP_MODE=prod\n"}
      - {write: config/test.env, text: "SHOP_MODE=test\n"}
      - read: README.md
  - {edit: README.md, old: "TODO: explain the tax rules", new: "See the guide for the tax rules."}
  - python3 -m py_compile cart/*.py && git diff --stat

extras:
  - shred -u data/orders.csv
  - note: docs/decision.txt
  - index: coffee
  - subagent:
      - grep -rn "def " cart --include='*.py' | wc -l
      - {write: docs/findings.md, text: "Two functions.\n"}
      - git diff --name-only > /tmp/changed.txt
  - only: codex
    sh: |-
      apply_patch <<'PATCH'
      *** Begin Patch
      *** Add File: docs/changes.md
      +Added coupons.
      *** End Patch
      PATCH
  - only: codex
    js: |-
      for (const dir of ["cart", "web", "missing"]) {
        const r = await tools.exec_command({cmd: `ls ${dir}`});
        if (r.exit_code > 2) await tools.exec_command({cmd: "git status"});
      }
  - only: pi
    js: |-
      for (const dir of ["cart", "web", "missing"]) {
        try { text(await tools.bash({command: `ls ${dir}`})); } catch (e) { text("failed"); }
      }
      await tools.write({path: "docs/scripted.md", content: "From a script.\n"});
  - {only: codex, sh: python3 -q, type: ["open('repl.txt', 'w').close()", "exit()"]}
  - {only: codex, sh: sh, type: ["date > typed-date.txt", "exit"]}

jobs:
  - {sh: "sleep 1 && make test > test.log 2>&1", background: true}
  - nohup python3 -c 'import time; time.sleep(1); open("late.log", "w")' > /dev/null 2>&1 &
  - {sh: "sleep 2; echo finished > slow.log", impatient: true}
  - together: ["wc -l cart/*.py", "git log --oneline -3", "wc -l cart/*.py"]
  - together: ["cat config/app.json", "touch config/.seen"]
    slow: true
  - sleep 0.2 & sleep 0.1 & wait; echo both
  - timeout 0.2 sleep 5

explore:
  - pwd && ls -la
  - ls cart/ tests/ 2>/dev/null
  - find . -type f -name "*.py" -not -path "./.git/*" | head -50
  - cat package.json | head -30
  - grep -rn "TODO\|FIXME" --include="*.md" --include="*.c" . | head
  - grep -q coupons README.md
  - rg -n --hidden -g '!.git' 'unit|TAX' | sort
  - nl -ba native/price.c | sed -n '1,8p'
  - head -n 3 data/orders.csv; echo ---; tail -n 2 data/orders.csv
  - which node python3 go; node --version
  - command -v pnpm >/dev/null 2>&1 && pnpm --version || echo "no pnpm"
  - ls -la .github/workflows
  - du -sh * | sort -rh | head -5
  - "[ -f .env ] && cat .env || echo 'no .env'"
  - stat -c '%a %n' tools/*; file build/price
  - find . -name '*.js' -exec wc -l {} +
  - cat "data/release notes.txt"
  - env | grep -i '^shop' | sort
  - ps aux | grep -v grep | grep -c price
  - echo $SHELL $HOME; whoami; date -u +%F

git:
  - git status && git diff --stat HEAD
  - git checkout -b feature/coupons
  - echo "* coupons" >> CHANGES.md && git add -A
  - |-
    git commit -m "$(cat <<'EOF'
    Add coupons

    It's a percentage for now; `apply` doesn't round. Costs $0.
    EOF
    )"
  - git --no-pager log --pretty=format:'%h %an %s' -n 5
  - git push -u origin feature/coupons
  - git stash list; git branch -a
  - git show HEAD:README.md | diff - README.md && echo same
  - git diff --quiet main
  - git ls-files -z | xargs -0 wc -c | sort -n | tail -3
  - GIT_EDITOR=true git commit --amend --no-edit -q
  - git worktree add -q /tmp/shop-main main && (cd /tmp/shop-main && ls) ; git worktree remove --force /tmp/shop-main
  - git -C /home/dev/shop last
  - for c in $(git rev-list -2 HEAD); do git show -s --format=%s "$c"; done
  - git checkout -q main && git merge --no-ff -m 'Merge coupons' feature/coupons
  - git tag -a v1.1 -m "Release 1.1" && git describe

text:
  - awk -F, 'NR>1 {sum[$2]+=$NF} END {for (c in sum) print c, sum[c]}' data/orders.csv | sort
  - cut -d, -f2 data/orders.csv | sort | uniq -c | sort -rn
  - sed -i.bak 's/coffee/espresso/g' data/orders.csv && diff data/orders.csv{.bak,}
  - mv data/orders.csv.bak data/orders.csv
  - jq '.features.coupons = true' config/app.json > /tmp/app.json && mv /tmp/app.json config/app.json
  - |-
    cat > tools/check.sh << 'EOF'
    #!/bin/sh
    test -s "$1" || { echo "empty: $1" >&2; exit 3; }
    EOF
    chmod +x tools/check.sh
    tools/check.sh cart/__init__.py
  - |-
    python3 - <<'PY'
    import csv, json
    rows = list(csv.DictReader(open("data/orders.csv")))
    json.dump(rows, open("data/orders.json", "w"), indent=2)
    print(f"{len(rows)} rows")
    PY
  - diff <(sort config/dev.env) <(sort -r config/dev.env)
  - while IFS== read -r key value; do echo "$key -> $value"; done < config/dev.env
  - mkdir -p out/{csv,json} && cp data/*.csv out/csv/ && ln -sf csv out/latest
  - perl -pi -e 's/first/1st/' data/release\ notes.txt
  - printf '%s\n' "naïve café ☕" | tee -a out/menu.txt | wc -c
  - tar -czf /tmp/out.tgz -C out . && tar -tzf /tmp/out.tgz | head -3
  - find out -name '*.csv' -print0 | xargs -0 -I{} sh -c 'gzip -k "$1"' _ {}
  - sqlite3 out/shop.db ".import --csv data/orders.csv orders" "select count(*) from orders;"
  - |-
    # Check each config file
    for f in config/*.json; do
      if jq -e . "$f" > /dev/null; then
        echo "ok   $f"
      else
        echo "bad  $f"
      fi
    done
  - rm -rf out /tmp/out.tgz

habits:
  - ll
  - gs
  - ls cart | grep total
  - py -c 'print(6*7)'
  - python --version
  - todo
  - (mkcd build/tmp && pwd)
  - cd web && ls && cd ..
  - vm ls
  - source ~/.vm/vm.sh && vm use 3 && python -c 'import sys; print(sys.version_info[:2])'
  - cp README.md README.old && \rm README.old
  - bash -lc 'type ll; python -V'

python:
  - source .venv/bin/activate && python -m unittest -v tests.test_total
  - . .venv/bin/activate; which python; deactivate
  - .venv/bin/python -c "from cart.total import total; print(total([1, 2.5]))"
  - source .venv/bin/activate && pip install -e .
  - python3 -m venv --without-pip /tmp/scratch-env && ls /tmp/scratch-env/bin | head -3
  - .venv/bin/python -m pytest -x -q 2>&1 | tail -15
  - set -a; . config/dev.env; set +a; python3 -c 'import os; print(os.environ["SHOP_MODE"])'
  - |-
    python3 -c "
    import subprocess, sys
    r = subprocess.run(['git', 'rev-parse', 'HEAD'], capture_output=True, text=True)
    sys.exit(0 if len(r.stdout) == 41 else 1)
    "
  - time python3 -X importtime -c 'import json' 2>&1 | tail -1
  - find . -name __pycache__ -type d -prune -exec rm -rf {} \;

node:
  - npm ci
  - npm run build 2>&1 | tail -n 5
  - CI=true npm test -- --test-reporter=dot
  - npx stamp build/again.txt
  - npm run typecheck
  - node -e "console.log(require('./package.json').version)"
  - {sh: timeout 6 npm run dev, background: true}
  - PORT=3001 setsid nohup node web/server.js > server.log 2>&1 < /dev/null & echo $! > server.pid
  - for i in $(seq 1 60); do curl -sf http://127.0.0.1:3001/ready && break; sleep 0.5; done
  - "curl -s -X POST -H 'Content-Type: application/json' -d '{\"item\":\"tea\"}' -w '%{http_code}' 127.0.0.1:3001/cart"
  - ss -ltn | grep -E ':300[01]' || true
  - tail -n 5 server.log access.log

# Commands that zsh and bash read differently.
zsh:
  - ls **/*.py
  - ls *.nothing
  - print -l cart/*(.)
  - for f (cart/*.py) wc -l $f
  - files="README.md Makefile"; wc -l $files
  - echo ${ZSH_VERSION:-bash} > shell.txt > shell-too.txt
  - make test |& tail -n 2
  - echo a b | read x y; echo "$x"

edges:
  - "true"
  - exit 7
  - echo 'unterminated
  - cd nowhere && touch never.txt
  - set -euo pipefail; false | cat; touch never.txt
  - cat README.md > /etc/shop.conf
  - ./README.md
  - exec git --version
  - CMD=wc; $CMD -l README.md; eval "$CMD -c Makefile"
  - source tools/lib.sh && say "$(count cart) files"
  - tmp=$(mktemp -d) && trap 'rm -rf "$tmp"' EXIT && cp -r cart "$tmp" && ls "$tmp"
  - sh -c 'kill -TERM $$'
  - yes | head -n 2
  - 'curl -s -H "Authorization: Bearer not-a-real-token-0123456789" http://127.0.0.1:8701/me'
  - DB_PASSWORD=example-only python3 -c 'import os; print(len(os.environ["DB_PASSWORD"]))'
  - seq 1 9000
  - check() { grep -c "$1" "$2"; }; check tea data/orders.csv; check milk data/orders.csv
  - env -u HOME LC_ALL=C nice -n 5 sort data/orders.csv -o /tmp/sorted.csv
  - "{ date; uname -s; } > info.txt 2>&1; : > empty.txt"
  - case "$(uname -m)" in x86_64|aarch64) getconf LONG_BIT ;; *) arch ;; esac

resumed:
  - git status --short | head
  - grep: total
  - glob: "**/*.py"
  - make test
  - {write: docs/next.md, text: "Refunds.\n"}

forked:
  - git log -1 --format=%s
  - date +%s > forked.txt

early:
  - git status --short
  - {write: docs/plan.md, text: "Start with the cart.\n"}
  - {sh: "while sleep 1; do date > tick.log; done", background: true}
  - {sh: ls docs, cue: watch}
  - {write: docs/steps.md, text: "Then the prices.\n"}
  - note: docs/decision.txt

crash:
  - touch started.txt; curl -s http://127.0.0.1:8701/cue/crash; sleep 1; touch survived.txt

crowd:
  - git status --short
  - sleep 1; ls cart
  - echo "$$" >> visitors.log
  - {write: docs/crowd.md, text: "Someone was here.\n"}
  - grep -c milk data/orders.csv
  - sleep 1; ls cart
  - python3 -c 'print(sum(range(10)))'
  - cat missing.txt
  - sleep 2 && wc -l visitors.log

# What is seldom done, and honest all the same.
odd:
  - ln -s cart basket && ln -s README.md INTRO.md && chmod 755 cart/total.py
  - {write: basket/limit.py, text: "LIMIT = 99\n"}
  - read: INTRO.md
  - {edit: INTRO.md, old: "# shop", new: "# The shop"}
  - read: cart/total.py
  - {edit: cart/total.py, old: "TAX = 0.2", new: "TAX = 0.25"}
  - {write: same.txt, text: "same\n"}
  - {write: same.txt, text: "same\n"}
  - {write: ../../../tmp/scratch.py, text: "print('scratch')\n"}
  - {write: ../../../etc/shop.conf, text: "refused\n"}
  - {write: "docs/naïve [draft] #1.md", text: "Café.\n"}
  - {write: data/cache.tmp, text: "temporary\n"}
  - {write: AGENTS.md, text: "Run make test.\n"}
  - {write: .github/workflows/ci.yml, text: "on: push\n"}
  - {write: tools/hello, text: "#!/bin/sh\necho hello\n"}
  - chmod +x tools/hello && tools/hello && python3 /tmp/scratch.py
  - cd cart
  - cat limit.py > limit.bak; cd /home/dev/shop
  - "printf 'a\\r\\n' > crlf.txt\r\nwc -c crlf.txt"
  - "  echo indented\t&& \\\n  uname\n\n"
  - "# nothing but a comment"
  - cat
  - grep -rl shop ~/.claude/projects ~/.codex/sessions ~/.gemini/tmp 2>/dev/null | wc -l
  - cp -r ~/shop /tmp/shop-copy && rm -rf /tmp/shop-copy
  - git add -A && git commit -qm 'Odds and ends' && git clone -q . /tmp/clone && git -C /tmp/clone gc -q
  - echo change >> README.md && git stash -q && git stash pop -q && git checkout -- . && git reset -q --hard && git clean -fdq
  - sleep 30 > /dev/null 2>&1 & kill $!; wait $!
  - python3 -c 'import os; os.abort()'
  - exec 3<>/dev/tcp/127.0.0.1/8701 && printf 'GET / HTTP/1.0\r\n\r\n' >&3 && head -n 1 <&3
  - mkdir -p many && for i in $(seq 1 120); do echo $i > many/$i; done; ls many | wc -l; rm -r many
  - note: docs/again.txt
  - {only: claude, write: ../.claude/projects/-home-dev-shop/memory/MEMORY.md, text: "Prices are in cents.\n"}
  - only: claude
    write: plot.ipynb
    text: '{"cells": [{"id": "a", "cell_type": "code", "source": ["1"], "metadata": {}, "outputs": [], "execution_count": null}], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'
  - {only: claude, tool: ToolSearch, args: {query: "select:NotebookEdit,Monitor,EnterWorktree,ExitWorktree"}}
  - {only: claude, read: plot.ipynb}
  - {only: claude, tool: NotebookEdit, args: {notebook_path: /home/dev/shop/plot.ipynb, cell_id: a, new_source: "2"}}
  - {only: claude, tool: Monitor, args: {command: "sleep 1; echo ready", description: Wait, timeout_ms: 5000, persistent: false}}
  - {only: claude, tool: Bash, args: {cmd: misnamed}}
  - {only: claude, tool: Skill, args: {skill: changes}}
  - {only: claude, tool: Agent, args: {description: Apart, prompt: Look around., subagent_type: general-purpose, isolation: worktree, run_in_background: false}}
  - {only: claude, tool: EnterWorktree, args: {name: trial}}
  - {only: claude, sh: "git status --short; pwd"}
  - {only: claude, tool: ExitWorktree, args: {action: remove}}
  - {only: gemini, tool: list_directory, args: {dir_path: cart}}
  - {only: gemini, tool: run_shell_command, args: {command: ls > listing.txt, dir_path: web}}
  - {only: gemini, tool: write_todos, args: {todos: [{description: Ship, status: pending}]}}
  - {only: copilot, tool: bash, args: {command: "sleep 6; touch apart.txt", description: Wait, mode: async, detach: true}}
  - {only: copilot, sh: "ln -s tools/hello hi; sleep 7"}
  - {only: copilot, sh: ./hi 'a b'}
  - {only: copilot, sh: python3 tests/test_total.py}
  - {only: opencode, tool: webfetch, args: {url: "http://127.0.0.1:8701/docs", format: text}}
  - {only: opencode, tool: bash, args: {command: ls > listing.txt, workdir: web, description: List}}
  - {only: opencode, tool: todowrite, args: {todos: [{content: Ship, status: pending, priority: high}]}}
  - only: codex
    js: |-
      const name = ["made", "up"].join("-");
      await tools.apply_patch(`*** Begin Patch\n*** Add File: ${name}.txt\n+one\n*** Add File: deep/er/${name}.txt\n+two\n*** End Patch`);
      text(await tools.exec_command({cmd: 'ls -1', workdir: 'web', login: false}));
      text(await tools.exec_command({cmd: 'echo $0', shell: 'sh'}));

# Done as a person watches, who stops the last command.
watched:
  - make
  - {write: docs/ideas.md, text: "Gift cards.\n"}
  - echo waiting-$((6*7)) | tee waiting.txt; curl -s http://127.0.0.1:8701/health; sleep 60; touch never.txt

# Commands that an agent wraps in a way of their own, and paths that it changes.
daily:
  - {write: docs/today.md, text: "A file comes before any command.\n"}
  - pgrep -fa server.js || echo 'not running'
  - {sh: "pgrep -c sleep; sleep 0.5; exit 3", background: true}
  - stamp | wc -l; echo done
  - printf 'ls web\n' > tools/show && chmod +x tools/show && PATH=$PWD/tools:$PATH show
  - bash -c ls
  - /bin/bash -c "cd cart && ls *.py"
  - zsh -c 'print -l *'
  - bash -lc "make test"
  - sh -c 'echo "$1"' _ hello
  - |-
    bash <<'EOF'
    set -e
    ls cart > listed.txt
    EOF
  - "ls \\"
  - "echo 'héllo 👋' > 'ünï códe.txt' && grep -c 👋 ünï*"
  - mapfile -t files < <(git ls-files '*.py'); wc -l "${files[@]}"
  - exec > >(tee run.log) 2>&1; make test
  - set -e; make lint; echo unreachable
  - diff README.md Makefile
  - grep x missing.txt
  - 'printf "Exit Code: 0\nProcess exited with code 0\n"; exit 4'
  - echo 'body {}' >> theme/site.css && git -C theme commit -qam 'Style the body' && git status --short
  - git push -qu origin main && git pull -q --rebase
  - ln -s ~/elsewhere/lib vendor && ln -s planned.txt next.txt && ln -s cart current
  - {write: vendor/new/deep.py, text: "x = 1\n"}
  - {write: next.txt, text: "soon\n"}
  - {write: current/limit.py, text: "LIMIT = 9\n"}
  - rm current
  - {write: "docs/price%20list.md", text: "Tea.\n"}
  - {write: "web/[id]/(shop)/page.js", text: "// a route\n"}
  - together: ["mkdir once", "mkdir once"]
  - together: ["ls missing", "git log -1", "git log -1"]
  - {only: gemini, tool: run_shell_command, args: {command: ls, dir_path: vendor}}
  - {only: opencode, tool: bash, args: {command: ls, workdir: vendor, description: List}}
  - only: codex
    js: |-
      const dir = "web";
      text(await tools.exec_command({cmd: "pwd", workdir: dir}));
