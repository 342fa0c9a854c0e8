package flows

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// nameClass is what the name of a field, variable or header says of its value.
type nameClass int

const (
	plainName    nameClass = iota
	doubtfulName           // such as "key": a secret only if the value looks random
	tokenName              // a secret unless the value has spaces, as prose does
	passwordName           // a secret whatever the value is
)

var (
	passwordEndings = []string{"password", "passwd", "passphrase", "passcode", "pwd", "secret", "pincode", "factorpin", "passwort", "motdepasse", "senha"}
	tokenEndings    = []string{
		"token", "authorization", "cookie", "psk", "apikey", "appkey", "applicationkey", "accesskey", "authkey", "secretkey", "privatekey",
		"clientkey", "localkey", "userkey", "licensekey", "encryptionkey", "subscriptionkey", "networkkey",
	}
	doubtfulEndings = []string{"key", "auth", "appid", "sig", "signature", "credential", "credentials"}
	notPasswords    = []string{"bypass", "compass", "lowpass", "highpass", "bandpass"}
)

// classify judges a name by its ending, so that "wifi_password" counts and
// "passwordType" does not.
func classify(name string) nameClass {
	const longestEnding = 40
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name[max(len(name)-longestEnding, 0):])
	endsIn := func(endings []string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(letters, ending) })
	}
	switch {
	case endsIn(passwordEndings), strings.HasSuffix(letters, "pass") && !endsIn(notPasswords):
		return passwordName
	case endsIn(tokenEndings):
		return tokenName
	case endsIn(doubtfulEndings):
		return doubtfulName
	}
	return plainName
}

// placeholder matches what stands where a secret would: a variable, a template,
// a mask or an invitation to fill it in.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\$\{.*\}|\$\(.*\)|\{\{.*\}\}|^(?:<.*>|\[.*\]|\$[A-Z_]+|%s|!secret .*|__PWRD__|x+|\*+|\.+|-+|(?:your|insert|enter)[ _-].*` +
		`|true|false|null|undefined|none|string|object|number|boolean|bearer|basic)$`)
})

// longestPlaceholder spares the pattern a value of megabytes.
const longestPlaceholder = 1 << 10

// secretIn returns the secret in the value of a name of this class, or "".
func (class nameClass) secretIn(value string) string {
	if class == plainName {
		return ""
	}
	value = strings.TrimSpace(value)
	if scheme, credential, ok := strings.Cut(value, " "); ok && class == tokenName && slices.Contains([]string{"bearer", "basic", "token", "apikey"}, strings.ToLower(scheme)) {
		value = credential
	}
	isProse := class != passwordName && strings.Contains(value, " ")
	if isProse || class == doubtfulName && !looksRandom(value) || placeholder().MatchString(value[:min(len(value), longestPlaceholder)]) {
		return ""
	}
	return value
}

// looksRandom tells a generated key from a name such as "living_room_sensor_2",
// or a path, by its long run of mixed letters and digits.
func looksRandom(value string) bool {
	const shortestKey, shortestRun = 16, 10
	if len(value) < shortestKey {
		return false
	}
	for run := range strings.FieldsFuncSeq(value, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(run) >= shortestRun && strings.ContainsFunc(strings.TrimRightFunc(run, unicode.IsDigit), unicode.IsDigit) {
			return true
		}
	}
	return false
}
