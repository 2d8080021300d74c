package redact

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// generated returns n bytes that look like a token's body. Tokens are made when
// the test runs, so that no scanner takes this file for a leak.
func generated(n int) string { return strings.Repeat("aB3xK9mQ7zT1", n/12+1)[:n] }

// secretCommands hold § where a secret goes as one shell word.
var secretCommands = []string{
	`PGPASSWORD=§ psql -h db`,
	`export API_TOKEN=§ && make`,
	`env AWS_SECRET_ACCESS_KEY=§ aws s3 ls`,
	`docker run -e DB_PASS=§ image`,
	`tool --password § --verbose`,
	`tool --client-secret=§ --verbose`,
	`tool --api-key § run`,
	`java -Djavax.net.ssl.keyStorePassword=§ -jar a.jar`,
	`keytool -storepass § -list`,
	`kubectl create secret generic s --from-literal=password=§ -n prod`,
	`mysql -u root -p§ shop`,
	`sudo /usr/bin/mysqldump -p§ shop`,
	`sshpass -p § ssh -p 2222 host`,
	`docker login -u me -p § registry.example`,
	`redis-cli -a § ping`,
	`curl -u me:§ https://example.com`,
	`curl -sSu me:§ https://example.com`,
	`curl --user=me:§ https://example.com`,
	`curl -H 'Authorization: Bearer '§ https://example.com`,
	`curl -H 'X-Api-Key: '§ https://example.com`,
	`openssl rsa -passin pass:§ -in a.pem`,
	`unzip -P § a.zip`,
	`htpasswd -bc file me §`,
	`aws configure set aws_secret_access_key § --profile p`,
	`npm config set //registry.example/:_authToken §`,
	`echo § | docker login --password-stdin`,
	`echo § | sudo -S true`,
	`gh auth login --with-token <<< §`,
	`gh secret set NAME --body §`,
	`PASS=§ ./run`,
	`DB_PASSWORD_PROD=§ ./run`,
	`OPENAI_KEY=§ ./run`,
	`curl -E me.pem:§ https://example.com`,
	`mysqladmin -u root password §`,
	`nmcli device wifi connect home password §`,
	`rabbitmqctl add_user me §`,
	`redis-cli auth §`,
	`openssl passwd -6 §`,
	`vault operator unseal §`,
	`mc alias set store http://store me §`,
	`poetry config http-basic.index me §`,
	`dotnet user-secrets set Database §`,
	`az keyvault secret set --name db --value §`,
	`aws secretsmanager create-secret --name db --secret-string §`,
	`kubectl create secret generic s --from-literal=db=§`,
	`fly secrets set DATABASE=§`,
	`echo -n § | gcloud secrets create db --data-file=-`,
	`echo § | sudo -u root -S true`,
	`echo § | kinit me`,
	`echo -n me:§ | base64`,
	`echo db:5432:shop:me:§ > ~/.pgpass`,
	`printf 'USER=%s API_KEY=%s' me § > .env`,
	`jq --arg password § .`,
	`set -x API_TOKEN §`,
	`read PASSWORD <<< §`,
	`PASSWORD+=§`,
	`xfreerdp /u:me /p:§`,
	`vault kv put app/db conn=§`,
	`printf %s § | vercel env add DATABASE production`,
	`netlify env:set API_KEY §`,
	`echo § > ~/.vault-token`,
	`echo § | sudo tee /run/secrets/db`,
	"cat <<EOF\ndon't\nPASSWORD=§\nEOF",
}

var quoters = []func(string) string{
	func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" },
	func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'"'"'`) + "'" },
	func(s string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`").Replace(s) + `"`
	},
	func(s string) string {
		return "$'" + strings.NewReplacer(`\`, `\\`, `'`, `\x27`, "\n", `\n`).Replace(s) + "'"
	},
	func(s string) string {
		quoted, _ := syntax.Quote(s, syntax.LangBash)
		return quoted
	},
	func(s string) string { // as printf %q does
		var out strings.Builder
		for _, c := range []byte(s) {
			if c == '\n' {
				out.WriteString("$'\\n'")
				continue
			}
			if class[c]&worded == 0 {
				out.WriteByte('\\')
			}
			out.WriteByte(c)
		}
		return out.String()
	},
}

func TestSecretsInSentencesAboutACommand(t *testing.T) {
	r := New(nil)
	for _, command := range append(secretCommands, `echo me:§ | chpasswd`) {
		for _, secret := range []string{"QQQ1ZZZ", "'QQQ ZZZ'"} {
			for _, sentence := range []string{
				"ran %s; it exited with status 1", "%s (succeeded)", "sh ran %s; after sh read .env",
			} {
				got := r.String(fmt.Sprintf(sentence, strings.ReplaceAll(command, "§", secret)))
				_, remark, _ := strings.Cut(sentence, "%s")
				if strings.Contains(got, "QQQ") || strings.Contains(got, "ZZZ") || !strings.HasSuffix(got, remark) {
					t.Errorf("%q gave %q", command, got)
				}
			}
		}
	}
}

func TestSecretsAtAnyDepthOfQuoting(t *testing.T) {
	r := New([]byte("key"))
	random := rand.New(rand.NewPCG(1, 2))
	for _, command := range secretCommands {
		for _, secret := range []string{"QQQ1ZZZ", "QQQ ZZZ", `QQQ'ZZZ`, `QQQ"; $x \ ZZZ`, "QQQ&a=b,c|ZZZ"} {
			for range 12 {
				text := strings.Replace(command, "§", quoters[random.IntN(len(quoters))](secret), 1)
				for depth := 0; depth < 6 && len(text) < MaxText-cutLength; depth++ {
					got := r.String(text)
					digested := strings.Contains(got, r.digest(secret)) || strings.Contains(command, "EOF")
					if strings.Contains(got, "QQQ") || strings.Contains(got, "ZZZ") || !digested {
						t.Fatalf("at depth %d\n%s\nbecame\n%s", depth, text, got)
					}
					if argv := r.Argv([]string{"bash", "-c", text}); argv[2] != got {
						t.Fatalf("as an argument\n%s\nbecame\n%s\nnot\n%s", text, argv[2], got)
					}
					text = []string{"bash -c ", "eval ", "ssh host "}[random.IntN(3)] + quoters[random.IntN(len(quoters))](text)
				}
			}
		}
	}
}

func TestOnlyTheSecretIsMasked(t *testing.T) {
	r := New(nil)
	for _, pattern := range append([]string{
		`git clone https://me:§@example.com/a.git`,
		`postgres://me:§@db:5432/shop?sslmode=require`,
		`redis://:§@cache`,
		`curl 'https://example.com/?a=1&access_token=§&b=2'`,
		`curl -d '{"user":"me","password":"§","n":1}' example.com`,
		`{"api_key": "§", "n": 1}`,
		`connect(password="§", user="me")`,
		`Server=db;Password=§;User=me`,
		"db:\n  password: §\n  user: me",
		`api_key = "§"`,
		`psql -c "ALTER USER me WITH PASSWORD '§'"`,
		`mysql -e "CREATE USER me IDENTIFIED BY '§'"`,
		`machine example.com login me password §`,
		`Authorization: Basic §`,
		`echo "$(tool --password "§")" done`,
		`bash -c "source s.sh && eval 'TOKEN=§ make test' < /dev/null"`,
		`python -c 'os.environ["API_KEY"] = "§"'`,
		`echo '<password>§</password>' > settings.xml`,
		`app -dsn 'root:§@tcp(db:3306)/shop'`,
		`redis-cli AUTH §`,
		`redis-cli CONFIG SET requirepass §`, `tool reset-admin-password §`, `vncpasswd -f <<< §`, `KEY_B64=§ app`,
		`doppler secrets set NAME §`, `travis encrypt NAME=§`, `wg set w private-key <(echo §)`, `tool --secret-value §`,
		"kind: Secret\nstringData:\n  url: §", `expect "Password:"; send "§\r"`,
		`cargo login §`, `JWT=§ app`, `tool --api-keys=§`, `ENV API_KEY §`, `tool /password:§`,
		`http_proxy=me:§@proxy:3128 make`, `https://jürgen:§@example.com`, `https://a/?next=https%3A%2F%2Fme%3A§%40host`,
		`app jdbc:oracle:thin:scott/§@db:1521:shop`,
		`mysql -e "ALTER USER me IDENTIFIED WITH plugin BY '§'"`, `SET PASSWORD FOR me = '§'`,
		`create user me identified by §;`, `os.environ.setdefault("API_KEY", "§")`, `define('DB_PASSWORD','§');`,
		`get(url, auth=('me', '§'))`, `user.set_password('§')`, "const apiKey = `§`", `yq '.token |= "§"' a.yaml`,
		`<add key="Password" value="§"/>`,
		"- name: DB_PASSWORD\n  value: §", "password: |\n  §", "client-key-data: §", "sudo -S true <<EOF\n§\nEOF\nls",
		"-----BEGIN OPENSSH PRIVATE KEY-----§-----END OPENSSH PRIVATE KEY-----",
	}, secretCommands...) {
		want := strings.Replace(pattern, "§", "[masked]", 1)
		if got := r.String(strings.Replace(pattern, "§", generated(24), 1)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if again := r.String(want); again != want {
			t.Errorf("masking again gave %s\nwant %s", again, want)
		}
	}
}

func TestURLPasswordsWithUnescapedBytes(t *testing.T) {
	for _, password := range []string{"p@ss", "a/b+c", "123456", "a#b?c!", "a:b"} {
		got := New(nil).String("https://me:" + password + "@example.com/x@y")
		if got != "https://me:[masked]@example.com/x@y" {
			t.Errorf("%s gave %s", password, got)
		}
	}
}

func TestTokens(t *testing.T) {
	r := New(nil)
	for _, format := range tokens {
		for prefix := range strings.FieldsSeq(format.prefixes) {
			token := prefix + generated(format.min)
			if len(token) < shortestToken {
				t.Errorf("%s is shorter than the prefilter allows", prefix)
			}
			for _, pattern := range []string{"§", "/tmp/§", "echo § x", `"a\n§"`, "x%3D§", "https://§@example.com"} {
				got, want := r.String(strings.Replace(pattern, "§", token, 1)), strings.Replace(pattern, "§", Mark, 1)
				if got != want {
					t.Errorf("%s: got %s, want %s", prefix, got, want)
				}
			}
		}
	}
}

func TestTokenThatStartsWithNumbers(t *testing.T) {
	if got := New(nil).String("xoxb-" + strings.Repeat("1234567890123-", 2) + generated(24)); got != "[masked]" {
		t.Error(got)
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	r := New(nil)
	for _, text := range []string{
		"/home/me/.claude/projects/-home-me-app/0b1f6c1e-6f0a-4a5e-9d51-3c8f2a7e4b90.jsonl",
		"/home/me/src/task-runner-configuration-2024/sk-learn-notes-and-examples.md",
		"/etc/passwd", "/run/secrets/token", "internal/auth/token.go:12:5", "toolu_01A09q90qw90lq917835lq9",
		"git checkout 3f786850e387550fdab836ed7e6dc881de23001b",
		"docker pull ghcr.io/me/secret:v1.2.3-alpine3@sha256:" +
			"9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
		"mkdir -p build && ssh -p 2222 host && docker run -p 80:80 -u 1000:1000 image",
		"mysql -u root -p shop", "psql --no-password shop", "sort --key=2 a", "PWD=/home/me OLDPWD=/tmp make",
		`git commit -m "auth: fix the token refresh"`, `git commit -m "token: handle expiry"`, `grep -rn password src`,
		`TOKEN=$GITHUB_TOKEN make`, `curl -H "Authorization: Bearer $TOKEN" example.com`, `TOKEN=$(cat file) make`,
		`A_TOKEN="${B_TOKEN}" make`, "tool --token-file /run/token --max-tokens 4096 --key server.pem",
		"GOOGLE_APPLICATION_CREDENTIALS=/home/me/a.json app", "https://example.com:8443/users/@me",
		"ssh://git@example.com/a.git", "git@example.com:me/a.git", "http://localhost:3000 me@example.com",
		"npm_config_user_agent=npm/10 node", "--- PASS: TestToken (0.01s)", "cargo test auth::token::refreshes_after_1h",
		"kubectl get secret db -o jsonpath={.data} -l app=shop", `os.getenv("API_KEY", "unset")`, "gh auth login --web",
		"- name: PORT\n  value: eighty", "docker pull app:v1@sha256:9f86d081884c7d65", "ssh://git@example.com:22/a.git",
		"printf 'TOKEN=%s' $TOKEN", "echo hello | base64", "go test -run TestAuth ./auth", "if token == expected",
		"TOKEN_LIMIT=4096 SECRET_NAME=database AWS_ACCESS_KEY_FILE=keys.txt app", "config --key BrowserApplication",
		"docker build -t shop:production .", "aws ecr get-login-password --region us-east-1", "LED_PIN=13 make",
		"grep -rn api_token internal", "sed -i 's/token: string/token: number/' a.ts", "pip download --platform aarch64",
		`make \`, `tr '\' /`, "openssl req -key a.pem -passin env:P", "",
	} {
		if got := r.String(text); got != text {
			t.Errorf("%s\nbecame\n%s", text, got)
		}
		if argv := strings.Fields(text); len(argv) > 0 && !strings.ContainsAny(text, `"(`) && &r.Argv(argv)[0] != &argv[0] {
			t.Errorf("%q became %q", argv, r.Argv(argv))
		}
	}
}

func TestArgv(t *testing.T) {
	for _, pattern := range [][]string{
		{"tool", "--password", "§", "next"},
		{"/usr/bin/env", "DB_PASSWORD=§", "app"},
		{"curl", "-H", "Authorization: Bearer §", "-u", "me:§", "example.com"},
		{"/usr/bin/mysql", "-p§", "shop"},
	} {
		fill := func(with string) (argv []string) {
			for _, arg := range pattern {
				argv = append(argv, strings.Replace(arg, "§", with, 1))
			}
			return argv
		}
		argv := fill(`it's a "secret"; x`)
		if got := New(nil).Argv(argv); !slices.Equal(got, fill("[masked]")) {
			t.Errorf("%q became %q", argv, got)
		}
		if !slices.Equal(argv, fill(`it's a "secret"; x`)) {
			t.Errorf("the input changed to %q", argv)
		}
	}
}

func TestRepeatsGiveTheSameAnswer(t *testing.T) {
	r := New([]byte("key"))
	for n := range 5000 {
		argv := []string{"tool", strings.Repeat("x", 100), []string{"--password", "--port"}[n%2], fmt.Sprint("a", n%700)}
		want := r.argv(&search{known: r.known}, argv)
		got := r.Argv(argv)
		if text := strings.Join(argv, " "); !slices.Equal(got, want) || r.String(text) != r.text(text) {
			t.Fatalf("%q became %q", argv, got)
		}
		clear(got) // they are the caller's
		clear(argv)
	}
}

func TestDigestsDependOnKeyAndSecret(t *testing.T) {
	a, b := New([]byte("a")), New([]byte("b"))
	if a.String("TOKEN=x1") == a.String("TOKEN=x2") || a.String("TOKEN=x1") == b.String("TOKEN=x1") {
		t.Error("digests are equal")
	}
}

func TestLongTextIsCapped(t *testing.T) {
	r := New([]byte("key"))
	for pad := MaxText - 130; pad < MaxText+10; pad++ {
		text := strings.Repeat("é", pad/2) + strings.Repeat(" ", pad%2+1) + "ghp_" + generated(36) +
			strings.Repeat(" x", 100)
		got := r.String(text)
		if len(got) > MaxText || !utf8.ValidString(got) || strings.Contains(got, "ghp_") ||
			!strings.Contains(got, "[cut from") || got == r.String(text+"y") {
			t.Fatalf("%d bytes ending in %q", len(got), got[len(got)-120:])
		}
	}
	argv := slices.Repeat([]string{"argument"}, 100_000)
	got := r.Argv(argv)
	encoded, _ := json.Marshal(got)
	if len(encoded) > 2*MaxArgv || !strings.HasPrefix(got[len(got)-1], "[cut ") || argv[len(got)-1] != "argument" {
		t.Errorf("%d arguments ending in %q", len(got), got[len(got)-1])
	}
	if !slices.Equal(r.Argv(got), got) {
		t.Error("a capped argv was cut again")
	}
}

func TestWholeCutsNothing(t *testing.T) {
	long := strings.Repeat("echo 'a b'; ", 20_000)
	got := Whole().Argv([]string{"sh", "-c", long + "TOKEN=abc make", long})
	if got[2] != long+"TOKEN=[masked] make" || got[3] != long {
		t.Errorf("the script ends in %q", got[2][len(got[2])-40:])
	}
}

// BenchmarkHostile shows that no repetition makes the time grow faster than the text.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		`'"token=\'a:$(` + "\n", "hvs.", "key=/", `"token":/`, "a://b:", `"$(`, `\`, "-----BEGIN PRIVATE KEY-----",
		"| chpasswd ", "a:",
		"<<a\n", "<<a ", "<<<a ", "|cat<<<a", "claude -p ", "A_TOKEN=abc12345 ", "$A_TOKEN ", "secret set ",
	} {
		text := strings.Repeat(unit, 128<<10/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Whole("claude").String(text)
			}
		})
	}
}

func FuzzString(f *testing.F) {
	for _, command := range secretCommands {
		f.Add(quoters[2](command))
	}
	f.Add(`https://a:1@b {"token": "${x}", 'a':$'\x4'} -----BEGIN PRIVATE KEY-----`)
	f.Add("cat > f <<E\nx\nE\nclaude -p 'a b' | vault kv put a b=$A_TOKEN")
	token := "ghp_" + generated(36)
	f.Fuzz(func(t *testing.T, text string) {
		r := New([]byte("key"), "claude")
		r.maxText = 2 * cutLength // so that short inputs are cut too
		r.Argv([]string{"sh", "-c", strings.Repeat(text, 8)})
		r = New([]byte("key"), "claude")
		r.Argv(strings.Split(text, " "))
		got := r.String(text + " " + token)
		if strings.Contains(got, token) && !strings.Contains(text, token) || len(got) > MaxText {
			t.Errorf("got %q", got)
		}
	})
}

func BenchmarkRedact(b *testing.B) {
	r := New([]byte("key"), "claude", "codex", "gemini", "opencode", "copilot", "pi")
	r.Environment([]string{"API_KEY=" + generated(31)})
	b.Run("path", func(b *testing.B) {
		for b.Loop() {
			r.String("/home/me/src/app/internal/store/index.go")
		}
	})
	for _, c := range [][2]string{
		{"wrapper", `source /home/me/.claude/shell-snapshots/snapshot-bash-1767337200000-a1b2c3.sh 2>/dev/null` +
			` || true && eval 'go test ./... -run '"'"'TestA|TestB'"'"'' < /dev/null && pwd -P >| /tmp/claude-1a2b-cwd`},
		{"secret", `curl -H 'Authorization: Bearer ` + generated(40) + `' https://example.com`},
	} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				r.known.version.Add(1) // past what it remembers
				r.text(c[1])
			}
		})
	}
	b.Run("argv", func(b *testing.B) {
		argv := strings.Fields("/usr/bin/gcc -O2 -Wall -std=c11 -I include -c src/main.c -o build/main.o")
		for b.Loop() {
			r.argv(&search{known: r.known, expands: true}, argv)
		}
	})
}

func TestCookiesAndLogons(t *testing.T) {
	for text, want := range map[string]string{
		"curl -b session=s3cr3tvalue https://example.com": "curl -b session=[masked] https://example.com",
		"curl -b jar.txt https://example.com":             "curl -b jar.txt https://example.com",
		"sqlplus -S scott/tiger@db @run/all.sql":          "sqlplus -S scott/[masked]@db @run/all.sql",
		"sh -c 'expdp userid=scott/tiger'":                "sh -c 'expdp userid=scott/[masked]'",
		"sqlplus / as sysdba":                             "sqlplus / as sysdba",
	} {
		if got := New(nil).String(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReadBack(t *testing.T) {
	r := New([]byte("key"))
	argv, masked, cut := ReadBack(r.Argv([]string{"tool", "--password", "secret", strings.Repeat("x", 2*MaxText), "last"}))
	want := []string{"tool", "--password", "[masked]", strings.Repeat("x", (MaxText-cutLength)/2)}
	if !slices.Equal(argv, want) || !masked || !cut {
		t.Errorf("got %.20q, masked %t, cut %t", argv, masked, cut)
	}
}
