package redact

import (
	"slices"
	"strings"
	"testing"
)

func TestBodiesAreLeftOutAtAnyDepthOfQuoting(t *testing.T) {
	const body = "QQQ don't (say) \"this\" & that\nZZZ"
	for _, pattern := range []string{
		"cat > f <<'E'\n§\nE\nmake", "cat <<E >> f\n§\nE\nmake", "cat <<-E | sudo tee f\n§\n\tE\nmake",
		"cd x && tee -a f >/dev/null << \"E\" && ls\n§\nE\nmake", "apply_patch <<'E'\n§\nE\nmake",
		"{ echo a; cat <<E\n§\nE\n} > f; make",
		"# it's a comment\ncat >f <<E\n§\nE\nmake", "python3 - <<P\nprint('it's')\nP\ncat >f <<E\n§\nE\nmake",
		"bash <<S\ncat >f <<E\n§\nE\nS\nmake", "ssh host 'cat > f' <<E\n§\nE\nmake", "claude -p <<E\n§\nE\nmake",
		"claude -p ¶; make", "timeout 9 /opt/bin/claude --model big ¶; make", "echo ¶ | claude -p; make",
		"npx -y @openai/codex@1 exec --json ¶; make", "node /x/claude-code/cli.js --append-system-prompt=¶; make",
		`PROMPT=¶; claude -p "$PROMPT"; make`,
	} {
		for _, quote := range quoters {
			r := New([]byte("key"), "claude", "codex")
			text := strings.NewReplacer("§", body, "¶", quote(body)).Replace(pattern)
			for range 3 {
				r.known = &knownValues{}
				got := r.String(text)
				if strings.Contains(got, "QQQ") || !strings.Contains(got, r.mask(hit{secret: body, body: true})) {
					t.Fatalf("%s\nbecame\n%s", text, got)
				}
				if !strings.Contains(got, "make") || r.String(got) != got {
					t.Fatalf("%s\nbecame\n%s\nand then\n%s", text, got, r.String(got))
				}
				text = "bash -c " + quote(text)
			}
		}
	}
}

func TestWhatIsNoBodyStays(t *testing.T) {
	r := New(nil, "claude", "pi")
	for _, text := range []string{
		"python3 - <<E\nprint(1)\nE", "git commit -m \"$(cat <<'E'\nFix it\nE\n)\"", "cat <<E\nhello there\nE",
		"cat <<E | bash\nls -l\nE", "cat <<E >&2\nhello there\nE", "echo $((1 << 4)) > f\nls", `grep -n claude "my file"`,
		"claude mcp add db -- npx server", `ls ~/.claude "a b"`, `claude -p "$PROMPT" --allowedTools "Bash(git *)"`,
	} {
		if got := r.String(text); got != text {
			t.Errorf("%s\nbecame\n%s", text, got)
		}
	}
}

func TestPromptsInArguments(t *testing.T) {
	r := New(nil, "claude")
	notice := `{"type":"done","input-messages":["close the ticket now"],"last-assistant-message":"It is closed by now."}`
	r.Launch([]string{"./start.sh", "mend the broken build"})
	for _, c := range [][2][]string{
		{{"claude", "-p", "ticket", "--model", "big"}, {"claude", "-p", "[masked:6-bytes]", "--model", "big"}},
		{{"notify", notice}, {"notify", "[masked:105-bytes]"}},
		{{"notify-send", "Done: It is closed by now."}, {"notify-send", "Done: [masked:20-bytes]"}},
		{{"sh", "./start.sh", "mend the broken build"}, {"sh", "./start.sh", "[masked:21-bytes]"}},
	} {
		if got := r.Argv(c[0]); !slices.Equal(got, c[1]) {
			t.Errorf("got %q, want %q", got, c[1])
		}
	}
}

func TestASecretInABodyIsKnownAfterwards(t *testing.T) {
	r := New(nil)
	r.String("cat > .env <<'E'\nA=1\nDB_PASSWORD=ab&c d(81\nE")
	if got := r.Argv([]string{"tool", "ab&c d(81"}); got[1] != Mark {
		t.Errorf("got %q", got)
	}
}

func TestPasswordsThatCodeGivesByPosition(t *testing.T) {
	for _, text := range []string{
		`sqlite3 a.db "insert into users(name,password) values('bob','QQQ')"`,
		`psql -c "INSERT INTO users (id, api_key, name) VALUES (1, 'QQQ', 'bob')"`,
		`python3 -c "User.objects.create_superuser('bob', 'a@example.com', 'QQQ')"`,
		`expect -c 'spawn ssh bob; expect "password:"; send "QQQ\r"'`,
	} {
		if got := New(nil).String(text); got != strings.Replace(text, "QQQ", Mark, 1) {
			t.Error(got)
		}
	}
}

func TestCodeStaysReadable(t *testing.T) {
	r := New(nil)
	for _, text := range []string{
		"token = get_token(user)", "const token = await login();", `password = os.environ["DB_PASSWORD"]`,
		"connect(password=args.password, user=u)", "{ apiKey: process.env.API_KEY, }", "secret := cfg.Secret",
		"login(password=password, x=1)", "password: string;", "self.token = access_token", "f(token => token.id)",
	} {
		if got := r.String(text); got != text {
			t.Errorf("%s\nbecame\n%s", text, got)
		}
	}
}

func TestBothEndsOfLongTextAreKeptAndMasked(t *testing.T) {
	r := New(nil)
	for _, size := range []int{MaxText, 2 * MaxText, 3 * MaxText, 20 * MaxText} {
		key := "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("QQQQQQQ\n", size/8) + "-----END PRIVATE KEY-----"
		for _, middle := range []string{strings.Repeat("ls x\n", size/5), "TOKEN=" + strings.Repeat("Q", size), key} {
			got := r.String("first\n" + strings.Repeat("ls\n", size/3) + middle + "\nTOKEN=QQQ1 last")
			if !strings.HasPrefix(got, "first") || !strings.HasSuffix(got, " last") || strings.Contains(got, "QQQ") {
				t.Errorf("around %.20q, %d bytes: %.40q ... %q", middle, size, got, got[len(got)-60:])
			}
		}
	}
}
