# What programs are run for. runner.go describes the keys. Of the rows that fit a command, the one with the most
# subcommands wins, and then the first. A listed program with no fitting row, such as `go env`, is for nothing.
runners:
  # Go
  - run: [go test]
    does: [test]
    implies: [build, types]
    language: go
    sigpipe: true
    compilers: [compile, link, asm, cgo]
    binaries: .test
    idle: [-c, -n, -list=, -run=^$, -run=^$$, -run=XXX, -run=xxx, -run=NONE, -count=0]
    filters: [-run=, -skip=, -short, -fuzz=]
    values: [-C=, -timeout=, -tags=, -o=, -p=, -parallel=, -coverprofile=, -covermode=, -coverpkg=, -bench=,
             -benchtime=, -fuzztime=, -ldflags=, -gcflags=, -mod=, -vet=, -shuffle=, -cpu=, -exec=]
  - {run: [go build, go install], does: [build], implies: [types], language: go, sigpipe: true, idle: [-n]}
  - {run: [go vet], does: [lint], implies: [build, types], language: go, sigpipe: true, idle: [-n]}
  - {run: [go run], does: [unknown], implies: [build], language: go, tasks: fixed}
  - {run: [go tool, go generate], tasks: fixed}
  - {run: [go mod, go get, go work], does: [install]}
  - {run: [gotestsum, ginkgo], does: [test], implies: [build], language: go, values: [--format=, -f=, --junitfile=]}
  - {run: [golangci-lint run, staticcheck, revive, govulncheck, errcheck, gosec, golint], does: [lint],
     implies: [format], language: go, sigpipe: true, mutes: [--issues-exit-code=0],
     values: [-c=, --config=, --timeout=]}
  - {run: [gofmt, gofumpt, goimports], needs: [-w], does: [format], language: go}
  - {run: [gofmt, gofumpt, goimports], does: [format], language: go, mute: true}
  - {run: [go fmt], does: [format], language: go}

  # Node
  - {run: [npm test, npm t, npm tst], does: [test], language: node, tasks: fixed, misfires: [254]}
  - run: [npm run, npm run-script, pnpm run, pnpm, yarn run, yarn, bun run, deno task]
    language: node
    tasks: first
    misfires: [254]
    mutes: [--if-present]
    filters: [-w=, --workspace=, --filter=, -F=]
    values: [--prefix=, -C=, --dir=, --cwd=]
  - {run: [node], needs: [--run], language: node, tasks: first}
  - {run: [turbo run, turbo, lerna run, nx, run-s, run-p, npm-run-all], language: node, tasks: all, filters: [--filter=]}
  - {run: [npm exec, pnpm exec, pnpm dlx, yarn exec, yarn dlx, yarn workspace, yarn workspaces, bun x]}
  - run: [npm install, npm i, npm ci, npm add, npm update, npm uninstall, pnpm install, pnpm i, pnpm add, pnpm remove,
          pnpm update, yarn install, yarn add, yarn remove, bun install, bun add, bun remove]
    does: [install]
    tasks: fixed
  - {run: [bun, deno run, npm start], does: [unknown], tasks: fixed, idle: [-v]}
  - run: [node, tsx]
    needs: [--test]
    does: [test]
    language: node
    filters: [--test-name-pattern=, --test-skip-pattern=, --test-only]
    values: [--test-reporter=, --import=, --require=, -r=, --loader=]
  - {run: [node], needs: [--check, -c], implies: [build, lint], language: node}
  - run: [jest, vitest, vitest run, mocha, _mocha, ava, tap, jasmine, uvu, bun test, deno test, react-scripts test,
          ng test, karma start]
    does: [test]
    language: node
    idle: [--listTests, --showConfig, --clearCache, --dry-run, --init]
    filters: [-t=, --testNamePattern=, --testPathPattern=, --testPathPatterns=, -g=, --grep=, --project=, --changed,
              --selectProjects=, --shard=, -o, --onlyChanged]
    values: [-c=, --config=, --reporter=, --reporters=, -R=, --require=, -r=, --maxWorkers=, --timeout=, --env=, --pool=]
  - {run: [vitest list]}
  - {run: [playwright test, cypress run], does: [test], language: node, suite: e2e, idle: [--list],
     filters: [-g=, --grep=, --project=, --spec=], values: [-c=, --config=, --reporter=, --workers=]}
  - {run: [tsc, tsgo, vue-tsc], does: [build, types], language: node, idle: [-v, --init, --showConfig],
     filters: [-p=, --project=]}
  - {run: [svelte-check, deno check, astro check], does: [types], implies: [build], language: node}
  - {run: [next build], does: [build], implies: [types, lint], language: node}
  - run: [vite build, nuxt build, astro build, ng build, react-scripts build, bun build, webpack, rollup,
          esbuild, tsup, tsdown, parcel build, babel, swc]
    does: [build]
    implies: [types]
    language: node
  - {run: [eslint, oxlint, stylelint, standard, xo, next lint, deno lint], does: [lint], language: node, idle: [-v],
     filters: [--rule=, --ignore-pattern=], values: [-c=, --config=, --ext=, -f=, --format=]}
  - {run: [biome check, biome ci, biome lint], does: [lint], implies: [format], language: node}
  - {run: [prettier, deno fmt], needs: [--check, -c, -l, --list-different], does: [format]}
  - {run: [prettier, biome format, deno fmt], implies: [format], tasks: fixed}

  # Python
  - run: [pytest, py.test, nose2]
    does: [test]
    language: python
    misfires: [4, 5]
    faults: [1]
    idle: [--collect-only, --co, --fixtures, --markers, --setup-plan, --setup-only, -V]
    filters: [-k=, -m=, --deselect=, --ignore=]
    values: [-c=, -p=, -o=, -n=, -W=, --tb=, --maxfail=, --cov-report=, --rootdir=, --junitxml=, --timeout=, --color=]
  - {run: [unittest, unittest discover, manage.py test, django-admin test, django test, setup.py test, doctest],
     does: [test], language: python, misfires: [5], filters: [-k=, --tag=],
     values: [-s=, -p=, -t=, --settings=]}
  - {run: [tox, nox], does: [test], language: python, tasks: fixed, idle: [-l, --list, --notest],
     filters: [-e=, -s=]}
  - {run: [hatch test], does: [test], language: python, tasks: fixed}
  - {run: [hatch run, pdm run, poe, invoke], language: python, tasks: first}
  - {run: [build, uv build, poetry build, hatch build, setup.py build, maturin build, compileall, py_compile],
     does: [build], language: python}
  - {run: [mypy, pyright, basedpyright, ty check, pyrefly check], does: [types], implies: [build], language: python}
  - {run: [ruff, ruff check, flake8, pylint, pyflakes, pycodestyle, pydocstyle, bandit], does: [lint],
     language: python, mutes: [--exit-zero], filters: [--select=, --ignore=, --extend-ignore=, --disable=],
     values: [--config=, --max-line-length=]}
  - {run: [ruff format, black, isort], needs: [--check, --check-only, --diff], does: [format], language: python}
  - {run: [ruff format, black, isort], implies: [format], language: python, tasks: fixed}
  - run: [pip install, pip uninstall, uv sync, uv add, uv remove, uv lock, uv pip, uv venv, venv, poetry install,
          poetry add, poetry lock, pipenv install]
    does: [install]
    implies: [build]
  - {run: [uv run, poetry run, pipenv run, coverage report]}

  # Rust
  - run: [cargo test, cargo t, cargo nextest run, cargo llvm-cov, cargo tarpaulin]
    does: [test]
    implies: [build, types]
    language: rust
    compilers: [rustc, build-script-build]
    binaries: /deps/
    idle: [--no-run, --list]
    filters: [-p=, --package=, --test=, --bin=, --lib, --doc, --skip=, --exclude=, --ignored, --manifest-path=]
    values: [--features=, -F=, --target=, --target-dir=, --profile=, -j=, --test-threads=, --color=, -D=, -W=, -A=]
  - {run: [cargo check, cargo c], does: [build, types], language: rust, filters: [-p=, --package=]}
  - {run: [cargo build, cargo b, cargo install, rustc], does: [build], implies: [types], language: rust,
     idle: [-V, -vV, --print=, --explain=], filters: [-p=, --package=, --bin=, --manifest-path=], values: [-o=]}
  - {run: [cargo clippy], does: [lint], implies: [build, types], language: rust, filters: [-p=, --package=]}
  - {run: [cargo fmt, rustfmt], needs: [--check], does: [format], language: rust}
  - {run: [cargo fmt, rustfmt], implies: [format], language: rust, tasks: fixed}
  - {run: [cargo run, cargo r, cargo xtask, cargo make], does: [unknown], implies: [build], tasks: fixed}
  - {run: [cargo add, cargo remove, cargo update, cargo fetch], does: [install]}

  # Task runners
  - run: [make, gmake]
    does: [build]
    tasks: all
    idle: [-n, --dry-run, --just-print, -q, -p, -v, -t, --touch]
    mutes: [-i, --ignore-errors]
    values: [-C=, --directory=, -f=, --file=]
  - {run: [ninja], does: [build], tasks: all, idle: [-n, -t=], values: [-C=]}
  - {run: [just, task, rake, mage, mise run, mix, sbt], tasks: all, idle: [-l, --list, -n, --dry-run, --dry, -T]}
  - {run: [pre-commit run, lefthook run, lint-staged], implies: [lint, format], tasks: fixed}

  # C and C++
  - {run: [cc, gcc, g++, c++, clang, clang++], does: [build], language: c, idle: [-E, -M, -MM, -dumpversion],
     values: [-o=, -I=, -L=, -D=]}
  - {run: [cmake], needs: [--build], does: [build], tasks: fixed}
  - {run: [meson compile, bazel build, zig build, swift build], does: [build]}
  - {run: [ctest, meson test, bazel test, zig test, zig build test, swift test], does: [test], implies: [build],
     idle: [-N], filters: [-R=, -E=, -L=, --filter=], values: [--test-dir=, -C=, -j=]}
  - {run: [clang-tidy, cppcheck, cpplint, splint], does: [lint], language: c}

  # Others
  - {run: [mvn package, mvn install, mvnw package, mvnw install], needs: [-DskipTests, -Dmaven.test.skip],
     does: [build], language: jvm}
  - {run: [mvn test, mvn verify, mvn clean test, mvn clean verify, mvnw test, mvnw verify, mvnw clean test,
           mvnw clean verify], does: [test], implies: [build], language: jvm, filters: [-Dtest=, -pl=]}
  - {run: [mvn compile, mvnw compile], does: [build], language: jvm}
  - {run: [mvn package, mvn install, mvnw package, mvnw install], does: [build], implies: [test], language: jvm}
  - {run: [mvn, mvnw], does: [unknown], idle: [-v]}
  - {run: [gradle build, gradlew build], does: [build], implies: [test, lint], language: jvm, idle: [-m]}
  - {run: [gradle, gradlew], language: jvm, tasks: all, idle: [-m, --dry-run], filters: [--tests=, -x=]}
  - {run: [javac, kotlinc], does: [build], language: jvm, values: [-d=, -cp=]}
  - {run: [dotnet test], does: [test], implies: [build], language: dotnet, idle: [--list-tests], filters: [--filter=]}
  - {run: [dotnet build, dotnet publish], does: [build], implies: [lint, types], language: dotnet}
  - {run: [rspec, rails test], does: [test], language: ruby, idle: [--dry-run], filters: [-e=, -t=, --tag=, -n=]}
  - {run: [rubocop], does: [lint, format], language: ruby}
  - {run: [phpunit, pest, artisan test], does: [test], language: php, filters: [--filter=, --testsuite=, --group=]}
  - {run: [phpstan, psalm, phpcs], does: [lint, types], language: php}
  - {run: [bats, shellspec, prove, flutter test, dart test], does: [test]}
  - {run: [shellcheck, markdownlint, markdownlint-cli2, yamllint, hadolint, actionlint, flutter analyze, dart analyze,
           terraform validate], does: [lint]}

  # Version control
  - run: [git commit]
    does: [commit]
    tasks: fixed
    sigpipe: true
    idle: [--dry-run]
    values: [-C=, -c=, -m=, -am=, --message=, -F=, --git-dir=, --work-tree=]
  - {run: [git merge, git cherry-pick, git revert, git rebase, git am, git pull], does: [restore], implies: [commit],
     tasks: fixed}
  - {run: [git commit-tree, jj commit, jj describe, jj new, hg commit], implies: [commit]}
  - {run: [git push, git send-pack, git subtree push, jj git push, hg push], does: [push], tasks: fixed,
     idle: [-n, --dry-run]}
  - {run: [git stash, git stash push, git stash save], does: [stash, restore]}
  - {run: [git stash pop, git stash apply], does: [unstash, restore]}
  - {run: [git stash list, git stash show, git stash drop, git stash create, git stash store, git stash clear]}
  - {run: [git checkout, git switch, git restore, git reset, git apply, git bisect, git worktree, git clean, cp, mv,
           patch], does: [restore], tasks: fixed}
  - {run: [git diff, git show, gh pr diff, gh pr view], does: [review]}
  - {run: [git log], needs: [-p, --patch, --stat, --name-only, --name-status], does: [review]}
  - {run: [git clone, git fetch, git ls-remote, git submodule, apt-get, apt], does: [install]}

  # Work that is done out of sight
  - run: [ssh, mosh, docker run, docker exec, docker build, docker buildx, docker start, docker compose, docker-compose,
          podman run, podman exec, podman build, podman compose, kubectl exec, kubectl run, devcontainer exec, tmux,
          screen, systemd-run, at, batch, nix build, nix flake check, nix-build, act, vagrant ssh, gh api,
          gh pr merge]
    does: [broker]
    idle: [-V]
  - {run: [gh workflow, gh run, gh pr checks], does: [unknown]}

# What people call a check whose command is longer.
nicknames: {clippy: cargo clippy, nextest: cargo nextest run, golangci-lint: golangci-lint run,
            biome: biome check, playwright: playwright test, cypress: cypress run}

# Programs that check nothing. Some start other programs, which are looked at in their turn.
inert: >
  [ ag awk b2sum base64 basename bat bc bfs bunx bwrap bzip2 cal cat chgrp chmod chown cksum clear cloc cmp column comm
  command corepack cut date dd df diff dircolors direnv dirname du echo egrep env expand expr false fd fdfind fgrep
  file find flock fmt fold free gawk getconf getent grep groups gunzip gzip head hexdump hostname id ionice ip join jq
  kill less ln locale ls lsof man mawk md5sum mkdir mkfifo mktemp more netstat nice nl nohup nproc npx od paste pgrep
  pkill printenv printf ps pwd python pyenv readlink realpath rev rg rm rmdir rsync rustdoc sed seq setsid sha1sum
  sha256sum shuf sleep socat sort split ss stat stdbuf strings stty su sudo sync tac tail tar tee test time timeout
  touch tput tr tracekit tree true truncate tty ugrep uname uniq unzip uptime uvx wc whereis which whoami xargs xxd xz
  yes yq zcat zip zstd

# A change to one language's file does not outdate a run of another's.
languages:
  go: {names: [Go, Golang], files: [.go, go.mod, go.sum]}
  node:
    names: [Node, JS, JavaScript, TS, TypeScript]
    files: [.js, .cjs, .mjs, .jsx, .ts, .mts, .cts, .tsx, .vue, .svelte, .css, package.json, tsconfig.json]
  python: {names: [Python], files: [.py, .pyi, pyproject.toml, requirements.txt]}
  rust: {names: [Rust], files: [.rs, Cargo.toml]}
  jvm: {names: [Java, Kotlin], files: [.java, .kt, .kts, pom.xml]}
  dotnet: {files: [.cs, .csproj]}
  ruby: {names: [Ruby], files: [.rb]}
  php: {names: [PHP], files: [.php]}
  c: {names: [C], files: [.c, .h, .cc, .cpp, .hpp]}
