package flows

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A textRule finds secrets inside a text. The last group that matches is the
// value; a group called "name" says, through classify, whether it is a secret.
type textRule struct {
	what Prose
	// hints are lower-case words, one of which any match holds. They spare most
	// texts the expression, which is a hundred times slower.
	hints     []string
	pattern   *regexp.Regexp
	class     nameClass // for a rule without a name
	proseOnly bool      // in code, an unquoted value is a variable
}

const (
	namePattern   = `(?P<name>[\w-]*(?i:pass|pwd|secret|token|key|auth|cookie|psk|pincode|senha|appid)[\w-]*)`
	quotedPattern = `(?:\\?"((?:[^"\\\n]|\\[^"\n])+)\\?"|'((?:[^'\\\n]|\\.)+)'|` + "`([^`\n]+)`)"
	wordPattern   = "([^\\s\"'`&;,<>\\\\]+)"
)

var nameHints = []string{"pass", "pwd", "secret", "token", "key", "auth", "cookie", "psk", "pincode", "senha", "appid"}

//nolint:misspell // Mosquitto is a broker
var textRules = sync.OnceValue(func() []textRule {
	rule := func(what Prose, class nameClass, pattern string, hints ...string) textRule {
		return textRule{what: what, hints: hints, pattern: regexp.MustCompile(pattern), class: class}
	}
	unquoted := rule("a password or key", plainName, namePattern+`[ \t]*[:=][ \t]*`+wordPattern, nameHints...)
	unquoted.proseOnly = true
	return []textRule{
		rule("a password in a URL", passwordName, `://[^\s/:"']*:([^\s/"']+)@`, "@"),
		rule("a key in a URL", plainName, `[?&](?P<name>[\w.-]+)=`+wordPattern, "?", "&"),
		rule("a key in a URL", tokenName, `(?:hooks\.slack\.com/services|/api/webhooks/\d+|/with/key|/api/webhook)/([\w/-]{8,})`, "hook", "/with/key"),
		rule("a key in a URL", doubtfulName, `/api/([\w-]{32,})`, "/api/"), // Hue and deCONZ bridges
		rule("an authorization header", tokenName, `\b(?i:bearer) ([\w.~+/=-]*[\d.][\w.~+/=-]{7,}|[\w.~+/=-]{16,})|(?i:authorization)\W+(?i:basic|token) ([\w.+/=-]+)`, "bearer ", "authorization"),
		rule("a private key", passwordName, `-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\n)*([\w+/=]+)`, "private key"),
		rule("an access token", tokenName, `\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+|mhk1_[\w-]{66}|gh[pousr]_\w{36,}|github_pat_\w{40,}|xox[abprs]-[\w-]{16,}|AIza[\w-]{35}|sk-[\w-]{32,})`,
			"eyj", "mhk1_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "xox", "aiza", "sk-"),
		rule("an access token", tokenName, `\d{8,10}:(AA[\w-]{33})`, ":aa"), // a Telegram bot's
		rule("a password in a command", passwordName, `(?:\bcurl\b[^\n]{0,300}?\s(?:-u|--user)\s*["']?[^\s:]+:|\b(?:mosquitto_[ps]ub\b[^\n]{0,300}?\s-P|sshpass\s+-p)\s*["']?|--password\s+["']?)`+wordPattern,
			"curl", "mosquitto_", "sshpass", "--password"),
		rule("a password or key", plainName, namePattern+`\\?["']?\]?\s*(?:[!=]==?|[:=])\s*(?:`+quotedPattern+`|(\d{4,})\b)`, nameHints...),
		rule("a password or key", plainName, `\(\s*["']`+namePattern+`["']\s*,\s*`+quotedPattern, nameHints...),
		unquoted,
	}
})

// comparison finds the literals that code compares something with.
var comparison = sync.OnceValue(func() textRule {
	return textRule{
		what: "a password", hints: []string{"=", "case"}, class: passwordName,
		pattern: regexp.MustCompile(`(?:[!=]==?|\bcase\b)\s*(?:` + quotedPattern + `|(\d{4,})\b)`),
	}
})

// mayMatch reports whether a text, given in lower case, holds one of the hints.
func (rule textRule) mayMatch(lower string) bool {
	return slices.ContainsFunc(rule.hints, func(hint string) bool { return strings.Contains(lower, hint) })
}

// scan yields each secret in text, with its offset.
func (rule textRule) scan(text string, yield func(secret string, offset int)) {
	name := rule.pattern.SubexpIndex("name")
	for from := 0; from < len(text); {
		match := rule.pattern.FindStringSubmatchIndex(text[from:])
		if match == nil {
			return
		}
		rest, last := text[from:], len(match)-2
		for match[last] < 0 {
			last -= 2
		}
		class := rule.class
		if name > 0 {
			class = classify(rest[match[2*name]:match[2*name+1]])
		}
		if secret := class.secretIn(rest[match[last]:match[last+1]]); secret != "" {
			yield(secret, from+match[last])
		}
		from += match[1]
	}
}

// withoutDataURLs drops the images and fonts that templates embed. They are most
// of some exports' bytes, and hold every hint by chance.
func withoutDataURLs(text string) string {
	const marker, alphabet = ";base64,", "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	if !strings.Contains(text, marker) {
		return text
	}
	parts := strings.Split(text, marker)
	for i, part := range parts[1:] {
		parts[i+1] = strings.TrimLeft(part, alphabet)
	}
	return strings.Join(parts, marker)
}

var unescape = strings.NewReplacer(`\\`, `\`, `\'`, `'`)

// spellings returns the ways in which the export may hold a secret.
func spellings(secret string) []string {
	decoded, _ := url.PathUnescape(secret) // "" if it is not percent-encoded.
	// Between its delimiters, even a short password in a URL can be told apart.
	inURL := ""
	if len(secret) < minSecretBytes {
		inURL = ":" + secret + "@"
	}
	return []string{secret, decoded, url.QueryEscape(secret), unescape.Replace(secret), inURL}
}
