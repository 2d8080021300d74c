package redact

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A token is a vendor's format: a prefix, then at least min bytes that are
// letters, digits or in extra.
type token struct {
	prefixes string
	min      int
	extra    string
}

// shortestToken is the length of the shortest prefix with its min.
const shortestToken = 17

var tokens = [...]token{
	// Model providers.
	{"sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1- sk-lf-", 20, "_-"},
	{"sk- gsk_ xai- pplx- r8_ hf_ api_org_ tvly- csk-", 20, ""},
	{"nvapi- lsv2_pt_ lsv2_sk_ pcsk_", 30, "_-"},
	// Forges and package registries.
	{"ghp_ gho_ ghu_ ghs_ ghr_", 20, ""},
	{"github_pat_ sgp_", 22, "_"},
	{"glpat- gldt- glrt- glptt- glcbt- glft- glffct- glimt- glagent- gloas- glsoat- GR1348941", 20, "_-."},
	{"npm_ rubygems_ CLOJARS_ AKCp cmVmd", 30, ""},
	{"pypi-AgE dckr_pat_ dckr_oat_", 20, "_-"},
	// Clouds and infrastructure.
	{"AKIA ASIA ABIA ACCA LTAI", 16, ""},
	{"ABSK bedrock-api-key-", 28, "+/="},
	{"AIza GOCSPX- ya29.", 24, "_-."},
	{"dop_v1_ doo_v1_ dor_v1_ dapi sbp_ pul- pnu_ ico- p8e-", 32, ""},
	{"hvs. hvb. dp.pt. dp.st. tskey- fo1_ HRKU- tk-us-", 22, "_-"},
	{"pscale_tkn_ pscale_pw_ pscale_oauth_ atlasv1. sha256~", 32, "_-.="},
	{"fm1r_ fm1a_ fm2_ ops_eyJ", 32, "_+/="},
	{"v1.0-", 150, "-"},
	// Payments, messages and other services.
	{"sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ sm_aat_ sm_pat_ sm_sat_", 10, ""},
	{"whsec_", 14, "+/="},
	{"shpat_ shpca_ shppa_ shpss_ shippo_live_ shippo_test_ lin_api_ ntn_ sntryu_ rdme_ EZAK EZTK", 32, ""},
	{"sq0atp- sq0csp- duffel_live_ duffel_test_ fio-u- figd_ _gitlab_session=", 22, "_-="},
	{"FLWSECK- FLWSECK_TEST-", 12, "-"},
	{"xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxe- xoxe.xox xapp-", 12, "-"},
	{"xkeysib- PMAK- NRAK- NRII- A3-", 27, "_-"},
	{"ATATT3 glsa_ dt0c01.", 32, "_-.="},
	{"glc_ sntrys_ eyJrIjoi", 32, "_+/="},
	{"SG. EAAA EAAC EAAM", 60, "_-.="},
	{"hooks.slack.com/ discord.com/api/webh api.telegram.org/bot", 40, "/+_-:"},
	{"webhookb2/ IncomingWebhook/", 32, "/_-"},
	// Keys: age's, a signed note's such as a ledger's own, and PEM in base64.
	{"AGE-SECRET-KEY-1", 58, ""},
	{"PRIVATE+KEY+", 44, "_-.+/="},
	{"LS0tLS1CRUdJTi", 100, "+/="},
	// JSON Web Tokens, and the same in base64.
	{"eyJ ZXlKaGJHY2lPaU", 30, "_-."},
}

// tokensByStart holds tokens of one prefix each, under its first three bytes.
var tokensByStart = func() map[string][]token {
	byStart := map[string][]token{}
	for _, t := range tokens {
		for prefix := range strings.FieldsSeq(t.prefixes) {
			byStart[prefix[:3]] = append(byStart[prefix[:3]], token{prefix, t.min, t.extra})
		}
	}
	return byStart
}()

var tokenStarts = func() *starts {
	var prefixes []string
	for _, t := range tokens {
		prefixes = append(prefixes, strings.Fields(t.prefixes)...)
	}
	slices.Sort(prefixes)
	return newStarts(prefixes)
}()

// nextToken finds the first token in text from an offset on. Its length is 0 if
// there is none.
func nextToken(text string, from int) (at, length int) {
	for room := len(text) - shortestToken + lanes; from+lanes <= room; from = at + 1 {
		at = tokenStarts.next(text[:room], from)
		if at < 0 || at+lanes > room {
			break
		}
		if startsWord(text, at) {
			if length := tokenLength(text[at:]); length > 0 {
				return at, length
			}
		}
	}
	return 0, 0
}

// tokenLength returns the length of the token that starts s, or 0.
func tokenLength(s string) int {
	for _, t := range tokensByStart[s[:3]] {
		if body, ok := strings.CutPrefix(s, t.prefixes); ok {
			start := body[:run(body[:min(len(body), t.min+32)], alnum, t.extra)]
			// A long prefix is evidence enough; a short one also starts words.
			telling := len(t.prefixes) > 3 && t.extra == "" || len(t.prefixes) > 5 || t.extra == "-"
			if len(start) >= t.min && (telling || random(start)) {
				return len(t.prefixes) + len(strings.TrimRight(body[:run(body, alnum, t.extra)], "."))
			}
		}
	}
	return 0
}

// searchShapes finds the secrets that are known by their own form.
func searchShapes(text string) []hit {
	w := word{text: text}
	for at, length := nextToken(text, 0); length > 0; at, length = nextToken(text, at+length) {
		w.mask(at, at+length)
	}
	if strings.Contains(text, "@") || strings.Contains(text, "%40") {
		w.maskLogons()
	}
	masked := 0
	for at := range after(text, "PRIVATE KEY") {
		if at > masked {
			masked = w.maskKeyBlock(at)
		}
	}
	return w.hits
}

// maskLogons masks the passwords that come before a host's name.
func (w *word) maskLogons() {
	text := w.text
	for at := range after(text, "://") {
		w.maskUserinfo(at)
	}
	for at := range after(text, "%3A%2F%2F") { // a URL within a URL
		authority := text[at : at+run(text[at:min(len(text), at+256)], worded, ".%~")]
		user, end := strings.Index(authority, "%3A"), strings.LastIndex(authority, "%40")
		if user >= 0 && user < end && !strings.Contains(authority[:end], "%2F") {
			w.mask(at+user+len("%3A"), at+end)
		}
	}
	for at := range after(text, "jdbc:oracle:thin:") {
		logon := text[at : at+run(text[at:min(len(text), at+256)], worded, "/.!#$%^*+=")]
		if user := strings.IndexByte(logon, '/'); user > 0 {
			w.mask(at+user+1, at+len(logon))
		}
	}
	for at := range after(text, "@") { // user:password@host:port, as proxies are given
		host := at + run(text[at:min(len(text), at+256)], worded, ".")
		hasPort := host > at && host+1 < len(text) && text[host] == ':' && class[text[host+1]]&digit != 0
		if hasPort && text[at:host] != "sha256" && text[at:host] != "sha512" {
			start := max(0, at-256)
			start += strings.LastIndexAny(text[start:at], " \n'\"=/") + 1
			if user := strings.IndexByte(text[start:at], ':'); user > 0 {
				w.mask(start+user+1, at-1)
			}
		}
	}
	for at := range after(text, "@tcp(") { // a MySQL data source name
		end := at - len("@tcp(")
		start := max(0, end-256)
		start += strings.LastIndexAny(text[start:end], " \n'\"") + 1
		if colon := strings.IndexByte(text[start:end], ':'); colon >= 0 && !strings.HasPrefix(text[start+colon:], "://") {
			w.mask(start+colon+1, end)
		}
	}
}

// startsWord also sees a start after an escape such as \n or %3D.
func startsWord(text string, i int) bool {
	return i == 0 || class[text[i-1]]&alnum == 0 || i >= 2 && text[i-2] == '\\' || i >= 3 && text[i-3] == '%'
}

// after yields the offset after each occurrence of mark.
func after(text, mark string) func(func(int) bool) {
	return func(yield func(int) bool) {
		for at := 0; ; {
			n := strings.Index(text[at:], mark)
			at += n + len(mark)
			if n < 0 || !yield(at) {
				return
			}
		}
	}
}

// maskUserinfo masks the credentials of the URL whose authority starts at at.
// People leave @ and / unescaped in passwords, so it allows both.
func (w *word) maskUserinfo(at int) {
	rest := w.text[at:min(len(w.text), at+2048)]
	user := strings.IndexFunc(rest+" ", func(c rune) bool {
		return c < utf8.RuneSelf && class[c]&worded == 0 && !strings.ContainsRune(`.%+~@${}\`, c)
	})
	if strings.HasPrefix(rest[user:], ":") {
		password := rest[user+1:]
		if end := strings.IndexAny(password, " \t\r\n\""); end >= 0 {
			password = password[:end]
		}
		first := strings.IndexByte(password, '@')
		port := run(password, digit, "")
		isPort := first >= 0 && port > 0 && strings.ContainsRune("/?,'", rune(password[port]))
		if first >= 0 && !isPort && !strings.Contains(password[:first], "://") {
			end := first + run(password[first:], worded, ".@!#$%^*+=")
			w.mask(at+user+1, at+user+1+strings.LastIndexByte(password[:end], '@'))
		} else {
			user = strings.LastIndexByte(rest[:user], '@')
		}
	} else {
		user = strings.LastIndexByte(rest[:user], '@')
	}
	if user >= shortestToken && random(rest[:user]) && !strings.ContainsAny(rest[:user], ".@") {
		w.mask(at, at+user) // a token in place of the user
	}
}

// maskKeyBlock masks the body of a PEM or PGP private key, whose first line has
// been read up to at. It returns how far it has read.
func (w *word) maskKeyBlock(at int) int {
	line := w.text[max(0, at-len("-----BEGIN ENCRYPTED PRIVATE KEY")):at]
	body, ok := strings.CutPrefix(strings.TrimPrefix(w.text[at:], " BLOCK"), "-----")
	if !ok || !strings.Contains(line, "BEGIN ") {
		return at
	}
	start := len(w.text) - len(body)
	body, _, ended := strings.Cut(body, "-----END")
	if !ended {
		body = body[:run(body, alnum, "+/=\\\r\n :,-")]
	}
	if len(body) >= shortestToken {
		w.mask(start, start+len(body))
	}
	return start + len(body)
}
